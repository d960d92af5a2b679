"""Speed, measured side by side, and the long checks that are too slow for the test suite."""
