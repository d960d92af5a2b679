"""A tutor marks a written answer in the terminal."""

import re
from collections.abc import Sequence

from generator.errors import InputError
from generator.part import Criterion
from generator.wording import in_language
from graders.explain import evidence_of
from graders.marks import Marked
from kktsheets.cli import console
from kktsheets.cli.prompts import Quit, files, show
from kktsheets.services.deciding import Dossier, Overtaken, decide, share_of


def mark_by_hand(dossier: Dossier, key: str, marked: Marked, position: str) -> None:
    case, verdict, rubric = dossier.case, marked.verdict, dossier.case.rubric(key)
    person, writer = case.variant.student, case.writer(key)
    console.say(f"\n[to mark {position}] {person.id} {person.name} · {key} · worth {float(marked.max_marks):g}", "bold")
    note = evidence_of(writer, marked)
    show({"Question": writer.words("title"), "Note": note, "Files": files(dossier.sheet, case.sources)})
    console.say("\n".join(f"  │ {line}" for line in verdict.typed.splitlines()) or "  Nothing is typed: see the files.")
    for number, each in enumerate(rubric, 1):
        tick = " (ticked before)" if each.name in (verdict.ticks or ()) else ""
        console.say(f"  [{number}] {in_language(each.wording, writer.language)}: {float(each.marks):g}{tick}")
    asked = "The criteria that are met, such as `1 3`, `all` or `none`" if rubric else "The marks"
    while (reply := input(f"  {asked}; [s]kip, [q]uit: ").strip().lower()) != "s":
        if reply == "q":
            raise Quit
        try:
            ticks, share = (_ticked(reply, rubric), None) if rubric else (None, share_of(reply, case, key))
            kept = f" [{verdict.remark}]" if verdict.remark else ""
            comment = input(f"  Comment, for the student{kept}: ").strip() or verdict.remark
            decide(dossier, key, comment, share, ticks=ticks)
        except Overtaken as error:
            console.warn(f"  {error}")
        except InputError as error:
            console.warn(f"  {error}")
            continue
        return


def _ticked(reply: str, rubric: Sequence[Criterion]) -> list[str]:
    if reply in ("all", "none"):
        return [each.name for each in rubric if each.marks > 0 and reply == "all"]
    by_number, numbers = {str(n): each.name for n, each in enumerate(rubric, 1)}, re.split(r"[\s,;]+", reply)
    if not by_number.keys() >= set(numbers):
        raise InputError("That is none of the choices.")
    return [by_number[number] for number in numbers]
