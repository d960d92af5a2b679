"""kktsheets kinds"""

from collections.abc import Mapping
from typing import Any

from pydantic.fields import FieldInfo

from generator.exercise import Kind
from generator.options import Request
from generator.registry import KINDS
from kktsheets.cli import console


def _group(kind: Kind[Any]) -> type:
    """Kinds whose options extend the same ones share a table."""
    listed = {each.options() for each in KINDS.values()}
    return next(each for each in reversed(kind.options().__mro__) if each in listed)


def kinds() -> None:
    for family in dict.fromkeys(map(_group, KINDS.values())):
        members = [kind for kind in KINDS.values() if _group(kind) is family]
        for kind in members:
            console.say(f"{kind.name}: {kind.summary}", "bold")
            console.say("".join(f"  {line}\n" for line in (f"parts (marks): {_parts(kind)}", *kind.outline())))
        fields = {name: field for kind in reversed(members) for name, field in kind.options().model_fields.items()}
        _table({name: field for name, field in fields.items() if name not in Request.model_fields})
    console.say("For every kind:", "bold")
    _table(Request.model_fields)


def _table(fields: Mapping[str, FieldInfo]) -> None:
    if rows := [(name, field.description) for name, field in fields.items() if field.description]:
        console.table(["Option", "Meaning"], rows)
        console.say()


def _parts(kind: Kind[Any]) -> str:
    when = dict.fromkeys(kind.weights("hard"), ", hard only") | dict.fromkeys(kind.weights("medium"), "")
    return ", ".join(f"{p.name} ({p.marks:g}{when.get(p.name, ', where it applies')})" for p in kind.parts("hard"))
