"""Giving each student on the roster their exercises, once."""

import hmac
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from generator.errors import InputError
from generator.registry import KINDS
from generator.variants import stored_variant
from kktsheets.course.folder import Sheet
from kktsheets.course.roster import load_roster
from kktsheets.store.records import Issued, LockedRecords
from kktsheets.store.view import View
from kktsheets.system.notices import Watcher
from kktsheets.system.workers import in_parallel


def seed(sheet: Sheet, number: int, student: str) -> bytes:
    message = json.dumps(
        [sheet.name, number, sheet.settings.exercises[number - 1].as_issued, student], sort_keys=True
    ).encode()
    return hmac.digest(sheet.course.settings.secret.encode(), message, "sha256")


def issue(sheet: Sheet, records: LockedRecords, watcher: Watcher, reissue: bool = False) -> Issued:
    """Bring issued.json up to the roster."""
    roster, wanted = load_roster(sheet.course.root), sheet.settings.exercises
    conventions, options = sheet.course.settings.conventions, [exercise.as_issued for exercise in wanted]
    nothing_yet = Issued(1, dict(conventions.numbers), options, [1] * len(options), [], [], {}, {})
    old = records.load(Issued) if records.path(Issued).exists() else nothing_yet
    changes = list(differences(sheet, old))
    if changes and not reissue:
        raise InputError(
            "\n  ".join([f"{sheet.path} differs from what has been issued:", *changes])
            + "\nUndo this, or hand out new sheets with `kktsheets build --reissue`."
        )
    same_conventions = old.conventions == dict(conventions.numbers)
    kept = [same_conventions and old.exercises[i : i + 1] == [option] for i, option in enumerate(options)]
    number = old.issue + bool(changes)
    people = old.people | {student.id: student.record() for student in roster}
    due = [student for student in people if changes or student not in old.students]
    jobs = (
        [old.students[s][i] if keep and s in old.students else seed(sheet, i + 1, s) for i, keep in enumerate(kept)]
        for s in due
    )
    draw = partial(stored_variant, wanted, conventions)
    try:
        drawn = list(watcher.progress(in_parallel(draw, jobs, len(due)), "Drawing exercises", len(due)))
    except InputError as error:
        raise InputError(f"{sheet.path}, {error}") from None
    issued = replace(
        old,
        issue=number,
        conventions=dict(conventions.numbers),
        exercises=options,
        since=[old.since[i] if keep else number for i, keep in enumerate(kept)],
        marks=list(map(str, sheet.totals)),
        roster=[student.id for student in roster],
        people=people,
        students=old.students | dict(zip(due, drawn, strict=True)),
    )
    if changes:
        records.keep_earlier(old)
    records.save(issued)
    return issued


def differences(sheet: Sheet, issued: Issued) -> Iterator[str]:
    if issued.conventions != dict(sheet.course.settings.conventions.numbers):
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
        family = KINDS[options["kind"]].family
        counts = Counter(family.dataset(issued.students[student][i]) for student in issued.roster)
        if "data" not in options and (sharing := sum(count for count in counts.values() if count > 1)):
            yield i + 1, sharing


def issued_view(sheet: Sheet, records: LockedRecords, watcher: Watcher) -> View:
    """The sheet is issued first, if it never was."""
    return View(sheet, None if records.path(Issued).exists() else issue(sheet, records, watcher))
