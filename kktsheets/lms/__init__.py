"""Moodle, Canvas and ILIAS: their downloads and their uploads."""
