"""The migration of records from format 1. It can be cut off anywhere and run again.

First the old issued files are copied aside; then they are rewritten, which shuts out the old release; and last the
events are stored, in one transaction. Until then, the sheet has none.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, pairwise
from pathlib import Path

from generator.errors import InputError
from generator.marks import hundredths
from generator.registry import request_from
from generator.values import Json
from graders.answer_file import SIMULATED, AnswerFile, Doubt
from kktsheets.course.codes import code_for
from kktsheets.course.folder import Course
from kktsheets.store.facts import Decided, Event, Fact, HandIn, Issue, Listed, Seen
from kktsheets.store.issued import Entry, Issued, damaged, read_record
from kktsheets.store.journal import Recorded, now
from kktsheets.store.matching import matched
from kktsheets.store.records import Locked, Records
from kktsheets.store.submission import Piece, Source
from kktsheets.system.files import digest, write
from kktsheets.system.notices import UNWATCHED

_KEPT = "format-1"
# The parts that format 1 took from the code. Those with ! were asked only at `hard`.
_WEIGHTS = {
    "find-alpha": "margin_points=1 alpha=3",
    "check-kkt": "sum_alpha_y_x=1 sum_alpha_y=1/2 margins=2 violated=3/2",
    "compute-b": "w=2 b=2",
    "margin-width": "norm_w_squared=3/2 width=3/2",
    "solve-svm": "margin_points=2 w=2 b=1 alpha=2 width=1",
    "lagrangian": "lagrangian=2 stationarity_w=3/2 stationarity_b=1/2",
    "dual-problem": "matrix=3/2 dual=3/2 constraint=1/2 alpha=5/2 dual_value=1/2 primal_value=1/2",
    "classify": "!b=1 f=3 classes=1",
    "support-vectors": "margin_points=1 support_vectors=1 deletions=1 additions=1 loo_bound=1",
    "convention": "alpha=3/2 w=1 !b=1 width=1 primal_value=1/2",
    "kernel": "gram=3/2 alpha=3 b=1 decision_function=3/2",
    "soft-margin": "missing_alpha=1/2 free=1/2 at_c=1/2 w=1 b=3/2 slacks=2 width=1",
}


def migrate(course: Course) -> None:
    for records in Records.all(course):
        if not records.journal.last():
            with records.locked("issuing", UNWATCHED) as locked:
                _migrate(locked)


def _migrate(locked: Locked) -> None:
    records, kept = locked.records, locked.records.folder / _KEPT
    if records.journal.last():
        return
    if read_record(records.issued_path())["format"] == 1:
        for path in records.folder.glob("issued*.json"):
            if read_record(path)["format"] == 1:
                write(kept / path.name, path.read_bytes(), durable=True)
    elif not kept.is_dir():
        if (records.folder / "submissions").is_dir():
            raise InputError(f"{records.journal.path} is missing or knows nothing of {records.name}; restore it")
        return
    try:
        old = sorted(map(read_record, kept.glob("issued*.json")), key=lambda content: content["issue"])
        issues = _issues(records, {content["issue"]: content for content in old})
        events = list(_events(records, issues))
        totals = {student: Recorded(marks) for student, marks in _content(records, "totals")["students"].items()}
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise damaged(records.folder, repr(error)) from None
    for issued in issues.values():
        locked.save(issued, is_earlier=issued.issue < max(issues))
    records.journal.begin_with([replace(event, number=n) for n, event in enumerate(events, 1)], totals)


def _content(records: Records, name: str) -> Json:
    path: Path = records.folder / f"{name}.json"
    return read_record(path) if path.exists() else {"students": {}}


def _issues(records: Records, old: Mapping[int, Json]) -> dict[int, Issued]:
    issues: dict[int, Issued] = {}
    secret, file = records.course.settings.secret, f"sheets/{records.name}.yaml"
    for number, content in old.items():
        before = issues[number - 1].exercises if number - 1 in issues else ()
        continued = matched(before, list(map(request_from, content["exercises"])))
        entries = [
            _entry(match.id if match else f"{number}.{position}", position, options, Fraction(total))
            for position, (match, options, total) in enumerate(
                zip(continued, content["exercises"], content["marks"], strict=True), 1
            )
        ]
        students = content["students"]
        codes = {student: code_for(secret, records.name, number, student, own, 0) for student, own in students.items()}
        issues[number] = Issued(
            number, file, content["conventions"], entries, content["roster"], content["people"], codes, students
        )
    return issues


def _entry(id_: str, position: int, options: Json, total: Fraction) -> Entry:
    parts = re.findall(r"(!?)(\w+)=(\S+)", _WEIGHTS[options["kind"]])
    weights = {name: weight for hard, name, weight in parts if not hard or options["difficulty"] == "hard"}
    sums = list(accumulate(map(Fraction, weights.values()), initial=Fraction(0)))
    ends = [hundredths(total * each / sums[-1]) for each in sums]
    marks = {name: str(end - start) for name, (start, end) in zip(weights, pairwise(ends), strict=True)}
    as_set = options if total == sums[-1] else options | {"marks": str(total)}
    return Entry(id_, options["kind"], 1, as_set, options, position, weights, marks)


def _events(records: Records, issues: Mapping[int, Issued]) -> Iterator[Event[Fact]]:
    """Format 1 knew no authors, and the times only of decisions."""
    handed_in, time, latest = _content(records, "submissions"), now(), max(issues)
    facts: list[Fact] = [Issue(number, "taken over from format 1") for number in issues]
    for lms, lists in handed_in.get("lists", {}).items():
        facts += [Listed(lms, stored, stored) for stored in lists]
    for lms, places in handed_in.get("accounts", {}).items():
        facts.append(Listed(lms, places=places, folder=handed_in["ilias_folder"] if lms == "ilias" else None))
    for name, entry in handed_in.get("unassigned", {}).items():
        file, _, row = name.partition(", row ")
        source = _source({"name": file, "stored": entry["stored"], "clock": "file", "time": ""})
        source = replace(source, row=int(row), content=name) if row.isdigit() else source
        facts.append(HandIn(latest, (Piece(source, AnswerFile()),), why=entry["reason"]))
    last: dict[str, tuple[int, HandIn]] = {}
    for student, submissions in handed_in["students"].items():
        for submission in submissions:
            facts.append(hand_in := _hand_in(records, student, submission, issues))
            last[student] = len(facts), hand_in
    yield from (Event(fact, time=time) for fact in facts)
    since = read_record(records.folder / _KEPT / "issued.json")["since"]
    for student, decisions in _content(records, "overrides")["students"].items():
        for decision in decisions:
            yield Event(_decided(student, decision, issues, since, last.get(student)), time=decision["time"])


def _source(stored: Json) -> Source:
    source = Source(**stored)
    return source if source.row else replace(source, content=digest(source.stored or source.name))


def _hand_in(records: Records, student: str, submission: Json, issues: Mapping[int, Issued]) -> HandIn:
    sources = list(map(_source, submission["sources"]))
    paths = (records.folder / source.stored for source in sources if source.stored)
    is_simulated = any(
        path.suffix == ".txt" and path.is_file() and path.read_bytes().startswith(SIMULATED.encode()) for path in paths
    )
    doubts = {key: Doubt(doubt["reason"], tuple(doubt["texts"])) for key, doubt in submission["doubts"].items()}
    whole = AnswerFile(submission["answers"], doubts, is_simulated=is_simulated)
    pieces = tuple(Piece(source, AnswerFile() if i else whole) for i, source in enumerate(sources))
    had = [number for number, issued in issues.items() if student in issued.people]
    issue = min(had, key=lambda number: abs(number - submission["issue"]))
    return HandIn(issue, pieces, is_whole=True, assignment=student)


def _decided(
    student: str, decision: Json, issues: Mapping[int, Issued], since: list[int], last: tuple[int, HandIn] | None
) -> Decided:
    answer, position = decision["answer"], int(decision["part"].partition(".")[0]) - 1
    then = issues[answer["issue"]]
    exercise, data = then.exercises[position].id, ""
    if since[position : position + 1] == [then.issue]:  # else it had been raised again, and stays so
        answered = issues[last[1].issue if last else max(issues)]
        own = dict(zip((entry.id for entry in answered.exercises), answered.variant(student), strict=True))
        data = digest(own.get(exercise) or issues[max(issues)].variant(student)[position])
    return Decided(
        exercise,
        decision["part"],
        decision["reason"],
        Seen(data, tuple(answer["texts"]), answer["doubt"], tuple(answer["files"])),
        decision["retyped"],
        decision["share"] and Fraction(decision["share"]),
        last and last[0],
        assignment=student,
    )
