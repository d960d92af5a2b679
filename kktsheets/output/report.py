"""What the class got wrong, counted; and report.html."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from kktsheets.course.variant import Variant
from kktsheets.store.results import PartResult, Result
from kktsheets.store.view import View

_BINS = 10


@dataclass(frozen=True)
class Tally:
    """Conditions and mistakes are counted once for each student. Marks count only where they are final."""

    students: int
    marks: list[float]
    conditions: Counter[str]
    mistakes: Counter[str]

    @staticmethod
    def of(results: Sequence[Result]) -> "Tally":
        conditions, mistakes = Counter[str](), Counter[str]()
        for parts in (result.parts.values() for result in results):
            conditions.update(sorted({name for part in parts for name in _conditions(part)}))
            mistakes.update(sorted({part.mistake for part in parts if part.mistake}))
        return Tally(len(results), [result.marks for result in results if not result.provisional], conditions, mistakes)

    @property
    def mean(self) -> float | None:
        return fmean(self.marks) if self.marks else None

    @property
    def median(self) -> float | None:
        return median(self.marks) if self.marks else None


def _conditions(part: PartResult) -> list[str]:
    return [*(broken.condition for broken in part.violated), *part.misjudged]


@dataclass(frozen=True)
class Wording:
    """What a sheet's exercises, conditions and mistakes are called. One variant stands for all."""

    titles: Sequence[str]
    conditions: Mapping[str, str]
    mistakes: Mapping[str, str]

    @staticmethod
    def of(variant: Variant, tally: Tally) -> "Wording":
        titles, conditions, mistakes = [], {}, {}
        for writer, exercise in zip(variant.writers("html"), variant.exercises, strict=True):
            titles.append(writer.words("title"))
            for name in exercise.family.conditions(exercise.instance):
                if name in tally.conditions or name in exercise.family.usual_conditions:
                    conditions[name] = writer.words(f"condition.{name}")
            for name in {mistake.name for part in exercise.parts for mistake in part.mistakes} & tally.mistakes.keys():
                mistakes[name] = writer.words(f"mistake.{name}.title")
        # What only an earlier issue asked for goes by its bare name.
        conditions |= {name: name for name in tally.conditions if name not in conditions}
        return Wording(titles, conditions, {name: name for name in tally.mistakes} | mistakes)


@dataclass(frozen=True)
class _PartRow:
    key: str
    exercise: str
    statuses: Counter[str]
    mean: float | None
    max_marks: float


def _part_row(key: str, title: str, parts: Sequence[PartResult]) -> _PartRow:
    decided = [part.marks for part in parts if part.status != "review"]
    statuses = Counter[str](part.status for part in parts)
    return _PartRow(key, title, statuses, fmean(decided) if decided else None, parts[0].max_marks)


def report(view: View, results: Mapping[str, Result]) -> str:
    tally, total = Tally.of(list(results.values())), float(view.sheet.total)
    wording, groups = Wording.of(view.sheet.any_variant, tally), defaultdict(list)
    for student, result in results.items():
        groups[view.sheet.directory.students[student].group].append(result)
    bins = Counter(min(_BINS - 1, int(_BINS * marks / total + 1e-9)) if total else 0 for marks in tally.marks)
    parts = [
        _part_row(key, wording.titles[slot.number - 1], answered)
        for key, slot in view.sheet.slots.by_key.items()
        if (answered := [result.parts[key] for result in results.values() if key in result.parts])
    ]
    return view.sheet.style.writer("html").page(
        "report.html.j2",
        tally=tally,
        simulated=any(result.simulated for result in results.values()),
        total=total,
        missing=len(view.missing),
        bins=[bins[i] for i in range(_BINS)],
        parts=parts,
        conditions=wording.conditions,
        mistakes=wording.mistakes,
        groups={name: Tally.of(members) for name, members in sorted(groups.items())} if any(groups) else {},
    )
