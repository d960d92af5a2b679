"""solve_program: published problems, random ones against SciPy, and its text."""

import re
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from scipy.optimize import linprog, minimize

from kktsheets import InputError, solve_program
from tests.support.examples import F

PUBLISHED = {
    "HS21": ("0.01 x1^2 + x2^2 - 100", ["10x1 - x2 >= 10", "2 <= x1 <= 50", "-50 <= x2 <= 50"], "-2499/25"),
    "HS28": ("(x1 + x2)^2 + (x2 + x3)^2", ["x1 + 2x2 + 3x3 = 1"], "0"),
    "HS35": (
        "9 - 8x1 - 6x2 - 4x3 + 2x1^2 + 2x2^2 + x3^2 + 2x1x2 + 2x1x3",
        ["x1 + x2 + 2x3 <= 3", "x1, x2, x3 >= 0"],
        "1/9",
    ),
    "HS52": (
        "(4x1 - x2)**2 + (x2 + x3 - 2)**2 + (x4 - 1)**2 + (x5 - 1)**2",
        ["x1 + 3*x2 == 0", "x3 + x4 - 2*x5 == 0", "x2 - x5 == 0"],
        "1859/349",
    ),
    "HS53": (
        "(x1 - x2)² + (x2 + x3 − 2)² + (x4 - 1)² + (x5 - 1)²",
        ["x1 + 3x2 = 0", "x3 + x4 = 2x5", "x2 = x5", *(f"-10 ≤ x{i} ≤ 10" for i in range(1, 6))],
        "176/43",
    ),
    "HS76": (
        "x1^2 + 0.5x2^2 + x3^2 + 0.5x4^2 - x1 x3 + x3 x4 - x1 - 3x2 + x3 - x4",
        ["x1 + 2x2 + x3 + x4 <= 5", "3x1 + x2 + 2x3 - x4 <= 4", "x2 + 4x3 >= 1.5", "x1, x2, x3, x4 >= 0"],
        "-103/22",
    ),
    "Beale": (
        "-3/4 a + 150b - 1/50 c + 6d",
        ["1/4 a - 60b - 1/25 c + 9d <= 0", "1/2 a - 90b - 1/50 c + 3d <= 0", "c <= 1", "a, b, c, d >= 0"],
        "-1/20",
    ),
    "Klee and Minty": ("-4x - 2y - z", ["x <= 5", "4x + y <= 25", "8x + 4y + z <= 125", "x, y, z >= 0"], "-125"),
}


def test_the_example_of_the_chapter():
    s = solve_program("x1^2 + x2^2", ["x1 + x2 >= 2", "x1 - x2 = 1"])
    assert (s.x, s.multipliers, s.value) == ({"x1": F("3/2"), "x2": F("1/2")}, (2, -1), F("5/2"))
    assert solve_program("x1^2 + x2^2", ["x1 - x2 = 1", "x1 + x2 >= 2"]).multipliers == (-1, 2)


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_problems(name):
    objective, constraints, value = PUBLISHED[name]
    assert solve_program(objective, constraints).value == F(value)


def test_maximising_keeps_the_multipliers_positive():
    s = solve_program(
        "z = 3 doors + 5 windows", "doors <= 4; 2 windows <= 12; 3 doors + 2 windows <= 18", maximise=True
    )
    assert (s.x, s.multipliers, s.value, s.active) == ({"doors": 2, "windows": 6}, F("0 3/2 1"), 36, (2, 3))


def test_chains_and_lists_count_from_left_to_right():
    s = solve_program("(x - 2)^2 + (y + 1)^2 + z", ["0 <= x <= 1", "z, y >= 0"])
    assert (s.constraints, s.multipliers) == (("0 <= x", "x <= 1", "z >= 0", "y >= 0"), (0, 2, 1, 2))


def test_a_name_is_a_product_unless_a_constraint_has_it():
    assert solve_program("x^2 + xy + y^2 - 3x").x == {"x": 2, "y": -1}
    assert solve_program("a^2 + b^2 + ab", ["ab >= 1"]).x == {"a": 0, "ab": 1, "b": 0}
    assert list(solve_program("x_10^2 + x₂² + x2").x) == ["x2", "x_10"]


def random_program(rng):
    """Few different coefficients and a common point make for ties, dependent rows and singular Hessians."""
    n = rng.randint(1, 6)

    def rows(count):
        return np.array([[rng.choice((-1, 0, 0, 1, 2)) for _ in range(n)] for _ in range(count)], int).reshape(-1, n)

    root, (c, point), g, h = (
        rows(rng.choice((0, 0, 1, 2, n))),
        rows(2),
        rows(rng.randint(0, 9)),
        rows(rng.randint(0, 2)),
    )
    g, h = (np.vstack([each, 2 * each[:1]]) if rng.random() < 0.3 else each for each in (g, h))
    return root, c, g, g @ point + [rng.choice((0, 0, 0, 1, 2, -1)) for _ in g], h, h @ point


