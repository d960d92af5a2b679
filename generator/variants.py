"""From an entry of the sheet file and a seed to one student's exercise, and to and from its record."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random

from generator.errors import InputError
from generator.exercise import AnyExercise, Exercise, Pool
from generator.options import Notation, Request
from generator.registry import KINDS
from generator.values import Json


def make_exercise(request: Request, notation: Notation, seed: bytes, pool: Pool = "issued") -> AnyExercise:
    kind = KINDS[request.kind]
    return Exercise(kind, request.difficulty, kind.draw(request, notation, Random(seed), pool))


def total_marks(request: Request) -> Fraction:
    if request.marks is not None:
        return request.marks
    return Fraction(sum(part.marks for part in KINDS[request.kind].parts(request.difficulty)))


def to_json(exercise: AnyExercise) -> Json:
    return {"kind": exercise.kind.name, "difficulty": exercise.difficulty, **exercise.kind.stored(exercise.instance)}


def from_json(stored: Json, notation: Notation) -> AnyExercise:
    kind = KINDS[stored["kind"]]
    return Exercise(kind, stored["difficulty"], kind.restored(stored, notation))


def stored_variant(requests: Sequence[Request], notation: Notation, seeds: Sequence[bytes | Json]) -> list[Json]:
    """A student's exercises as they are stored. One that stands in place of its seed is kept."""
    variant = []
    for number, (request, seed) in enumerate(zip(requests, seeds, strict=True), 1):
        try:
            variant.append(to_json(make_exercise(request, notation, seed)) if isinstance(seed, bytes) else seed)
        except InputError as error:
            raise InputError(f"exercise {number} ({request.kind}): {error}") from None
    return variant
