"""The door of the command line: what each command prints."""

from kktsheets.cli.app import main

__all__ = ["main"]
