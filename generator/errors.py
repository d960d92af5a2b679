"""The one exception that the user is meant to see."""


class InputError(ValueError):
    """Something the user gave is at fault. The message says what, and what to do."""
