"""A row that only a typed id ties to a student, and that has nothing in common with what they sent before."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from kktsheets.intake.finding import Found
from kktsheets.intake.identity import Owner
from kktsheets.store.view import View

_WHY = "it has no answer in common with the earlier one, so another student may have mistyped their id"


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
