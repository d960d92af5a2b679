"""From claims to a number, a vector or a matrix."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import isqrt

from generator.exact.rational import ZERO
from graders.reading.arithmetic import Row, Thing
from graders.reading.claims import Chain, Claim, Walk
from graders.reading.clauses import Clause
from graders.reading.evaluate import Side
from graders.reading.question import Question, Sort, indices, stem
from graders.reading.results import account_for, is_live, mentions, results
from graders.reading.rounding import explains, is_precise
from graders.reading.values import Number, Reading, Refusal

Numbers = tuple[Number, ...]
Shape = Callable[[Thing], Numbers]
_NEUTRAL = "&\n"  # "and" or a new line goes with any other separator


def number_readings(walk: Walk, clauses: Sequence[Clause]) -> list[Reading]:
    question, claims = walk.question, walk.claims
    if question.sort is Sort.SCALAR:
        # `8, since w = (2, 2)`: a vector with a name is no rival of a number.
        rivals = [c for c in claims if not (c.label and _is_list(c))]
        # Nor are the values from which it is picked: `9, 8 and 6, so the minimum is 6`.
        picked = max(
            (at for at, c in enumerate(rivals) if c.concluded and len(c.values) == 1 and is_live(c)), default=0
        )
        found, working = results([c for at, c in enumerate(rivals) if at >= picked or len(c.values) < 3])
        account_for(claims, found, clauses)
        options = _agreed(found, _scalar, working)
    else:
        options = _vector_or_matrix(walk, clauses)
    return [reading_of(numbers, question, mentions(claims)) for numbers in options]


def reading_of(numbers: Numbers, question: Question, mentioned: frozenset[str] = frozenset()) -> Reading:
    values = tuple(number.value for number in numbers)
    order = isqrt(len(values))
    rows = tuple(values[i : i + order] for i in range(0, len(values), order))
    value = values[0] if question.sort is Sort.SCALAR else rows if question.sort is Sort.MATRIX else values
    return Reading(value, numbers, any(number.step is not None for number in numbers), mentioned)


def _is_list(claim: Claim) -> bool:
    return bool(claim.values) and isinstance(claim.values[0][-1].thing, Row) and len(claim.values) == 1


def _vector_or_matrix(walk: Walk, clauses: Sequence[Clause]) -> list[Numbers]:
    question, size = walk.question, walk.question.size
    claims = list(_with_entries_apart(walk.claims, question))
    entries = [claim for claim in claims if claim.indices or claim.rest]
    others = [claim for claim in claims if not (claim.indices or claim.rest)]
    # A single number with a name of its own is working. One without may be an entry too many.
    wholes, working = results([c for c in others if size == 1 or _is_list(c) or c.values[1:] or not c.label])
    stated = [claim for claim in entries if is_live(claim) and claim.standing != "neutral"]
    if not wholes or (stated and all(claim.standing == "neutral" for claim in wholes)):
        found, options = _by_entries(entries, walk)
        # Among the entries, a value without a place may be one of them.
        for claim in others if found else ():
            if _is_loose(claim) and claims.index(claim) > claims.index(found[0]):
                raise Refusal("shape")
        account_for(claims, found, clauses)
        return options
    account_for(claims, wholes, clauses)
    options = _agreed(wholes, partial(_vector if question.sort is Sort.VECTOR else _matrix, size=size), working)
    last = claims.index(wholes[-1])
    for claim in stated:
        is_working = claim.standing == "bare" and claim in claims[:last]
        if question.sort is Sort.VECTOR and claim.indices and not is_working and not _fits(claim, options[0]):
            raise Refusal("twice")
    return options


def _is_loose(claim: Claim) -> bool:
    """A bare value, or `0 α3 = 2`. But `α1 + α2 = 1/2` is a check."""
    if claim.standing == "equation":
        return bool(claim.values) and not claim.clause.is_remark and len(indices(claim.label)) < 2
    return bool(claim.values) and is_live(claim) and not claim.label


def _fits(entry: Claim, vector: Numbers) -> bool:
    (index,), (best, *_) = entry.indices, _agreed([entry], _scalar)
    return 0 < index <= len(vector) and _agree(best, vector[index - 1 : index])


def _with_entries_apart(claims: Sequence[Claim], question: Question) -> Iterator[Claim]:
    """One claim for each entry that is spoken of. In `z1: -3, so -1` the second value is z1's too."""
    previous = None
    for claim in claims:
        is_number = len(claim.values) == 1 and not _is_list(claim)
        if previous and is_number and not (claim.indices or claim.rest) and _goes_with(claim, previous):
            claim = replace(claim, indices=previous.indices, rest=previous.rest)
        previous = claim if claim.indices or claim.rest else None
        yield from _apart(claim, question)


