"""A tutor's way through the open work, in the terminal. No single key gives 0 for something that was not shown."""

from collections import deque

from generator.errors import InputError
from generator.render.plain import plain
from generator.render.writer import Writer
from graders.explain import evidence_of, explain, key_of, worded
from graders.forms import form_of
from graders.keys import read_part
from graders.marks import Marked
from graders.reading import UnreadableAnswer
from kktsheets.cli import console
from kktsheets.cli.by_hand import mark_by_hand
from kktsheets.cli.prompts import Quit, files, show
from kktsheets.services import booklets, ruling
from kktsheets.services.announcing import awaiting_ruling, why_held
from kktsheets.services.deciding import (
    Dossier,
    Overtaken,
    decide,
    decide_working,
    grounds,
    is_of,
    likely_readings,
    share_of,
)
from kktsheets.services.ruling import Outcome, Way
from kktsheets.store.facts import Event, HandIn
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.view import View
from kktsheets.system.notices import counted

_MORE_THAN_TYPED = ("file", "stray", "untouched")  # the work may lie where the program does not see it


def review_assignment(sheet: IssuedSheet, assignment: str, position: str, exercise: int | None = None) -> None:
    for held in awaiting_ruling(Dossier.of(sheet, assignment).standing):
        review_hand_in(sheet, held.event, why_held(sheet, held), f"student {position}")
    dossier = Dossier.of(sheet, assignment)
    if dossier.standing.history or not dossier.standing.held:
        _review_parts(dossier, position, exercise)


def review_hand_in(sheet: IssuedSheet, event: Event[HandIn], why: str, heading: str) -> Way | None:
    hand_in, ways = event.fact, list(ruling.ways(sheet, event.fact))
    person = sheet.holder(hand_in.assignment) if hand_in.assignment else None
    console.say(f"\n[{heading}] {f'{person.id} {person.name} · ' if person else ''}hand-in {event.number}", "bold")
    given = [piece.file.answers for piece in hand_in.pieces]
    typed = (f"{key} = {each[key]}" for key in sheet.slots_of(hand_in.issue).by_key for each in given if key in each)
    show({"Why": why, "Files": files(sheet, (each.source for each in hand_in.pieces)), "Typed": "; ".join(typed)})
    for assignment in dict.fromkeys(way.assignment for way in ways):
        if (deadline := View(sheet, assignment).deadline(assignment)).is_extended and deadline.due:
            console.say(f"  {assignment} has an extension until {sheet.course.stated(deadline.due)}.")
        if now := ruling.outcome(sheet, assignment):
            console.say(f"  At present, {assignment} has {in_words(now)}.")
    for number, way in enumerate(ways, 1):
        console.say(f"  [{number}] it {way.described(sheet)}: {in_words(ruling.tried(sheet, event, way))}")
    menu = ", ".join([*(["a number"] if ways else []), "[g]ive to a student", "`reject`", "[s]kip", "[q]uit"])
    while (reply := input(f"  Choose {menu}: ").strip().lower()) != "s":
        try:
            way_or_none = _chosen_way(sheet, hand_in, ways, reply)
            console.say(f"  Stored as event {ruling.rule(sheet, event, way_or_none)}.")
        except Overtaken as error:
            console.warn(f"  {error}")
            break
        except InputError as error:
            console.warn(f"  {error}")
        else:
            return way_or_none
    return None


def _chosen_way(sheet: IssuedSheet, hand_in: HandIn, ways: list[Way], reply: str) -> Way | None:
    if reply == "q":
        raise Quit
    if reply == "g":
        student = sheet.directory.require(input("  Their id: ").strip())
        is_open = len(sheet.issues_of(sheet.issued.assignment_of(student))) > 1
        issue = input(f"  The issue that it answers, 1 to {sheet.issued.issue}: ").strip() if is_open else ""
        return ruling.way_for(sheet, hand_in, student, int(issue) if issue.isdecimal() else None, None)
    by_reply = {str(number): way for number, way in enumerate(ways, 1)}
    if ways:
        by_reply["a"] = ways[0]  # as in "accept"
    if reply not in (*by_reply, "reject"):
        raise InputError("That is none of the choices.")
    return by_reply.get(reply)


def in_words(outcome: Outcome) -> str:
    waiting = f", with {counted(outcome.to_review, 'part')} still open" if outcome.to_review else ""
    marks = " to ".join(f"{float(each):g}" for each in sorted({outcome.least, outcome.most}))
    return ". ".join([f"{marks} marks{waiting}", *outcome.evidence])


def _review_parts(dossier: Dossier, position: str, exercise: int | None) -> None:
    for_the_rest, shown = "", set[str]()
    keys = deque(dossier.case.variant.keys)
    while keys:
        key = keys.popleft()
        # Marked afresh each time: one decision can settle the parts that follow from it.
        dossier = Dossier.of(dossier.sheet, dossier.assignment)
        everything = dossier.marked()
        if not (marked := everything.get(key)) or not _is_in_doubt(marked) or not is_of(key, exercise):
            continue
        if marked.verdict.basis == "changed" and form_of(marked.verdict.part).is_by_hand:
            mark_by_hand(dossier, key, marked, position)
            continue
        choices = likely_readings(dossier.case, key, marked)
        try:
            if for_the_rest == "a" and key in shown and _is_all_there(marked, choices):
                decide(dossier, key, "accepted as typed", retyped=choices[0])
                continue
            if for_the_rest == "all blank" and not marked.verdict.typed:
                decide(dossier, key, "read as blank", retyped="")
                continue
            others = {k: m for k, m in everything.items() if _is_in_doubt(m) and k not in (*shown, key)}
            shown |= {key, *others}
            _present(dossier, key, marked, choices, position)
            show({"Also open": "; ".join(f"{k} = {m.verdict.typed[:80] or '(nothing)'}" for k, m in others.items())})
            for_the_rest = _ask(dossier, key, marked, choices)
        except Overtaken as error:
            console.warn(f"  {error}")
        if (now := Dossier.of(dossier.sheet, dossier.assignment).marked()[key]).verdict.status != "review":
            console.say(f"  Stored: {now.verdict.status}, {float(now.marks):g} of {float(now.max_marks):g} marks.")
        elif _needs_marks(now) and not _needs_marks(marked):  # the reading has raised a further question
            keys.appendleft(key)


