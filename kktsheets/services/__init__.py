"""What can be done with a course. A service returns a frozen result with its notices, and prints nothing."""
