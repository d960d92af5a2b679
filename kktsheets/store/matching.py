"""Which exercise of a sheet's file is which of those that were issued."""

from collections.abc import Callable, Iterator, Sequence

from generator.options import Request
from kktsheets.store.issued import Entry

# The surest first. Exercises with different ids never match.
_LIKENESSES: Sequence[Callable[[Entry, Request], object]] = (
    lambda entry, request: request.id and request.id == entry.request.id,
    lambda entry, request: entry.request.as_set == request.as_set,
    lambda entry, request: entry.is_for(request),
    lambda entry, request: entry.kind == request.kind,
)


def matched(entries: Sequence[Entry], requests: Sequence[Request]) -> list[Entry | None]:
    """For each request, the exercise that it continues, changed or not. Of equal ones the order is kept."""
    found: dict[int, int] = {}

    def is_free(new: int, old: int) -> bool:
        ids = {entries[old].request.id, requests[new].id} - {None}
        return new not in found and old not in found.values() and len(ids) < 2

    pairs = [(new, old) for new in range(len(requests)) for old in range(len(entries))]
    for is_like in _LIKENESSES:
        for new, old in pairs:
            if is_free(new, old) and is_like(entries[old], requests[new]):
                found[new] = old
    found |= {new: old for new, old in pairs if new == old and is_free(new, old)}
    return [entries[found[new]] if new in found else None for new in range(len(requests))]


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
