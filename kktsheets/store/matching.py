"""Which exercise of a sheet's file is which of those that were issued."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from generator.options import Request
from generator.registry import KINDS
from kktsheets.store.issued import Entry

# The surest first. Exercises with different ids never match.
_LIKENESSES: Sequence[Callable[[Entry, Request], object]] = (
    lambda entry, request: request.id and request.id == entry.request.id,
    lambda entry, request: entry.request.as_set == request.as_set,
    lambda entry, request: entry.is_for(request),
)
_REWORDED = 0.5  # the least resemblance of an instructor's own exercise to what it was
_CLEARLY = 1.5  # times as unlike as the closest, every other one must be

Pair = tuple[int, int]  # an exercise's places: in the sheet's file, and as issued


def matched(entries: Sequence[Entry], requests: Sequence[Request]) -> list[Entry | None]:
    """For each request, the exercise that it continues, changed or not. One that is in doubt counts as new."""
    found: dict[int, int] = {}

    def free() -> list[Pair]:
        return [
            (new, old)
            for new, request in enumerate(requests)
            for old, entry in enumerate(entries)
            if new not in found and old not in found.values() and len({entry.request.id, request.id} - {None}) < 2
        ]

    for is_like in _LIKENESSES:
        while alike := [(new, old) for new, old in free() if is_like(entries[old], requests[new])]:
            found |= _among_equals(alike, found)
    resemblances = {(new, old): _resemblance(entries[old], requests[new]) for new, old in free()}
    while pair := _clearly_closest({pair: resemblances[pair] for pair in free()}):
        found[pair[0]] = pair[1]
    found |= _replacements(free(), found)
    return [entries[found[new]] if new in found else None for new in range(len(requests))]


def _among_equals(alike: Sequence[Pair], found: Mapping[int, int]) -> dict[int, int]:
    """One set of equal exercises, the smallest. They keep their order; if some go or come, the least moved stay."""

    def equals(old: int) -> list[Pair]:
        news = {new for new, other in alike if other == old}
        return [pair for pair in alike if pair[0] in news]

    def movement(pair: Pair) -> tuple[int, int]:
        return sum((new < pair[0]) != (old < pair[1]) for new, old in found.items()), abs(pair[0] - pair[1])

    smallest = min(map(equals, sorted({old for _, old in alike})), key=len)
    pairs = sorted(smallest, key=movement)
    news, olds = (list(dict.fromkeys(side)) for side in zip(*pairs, strict=True))
    count = min(len(news), len(olds))
    in_order = zip(sorted(news[:count]), sorted(olds[:count]), strict=True)
    return {new: old for new, old in in_order if (new, old) in pairs} or dict(pairs[:1])


def _resemblance(entry: Entry, request: Request) -> float:
    """From 0 to 1, by the words of their options."""
    if entry.kind != request.kind:
        return 0
    ratio = SequenceMatcher(None, _words(entry.request), _words(request), autojunk=False).ratio()
    return ratio if ratio >= _REWORDED or KINDS[entry.kind].is_sampled else 0


def _words(request: Request) -> list[str]:
    if not KINDS[request.kind].is_sampled:
        return [word for _, text in request.texts() for word in re.findall(r"\w+", str(text).lower())[:200]]
    return [f"{name} {value}" for name, value in sorted((request.as_issued | request.as_set).items())]


def _clearly_closest(resemblances: Mapping[Pair, float]) -> Pair | None:
    def is_clear(pair: Pair) -> bool:
        rivals = (r for other, r in resemblances.items() if r and (other[0] == pair[0]) != (other[1] == pair[1]))
        return all(1 - rival > _CLEARLY * (1 - resemblances[pair]) for rival in rivals)

    return next((pair for pair, resemblance in resemblances.items() if resemblance and is_clear(pair)), None)


def _replacements(free: Sequence[Pair], found: Mapping[int, int]) -> dict[int, int]:
    """Where as many have come as have gone, right behind the same exercise, each takes the place of one."""
    gaps: defaultdict[int | None, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for new in sorted({new for new, _ in free}):
        gaps[found.get(max((each for each in found if each < new), default=-1))][0].append(new)
    for old in sorted({old for _, old in free}):
        gaps[max((each for each in found.values() if each < old), default=None)][1].append(old)
    pairs = (pair for news, olds in gaps.values() if len(news) == len(olds) for pair in zip(news, olds, strict=True))
    return dict(pair for pair in pairs if pair in free)


def removed_twin(entries: Sequence[Entry], requests: Sequence[Request]) -> tuple[int, int] | None:
    """The numbers of two equal exercises in a row of which one is gone. Nothing says which."""
    if len(requests) >= len(entries):
        return None
    found = matched(entries, requests)
    for number, (one, other) in enumerate(pairwise(entries), 1):
        if (one in found) != (other in found) and one.request.as_set == other.request.as_set:
            return number, number + 1
    return None


def differences(entries: Sequence[Entry], requests: Sequence[Request]) -> Iterator[str]:
    found = matched(entries, requests)
    for number, entry in enumerate(entries, 1):
        if entry not in found:
            yield f"exercise {number} ({entry.kind}) was removed"
    staying = [entry for entry in entries if entry in found]
    for number, (match, request) in enumerate(zip(found, requests, strict=True), 1):
        if not match:
            yield f"exercise {number} ({request.kind}) was added"
            continue
        if staying.index(match) != [each for each in found if each].index(match):
            yield f"exercise {entries.index(match) + 1} ({match.kind}) is now exercise {number}"
        if match.is_for(request):
            continue
        old, new = match.drawn_with, request.as_issued
        for key in sorted(key for key in {*old, *new} if old.get(key) != new.get(key)):
            was, now = (str(options.get(key, "not set"))[:200] for options in (old, new))
            yield f"exercise {number}: {key} was {was}, is now {now}"
