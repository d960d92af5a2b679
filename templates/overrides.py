"""A course's own templates. One that could not take effect, or would leave a gap, is refused."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path

from jinja2 import Environment, TemplateSyntaxError

from templates import Language
from templates.sections import Key, Scope, built_in, built_in_files, in_language, languages_of, sections_of

_OF_A_MISTAKE = ("title", "what", "check")
_TEXT_FILES = (".typ", ".txt", ".jinja", ".jinja2")


class FaultyOverride(ValueError):
    """The message names the file, and says what to do."""


def own_sections(folder: Path, language: Language) -> dict[Key, str]:
    paths = [path for path in sorted(folder.rglob("*")) if path.is_file() and not path.name.startswith(".")]
    files = {path: list(sections_of(path)) for path in paths if _is_template(path)}
    used = {name for found in files.values() for _, text in found for name in re.findall(r"[\"']([\w.-]+)[\"']", text)}
    own: dict[Key, str] = {}
    for path, found in files.items():
        try:
            scope = _scope(path.relative_to(folder))
            sections = {_replaced(scope, n, n in used): text for n, text in _with_mistakes_apart(found, language)}
            if sections and not any(_original(key) is not None or key[1] in used for key in sections):
                raise FaultyOverride("nothing in it is used; begin each piece with the line `%% NAME` of a section")
            own |= {key: _checked(key, text, language) for key, text in sections.items()}
        except FaultyOverride as fault:
            raise FaultyOverride(f"{path}: {fault}") from None
    return own


def _is_template(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix == ".j2" or (suffix in _TEXT_FILES and bool(re.search(rb"(?m)^%% +\S", path.read_bytes())))


def _closest(name: str, known: Iterable[str], cutoff: float) -> str | None:
    return next(iter(get_close_matches(name.lower(), list(known), 1, cutoff)), None)


def _scope(path: Path) -> Scope:
    by_name: Mapping[str, Scope] = {known.name: scope for known, scope in built_in_files().items()}
    if path.name not in by_name:
        close = _closest(path.name, by_name, 0.8)
        if close or path.suffix != ".j2":
            raise FaultyOverride(f"no template has this name; {f'did you mean {close}?' if close else 'end it in .j2'}")
    elif by_name[path.name].kind:
        return by_name[path.name]
    families = {scope.family for scope in by_name.values()}
    return Scope(next(filter(None, (_closest(folder, families, 0.8) for folder in path.parent.parts)), ""))


def _with_mistakes_apart(found: Iterable[tuple[str, str]], language: Language) -> Iterator[tuple[str, str]]:
    """`%% mistake.NAME` gives that mistake's three sections at once, a line for each."""
    for name, text in found:
        if not re.fullmatch(r"mistake\.[^.]+", name):
            yield name, text
            continue
        lines = [line for line in in_language(text, language).splitlines() if line.strip()]
        if len(lines) != len(_OF_A_MISTAKE):
            raise FaultyOverride(
                f"`%% {name}` needs three lines in `{language}`: the title, what happened, and the check. "
                f"To change just one, write `%% {name}.what`"
            )
        yield from ((f"{name}.{piece}", line) for piece, line in zip(_OF_A_MISTAKE, lines, strict=True))


def _replaced(scope: Scope, name: str, is_used: bool) -> Key:
    """The place of a section. Outside a kind's or a family's file, it is that of the built-in one with its name."""
    if any((each, name) in built_in() for each in scope.outward):
        return scope, name
    owners = [each for each, known in built_in() if known == name]
    if scope == Scope() and (families := [each for each in owners if not each.kind]):
        # Of several, the one whose kinds are the most.
        return max(families, key=lambda family: sum(each.family == family.family for each, _ in built_in())), name
    if is_used:
        return scope, name
    if owners and not scope.kind:
        raise FaultyOverride(f"`%% {name}` belongs to a kind; put it into kinds/{owners[0].kind}.typ.j2 or the like")
    within_reach = (known for each, known in built_in() if each in scope.outward or not (scope.kind or each.kind))
    if close := _closest(name, within_reach, 0.75):
        raise FaultyOverride(f"there is no section `%% {name}`; did you mean `%% {close}`?")
    return scope, name


def _original(key: Key) -> str | None:
    scope, name = key
    return next((built_in()[each, name] for each in scope.outward if (each, name) in built_in()), None)


def _checked(key: Key, text: str, language: Language) -> str:
    name, original = key[1], _original(key) or ""
    is_worded = language in languages_of(original) or not in_language(text, language).strip()
    if languages_of(text) and language not in languages_of(text) and is_worded:
        raise FaultyOverride(f"`%% {name}` has no line `{language}:`, but that is the course's language")
    try:
        Environment().parse(in_language(text, language))
    except TemplateSyntaxError as error:
        raise FaultyOverride(f"the section `%% {name}` is faulty: {error}") from None
    return text
