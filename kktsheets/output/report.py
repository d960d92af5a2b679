"""What the class got wrong, counted; and report.html."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from generator.families.svm.conditions import CONDITIONS, HARD_MARGIN
from generator.render.plain import plain
from generator.stored import Json
from kktsheets.marking import Marker

_BINS = 10


@dataclass(frozen=True)
class Tally:
    """Conditions and mistakes are counted once for each student. Marks count only where they are final."""

    students: int
    marks: list[float]
    conditions: Counter[str]
    mistakes: Counter[str]

    @staticmethod
    def of(entries: Sequence[Json]) -> "Tally":
        conditions, mistakes = Counter[str](), Counter[str]()
        for entry in entries:
            parts = entry["parts"].values()
            wrong = {v["condition"] for part in parts for v in part["violated"]} | {
                c for part in parts for c in part["misjudged"]
            }
            conditions.update(sorted(wrong))
            mistakes.update(sorted({part["mistake"] for part in parts if part["mistake"]}))
        return Tally(
            len(entries), [entry["marks"] for entry in entries if not entry["provisional"]], conditions, mistakes
        )

    @property
    def mean(self) -> float | None:
        return fmean(self.marks) if self.marks else None

    @property
    def median(self) -> float | None:
        return median(self.marks) if self.marks else None


def report(marker: Marker, results: Mapping[str, Json]) -> str:
    entries, total, writer = list(results.values()), float(sum(marker.totals)), marker.style.writer("html")
    tally = Tally.of(entries)
    groups = defaultdict(list)
    for student, entry in results.items():
        groups[marker.directory.students[student].group].append(entry)
    bins = Counter(min(_BINS - 1, int(_BINS * marks / total + 1e-9)) if total else 0 for marks in tally.marks)
    kinds = [plain(writer.say("title", kind=options["kind"])) for options in marker.issued.exercises]
    parts = [
        {
            "key": key,
            "exercise": kinds[slot.number - 1],
            "statuses": Counter(part["status"] for part in each),
            "mean": fmean(decided)
            if (decided := [part["marks"] for part in each if part["status"] != "review"])
            else None,
            "max_marks": each[0]["max_marks"],
        }
        for key, slot in marker.slots.by_key.items()
        if (each := [entry["parts"][key] for entry in entries])
    ]
    return writer.page(
        "report.html.j2",
        tally=tally,
        total=total,
        missing=len(marker.missing),
        bins=[bins[i] for i in range(_BINS)],
        parts=parts,
        conditions={
            name: plain(writer.say(f"condition.{name}"))
            for name in CONDITIONS
            if name in tally.conditions or name in HARD_MARGIN
        },
        mistakes={name: plain(writer.first_line(f"mistake.{name}")) for name in tally.mistakes},
        groups={name: Tally.of(members) for name, members in sorted(groups.items())} if any(groups) else {},
    )
