"""What the practice page shows. A variant is made afresh from the token in its address."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from generator.conditions import Claim
from generator.exact.rational import ONE, ZERO
from generator.exercise import AnyExercise
from generator.options import Request
from generator.part import AnyPart
from generator.registry import KINDS
from generator.render.writer import Writer
from generator.values import Own
from generator.variants import make_exercise, open_exercise
from graders.diagnosis import claim_of
from graders.explain import claiming, read_as, why_unreadable
from graders.forms import form_of
from graders.judge import judge, read_all
from graders.keys import Slots
from graders.marks import Marked
from graders.reading import Reading, UnreadableAnswer
from kktsheets.course.style import Style
from kktsheets.output.documents import with_keys
from kktsheets.output.feedback import flagged, lines, rows
from kktsheets.output.html import fragments, page_fragment
from kktsheets.web.trial import Trial


@dataclass(frozen=True)
class Practice:
    style: Style
    requests: tuple[Request, ...]

    @cached_property
    def samples(self) -> list[AnyExercise]:
        return [make_exercise(request, self.style.notation, b"", "open") for request in self.requests]

    @cached_property
    def slots(self) -> Slots:
        """The keys and sizes of the real sheet, which are the same for every student."""
        return Slots(self.samples)

    def is_sampled(self, number: int) -> bool:
        """If not, it is everyone's homework, and nothing may be said of its answer."""
        return KINDS[self.requests[number - 1].kind].is_sampled

    def index(self) -> str:
        writer = self.style.writer("html")
        return writer.page("practice.index", titles=[writer.about(each).words("title") for each in self.samples])

    def exercise(self, number: int, token: str) -> str:
        writer, exercise = self._about(number, token)
        parts = exercise.parts
        if not exercise.kind.is_sampled:
            return writer.page("practice.written", task=page_fragment(writer, writer.say("task")))
        sections = [
            "setting",
            "task",
            "given-parts",
            "notation",
            *(f"{what}.{part.name}" for what in ("ask", "label", "hint") for part in parts),
        ]
        pieces = fragments(writer, [writer.say(section) for section in sections])
        return writer.page(
            "practice.exercise", number=number, token=token, html=dict(zip(sections, pieces, strict=True))
        )

    def reading(self, number: int, token: str, answers: Mapping[str, str]) -> str:
        """How the last of the given answers is read, with no word on whether it is right."""
        writer, exercise = self._about(number, token)
        part = next((part for part in reversed(exercise.parts) if part.name in answers), None)
        found = read_all(exercise, answers)[part.name] if part else None
        if part and isinstance(found, UnreadableAnswer):
            why = why_unreadable(writer, form_of(part), found, part.letter)
            return page_fragment(writer, writer.say("practice.unreadable", why=why))
        if part and isinstance(found, Reading):
            return page_fragment(writer, writer.say("practice.read", value=read_as(writer, part, found)))
        return ""

    def check(self, number: int, token: str, answers: Mapping[str, str]) -> str:
        writer, exercise = self._about(number, token)
        # No tutor will come, so no part waits for one.
        verdicts = judge(exercise, answers, decided={part.name: ZERO for part in exercise.parts})
        marked = [Marked(verdict, ONE) for verdict in verdicts]
        claim = _checklist(exercise, marked)
        conditions = exercise.family.conditions(exercise.instance)
        unchecked = _unchecked(exercise, marked) if claim else {}
        checked = [name for name in conditions if name not in unchecked]
        source = (claiming(writer, claim, checked) if claim else writer.given(c=None)).say(
            "practice.check",
            rows=rows(writer, exercise, marked, practising=True),
            conditions=conditions,
            proposed=exercise.family.proposal(exercise.instance) is not None,
            broken={violation.condition: violation for violation in claim.violations} if claim else {},
            unchecked=unchecked,
            scene=_scene(exercise, marked, {name for names in unchecked.values() for name in names}),
        )
        return page_fragment(writer, source)

    def solution(self, number: int, token: str, answers: Mapping[str, str]) -> str:
        writer, exercise = self._about(number, token)
        return page_fragment(writer, with_keys(writer, exercise).say("worked"))

    def try_file(self, name: str, data: bytes) -> str:
        return page_fragment(self.style.writer("html"), Trial(self.style, self.samples, self.slots).of(name, data))

    def _about(self, number: int, token: str) -> tuple[Writer, AnyExercise]:
        exercise = variant(self, number, token)
        return self.style.writer("html").across([exercise]).about(exercise), exercise


@lru_cache(maxsize=512)
def variant(practice: Practice, number: int, token: str) -> AnyExercise:
    return open_exercise(practice.requests[number - 1], practice.style.notation, token.encode(), practice.requests)


def _checklist(exercise: AnyExercise, marked: list[Marked]) -> Claim | None:
    """The numbers to hold against the conditions: the student's own, or those that they were to check."""
    verdicts = [each.verdict for each in marked]
    if proposal := exercise.family.proposal(exercise.instance):
        return proposal if verdicts[-1].reading else None
    own = [verdict for verdict in verdicts if verdict.part.conditions and verdict.reading]
    return claim_of(exercise, own, exercise.family.conditions(exercise.instance)) if own else None


def _unchecked(exercise: AnyExercise, marked: list[Marked]) -> dict[str, list[str]]:
    """The conditions that wait for an answer. With the optimal value in its place, they would give it away."""

    def lacking(parts: Iterable[AnyPart]) -> Mapping[str, tuple[str, ...]]:
        keys = Own({part.name: exercise.key(part) for part in parts})
        return exercise.family.claim(exercise.instance, keys, (), (), ()).stand_ins

    never_asked = lacking(exercise.parts)
    so_far = lacking(each.verdict.part for each in marked if each.verdict.reading)
    waiting = {name: [q for q in quantities if q not in never_asked[name]] for name, quantities in so_far.items()}
    return {name: waiting[name] for name in exercise.family.conditions(exercise.instance) if waiting.get(name)}


def _scene(exercise: AnyExercise, marked: list[Marked], missing: Collection[str]) -> object:
    verdicts = [each.verdict for each in marked]
    own = {v.part.name: v.exact_value for v in verdicts if v.reading and v.part.conditions}
    scene = exercise.family.practice_scene(exercise.instance, flagged(verdicts), Own(own), missing)
    right = [verdict for verdict in verdicts if verdict.status == "correct"]
    at_fault = [verdict for verdict in verdicts if verdict.status != "correct"]
    return exercise.family.with_lines(scene, lines(at_fault), lines(right))
