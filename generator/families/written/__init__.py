"""The instructor's own exercises: a text that a tutor marks, and a choice among statements."""
