"""What the practice page shows. A variant is made afresh from the token in its address."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from markupsafe import Markup

from generator.conditions import Claim
from generator.errors import InputError
from generator.exact.rational import ONE, ZERO
from generator.exercise import AnyExercise
from generator.options import Request
from generator.registry import KINDS
from generator.render.writer import Writer
from generator.values import Own
from generator.variants import make_exercise, open_exercise
from graders.diagnosis import claim_of
from graders.explain import claiming, read_as, why_unreadable
from graders.forms import form_of
from graders.judge import judge, read_all
from graders.keys import Slot, Slots
from graders.marks import Marked
from graders.reading import Reading, UnreadableAnswer, read
from kktsheets.course.style import Style
from kktsheets.intake.documents import read_document
from kktsheets.output.documents import with_keys
from kktsheets.output.feedback import flagged, lines, rows
from kktsheets.output.html import fragment, fragments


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
            return writer.page("practice.written", task=fragment(writer, writer.say("quiz.task")))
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
            return fragment(writer, writer.say("practice.unreadable", why=why))
        if part and isinstance(found, Reading):
            return fragment(writer, writer.say("practice.read", value=read_as(writer, part, found)))
        return ""

    def check(self, number: int, token: str, answers: Mapping[str, str]) -> str:
        writer, exercise = self._about(number, token)
        # No tutor will come, so no part waits for one.
        verdicts = judge(exercise, answers, decided={part.name: ZERO for part in exercise.parts})
        marked = [Marked(verdict, ONE) for verdict in verdicts]
        claim = _checklist(exercise, marked)
        conditions = exercise.family.conditions(exercise.instance)
        unchecked = _unchecked(claim, marked) if claim else {}
        checked = [name for name in conditions if name not in unchecked]
        source = (claiming(writer, claim, checked) if claim else writer.given(c=None)).say(
            "practice.check",
            rows=rows(writer, exercise, marked, practising=True),
            conditions=conditions,
            proposed=exercise.family.proposal(exercise.instance) is not None,
            broken={violation.condition: violation for violation in claim.violations} if claim else {},
            unchecked=unchecked,
            scene=_scene(exercise, marked),
        )
        return fragment(writer, source)

    def solution(self, number: int, token: str, answers: Mapping[str, str]) -> str:
        writer, exercise = self._about(number, token)
        return fragment(writer, with_keys(writer, exercise).say("worked"))

    def try_file(self, name: str, data: bytes) -> str:
        """How a filled answer file or PDF is read. No exercise is at hand, so nothing can be judged."""
        writer = self.style.writer("html")
        try:
            document = read_document(name, data, self.slots)
        except Exception as error:  # whatever a damaged file sets off in a library
            return fragment(
                writer, writer.say("practice.file-refused", why=str(error) if isinstance(error, InputError) else "")
            )
        found = []
        for key, slot in self.slots.by_key.items():
            text, doubt, outcome = document.file.answers.get(key, ""), document.file.doubts.get(key), None
            if doubt:
                text, outcome = " / ".join(doubt.texts), writer.say(f"marks.{doubt.reason}")
            elif not slot.is_blank(text):
                outcome = _outcome(writer.within(self.samples[slot.number - 1].family), slot, text)
            found.append((key, text[:300], outcome))
        return fragment(
            writer, writer.say("practice.file", found=found, file=document.file, unread=bool(document.unread))
        )

    def _about(self, number: int, token: str) -> tuple[Writer, AnyExercise]:
        exercise = variant(self, number, token)
        return self.style.writer("html").across([exercise]).about(exercise), exercise


@lru_cache(maxsize=512)
def variant(practice: Practice, number: int, token: str) -> AnyExercise:
    return open_exercise(practice.requests[number - 1], practice.style.notation, token.encode(), practice.requests)


def _outcome(writer: Writer, slot: Slot, text: str) -> Markup:
    try:
        return read_as(writer, slot.part, read(text, slot.question))
    except UnreadableAnswer as unreadable:
        return why_unreadable(writer, form_of(slot.part), unreadable, slot.part.letter)


def _checklist(exercise: AnyExercise, marked: list[Marked]) -> Claim | None:
    """The numbers to hold against the conditions: the student's own, or those that they were to check."""
    verdicts = [each.verdict for each in marked]
    if proposal := exercise.family.proposal(exercise.instance):
        return proposal if verdicts[-1].reading else None
    own = [verdict for verdict in verdicts if verdict.part.conditions and verdict.reading]
    return claim_of(exercise, own, exercise.family.conditions(exercise.instance)) if own else None


def _unchecked(claim: Claim, marked: list[Marked]) -> dict[str, list[str]]:
    """The conditions that wait for an answer, unless one that was given already breaks them."""
    open_parts = {each.verdict.part.name for each in marked if not each.verdict.reading}
    named = {violation.condition for each in marked for violation in each.verdict.violations}
    waiting = {name: [q for q in quantities if q in open_parts] for name, quantities in claim.stand_ins.items()}
    return {name: quantities for name, quantities in waiting.items() if quantities and name not in named}


def _scene(exercise: AnyExercise, marked: list[Marked]) -> object:
    verdicts = [each.verdict for each in marked]
    own = {v.part.name: v.reading.value for v in verdicts if v.reading and v.part.conditions}
    scene = exercise.family.practice_scene(exercise.instance, flagged(verdicts), Own(own))
    return exercise.family.with_lines(scene, lines(verdicts))
