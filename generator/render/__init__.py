"""Exercises as Typst source, and Typst source as PDF, PNG or HTML."""
