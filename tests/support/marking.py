"""Short ways to judge one exercise."""

from generator.render.plain import plain
from generator.render.writer import Writer
from graders.explain import explain
from graders.judge import judge
from tests.support.examples import A, F, exercise

FAR = [(1, 0), (3, 2), (4, 0), (5, 5), (-3, 1)], [-1, 1, 1, 1, -1]  # w = (2/3, 1/3), b = -5/3
SOFT = [(0, 0), ("1/2", "1/2"), (0, 1), (0, 3), (3, 0), (3, 3)], [1, -1, -1, 1, 1, 1]  # C = 10: w = (1, 1), b = -2


def verdict(ex, **answers):
    """The verdict on the last answer given."""
    return next(v for v in judge(ex, answers) if v.part.name == list(answers)[-1])


def outcome(ex, **answers):
    v = verdict(ex, **answers)
    return v.status, v.share


def broken(v):
    return {violation.condition: violation.points for violation in v.violations}


def feedback(ex, language="en", **answers):
    return " ".join(map(plain, explain(Writer(language).about(ex), verdict(ex, **answers))))


CORRECT, HALF, WRONG, FOLLOWS = ("correct", 1), ("partial", F("1/2")), ("wrong", 0), ("follow-through", 1)
CANDIDATE = exercise("check-kkt", A, (F("1/2 1/2"), F("-1"), F("1/4 1/4 0")))  # m₃ = 1/2
