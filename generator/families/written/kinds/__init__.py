"""The kinds that an instructor writes."""

CONVENTIONS = ()
NAMES = ("text", "choice")
