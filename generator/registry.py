"""The families and their kinds. Nothing else outside a family's folder knows which there are."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from pydantic import create_model

from generator.exercise import Kind
from generator.options import ConventionOptions, Notation, Request, chosen, spelled_key

_FOLDERS = ("svm", "program", "written")

KINDS: Mapping[str, Kind[Any]] = {
    kind.name: kind for folder in _FOLDERS for kind in import_module(f"generator.families.{folder}.kinds").KINDS
}
FAMILIES = tuple(dict.fromkeys(kind.family for kind in KINDS.values()))
_CONVENTIONS = tuple(dict.fromkeys(family.conventions for family in FAMILIES if family.conventions))
_AllConventions = create_model("Conventions", __base__=_CONVENTIONS)


def request_from(entry: object) -> Request:
    """An entry of a sheet's `exercises`, checked against the options of its kind's family."""
    if not isinstance(entry, Mapping):
        raise ValueError("expected lines of the form `key: value`")
    key = next((key for key in entry if spelled_key(key) == "kind" and entry[key] is not None), None)
    if key is None:
        return FAMILIES[0].options.model_validate(entry)  # which says what is missing or misspelt
    try:
        kind = KINDS[chosen(entry[key], KINDS)]
    except ValueError as error:
        raise ValueError(f"kind: {error}") from None
    request = kind.options().model_validate({**entry, key: kind.name})
    kind.check(request)
    return request


def notation_from(conventions: object) -> Notation:
    """The `conventions` of course.yaml."""
    checked: ConventionOptions = _AllConventions.model_validate(conventions)
    found = [options.notation(checked) for options in _CONVENTIONS]
    return Notation(sum((each.numbers for each in found), ()), sum((each.letters for each in found), ()))
