"""The door of the browser."""
