"""Mistakes in the quantities that several kinds ask for. Those of one kind stand in its module."""