def _needs_marks(marked: Marked) -> bool:
    """No reading of this part settles it."""
    return marked.verdict.basis == "working" or bool(marked.evidence and marked.evidence.kind == "unread")


def _is_in_doubt(marked: Marked) -> bool:
    return marked.verdict.status == "review" and marked.verdict.basis != "by-hand"


def _is_all_there(marked: Marked, choices: list[str]) -> bool:
    """Whether what was typed is the whole answer, and has one reading. An addendum may set stray lines below it."""
    verdict = marked.verdict
    typed = verdict.typed.partition("\n")[0] if verdict.basis == "addendum" else verdict.typed
    return choices in ([typed], [verdict.typed]) and verdict.basis not in _MORE_THAN_TYPED


def _present(dossier: Dossier, key: str, marked: Marked, choices: list[str], position: str) -> None:
    case, verdict = dossier.case, marked.verdict
    person, exercise = case.variant.student, case.task(key).exercise
    writer, (missing, doubled) = case.writer(key), booklets.faults(dossier.sheet, case.sources, case.variant.code)
    console.say(f"\n[student {position}] {person.id} {person.name} · {key} · worth {float(marked.max_marks):g}", "bold")
    show(
        {
            "Question": f"{writer.words('title')}. {writer.words(f'ask.{verdict.part.name}')}",
            **exercise.family.brief(exercise.instance),
            "Key": plain(key_of(writer, exercise, verdict.part)),
            "Earlier": "; ".join(f"{each} = {text}" for each, text in grounds(dossier.marked(), key).items()),
            "Typed": verdict.typed
            or ("(on paper; `review --web` shows the box)" if any(s.page for s in case.sources) else "(nothing)"),
            "Why": f"The student reads: “{' '.join(map(plain, explain(writer, verdict)))}”",
            "Evidence": evidence_of(writer, marked),
            "Files": files(dossier.sheet, (each for each in case.sources if each.may_show(key))),
            "Missing": f"page {', '.join(map(str, missing))}, or its code cannot be read" if missing else "",
            "Doubled": f"page {', '.join(map(str, doubled))}" if doubled else "",
        }
    )
    for number, choice in enumerate(choices, 1):
        console.say(f"  [{number}] read as {choice[:200]}")
    if verdict.basis == "working":
        console.say("  [1] the earlier working is a real attempt: full marks here\n  [0] it is not: no marks here")


def _ask(dossier: Dossier, key: str, marked: Marked, choices: list[str]) -> str:
    """Returns the reply that was carried out."""
    has_numbers = choices or marked.verdict.basis == "working"
    offered = [*(["a number"] if has_numbers else []), "[r]etype", "set [m]arks", "`blank`"]
    if _is_all_there(marked, choices):
        offered.append("accept [a]ll as typed")
    elif not marked.verdict.typed:
        offered.append("`all blank`")
    while True:
        reply = " ".join(input(f"  Choose {', '.join(offered)}, [s]kip, [q]uit: ").lower().split())
        try:
            _carry_out(dossier, key, marked, choices, reply)
        except Overtaken:
            raise
        except InputError as error:
            console.warn(f"  {error}")
        else:
            return reply


def _carry_out(dossier: Dossier, key: str, marked: Marked, choices: list[str], reply: str) -> None:
    exercise, part = dossier.case.task(key).exercise, marked.verdict.part
    if reply in [str(number) for number in range(1, len(choices) + 1)]:
        decide(dossier, key, f"read as {choices[int(reply) - 1]}", retyped=choices[int(reply) - 1])
    elif reply == "r":
        if key in dossier.case.disputed:
            raise InputError("The key of their sheet may be wrong, so a reading settles nothing. Set the marks.")
        if not (text := input("  The answer: ").strip()):
            raise InputError("Nothing is stored. For no answer, choose `blank`.")
        if isinstance(read := read_part(exercise, part, text), UnreadableAnswer):
            raise worded(Writer("en").within(exercise.family), form_of(part), read)
        decide(dossier, key, f"read as {text}", retyped=text)
    elif reply == "m":
        least, most = map(float, dossier.case.mark_range(key))
        share = share_of(input(f"  Marks, {least:g} to {most:g}: "), dossier.case, key)
        decide(dossier, key, input("  Reason, for the student: ").strip(), share=share)
    elif reply in ("0", "1") and marked.verdict.basis == "working":
        decide_working(dossier, key, reply == "1")
    elif reply == "blank" or (reply == "all blank" and not marked.verdict.typed):
        decide(dossier, key, "read as blank", retyped="")
    elif reply == "a" and _is_all_there(marked, choices):
        decide(dossier, key, "accepted as typed", retyped=choices[0])
    elif reply == "q":
        raise Quit
    elif reply != "s":
        raise InputError("That is none of the choices.")
