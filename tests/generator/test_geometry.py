"""The kinds primal, draw and what-if, and lines and inequalities as answers."""

import json
from random import Random

import numpy as np
import pytest
from lxml import html
from scipy.optimize import minimize

from generator.errors import InputError
from generator.families.svm.figure import Scene, figure
from generator.families.svm.problem import make_problem
from generator.families.svm.solver import solve
from generator.render.writer import Writer
from generator.variants import from_json, make_exercise, to_json
from graders.forms import form_of
from graders.judge import judge
from kktsheets.output.documents import with_keys
from kktsheets.output.feedback import lines
from kktsheets.output.html import fragment
from tests.support.app import run
from tests.support.examples import UNUSUAL, USUAL, A, F, drawn, request
from tests.support.marking import CORRECT, FOLLOWS, HALF, WRONG, broken, feedback, outcome, verdict
from tests.support.sweep import findings

REVIEW = ("review", 0)


def on_a(kind, **options):
    return make_exercise(request(kind, data=A, **options), USUAL, b"")


DRAW, PRIMAL = on_a("draw"), on_a("primal", plane={"w": [3, 4], "b": -4})  # the optimum is 2u + v = 3
LINES = {
    CORRECT: [
        *("2x1 + x2 = 3", "y = -2x + 3", "x₂ = 3 − 2·x₁", "⟨(2,1), x⟩ - 3 = 0", "-4u - 2v = -6", "y - 1 = -2(x - 1)"),
        *("0,67x1 + 0,33x2 - 1 = 0", "f(x) = 2/3 u + 1/3 v - 1 = 0", "Die Trenngerade ist g: y = -2x + 3"),
        *("(0, 3), (1.5, 0)", "(0,3),(1,1)", "P(0|3) und Q(1,5|0)", "(0.33, 2.33), (1.33, 0.33)"),
        *("g: x = (1|1) + t·(1|-2)", "w = (2/3, 1/3), b = -1, also 2x1 + x2 = 3", "2x + y = 3 => y = -2x + 3"),
    ],
    HALF: ["0.7x + 0.3y = 1", "y = -2x + 4", "y = -2x - 3"],
    WRONG: ["x = 3", "y = -3x + 3", "0.1x + 0.1y = 0.1", "(1.00, 1.00), (1.01, 1.00)", "(0, 3), (2, 0)"],
    REVIEW: [
        *("f(x) = -2x + 3", "2x + y - 3", "y = -2x2 + 3", "2x + y >= 3", "x^2 + y = 3", "0 = 0", "(1, 1), (1, 1)"),
        *("(0,3), (1,1), (2,2)", "y = -2x + 3 oder y = -2x + 4", "2x + y = 3, also y = 2x + 3", "not y = -2x + 3"),
        *("between (0, 0) and (2, 2)", "senkrecht zu y = x/2"),
    ],
}
INEQUALITIES = {
    CORRECT: [
        "3w₁ + b ≥ 1, b ≤ -1, 2w₁ + 2w₂ + b ≥ 1",
        "b<=-1,2w1+2w2+b>=1,3w1+b>=1",
        "(1) -b >= 1\n(2) w1 + w2 + 0,5b >= 0,5\n(3) 1 <= 3w1 + b",
        "x1: 1 + w0 <= 0; x2: <w,(2,2)> + w0 >= 1; x3: 3w1 + w0 - 1 >= 0",
        "min 1/2 ||w||^2 s.t. -(b) >= 1 <=> b <= -1 and 2w1 + 2w2 + b >= 1 and 3w1 + b => 1",
    ],
    HALF: ["-b >= 1; 3w1 + b >= 1", "-b >= 1; 2w1 + 2w2 + b >= 1; 3w1 + b <= 1"],
    WRONG: ["-b >= 1", "-b <= 1; 2w1 + 2w2 + b <= 1; 3w1 + b <= 1"],
    REVIEW: [
        "-b > 1; 2w1 + 2w2 + b > 1; 3w1 + b > 1",
        "y_i (w x_i + b) >= 1",
        "-b >= 1; 2x1 + 2x2 + b >= 1; 3x1 + b >= 1",
        "- -b >= 1\n- 2w1 + 2w2 + b >= 1\n- 3w1 + b >= 1",
        "1) -b >= 1",
    ],
}


