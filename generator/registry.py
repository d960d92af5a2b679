"""The families and their kinds. Nothing else outside a family's folder knows which there are."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any

from pydantic import create_model

from generator.exercise import Kind
from generator.options import ConventionOptions, Notation, Request, chosen, spelled_key

_PACKAGES = [import_module(f"generator.families.{folder}.kinds") for folder in ("svm", "program", "written")]
_MODULES = {name: f"{each.__name__}.{name.replace('-', '_')}" for each in _PACKAGES for name in each.NAMES}
_CONVENTIONS = tuple(options for each in _PACKAGES for options in each.CONVENTIONS)
_AllConventions = create_model("Conventions", __base__=_CONVENTIONS)


@cache
def _kind(name: str) -> Kind[Any]:
    kind: Kind[Any] = import_module(_MODULES[name]).KIND
    return kind


class _Kinds(Mapping[str, Kind[Any]]):
    """Each is loaded on first use, since a sheet has few of them."""

    def __getitem__(self, name: str) -> Kind[Any]:
        return _kind(name)

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULES)

    def __len__(self) -> int:
        return len(_MODULES)


KINDS = _Kinds()


def request_from(entry: object) -> Request:
    """An entry of a sheet's `exercises`, checked against the options of its kind's family."""
    if not isinstance(entry, Mapping):
        raise ValueError("expected lines of the form `key: value`")
    key = next((key for key in entry if spelled_key(key) == "kind" and entry[key] is not None), None)
    if key is None:
        return next(iter(KINDS.values())).family.options.model_validate(entry)  # which says what is missing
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