def _goes_with(claim: Claim, previous: Claim) -> bool:
    return claim.clause.sentence == previous.clause.sentence and len(previous.values) == 1


def _apart(claim: Claim, question: Question) -> list[Claim]:
    if question.sort is Sort.VECTOR and _is_list(claim):
        return _list_apart(claim, question)
    if len(claim.indices) > 1 and len(claim.values) in (1, len(claim.indices)):
        return _one_each(claim, claim.values * len(claim.indices))
    return [replace(claim, rest=False) if claim.values[1:] or _is_list(claim) else claim]


def _list_apart(claim: Claim, question: Question) -> list[Claim]:
    """A list is a point's coordinates, the whole vector, or the entries that are named: `(α1, α3) = (1, 2)`."""
    row, count = claim.values[0][-1].thing, len(claim.indices)
    assert isinstance(row, Row)
    is_whole = len(row.items) == question.size and (claim.standing == "own" or not _is_sparse(claim, question))
    is_beside_point = claim.standing != "own" and not (is_whole or claim.concluded)
    if count == 1 and (is_beside_point or (not claim.label and _names_point(claim, question))):
        return [replace(claim, indices=(), standing="foreign")]
    if count != len(row.items) or (is_whole and sorted(claim.indices) != list(range(1, count + 1))):
        return [replace(claim, indices=(), rest=False)]
    return _one_each(claim, [(Side(item, ""),) for item in row.items])


def _one_each(claim: Claim, values: Sequence[Chain]) -> list[Claim]:
    return [replace(claim, indices=(i,), values=(value,)) for i, value in zip(claim.indices, values, strict=False)]


def _names_point(claim: Claim, question: Question) -> bool:
    row = claim.values[0][-1].thing
    points = question.points or ()
    return isinstance(row, Row) and tuple(n.value for n in row.items if isinstance(n, Number)) in points


def _is_sparse(claim: Claim, question: Question) -> bool:
    return next(iter(question.names), stem(claim.label)) in question.vocabulary.sparse


def _by_entries(entries: Sequence[Claim], walk: Walk) -> tuple[list[Claim], list[Numbers]]:
    """`α3 = 1/9, α1 = α2 = 1/4, sonst 0`, or a matrix row by row or entry by entry."""
    question = walk.question
    groups: dict[int | None, list[Claim]] = defaultdict(list)
    for claim in entries:
        groups[claim.indices[0] if claim.indices else None].append(claim)
    chosen = {index: results(group) for index, group in groups.items()}
    if any(claim.standing == "own" for found, _ in chosen.values() for claim in found):
        chosen = {i: ([c for c in found if c.standing != "neutral"], rest) for i, (found, rest) in chosen.items()}
    found = [claim for claim in entries if any(claim in picked for picked, _ in chosen.values())]
    if not found:
        return [], []
    free_names = {stem(claim.label) for claim in found if claim.standing == "neutral"}
    if len(free_names) > 1 or any(claim.indices[1:] for claim in found):
        raise Refusal("shape")
    by_rows = question.sort is Sort.MATRIX and any(_is_list(claim) or claim.values[1:] for claim in found)
    shape = partial(_vector, size=question.size) if by_rows else _scalar
    values = {index: _agreed(picked, shape, working) for index, (picked, working) in chosen.items() if picked}
    positions = _positions(question, [index for index in values if index is not None], by_rows)
    rest = values.pop(None, None)
    if not values.keys() <= set(positions) or not positions:
        raise Refusal("shape")
    missing = set(positions) - values.keys()
    may_be_left_out = rest or _is_sparse(found[0], question)
    unsolved = {i for c in walk.claims if c.standing == "equation" and not c.clause.is_remark for i in indices(c.label)}
    if missing and (not may_be_left_out or missing & (walk.unvalued | unsolved | _in_doubt(entries, found))):
        raise Refusal("incomplete")
    if any(len(options) > 1 for i, options in values.items() if len(chosen[i][0]) > 1):
        raise Refusal("twice")
    choices = [values.get(i) or rest or [(Number(ZERO),)] for i in positions]
    # Where a chain contradicts itself: all the most exact sides, or all the other ones.
    return found, [tuple(number for choice in choices for number in choice[pick]) for pick in (0, -1)]


