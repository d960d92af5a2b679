"""The kinds that an instructor writes."""

from generator.families.written.kinds import choice, text

KINDS = (text.KIND, choice.KIND)
