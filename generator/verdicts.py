"""Which conditions a student may find violated, when their own numbers are off."""

from collections.abc import Iterator, Mapping
from itertools import product

from generator.values import Names


def following_verdicts(right: Names, *findings: Mapping[str, bool]) -> Iterator[Names]:
    """Each finding says which conditions fail by one of the student's results. It is used whole, or not at all."""
    own = [frozenset(name for name, fails in each.items() if fails) for each in findings]
    choices = ({failing, right.intersection(each)} for failing, each in zip(own, findings, strict=True))
    rest = right.difference(*findings)
    return iter(sorted({rest.union(*chosen) for chosen in product(*choices)} - {right}, key=sorted))
