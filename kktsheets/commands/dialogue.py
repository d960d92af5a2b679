"""A tutor's way through one student's open parts, in the terminal."""

from fractions import Fraction

from generator.errors import InputError
from generator.exact.vectors import rational
from generator.exercise import Exercise
from generator.families.svm.conditions import Candidate
from generator.render import formula
from generator.render.plain import plain
from generator.render.values import shown
from graders.explain import explain
from graders.keys import read_part
from graders.marks import Marked
from graders.reading import UnreadableAnswer
from graders.spelling import typed
from kktsheets import console
from kktsheets.marking import Case, Marker


class Quit(Exception):
    """The tutor stops for now."""


def share_of(marks: str, marked: Marked) -> Fraction:
    if not 0 <= (value := rational(marks)) <= marked.max_marks:
        raise InputError(f"the marks must be from 0 to {float(marked.max_marks):g}")
    return value / marked.max_marks if marked.max_marks else Fraction(1)


def review_student(marker: Marker, student: str, position: str) -> None:
    accept_all = False
    for key in marker.slots.by_key:
        # Marked afresh each time: one decision can settle the parts that follow from it.
        case = marker.case(student)
        marked = marker.by_key(case)[key]
        if marked.verdict.status != "review":
            continue
        choices = _choices(marker, case, key, marked)
        as_typed = choices == [marked.verdict.typed] or not marked.verdict.typed
        if accept_all and as_typed:
            marker.decide(student, key, "accepted as typed", retyped=marked.verdict.typed)
            continue
        _present(marker, case, key, marked, choices, position)
        accept_all = _ask(marker, case, key, marked, choices, as_typed)
        if (now := marker.by_key(marker.case(student))[key]).verdict.status != "review":
            console.say(f"  Stored: {now.verdict.status}, {float(now.marks):g} of {float(now.max_marks):g} marks.")


def _choices(marker: Marker, case: Case, key: str, marked: Marked) -> list[str]:
    """The likely readings, as texts that have exactly one."""
    exercise, part = case.variant.exercises[marker.slots.by_key[key].number - 1], marked.verdict.part
    choices = []
    for text in case.doubts[key].texts if key in case.doubts else [marked.verdict.typed]:
        for candidate in (text, f"{text}, otherwise 0", text.partition("=")[2].strip()):
            read = read_part(exercise, part, candidate)
            options = [candidate]
            if isinstance(read, UnreadableAnswer):
                options = [
                    typed(reading.value, part.form, case.variant.writer(), reading.rounded) for reading in read.readings
                ]
            if options:
                choices += options
                break
    return list(dict.fromkeys(choices))


def _numbers(exercise: Exercise) -> dict[str, str]:
    """The student's variant in brief."""

    def triple(c: Candidate) -> str:
        return (f"w = {formula.vector(c.w)}, " if c.w else "") + f"b = {c.b}, α = {formula.vector(c.alpha)}"

    problem = exercise.problem
    data = ", ".join(f"{formula.vector(x)} {y:+d}" for x, y in zip(problem.points, problem.labels, strict=True))
    return {
        "Data": data + f"; C = {problem.C}" * bool(problem.C),
        "New": ", ".join(map(formula.vector, exercise.new_points)),
        "Proposed": triple(exercise.candidate) if exercise.candidate else "",
        "Optimum": triple(exercise.optimum),
    }


def _present(marker: Marker, case: Case, key: str, marked: Marked, choices: list[str], position: str) -> None:
    position_on_sheet, verdict, person = marker.slots.by_key[key].number - 1, marked.verdict, case.variant.student
    writer, exercise = case.variant.writers()[position_on_sheet], case.variant.exercises[position_on_sheet]
    console.say(f"\n[student {position}] {person.id} {person.name} · {key} · worth {float(marked.max_marks):g}", "bold")
    lines = {
        "Question": f"{plain(writer.say('title'))}. {plain(writer.say(f'ask.{verdict.part.name}'))}",
        **_numbers(exercise),
        "Key": plain(shown(writer, verdict.part.key(exercise), verdict.part.form, letter=verdict.part.letter)),
        "Typed": verdict.typed[:1000].replace("\n", " ⏎ ") or "(nothing)",
        "Why": " ".join(map(plain, explain(writer, verdict))),
        "Evidence": marked.evidence,
        "Files": ", ".join(
            f"{source} ({marker.sheet.records.folder / source.stored if source.stored else 'not stored'})"
            for source in marker.submission(person.id).sources
        ),
    }
    for label, text in lines.items():
        if text:
            console.say(f"  {label + ':':<10}{text}")
    for number, choice in enumerate(choices, 1):
        console.say(f"  [{number}] read as {choice[:200]}")


def _ask(marker: Marker, case: Case, key: str, marked: Marked, choices: list[str], as_typed: bool) -> bool:
    """One decision. True if the tutor accepts the rest of this submission as it was typed."""
    student, exercise = case.variant.student.id, case.variant.exercises[marker.slots.by_key[key].number - 1]
    menu = (
        "a number, " * bool(choices)
        + "[r]etype, set [m]arks, "
        + "accept [a]ll as typed, " * as_typed
        + "[s]kip, [q]uit"
    )
    while True:
        reply = input(f"  Choose {menu}: ").strip().lower()
        try:
            if reply in [str(number) for number in range(1, len(choices) + 1)]:
                marker.decide(student, key, f"read as {choices[int(reply) - 1]}", retyped=choices[int(reply) - 1])
            elif reply == "r":
                text = input("  The answer (nothing for blank): ").strip()
                if text and isinstance(read := read_part(exercise, marked.verdict.part, text), UnreadableAnswer):
                    raise read
                marker.decide(student, key, f"read as {text or 'blank'}", retyped=text)
            elif reply == "m":
                share = share_of(input(f"  Marks, 0 to {float(marked.max_marks):g}: "), marked)
                marker.decide(student, key, input("  Reason, for the student: ").strip() or "–", share=share)
            elif reply == "a" and as_typed:
                marker.decide(student, key, "accepted as typed", retyped=marked.verdict.typed)
            elif reply == "q":
                raise Quit
            elif reply != "s":
                raise InputError("That is none of the choices.")
        except InputError as error:
            console.warn(f"  {error}")
        else:
            return reply == "a"
