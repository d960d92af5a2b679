"""Jinja templates and the German and English wording. They display; they compute nothing.

A line `%% name` starts a section, which is a template of its own. A line that begins with `en:` or `de:` counts in
that language only. What stands before the first section goes by the file's name. A section belongs to one kind, to one
family, or to all.
"""

from pathlib import Path
from typing import Literal

Language = Literal["en", "de"]
FOLDER = Path(__file__).parent
