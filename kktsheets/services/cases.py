"""From the records alone: each student's case, ready to be marked."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain

from generator.values import Json
from graders.answer_file import Doubt
from graders.copies import CopyFinder
from graders.marks import Decision, Marked, mark
from kktsheets.course.variant import Variant
from kktsheets.store.view import View


@dataclass(frozen=True)
class Case:
    """One student's submission with all that bears on its marks."""

    variant: Variant
    answers: Mapping[str, str]
    doubts: Mapping[str, Doubt]
    decisions: Mapping[str, Decision]

    def marked(self, finder: CopyFinder | None = None) -> list[list[Marked]]:
        return mark(self.variant.exercises, self.variant.totals, self.answers, self.doubts, self.decisions, finder)


def case_of(view: View, student: str) -> Case:
    submission, keys = view.submission(student), view.slots.by_key
    answers = {key: text for key, text in submission.answers.items() if key in keys}
    doubts = {key: doubt for key, doubt in submission.doubts.items() if key in keys}
    for key, slot in keys.items():
        if submission.issue < view.issued.since[slot.number - 1]:
            doubts[key] = Doubt("reissued", submission.texts(key))
    decisions: dict[str, Decision] = {}
    for d in view.overrides.students.get(student, ()):
        if (key := d["part"]) in keys:
            outdated = d["answer"] != answer_at(view, student, key)
            latest = Decision(d["retyped"], d["share"] and Fraction(d["share"]), d["reason"], outdated)
            decisions[key] = latest.after(decisions.get(key))
    return Case(view.variant_as_of(student, submission.issue), answers, doubts, decisions)


def marked_parts(view: View, student: str) -> dict[str, Marked]:
    """With the search for copies."""
    return dict(zip(view.slots.by_key, chain.from_iterable(case_of(view, student).marked(view.finder)), strict=True))


def answer_at(view: View, student: str, key: str) -> Json:
    """What a decision is made on. If this changes, the decision is raised again."""
    submission = view.submission(student)
    doubt = submission.doubts.get(key)
    return {
        "texts": list(submission.texts(key)),
        "doubt": doubt and doubt.reason,
        "files": [source.stored for source in submission.sources] if doubt and doubt.reason == "file" else [],
        "issue": view.issued.since[view.slots.by_key[key].number - 1],
    }
