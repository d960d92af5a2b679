"""YAML into validated models. Errors name the file, the key and the nearest valid spelling."""

import re
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import yaml
from pydantic import ValidationError

from generator.errors import InputError
from generator.options import Model
from kktsheets.system.files import decode, read_limited

MAX_BYTES = 200_000
MAX_VALUES = 100_000  # once every alias is written out


M = TypeVar("M", bound=Model)


class _Loader(yaml.SafeLoader):
    """Scalars stay text: YAML's own rules would read `010` as 8, `5:18` as 318 and `no` as false."""

    yaml_implicit_resolvers: ClassVar[Any] = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


def load(path: Path, model: type[M]) -> M:
    data = read_limited(path, MAX_BYTES)
    try:
        loader = _Loader(re.sub(r"(?m)\t+(?= *(#|\r?$))|(?<=:)\t", " ", decode(data).replace("\xa0", " ")))
        if (root := loader.get_single_node()) is None:
            raise InputError("it is empty")
        _weigh(root, {})
        return model.model_validate(loader.construct_document(root))
    except ValidationError as error:
        raise InputError("\n".join(f"{path}: {_described(fault)}" for fault in error.errors()[:5])) from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        raise InputError(f"{path}, line {line}: not valid YAML: {error.problem}") from None
    except RecursionError:
        raise InputError(f"{path}: it is nested too deeply, or an alias refers to itself") from None
    except (ValueError, yaml.YAMLError) as error:
        raise InputError(f"{path}: {error}") from None


def _weigh(node: yaml.Node, known: dict[int, int]) -> int:
    """The number of values under a node. On the way, refuse what YAML would misread in silence."""
    if id(node) not in known:
        children = []
        if isinstance(node, yaml.MappingNode):
            seen = set()
            for key, value in node.value:
                children += [key, value]
                if isinstance(key, yaml.ScalarNode):
                    if key.value.lower() in seen:
                        raise InputError(f"line {key.start_mark.line + 1} gives `{key.value}` a second time")
                    seen.add(key.value.lower())
        elif isinstance(node, yaml.SequenceNode):
            children = node.value
            _refuse_decimal_commas(children)
        known[id(node)] = 1 + sum(_weigh(child, known) for child in children)
        if known[id(node)] > MAX_VALUES:
            raise InputError(f"with its aliases written out it is over the limit of {MAX_VALUES:,} values")
    return known[id(node)]


def _refuse_decimal_commas(items: list[Any]) -> None:
    if len(items) > 2 and all(isinstance(item, yaml.ScalarNode) for item in items):
        tight = [b.start_mark.index - a.end_mark.index == 1 for a, b in pairwise(items)]
        doubled = any(a and b for a, b in pairwise(tight))
        signs = all(item.value.lstrip("+-") == "1" for item in items)
        formulas = any(sign in item.value for item in items for sign in "=≤≥")  # `[x + y <= 4, x,y >= 0]`
        if any(tight) and not (all(tight) or doubled or signs or formulas):
            raise InputError(
                f"line {items[0].start_mark.line + 1} seems to have decimal commas in a list; "
                "write 0.5 or 1/2, and a space after every separating comma"
            )


def _described(fault: Mapping[str, Any]) -> str:
    place = " → ".join(f"item {step + 1}" if isinstance(step, int) else str(step) for step in fault["loc"])
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "missing":
        message = "this key is missing"
    elif fault["type"] == "tuple_type":
        message = "expected a list such as [1, 2]"
    elif fault["type"] == "model_type":
        message = "expected lines of the form `key: value`"
    return f"{place}: {message}" if place else str(message)
