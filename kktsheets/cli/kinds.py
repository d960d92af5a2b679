"""kktsheets kinds"""

from typing import Any

from generator.exercise import Kind
from generator.registry import FAMILIES, KINDS
from kktsheets.cli import console


def kinds() -> None:
    for family in FAMILIES:
        for kind in (kind for kind in KINDS.values() if kind.family is family):
            console.say(f"{kind.name}: {kind.summary}", "bold")
            console.say("".join(f"  {line}\n" for line in (f"parts (marks): {_parts(kind)}", *kind.outline())))
        fields = family.options.model_fields.items()
        console.table(["Option", "Meaning"], ((name, field.description) for name, field in fields if field.description))


def _parts(kind: Kind[Any]) -> str:
    usual = {part.name for part in kind.parts("medium")}
    return ", ".join(f"{p.name} ({p.marks:g}{'' if p.name in usual else ', hard only'})" for p in kind.parts("hard"))