def as_text(root, c, g, top, h, level):
    def linear(row):
        return " + ".join(f"{a} x{k}" for k, a in enumerate(row, 1))

    rows = [
        f"{linear(row)} {sign} {b}"
        for a, sign, bs in ((g, "<=", top), (h, "=", level))
        for row, b in zip(a, bs, strict=True)
    ]
    return " + ".join([linear(c), *(f"({linear(row)})^2" for row in root)]), rows


def lp(c, g, top, h, level, bounds=(None, None)):
    return linprog(c, g, top, h, level, bounds, options={"presolve": False})


def compare_with_scipy(seed):
    root, c, g, top, h, level = program = random_program(Random(seed))
    start, flat = lp(0 * c, g, top, h, level), np.vstack([h, root])
    if start.status == 2 or lp(c, g, 0 * top, flat, np.zeros(len(flat)), (-1, 1)).fun < -1e-9:
        with pytest.raises(InputError, match=(why := "infeasible" if start.status == 2 else "unbounded")):
            solve_program(*as_text(*program))
        return why
    s = solve_program(*as_text(*program))
    x, y, rows = np.array(list(s.x.values())), np.array(s.multipliers), np.vstack([g, h]).astype(object)
    slack = rows @ x - [*map(Fraction, top), *map(int, level)]
    assert not any(2 * root.T @ (root @ x) + c + rows.T @ y) and not any(y * slack) and not any(slack[len(g) :])
    assert all(slack <= 0) and all(y[: len(g)] >= 0)
    if len(root):
        sides = [{"type": "ineq", "fun": lambda x: np.r_[top - g @ x, level - h @ x, h @ x - level, 1] + 1e-9}]
        found = minimize(lambda x: c @ x + sum((root @ x) ** 2), start.x, method="SLSQP", constraints=sides, tol=1e-10)
    else:
        found = lp(c, g, top, h, level)
    assert not found.success or float(s.value) == pytest.approx(found.fun, abs=1e-4)
    same, way = np.vstack([flat, c]), np.random.default_rng(seed).normal(size=len(c))
    ends = [lp(sign * way, g, top, same, (same @ x).astype(float)) for sign in (1, -1)]
    assert s.x_unique == (all(end.success for end in ends) and abs(ends[0].fun + ends[1].fun) < 1e-7)
    return (s.x_unique, s.multipliers_unique) if found.success else "SciPy gave up"


def test_random_programs_agree_with_scipy():
    outcomes = set(map(compare_with_scipy, range(120)))
    assert outcomes >= {"infeasible", "unbounded", (True, True), (True, False), (False, True), (False, False)}


@pytest.mark.parametrize(
    ("objective", "constraints", "message"),
    [
        (
            "x",
            ["y >= 0", "x >= 2", "x <= 1"],
            "infeasible: no point meets all of the constraints 2 (x >= 2), 3 (x <= 1)",
        ),
        ("x^2 - y", ["x >= 1"], "falls for ever in the direction (x, y) = (0, 1)"),
        ("x y", ["0 <= x <= 1"], "not convex: it curves downwards in the direction (x, y) = (-1, 1)"),
        ("x^2 + 3xy + y^2", [], "not convex"),
        ("x^3", [], "not a polynomial of degree 1 or 2"),
        ("1/x", [], "not a polynomial"),
        ("sqrt(x)", [], "the function `sqrt`"),
        ("x", ["x^2 <= 1"], "constraint 1 (x^2 <= 1): it is not linear"),
        ("x", ["x > 1"], "strict"),
        ("x", ["x + 1"], "no <=, >= or ="),
        ("x", ["0,5x >= 1"], "has a comma"),
        ("x + y", ["0 <= x, y <= 1"], "two ways"),
        ("x1 + x2", ["x >= 0"], "whole vector"),
        ("e1^2 + 2e1", [], "power of ten or a product"),
        ("1 2 x", [], "a sign is missing before `2`"),
        ("x +", [], "ends too soon"),
        ("x / 0", [], "divides by 0"),
        ("__import__('os')", [], "cannot read"),
        ("9^9^9 x", [], "over the limit"),
        ("(" * 30 + "x" + ")" * 30, [], "over the limit"),
        ("-" * 5000 + "x", [], "nested too deeply"),
        ("+".join(f"x{i}" for i in range(101)), [], "101 variables"),
        ("x", ["x >= 0"] * 301, "301 constraints"),
        ("x", [None], "must be a text"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_what_has_no_optimum_or_cannot_be_read_says_why(objective, constraints, message):
    with pytest.raises(InputError, match=re.escape(message)):
        solve_program(objective, constraints)
