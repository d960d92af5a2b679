"""The course folder: its files, its roster and its records."""