def _positions(question: Question, given: Sequence[int], by_rows: bool) -> list[int]:
    if question.sort is Sort.MATRIX and not by_rows:
        order = question.size or max(given, default=0) // 10
        return [10 * i + j for i in range(1, order + 1) for j in range(1, order + 1)] if order < 10 else []
    count = question.size or max(given, default=0)
    return list(range(1, count + 1)) if count <= 2000 else []


def _in_doubt(entries: Sequence[Claim], found: Sequence[Claim]) -> set[int]:
    """The entries that may have been given a value which was not taken, and so must not count as left out."""
    start = min((entries.index(claim) for claim in found if claim.indices), default=0)

    def may_be_meant(position: int, claim: Claim) -> bool:
        is_misnamed = position >= start and len(stem(claim.label)) == 1 and not claim.clause.is_remark
        return claim.use != "denied" and (claim.standing in ("own", "bare") or is_misnamed)

    return {i for position, claim in enumerate(entries) if may_be_meant(position, claim) for i in claim.indices}


def _agreed(claims: Sequence[Claim], shape: Shape, working: Sequence[Claim] = ()) -> list[Numbers]:
    """The most exact side, and any side that is neither equal to it nor a rounding of it."""
    sides = [side for claim in claims for side in _sides(claim, shape)]
    if len(sides) == 1 and not working:
        return sides
    last = sides[-1]
    for claim in working:  # `6/√29, so the width is 1.1` gives the exact value too
        with suppress(Refusal):
            sides[:0] = [side for side in _sides(claim, shape) if _agree(side, last)]
    best = min(reversed(sides), key=lambda side: sum(1 + n.step for n in side if n.step is not None))
    # The 5 in `2/0.4 = 5` is no more exact than the 0.4.
    best = next(
        (s for s in sides if any(n.step == 0 for n in s) and [n.value for n in s] == [n.value for n in best]), best
    )
    # Nor is the 7.143 in `2/0.28 = 7.14` more exact than the result that is given.
    if any(n.step == 0 for n in best) and all(map(is_precise, last)) and _agree(last, best):
        best = last
    return [best, *(side for side in sides if not _agree(side, best))]


def _sides(claim: Claim, shape: Shape) -> list[Numbers]:
    if len(claim.values) == 1:
        return [shape(side.thing) for side in claim.values[0]]
    rows = (Row(tuple(chain[pick].thing for chain in claim.values), claim.separators) for pick in (0, -1))
    return [shape(row) for row in rows]


def _agree(one: Numbers, other: Numbers) -> bool:
    pairs = zip(one, other, strict=False)
    return len(one) == len(other) and all(explains(a, b.value) or explains(b, a.value) for a, b in pairs)


def _unwrapped(thing: Thing) -> Thing:
    return _unwrapped(thing.items[0]) if isinstance(thing, Row) and len(thing.items) == 1 else thing


def _scalar(thing: Thing) -> Numbers:
    if not isinstance(thing, Number):
        raise Refusal("shape")
    return (thing,)


def _vector(thing: Thing, size: int | None) -> Numbers:
    row = thing if isinstance(thing, Row) else Row((thing,))
    numbers = tuple(_scalar(item)[0] for item in row.items)
    if len(set(row.separators) - set(_NEUTRAL)) > 1 or size not in (None, len(numbers)):
        raise Refusal("shape")
    return numbers


def _matrix(thing: Thing, size: int | None) -> Numbers:
    if not isinstance(thing, Row):
        raise Refusal("shape")
    if all(isinstance(item, Row) for item in thing.items) and size in (None, len(thing.items)):
        return tuple(number for row in thing.items for number in _vector(row, len(thing.items)))
    order = size or isqrt(len(thing.items))
    between_rows = set(thing.separators[order - 1 :: order])
    within_rows = {separator for i, separator in enumerate(thing.separators, 1) if i % order} - {"&"}
    if len(within_rows) > 1 or (len(between_rows) > 1 and between_rows & within_rows):
        raise Refusal("shape")
    return _vector(Row(thing.items), order * order)
