"""What the practice page shows. A variant is made afresh from the token in its address."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import count

from markupsafe import Markup

from generator.errors import InputError
from generator.exact.vectors import ONE, ZERO
from generator.exercise import Exercise
from generator.families.svm.conditions import CONDITIONS, HARD_MARGIN, violations
from generator.families.svm.kinds import parts_of
from generator.families.svm.parts import claimed
from generator.render.figure import Scene
from generator.render.writer import Writer
from generator.variants import Request, dataset, make_exercise
from graders.diagnosis import claim_of
from graders.explain import claiming, read_as, why_unreadable
from graders.judge import judge, read_all
from graders.keys import Slots
from graders.marks import Marked
from graders.reading import Reading, UnreadableAnswer, is_blank, read
from graders.verdict import Claim
from kktsheets.course.style import Style
from kktsheets.intake.documents import read_document
from kktsheets.output.documents import with_keys
from kktsheets.output.feedback import rows, scene_for
from kktsheets.output.html import fragment

_SPLIT = "PIECEENDSHERE"


@dataclass(frozen=True)
class Practice:
    style: Style
    requests: tuple[Request, ...]

    @cached_property
    def slots(self) -> Slots:
        """The keys and sizes of the real sheet, which are the same for every student."""
        return Slots([make_exercise(request, self.style.conventions, b"", "open") for request in self.requests])

    def index(self) -> str:
        kinds = [request.kind for request in self.requests]
        return self.style.writer("html").page("practice.index", kinds=kinds)

    def exercise(self, number: int, token: str) -> str:
        writer, exercise = self._about(number, token)
        parts = parts_of(exercise)
        writer = writer.given(forms={part.form for part in parts})
        sections = [
            "setting",
            "task",
            "notation",
            *(f"{what}.{part.name}" for what in ("ask", "label", "hint") for part in parts),
        ]
        pieces = _pieces(writer, [writer.say(section) for section in sections])
        return writer.page(
            "practice.exercise", number=number, token=token, html=dict(zip(sections, pieces, strict=True))
        )

    def reading(self, number: int, token: str, answers: Mapping[str, str]) -> str:
        """How the last of the given answers is read, with no word on whether it is right."""
        writer, exercise = self._about(number, token)
        part = next((part for part in reversed(parts_of(exercise)) if part.name in answers), None)
        found = read_all(exercise, answers)[part.name] if part else None
        if isinstance(found, UnreadableAnswer):
            return fragment(writer, writer.say("practice.unreadable", why=why_unreadable(writer, found)))
        if part and isinstance(found, Reading):
            return fragment(writer, writer.say("practice.read", value=read_as(writer, found, part.form, part.letter)))
        return ""

    def check(self, number: int, token: str, answers: Mapping[str, str]) -> str:
        writer, exercise = self._about(number, token)
        # No tutor will come, so no part waits for one.
        verdicts = judge(exercise, answers, decided={part.name: ZERO for part in parts_of(exercise)})
        marked = [Marked(verdict, ONE) for verdict in verdicts]
        claim = _checklist(exercise, marked)
        conditions = CONDITIONS if exercise.problem.C else HARD_MARGIN
        unchecked = _unchecked(claim, marked) if claim else {}
        checked = [name for name in conditions if name not in unchecked]
        source = (claiming(writer, claim, checked) if claim else writer.given(c=None)).say(
            "practice.check",
            rows=rows(writer, exercise, marked, practising=True),
            conditions=conditions,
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
            elif not is_blank(text, slot.form):
                try:
                    outcome = read_as(
                        writer, read(text, slot.question), slot.form, "z" if slot.name == "additions" else "x"
                    )
                except UnreadableAnswer as unreadable:
                    outcome = why_unreadable(writer, unreadable)
            found.append((key, text[:300], outcome))
        return fragment(
            writer, writer.say("practice.file", found=found, file=document.file, unread=bool(document.unread))
        )

    def _about(self, number: int, token: str) -> tuple[Writer, Exercise]:
        exercise = variant(self, number, token)
        return self.style.writer("html").about(exercise), exercise


@lru_cache(maxsize=512)
def variant(practice: Practice, number: int, token: str) -> Exercise:
    """Always sampled from the open pool: the instructor's own data is on everyone's sheet."""
    request = practice.requests[number - 1]
    request = Request(request.kind, request.difficulty) if request.data else request
    own = {dataset(each.data) for each in practice.requests if each.data}
    drawn = (make_exercise(request, practice.style.conventions, f"{token} {n}".encode(), "open") for n in count())
    return next(exercise for exercise in drawn if dataset(exercise.problem) not in own)


def _pieces(writer: Writer, markups: list[Markup]) -> list[Markup]:
    """Several fragments from one run of Typst. Single paragraphs lose their <p>, to fit in labels."""
    pieces = fragment(writer, f"\n\n{_SPLIT}\n\n".join(markups)).split(f"<p>{_SPLIT}</p>")
    return [
        Markup(p[3:-4]) if p.startswith("<p>") and p.endswith("</p>") and p.count("<p>") == 1 else p for p in pieces
    ]


def _checklist(exercise: Exercise, marked: list[Marked]) -> Claim | None:
    """The numbers to hold against the conditions: the student's own, or those that they were to check."""
    verdicts = [each.verdict for each in marked]
    if exercise.candidate:
        return Claim(exercise.candidate, violations(exercise.candidate)) if verdicts[-1].reading else None
    own = [verdict for verdict in verdicts if verdict.part.conditions and verdict.reading]
    return claim_of(exercise, own) if own else None


def _unchecked(claim: Claim, marked: list[Marked]) -> dict[str, list[str]]:
    """The conditions that wait for an answer, unless one that was given already breaks them."""
    open_parts = {each.verdict.part.name for each in marked if not each.verdict.reading}
    named = {violation.condition for each in marked for violation in each.verdict.violations}
    waiting = {name: [q for q in quantities if q in open_parts] for name, quantities in claim.stand_ins.items()}
    return {name: quantities for name, quantities in waiting.items() if quantities and name not in named}


def _scene(exercise: Exercise, marked: list[Marked]) -> Scene | None:
    """The student's own plane over the data, but not the optimal one: that comes with the solution."""
    verdicts = [each.verdict for each in marked]
    scene = scene_for(exercise, verdicts)
    own = {v.part.name: v.reading.value for v in verdicts if v.reading and v.part.name in ("w", "b", "alpha")}
    if exercise.candidate or not own:
        return scene if exercise.candidate else None
    plane = claimed(exercise, own)
    if "w" not in own and "alpha" in own and plane.w:
        plane = replace(plane, w=exercise.problem.weights(own["alpha"]))
    return replace(scene, plane=None, own=plane, new_points=())