@pytest.mark.parametrize(("ex", "name", "cases"), [(DRAW, "boundary", LINES), (PRIMAL, "constraints", INEQUALITIES)])
def test_lines_and_inequalities_as_they_are_typed(ex, name, cases):
    expected = {text: result for result, texts in cases.items() for text in texts}
    assert {text: outcome(ex, **{name: text}) for text in expected} == expected


def test_a_decimal_that_is_exact_is_not_called_rounded():
    assert verdict(DRAW, boundary="(0, 3), (1.5, 0)").basis == "exact"


def test_margin_lines_follow_from_ones_own_boundary_but_not_from_its_scale():
    assert outcome(DRAW, boundary="x + y = 2", margin_plus="x + y = 3") == FOLLOWS
    assert outcome(DRAW, boundary="x = 1", margin_plus="x = 2") == WRONG
    assert verdict(DRAW, boundary="2x + y = 3", margin_plus="2x + y = 4").mistake == "margin-from-rescaled-equation"


def test_a_wrong_boundary_is_told_why_and_drawn():
    assert "Primal feasibility fails at x₂" in feedback(DRAW, boundary="y = x - 1")
    assert "passes x₃ at a distance of about 0.7071" in feedback(DRAW, boundary="x + y = 2")
    scene = DRAW.family.scene(DRAW.instance, frozenset(), None)
    plot = figure(DRAW.instance.problem, DRAW.family.with_lines(scene, lines(judge(DRAW, {"boundary": "x + y = 2"}))))
    (left, top), unit = plot.frame.origin, plot.frame.unit
    for pen, (p, q, constant) in {"own": (1, 1, 2), "plane": (2, 1, 3)}.items():
        (ends,) = plot.lines[pen]
        assert [(p * (x - left) + q * (top - y)) / unit for x, y in ends] == pytest.approx([constant] * 2)


def test_a_page_is_told_where_the_coordinates_are():
    writer = Writer("en", target="html").about(DRAW).given(title="")
    (plot,) = html.fromstring(f"<div>{fragment(writer, writer.say('task'))}</div>").xpath("//*[@data-mapping]")
    mapping = json.loads(plot.get("data-mapping"))
    assert list(map(float, plot.find("svg").get("viewbox").split()[2:])) == pytest.approx(mapping["size"], abs=0.01)
    (left, top), unit = mapping["origin"], mapping["unit"]
    marks = figure(DRAW.instance.problem, Scene(has_axes=True, is_large=True)).marks
    assert np.allclose([place for _, place in marks], [(left + unit * u, top - unit * v) for u, v in A[0]])


def test_every_sampled_line_can_be_dragged_into_place():
    for ex in drawn("draw", 300):
        frame = figure(ex.instance.problem, Scene(has_axes=True, is_large=True)).frame
        left, bottom, right, top = frame.box
        u, v = np.mgrid[left : right + 0.1 : frame.step / 2, bottom : top + 0.1 : frame.step / 2]
        (p, q), b = map(float, ex.instance.w), float(ex.instance.solution.b)
        assert min(np.isclose(p * u + q * v + b, level).sum() for level in (0, 1, -1)) >= 2


def test_the_margin_of_another_point_can_be_followed_however_round_it_is():
    data = [(1, 0), (-1, 0), (2, 0)], [1, -1, 1]
    ex = make_exercise(request("primal", data=data, plane={"w": [3, 4], "b": 0}), USUAL, b"")
    assert outcome(ex, functional="6", geometric="6/5") == outcome(ex, functional="6", w="(1/2, 2/3)") == FOLLOWS


