"""Which conditions a student may find violated, when their own numbers are off."""

from collections.abc import Iterator, Mapping
from itertools import combinations

from generator.values import Names


def following_verdicts(fails: Mapping[str, bool], right: Names) -> Iterator[Names]:
    """Each condition may be judged by whether it `fails` with the student's numbers, or simply rightly."""
    by_own = frozenset(name for name, failed in fails.items() if failed)
    differing = sorted(by_own ^ right)
    for count in range(len(differing)):
        yield from (by_own.symmetric_difference(names) for names in combinations(differing, count))
