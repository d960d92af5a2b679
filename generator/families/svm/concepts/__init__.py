"""The questions of the kind `concepts`: statements, and numbers that take a line to work out."""
