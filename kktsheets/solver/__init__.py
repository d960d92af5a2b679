"""The public solver. It alone, with its commands, may import a family."""
