"""The course folder: its settings, its sheets and its roster."""
