"""What the class got wrong, counted. A team's hand-in counts once."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from generator.exercise import AnyExercise
from generator.part import LETTERS, AnyPart
from generator.render.writer import Writer
from graders.forms import form_of
from kktsheets.course.variant import Variant
from kktsheets.store.results import PartResult, Result


@dataclass(frozen=True)
class Asked:
    """A part of the sheet, in the sheet's words. One variant stands for all."""

    key: str
    number: int  # of its exercise
    letter: str  # none for the only part of its exercise
    title: str  # of its exercise
    question: str
    max_marks: float
    is_bonus: bool
    is_by_hand: bool
    conditions: Mapping[str, str]  # those that an answer can break or misjudge, each with its wording
    mistakes: Mapping[str, str]

    @property
    def place(self) -> str:
        return f"{self.number}\N{NO-BREAK SPACE}({self.letter})" if self.letter else str(self.number)


def asked_in(variant: Variant) -> list[Asked]:
    return [
        Asked(
            key=f"{number}.{part.name}",
            number=number,
            letter=LETTERS[position] if len(task.exercise.parts) > 1 else "",
            title=writer.words("title"),
            question=writer.words("topic", part=part) if task.exercise.kind.is_sampled else "",
            max_marks=float(task.item.marks[part.name]),
            is_bonus=task.item.request.bonus,
            is_by_hand=form_of(part).is_by_hand,
            conditions=_conditions(writer, task.exercise, part),
            mistakes={each.name: writer.words(f"mistake.{each.name}.title") for each in part.mistakes},
        )
        for number, (writer, task) in enumerate(zip(variant.writers("html"), variant.tasks, strict=True), 1)
        for position, part in enumerate(task.exercise.parts)
    ]


def _conditions(writer: Writer, exercise: AnyExercise, part: AnyPart) -> dict[str, str]:
    tested = {*part.conditions, *part.members(exercise.instance)}
    names = exercise.family.conditions(exercise.instance)
    return {name: writer.words(f"condition.{name}") for name in names if name in tested}


@dataclass(frozen=True)
class Topic:
    """A condition or a mistake. The numbers are of hand-ins."""

    name: str
    count: int  # lost marks by it
    answered: int  # have a marked answer that could show it
    blank: int  # left every such part blank
    exercises: Sequence[int]  # in which it cost marks or, if it cost none, could have

    @property
    def share(self) -> float | None:
        return self.count / self.answered if self.answered else None


def conditions(asked: Sequence[Asked], results: Collection[Result]) -> list[Topic]:
    """All that the sheet tests, the commonest first."""
    return _topics(
        ((part, part.conditions) for part in asked),
        results,
        lambda answer: [*(broken.condition for broken in answer.violated), *answer.misjudged],
    )


def mistakes(asked: Sequence[Asked], results: Collection[Result]) -> list[Topic]:
    """Those that were made, the commonest first."""
    topics = _topics(((part, part.mistakes) for part in asked), results, lambda answer: [answer.mistake])
    return [topic for topic in topics if topic.count]


_Shows = Callable[[PartResult], Collection[str | None]]


def _topics(
    worded: Iterable[tuple[Asked, Mapping[str, str]]], results: Collection[Result], shows: _Shows
) -> list[Topic]:
    places: dict[str, list[tuple[Asked, str]]] = defaultdict(list)
    for part, names in worded:
        for name, wording in names.items():
            places[wording].append((part, name))
    topics = (_topic(wording, where, results, shows) for wording, where in places.items())
    return sorted(topics, key=lambda topic: (-topic.count, -(topic.share or 0)))


def _topic(wording: str, where: Sequence[tuple[Asked, str]], results: Collection[Result], shows: _Shows) -> Topic:
    count, answered, blank, exercises = 0, 0, 0, set[int]()
    for result in results:
        answers = [(part.number, name, result.parts[part.key]) for part, name in where if part.key in result.parts]
        # What only follows from an earlier answer breaks conditions too, but says nothing about the student.
        found = {n for n, name, answer in answers if answer.status in ("partial", "wrong") and name in shows(answer)}
        statuses = {answer.status for _, _, answer in answers}
        count += bool(found)
        answered += bool(statuses - {"blank", "review"})
        blank += statuses == {"blank"}
        exercises |= found
    return Topic(wording, count, answered, blank, sorted(exercises or {part.number for part, _ in where}))


@dataclass(frozen=True)
class Outcome:
    """How the class did in one part."""

    part: Asked
    statuses: Counter[str]  # `by-hand` is not among `review`
    mean: float | None  # of the marks that are decided; a blank has 0

    @staticmethod
    def of(part: Asked, results: Collection[Result]) -> "Outcome":
        answers = [result.parts[part.key] for result in results if part.key in result.parts]
        decided = [answer.marks for answer in answers if answer.status != "review"]
        statuses = Counter[str]("by-hand" if answer.basis == "by-hand" else answer.status for answer in answers)
        return Outcome(part, statuses, fmean(decided) if decided else None)

    @property
    def share(self) -> float | None:
        return self.mean / self.part.max_marks if self.mean is not None and self.part.max_marks else None


def weakest(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """The parts that lost marks, the worst first. A bonus is optional, and a part that mostly waits says little."""

    def is_telling(each: Outcome) -> bool:
        waiting = each.statuses["review"] + each.statuses["by-hand"]
        return not each.part.is_bonus and 2 * waiting <= each.statuses.total()

    losing = [each for each in outcomes if is_telling(each) and each.share is not None and each.share < 1]
    return sorted(losing, key=lambda each: each.share or 0)
