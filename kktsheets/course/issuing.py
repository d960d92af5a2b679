"""Giving each student on the roster their exercises, once."""

import hmac
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial
from itertools import zip_longest

from generator.errors import InputError
from generator.variants import stored_variant
from kktsheets import console
from kktsheets.course.folder import Sheet
from kktsheets.course.records import Issued
from kktsheets.course.roster import load_roster
from kktsheets.workers import in_parallel


def seed(sheet: Sheet, number: int, student: str) -> bytes:
    message = json.dumps(
        [sheet.name, number, sheet.settings.exercises[number - 1].as_issued, student], sort_keys=True
    ).encode()
    return hmac.digest(sheet.course.settings.secret.encode(), message, "sha256")


def issue(sheet: Sheet, reissue: bool = False) -> Issued:
    """Bring issued.json up to the roster and return it. The caller holds the lock."""
    records, roster, wanted = sheet.records, load_roster(sheet.course.root), sheet.settings.exercises
    conventions, options = sheet.course.settings.conventions.numeric, [exercise.as_issued for exercise in wanted]
    nothing_yet = Issued(1, asdict(conventions), options, [1] * len(options), [], [], {}, {})
    old = records.load(Issued) if records.path(Issued).exists() else nothing_yet
    changes = list(differences(sheet, old))
    if changes and not reissue:
        raise InputError(
            "\n  ".join([f"{sheet.path} differs from what has been issued:", *changes])
            + "\nUndo this, or hand out new sheets with `kktsheets build --reissue`."
        )
    same_conventions = old.conventions == asdict(conventions)
    kept = [same_conventions and old.exercises[i : i + 1] == [option] for i, option in enumerate(options)]
    number = old.issue + bool(changes)
    people = old.people | {student.id: student.record() for student in roster}
    due = [student for student in people if changes or student not in old.students]
    jobs = (
        [old.students[s][i] if keep and s in old.students else seed(sheet, i + 1, s) for i, keep in enumerate(kept)]
        for s in due
    )
    draw = partial(stored_variant, [exercise.request for exercise in wanted], conventions)
    try:
        drawn = list(in_parallel(draw, jobs, len(due), "Drawing exercises"))
    except InputError as error:
        raise InputError(f"{sheet.path}, {error}") from None
    issued = replace(
        old,
        issue=number,
        conventions=asdict(conventions),
        exercises=options,
        since=[old.since[i] if keep else number for i, keep in enumerate(kept)],
        marks=[str(exercise.total) for exercise in wanted],
        roster=[student.id for student in roster],
        people=people,
        students=old.students | dict(zip(due, drawn, strict=True)),
    )
    if changes:
        console.say(f"Reissued. The earlier record is kept as {records.keep_earlier(old)}.")
    records.save(issued)
    return issued


def differences(sheet: Sheet, issued: Issued) -> Iterator[str]:
    if issued.conventions != asdict(sheet.course.settings.conventions.numeric):
        yield "the conventions in course.yaml (objective, margin or offset) have changed"
    options = [exercise.as_issued for exercise in sheet.settings.exercises]
    for number, (old, new) in enumerate(zip_longest(issued.exercises, options), 1):
        if not (old and new):
            yield f"exercise {number} ({(old or new)['kind']}) was {'removed' if old else 'added'}"
            continue
        for key in sorted(key for key in {*old, *new} if old.get(key) != new.get(key)):
            yield f"exercise {number}: {key} was {old.get(key, 'not set')}, is now {new.get(key, 'not set')}"


def shared_datasets(issued: Issued) -> Iterator[tuple[int, int]]:
    """For each sampled exercise, how many students have the same points as another."""
    for i, options in enumerate(issued.exercises):
        stored = (issued.students[student][i] for student in issued.roster)
        counts = Counter(frozenset(zip(map(tuple, e["points"]), e["labels"], strict=True)) for e in stored)
        if "data" not in options and (sharing := sum(count for count in counts.values() if count > 1)):
            yield i + 1, sharing
