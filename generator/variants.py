"""From an entry of the sheet file and a seed to one student's exercise, and to and from its record."""

from collections.abc import Hashable, Sequence
from itertools import count
from random import Random

from generator.errors import InputError
from generator.exercise import AnyExercise, Exercise, Pool
from generator.marks import Split
from generator.options import Notation, Request
from generator.registry import KINDS, request_from
from generator.values import Json


def make_exercise(request: Request, notation: Notation, seed: bytes, pool: Pool = "issued") -> AnyExercise:
    kind = KINDS[request.kind]
    return Exercise(kind, request.difficulty, kind.draw(request, notation, Random(seed), pool), None, request)


def open_exercise(request: Request, notation: Notation, seed: bytes, sheet: Sequence[Request]) -> AnyExercise:
    """Neither an issued one nor on data of the `sheet`. Its solution may be shown, if its kind is sampled."""
    if not KINDS[request.kind].is_sampled:
        return make_exercise(request, notation, seed)

    def dataset(exercise: AnyExercise) -> Hashable:
        return exercise.family.dataset(to_json(exercise))

    own = {dataset(make_exercise(each, notation, b"")) for each in sheet if each.has_own_data}
    if request.has_own_data:
        request = request_from(request.as_sampled)
    drawn = (make_exercise(request, notation, seed + bytes(n), "open") for n in count())
    return next(exercise for exercise in drawn if not own or dataset(exercise) not in own)


def to_json(exercise: AnyExercise) -> Json:
    return {"kind": exercise.kind.name, "difficulty": exercise.difficulty, **exercise.kind.stored(exercise.instance)}


def from_json(
    stored: Json, notation: Notation, marks: Split | None = None, request: Request | None = None
) -> AnyExercise:
    kind = KINDS[stored["kind"]]
    instance = kind.restored(stored, notation)
    return Exercise(
        kind, stored["difficulty"], kind.adjusted(instance, request) if request else instance, marks, request
    )


def stored_variant(requests: Sequence[Request], notation: Notation, seeds: Sequence[bytes | Json]) -> list[Json]:
    """A student's exercises as they are stored. One that stands in place of its seed is kept."""
    variant = []
    for number, (request, seed) in enumerate(zip(requests, seeds, strict=True), 1):
        try:
            variant.append(to_json(make_exercise(request, notation, seed)) if isinstance(seed, bytes) else seed)
        except InputError as error:
            raise InputError(f"exercise {number} ({request.kind}): {error}") from None
    return variant