def test_the_margins_of_the_instructors_plane():
    keys = {part.name: PRIMAL.key(part) for part in PRIMAL.parts}
    assert [keys[name] for name in ("functional", "geometric", "w", "b")] == [4, F("4/5"), F("3/4 1"), -1]
    assert outcome(PRIMAL, functional="5", w="(3/5, 4/5)", b="-4/5") == FOLLOWS
    with pytest.raises(InputError, match="not positive at point 3"):
        on_a("primal", plane={"w": [1, 4], "b": -4})


@pytest.mark.parametrize("notation", [USUAL, UNUSUAL])
def test_distances_agree_with_a_search_for_the_nearest_point_of_the_plane(notation):
    for ex in drawn("primal", 5, "hard", notation):
        problem, keys = ex.instance.problem, {part.name: ex.key(part) for part in ex.parts}
        x, w, b = np.array(problem.points, float), np.array(keys["w"], float), problem.conventions.sign * keys["b"]

        def distance(point, w=w, b=float(b)):
            on_plane = {"type": "eq", "fun": lambda z: w @ z + b}
            return minimize(lambda z: (z - point) @ (z - point), point, constraints=on_plane, tol=1e-12).fun ** 0.5

        found = distance(x[ex.instance.posed.point - 1]), distance(0 * w), min(map(distance, x))
        assert [float(keys[name]) for name in ("distance", "origin", "geometric")] == pytest.approx(found, rel=1e-5)
        assert min(problem.labels * (x @ w + float(b))) == pytest.approx(1)


@pytest.mark.parametrize("change", ["scale", "shift", "relabel", "scale, shift, relabel", "move", "C"])
def test_each_change_agrees_with_solving_again(change):
    for n, ex in enumerate(drawn("what-if", 3, change=change)):
        stored, keys = to_json(ex), {part.name: ex.key(part) for part in ex.parts}
        how, points = stored["change"], np.array([list(map(F, x)) for x in stored["points"]])
        points = F(how["factor"]) * points + (list(map(F, how["shift"])) or 0)
        if how["moved"]:
            points[how["moved"] - 1] = ex.instance.problem.points[how["moved"] - 1]
        again = solve(make_problem(points, [how["flip"] * y for y in stored["labels"]], stored["after"].get("C")))
        assert (keys["w"], keys["b"], keys["alpha"]) == (again.w, again.b, again.alpha)
        assert stored["solution"] != stored["after"]["solution"] or change == "shift"
        assert from_json(stored, USUAL) == ex
        assert "FAULT" not in dict(findings(ex, Random(n)))
    writer = Writer("de", target="html").about(ex).given(title="", form_of=form_of)
    assert "neues" in fragment(writer, writer.say("task") + with_keys(writer, ex).say("worked"))


def test_b_follows_from_ones_own_w_by_the_shift():
    ex = make_exercise(request("what-if", change=["scale", "shift"]), USUAL, b"follows")
    change, old = ex.instance.posed, ex.instance.posed.before
    b = old.solution.b - sum(w * t for w, t in zip(old.w, change.shift, strict=True))
    assert verdict(ex, w=f"({old.w[0]}, {old.w[1]})", b=str(b)).status == "follow-through"


def test_an_alpha_that_is_scaled_like_w_breaks_stationarity():
    ex = next(ex for ex in drawn("what-if") if ex.instance.posed.factor == 2)
    found = verdict(ex, alpha=f"({', '.join(str(2 * a) for a in ex.instance.alpha)})")
    assert (found.mistake, broken(found)) == ("alpha-scaled-like-w", {"stationarity-w": []})


@pytest.mark.parametrize("options", [{"change": "move, scale"}, {"change": "turn"}, {"C": 1}])
def test_changes_that_do_not_go_together_are_refused(options):
    with pytest.raises(ValueError, match="change"):
        request("what-if", **options)


def test_printing_the_old_solution_of_another_exercises_data_is_warned_of(course):
    data = "data: {points: [[0, 0], [2, 2], [3, 0]], labels: [-1, 1, 1]}"
    sheet = course.put("sheets/x.yaml", f"exercises:\n- {{kind: solve-svm, {data}}}\n- {{kind: what-if, {data}}}")
    assert "Exercise 2 prints the answer to 1.w" in run("build", sheet)
