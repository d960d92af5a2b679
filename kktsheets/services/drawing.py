"""Drawing each student's exercises, and an exam's versions, from the course's secret."""

import hmac
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count

from generator.errors import InputError
from generator.exercise import AnyExercise
from generator.registry import KINDS
from generator.typical import typical_seed
from generator.values import Json
from generator.variants import from_json, make_exercise, stored_variant
from kktsheets.course.codes import code_for
from kktsheets.course.folder import Sheet
from kktsheets.store.issued import Entry, Issued
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.system.notices import Watcher
from kktsheets.system.workers import in_parallel


def seed(sheet: Sheet, draw: int, options: Json, assignment: str) -> bytes:
    message = json.dumps([sheet.name, draw, options, assignment], sort_keys=True).encode()
    return hmac.digest(sheet.course.settings.secret.encode(), message, "sha256")


def drawn(sheet: Sheet, issued: Issued, old: Issued | None, watcher: Watcher, wanted: Iterable[str]) -> Issued:
    is_reissue = bool(old and old.issue < issued.issue)
    due = [each for each in dict.fromkeys((*issued.codes, *wanted)) if is_reissue or each not in issued.codes]
    before = old.exercises if old and old.conventions == issued.conventions else ()
    positions = {(entry.id, json.dumps(entry.drawn_with)): position for position, entry in enumerate(before)}

    notation, versions = sheet.course.settings.conventions, defaultdict[str, list[AnyExercise]](list)

    def kept(assignment: str) -> list[Json | None]:
        had = old.variant(assignment) if old and assignment in old.codes else None
        found = (positions.get((entry.id, json.dumps(entry.drawn_with))) for entry in issued.exercises)
        return [had[at] if had and at is not None else None for at in found]

    def kept_or_seeds(assignment: str) -> list[bytes | Json]:
        return [had or seed_for(e, assignment) for e, had in zip(issued.exercises, kept(assignment), strict=True)]

    def seed_for(entry: Entry, assignment: str) -> bytes:
        own = seed(sheet, entry.draw, entry.drawn_with, assignment)
        if assignment in issued.versions:
            own = typical_seed(entry.drawing, notation, own, unlike=versions[entry.id])
            versions[entry.id].append(make_exercise(entry.drawing, notation, own))
        return own

    for version in issued.todays_versions.values():
        for entry, had in zip(issued.exercises, kept(version), strict=True):
            versions[entry.id] += [from_json(had, notation, request=entry.drawing)] if had else []
    requests = [entry.drawing for entry in issued.exercises]
    draw = partial(stored_variant, requests, notation)
    try:
        made = watcher.progress(in_parallel(draw, map(kept_or_seeds, due), len(due)), "Drawing exercises", len(due))
        variants = dict(zip(due, made, strict=True))
    except InputError as error:
        raise InputError(f"{sheet.path}, {error}") from None
    codes, secret = dict(issued.codes), sheet.course.settings.secret
    taken = set(codes.values())
    for assignment, variant in variants.items():
        options = (code_for(secret, sheet.name, issued.issue, assignment, variant, n) for n in count())
        codes[assignment] = next(code for code in options if code not in taken)
        taken.add(codes[assignment])
    return replace(issued, codes=codes, variants={**issued.variants, **variants})


def shared_datasets(sheet: IssuedSheet) -> Iterator[tuple[int, int]]:
    """For each sampled exercise, how many students have the same points as another."""
    issued = sheet.issued
    variants = list(map(issued.variant, dict.fromkeys(map(issued.assignment_of, issued.roster))))
    for i, item in enumerate(sheet.items):
        counts = Counter(KINDS[item.request.kind].family.dataset(variant[i]) for variant in variants)
        if not item.request.has_own_data and (sharing := sum(count for count in counts.values() if count > 1)):
            yield i + 1, sharing
