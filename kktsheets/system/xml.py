"""XML by local names: the formats that we read use each name in one sense."""

from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else "#other"


def attributes(element: Element) -> dict[str, str]:
    return {str(key).rpartition("}")[2]: str(value) for key, value in element.items()}


def attribute(element: Element | None, name: str) -> str:
    return "" if element is None else attributes(element).get(name, "")


def own_descendants(element: Element, name: str) -> list[Element]:
    """Such as a table's rows, without those of a table within it."""
    return [each for each in element.iter(f"{{*}}{name}") if next(each.iterancestors(element.tag)) is element]


def text_of(element: Element) -> str:
    return "".join(map(str, element.itertext()))
