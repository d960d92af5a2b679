"""Made-up students who get one part wrong and go on consistently: by invention, by a slip, or by rounding."""

from fractions import Fraction

from generator.exact.polynomial import Poly
from generator.exact.rational import denominator
from generator.exact.surd import approximation
from generator.exact.vectors import replaced
from generator.values import Own, entries
from graders.forms.spelling import nested
from graders.judge import judge
from tests.support.examples import spelled

_HALVES = [Fraction(n, 2) for n in range(-40, 41)]


def sources(exercise):
    """The parts that later ones build on."""
    parts = exercise.parts
    return [part for part in parts if any(part.name in later.needs for later in parts)]


def invented(exercise, part, rng):
    """The simplest thing of the right shape."""
    key = exercise.key(part)
    if part.form == "scalar":
        return Fraction(rng.choice((0, 1, 1, 2, 4, "1/2")))
    if part.form == "vector":
        ones = rng.choice((1, 1, 2, len(key)))
        return tuple(Fraction(i < ones) for i in range(len(key)))
    if part.form == "matrix":
        return tuple(tuple(Fraction(i == j) for j in range(len(key))) for i in range(len(key)))
    if part.form == "indices":
        if exercise.family.name != "svm":
            return frozenset(rng.choice(([], [1], part.members(exercise.instance))))
        labels = exercise.instance.problem.labels
        others = {y: i for i, y in enumerate(labels, 1) if i not in key}  # one of each class, and neither right
        return frozenset(rng.choice(([1], [1, 2], [*others.values()], [*others.values()])))
    if part.form == "polynomial":  # the squares alone, with the linear terms of a dual
        return Poly({m: Fraction(1 if c > 0 else -1, len(m)) for m, c in key.terms.items() if len(set(m)) == 1})
    return (Poly({m: Fraction((-1) ** i) for i, m in enumerate(key[0].terms)}),)


def slipped(exercise, part, rng):
    """A known mistake, or one piece miscalculated. Not one that happens to give a round or forbidden value."""
    key = exercise.key(part)
    yielded = ((mistake, value) for mistake in part.mistakes for value in mistake.yields(exercise.instance))
    # To pass over the task, as in minimising without the constraints, is no slip.
    known = [value for mistake, value in yielded if mistake.credit or not part.eases(exercise.instance, value)]
    for _ in range(20):
        value = rng.choice(known) if known and rng.random() < 0.4 else one_piece_off(exercise, part, key, rng)
        is_round = part.form == "scalar" and (value in (0, 1, -1) or value in (key.denominator > 2) * _HALVES)
        if value != key and not is_round and not part.forbidden(exercise.instance, value):
            return value
    return key


def one_piece_off(exercise, part, value, rng):
    if isinstance(value, frozenset):
        members = part.members(exercise.instance)
        return value ^ {rng.choice([m for m in members if len(value) > 2 or m not in value])}
    if isinstance(value, tuple):
        i = rng.choice([i for i, entry in enumerate(value) if entry] or [0])
        return replaced(value, i, one_piece_off(exercise, part, value[i], rng))
    if isinstance(value, Poly):
        return value + Poly({rng.choice(list(value.terms)): Fraction(rng.choice((1, -1, 2)))})
    return value + Fraction(rng.choice((1, -1, 2, -2)), denominator([value]))


def gone_on(exercise, source, value):
    """The marks that the parts which follow from `value` earn, and the most that they could."""
    own, following = {source.name: value}, []
    for part in exercise.parts:
        earlier = {name: own[name] for name in part.needs if name in own}
        try:
            followed = next(iter(part.follow(exercise.instance, Own(earlier))), None) if earlier else None
        except ArithmeticError:  # a root where the step needs a rational
            followed = None
        if followed is not None and part.forbidden(exercise.instance, followed):
            break  # they see that something is wrong
        if followed is not None and followed != exercise.key(part):
            own[part.name] = followed
            following.append(part.name)
    answers = {part.name: spelled(exercise, part, own[part.name]) for part in exercise.parts if part.name in own}
    later = [verdict for verdict in judge(exercise, answers) if verdict.part.name in following]
    return sum(float(v.share) * v.part.marks for v in later), sum(v.part.marks for v in later)


def earned_by(who, exercise, rng):
    """The inventor starts with the first part that others build on; a slip may happen in any of them."""
    parts = sources(exercise)[:1] if who is invented else sources(exercise)
    values = [(part, who(exercise, part, rng)) for part in parts]
    marks = [gone_on(exercise, part, value) for part, value in values if value != exercise.key(part)]
    most = sum(most for _, most in marks)
    if who is invented and marks and not most:  # it leads nowhere, or to the right answers
        most = sum(part.marks for part in exercise.parts if parts[0].name in part.needs)
    return sum(earned for earned, _ in marks), most


def two_places(value):
    if isinstance(value, tuple):
        return tuple(map(two_places, value))
    return Fraction(round(approximation(value) * 100), 100)


def in_decimals(value):
    return nested(two_places(value), lambda number: f"{float(number):.2f}", "({})", "; ")


def rounding_on_the_way(exercise):
    """Verdicts on each part, worked out alone from inputs that were rounded to two places."""
    for position, part in enumerate(exercise.parts):
        inputs = (
            next(iter(part.inputs(exercise.instance, Own({}), two_places)), None)
            if entries(exercise.key(part))
            else None
        )
        value = next(iter(part.follow(exercise.instance, Own(inputs))), None) if inputs else None
        if value is not None and any(entries(two_places(value))):
            yield judge(exercise, {part.name: in_decimals(value)})[position]
