"""A tutor's way through one student's open parts, in the terminal."""

from generator.errors import InputError
from generator.render.plain import plain
from generator.render.writer import Writer
from graders.explain import explain, key_of, worded
from graders.forms import form_of
from graders.keys import read_part
from graders.marks import Marked
from graders.reading import UnreadableAnswer
from kktsheets.cli import console
from kktsheets.services.cases import Case, case_of, marked_parts
from kktsheets.services.deciding import decide, likely_readings, share_of
from kktsheets.store.view import View


class Quit(Exception):
    """The tutor stops for now."""


def review_student(view: View, student: str, position: str) -> None:
    accept_all = False
    for key in view.slots.by_key:
        # Marked afresh each time: one decision can settle the parts that follow from it.
        case = case_of(view, student)
        marked = marked_parts(view, student)[key]
        if marked.verdict.status != "review":
            continue
        choices = likely_readings(case, view.slots.by_key[key], marked.verdict.typed)
        as_typed = choices == [marked.verdict.typed] or not marked.verdict.typed
        if accept_all and as_typed:
            decide(view, student, key, "accepted as typed", retyped=marked.verdict.typed)
            continue
        _present(view, case, key, marked, choices, position)
        accept_all = _ask(view, case, key, marked, choices, as_typed)
        if (now := marked_parts(view, student)[key]).verdict.status != "review":
            console.say(f"  Stored: {now.verdict.status}, {float(now.marks):g} of {float(now.max_marks):g} marks.")


def _present(view: View, case: Case, key: str, marked: Marked, choices: list[str], position: str) -> None:
    position_on_sheet, verdict, person = view.slots.by_key[key].number - 1, marked.verdict, case.variant.student
    writer, exercise = case.variant.writers()[position_on_sheet], case.variant.exercises[position_on_sheet]
    console.say(f"\n[student {position}] {person.id} {person.name} · {key} · worth {float(marked.max_marks):g}", "bold")
    lines = {
        "Question": f"{writer.words('title')}. {writer.words(f'ask.{verdict.part.name}')}",
        **exercise.family.brief(exercise.instance),
        "Key": plain(key_of(writer, exercise, verdict.part)),
        "Typed": verdict.typed[:1000].replace("\n", " ⏎ ") or "(nothing)",
        "Why": " ".join(map(plain, explain(writer, verdict))),
        "Evidence": marked.evidence,
        "Files": ", ".join(
            f"{source} ({view.records.folder / source.stored if source.stored else 'not stored'})"
            for source in view.submission(person.id).sources
        ),
    }
    for label, text in lines.items():
        if text:
            console.say(f"  {label + ':':<10}{text}")
    for number, choice in enumerate(choices, 1):
        console.say(f"  [{number}] read as {choice[:200]}")


def _ask(view: View, case: Case, key: str, marked: Marked, choices: list[str], as_typed: bool) -> bool:
    """One decision. True if the tutor accepts the rest of this submission as it was typed."""
    student, exercise = case.variant.student.id, case.variant.exercises[view.slots.by_key[key].number - 1]
    offered = ["a number"] if choices else []
    offered += ["[r]etype", "set [m]arks", *(["accept [a]ll as typed"] if as_typed else []), "[s]kip", "[q]uit"]
    menu = ", ".join(offered)
    while True:
        reply = input(f"  Choose {menu}: ").strip().lower()
        try:
            if reply in [str(number) for number in range(1, len(choices) + 1)]:
                decide(view, student, key, f"read as {choices[int(reply) - 1]}", retyped=choices[int(reply) - 1])
            elif reply == "r":
                text = input("  The answer (nothing for blank): ").strip()
                if text and isinstance(read := read_part(exercise, marked.verdict.part, text), UnreadableAnswer):
                    raise worded(Writer("en").within(exercise.family), form_of(marked.verdict.part), read)
                decide(view, student, key, f"read as {text or 'blank'}", retyped=text)
            elif reply == "m":
                share = share_of(input(f"  Marks, 0 to {float(marked.max_marks):g}: "), marked)
                decide(view, student, key, input("  Reason, for the student: ").strip() or "–", share=share)
            elif reply == "a" and as_typed:
                decide(view, student, key, "accepted as typed", retyped=marked.verdict.typed)
            elif reply == "q":
                raise Quit
            elif reply != "s":
                raise InputError("That is none of the choices.")
        except InputError as error:
            console.warn(f"  {error}")
        else:
            return reply == "a"
