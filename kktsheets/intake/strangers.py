"""What would replace a student's hand-in, though it may not be theirs: a classmate's row, or the staff's key."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from kktsheets.intake.finding import Found
from kktsheets.intake.identity import Owner
from kktsheets.output.documents import handout_paths
from kktsheets.store.view import View

_WHY = "it has no answer in common with the earlier one, so another student may have mistyped their id"
_A_KEY = "it is the staff's key, byte for byte"
_MANY_KEYS = 3


def with_keys_held(view: View, owned: Sequence[tuple[Found, Owner]]) -> list[tuple[Found, Owner]]:
    """One may try the keys on a sheet, but a folder of them must not mingle with the class's work."""
    is_mingling = any(_replaces_work(view, *each) and _is_key(view, *each) for each in owned)
    keys = {found.piece.source for found, owner in owned if is_mingling and _is_key(view, found, owner)}
    held = keys if len(keys) >= _MANY_KEYS else set()
    return [(found, replace(owner, problem=_A_KEY) if found.piece.source in held else owner) for found, owner in owned]


def _replaces_work(view: View, found: Found, owner: Owner) -> bool:
    standing = view.standing(next(iter(owner.assignments), ""))
    is_other = any(each.answers != found.piece.file.answers for each in standing.history[-1:])
    return is_other and not standing.is_simulated


def _is_key(view: View, found: Found, owner: Owner) -> bool:
    source, members = found.piece.source, view.sheet.issued.members(next(iter(owner.assignments), ""))
    paths = (handout_paths(view.sheet, student).key for student in members if source.stored and not source.row)
    named = (path for path in paths if path.name == source.name.rpartition("/")[2] and path.exists())
    return any(path.read_bytes() == view.sheet.records.read(source.stored or "") for path in named)


def with_strangers_held(view: View, owned: Sequence[tuple[Found, Owner]]) -> Iterator[tuple[Found, Owner]]:
    sent: dict[tuple[str, ...], list[Found]] = defaultdict(list)
    for found, owner in owned:
        sent[owner.assignments].append(found)
    for found, owner in owned:
        source, answers = found.piece.source, found.piece.file.answers
        if not _is_bare(found) or owner.problem or len(owner.assignments) != 1:
            yield found, owner
            continue
        earlier = [each.piece.file.answers for each in sent[owner.assignments] if source.later_than(each.piece.source)]
        earlier += [each.answers for each in view.standing(owner.assignments[0]).history[-1:]]
        is_stranger = earlier and all(_differ_throughout(answers, each) for each in earlier)
        yield found, replace(owner, problem=_WHY) if is_stranger else owner


def _is_bare(found: Found) -> bool:
    row = found.row
    return bool(
        row
        and found.piece.source.clock == "form"
        and not (row.account or row.name or row.hints or row.file.codes or row.is_time_told)
    )


def _differ_throughout(one: Mapping[str, str], other: Mapping[str, str]) -> bool:
    both = [key for key in one if one[key] and other.get(key)]
    return len(both) > 2 and all(one[key] != other[key] for key in both)
