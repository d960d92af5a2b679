"""Marking rule 4, on the ways in which students really go on from a wrong answer."""

import pytest

from generator.exact.linear import solved_by_hand
from generator.registry import notation_from
from generator.values import Own
from graders.attempt import shows_working
from graders.judge import judge
from tests.support.examples import DIFFICULTIES, F, drawn, exercise, spelled
from tests.support.marking import FAR, FOLLOWS, HALF, WRONG, feedback, outcome, verdict

PLANE = exercise("compute-b", FAR)  # w = (2/3, 1/3), b = -5/3
PAIR = exercise("solve-svm", ([(0, 0), (2, 3), (6, 6), (-4, -3)], [-1, 1, 1, -1]))  # w = (4/13, 6/13)


def test_a_mistake_in_the_last_step_keeps_its_share_after_an_earlier_slip():
    assert outcome(PLANE, w="(5/3, 1/3)", b="-8/3") == FOLLOWS
    twice = verdict(PLANE, w="(5/3, 1/3)", b="8/3")
    assert (twice.reading.value, verdict(PLANE, w="(5/3, 1/3)", b="2.67").exact) == F("8/3 8/3")
    assert (twice.share, twice.mistakes, twice.follows) == (F("1/2"), ("b-sign-reversed",), ("w",))
    assert "but for this mistake, it follows correctly from your answer to (a)" in feedback(
        PLANE, w="(5/3, 1/3)", b="8/3"
    )


def test_the_root_is_forgotten_on_ones_own_norm():
    ex = drawn("margin-width", 1)[0]
    assert outcome(ex, norm_w_squared="23/19", width="2/(23/19)") == ("partial", F("1/4"))
    assert outcome(ex, norm_w_squared="23/19", width="1/sqrt(23/19)") == HALF


def test_a_mistake_on_an_invention_earns_nothing():
    assert outcome(PLANE, w="(1, 0)", b="2") == WRONG


@pytest.mark.parametrize("size", ["61/338", "5/26", "2/13"])  # by Σα = ‖w‖², and by either coordinate
def test_a_pairs_alpha_follows_from_a_w_that_is_not_parallel_to_it(size):
    expected = ("correct", 1) if size == "2/13" else FOLLOWS
    assert outcome(PAIR, margin_points="1, 2", w="(5/13, 6/13)", alpha=f"({size}, {size}, 0, 0)") == expected


def test_margin_points_whose_plane_misclassifies_are_ruled_out_at_a_glance():
    def after_leaving_out(third):
        ex = exercise("solve-svm", ([(0, 0), (2, 2), third, (5, 4), (-2, 1)], [-1, 1, 1, 1, -1]))
        return outcome(ex, margin_points="1, 2", w="(1/2, 1/2)")

    assert after_leaving_out((3, 0)) == FOLLOWS
    assert after_leaving_out((3, -2)) == ("follow-through", F("1/2"))


@pytest.mark.parametrize(
    ("lines", "shares"),
    [
        ((-9, -6, -12), "1/2 1 1"),
        ((10, 13, 7), "1/2 1 1"),
        ((-9, -12, -6), "1/2 1/2 1/2"),
        ((9, 13, 7), "1 0 0"),
        ((9, 8, 10), "1 1/4 1/4"),
    ],
)
def test_margins_follow_from_a_boundary_with_another_offset(lines, shares):
    ex = exercise("draw", ([(5, 2), ("13/5", "4/5"), (7, 3), (0, 1)], [1, -1, 1, -1]))  # 2u + v = 9, 12 and 6
    answers = {part.name: f"2u + v = {c}" for part, c in zip(ex.parts, lines, strict=True)}
    assert tuple(each.share for each in judge(ex, answers)) == F(shares)


def test_a_bound_that_leaves_no_gap_is_no_attempt():
    for ex in drawn("lagrange-dual", 5):
        bound = next(part for part in ex.parts if part.name == "bound")
        upper = spelled(ex, bound, ex.instance.program.f(ex.instance.given.x))
        if not verdict(ex, bound=upper).mistakes:
            assert outcome(ex, bound=upper, gap="0") == WRONG


def test_feedback_says_which_other_answers_a_check_takes_in():
    assert "This check takes in your answer to (a)." in feedback(PLANE, w="(5/3, 1/3)", b="7")
    assert "takes in" not in feedback(PLANE, w="(2/3, 1/3)", b="7")


def test_a_nought_does_not_follow_from_an_answer_other_than_the_guess_before_it():
    ex = exercise("solve-svm", ([(-2, -3), (2, 3), (1, 2), (5, 6), (-3, -5)], [-1, 1, 1, 1, -1]))
    assert outcome(ex, margin_points="1, 2", b="0") == FOLLOWS
    assert outcome(ex, margin_points="1, 2", w="(1, 0)", b="0") == WRONG


def test_two_places_cost_once_for_rounding_in_an_exercise():
    ex = exercise("compute-b", ([(0, 0), (13, 8), (20, 20)], [-1, 1, 1]))  # w = (26/233, 16/233)
    assert outcome(ex, w="(0.11, 0.07)") == HALF
    ex = exercise("solve-svm", ([(0, 0), (13, 8), (20, 20)], [-1, 1, 1]))  # α₁ = α₂ = 2/233
    assert outcome(ex, w="(0.11, 0.07)", alpha="(0.009, 0.009, 0)") == FOLLOWS


def part(ex, name):
    return next(each for each in ex.parts if each.name == name)


def test_a_slip_in_the_norm_costs_once_in_distances():
    for ex in drawn("primal", 3, "hard"):
        square = sum(x * x for x in ex.instance.posed.w)
        scaled = {
            name: f"({spelled(ex, part(ex, name), ex.key(part(ex, name)))}) * sqrt({square}/{square + 10})"
            for name in ("distance", "origin", "geometric")
        }
        assert [outcome(ex, **dict(list(scaled.items())[:n])) for n in (1, 2, 3)] == [WRONG, FOLLOWS, FOLLOWS]
        assert outcome(ex, geometric=scaled["geometric"]) == WRONG


def test_a_slip_in_w_costs_once_in_the_two_errors():
    ex = next(
        ex
        for ex in drawn("smo-step", 20)
        if abs(ex.instance.x(ex.instance.i)[0]) > 1 and ex.instance.x(ex.instance.j)[0]
    )
    step = ex.instance
    errors = [str(step.errors[k] + F("3/7") * step.x(k)[0]) for k in (step.i, step.j)]
    assert outcome(ex, error_i=errors[0], error_j=errors[1]) == FOLLOWS
    assert outcome(ex, error_j=errors[1]) == WRONG


def test_just_enough_equations_give_what_follows():
    assert solved_by_hand([[1], [2], [0]], [3, 4, 1]) == [(3,), (2,)]
    assert solved_by_hand([[1], [2]], [3, 6]) == [(3,)]


def test_a_width_in_the_other_convention_after_a_slip_outweighs_a_coincidence():
    ex = exercise("solve-svm", ([(1, 7), (0, 0), (5, 9)], [-1, 1, -1]), notation=notation_from({"margin": "half"}))
    assert outcome(ex, w="(-1, -7)", width="2/sqrt(50)") == HALF  # which is the true ‖w‖, too


def test_a_number_follows_from_the_sound_answers_alone():
    ex = exercise("solve-svm", ([(1, 0), (3, 2), (4, 0), (6, 4), (-1, 1)], [-1, 1, 1, 1, -1]))
    found = verdict(ex, margin_points="1, 2, 3, 4", w="(1, 0)", b="-13/3")
    assert (found.share, found.follows) == (1, ("margin_points",))


def test_a_typo_that_was_never_used_does_not_spoil_what_follows():
    ex = exercise("solve-svm", FAR)
    found = verdict(ex, margin_points="1, 2, 4", w="(5/3, 1/3)", b="-17/3")  # by the third point
    assert (found.share, found.follows) == (1, ("w",))
    (ex,) = drawn("kernel", 1)
    alpha, b = ex.instance.alpha, ex.instance.solution.b
    function = ex.key(ex.parts[-1]) - 2 * b
    halved = spelled(ex, part(ex, "alpha"), tuple(a / 2 for a in alpha))
    assert outcome(ex, alpha=halved, b=str(-b), decision_function=spelled(ex, ex.parts[-1], function)) == FOLLOWS


def test_a_round_number_with_its_working_is_left_to_a_tutor():
    ex = drawn("margin-width", 1)[0]
    assert verdict(ex, norm_w_squared="4", width="1").basis == "no-attempt"
    assert verdict(ex, norm_w_squared="1/3 + 5/3 + 2 = 4", width="1").basis == "working"
    assert "a tutor will decide" in feedback(ex, norm_w_squared="1/3 + 5/3 + 2 = 4", width="1")


def test_nothing_follows_from_passing_over_the_constraints():
    for ex in drawn("kkt-solve", 4):
        (free,) = (c for case, c in ex.instance.cases if not case)
        x = spelled(ex, part(ex, "x"), tuple(free.x))
        assert outcome(ex, x=x, value=str(ex.instance.program.f(free.x))) == WRONG


def test_the_alpha_from_before_a_change_is_copied_whatever_it_follows_from():
    for ex in drawn("what-if", 4):
        (w,) = part(ex, "w").mistakes[1].yields(ex.instance)  # scaled with the points
        old = spelled(ex, part(ex, "alpha"), ex.instance.posed.before.alpha)
        assert outcome(ex, w=spelled(ex, part(ex, "w"), w), alpha=old) == WRONG


@pytest.mark.parametrize("text", ["v^T Q v = ||(-6, 7)||^2 = 85", r"$v^\top Q v = \|\sum_i v_i y_i x_i\|^2 = 85$"])
def test_a_norm_on_the_way_to_the_quadratic_form_is_working(text):
    ex = next(ex for level in DIFFICULTIES for ex in drawn("concepts", 1, level) if "q_form" in ex.marks)
    assert verdict(ex, q_form=text).reading.value == 85


def test_what_follows_from_an_invention_is_no_attempt_either():
    ex = exercise("solve-svm", FAR)
    found = judge(ex, {"w": "(1, 0)", "b": "-3"})
    assert [(each.basis, each.footing) for each in found[1:3]] == [("wrong", 0), ("no-attempt", 0)]


def test_a_forbidden_value_earns_half_though_it_follows():
    ex = exercise("solve-svm", FAR)
    follows = next(part(ex, "alpha").follow(ex.instance, Own({"w": F("-1/7 5/7")})))
    assert min(follows) < 0
    found = verdict(ex, w="(-1/7, 5/7)", alpha=spelled(ex, part(ex, "alpha"), follows))
    assert (found.status, found.share, found.footing) == ("follow-through", F("1/2"), F("1/2"))


@pytest.mark.parametrize(
    ("typed", "is_working"),
    [
        ("-10/4 = -5/2", True),
        ("Aus g1 und h folgt x3 = -4, damit x = (1; -2; -4)", True),
        ("x1 = 1/2, x2 = 1/2", False),
        ("alpha1 = 1, alpha2 = 1, sonst 0", False),
    ],
)
def test_what_counts_as_working(typed, is_working):
    assert shows_working(typed) == is_working


def test_the_minimum_without_any_constraint_leads_to_nothing():
    for ex in drawn("kkt-solve", 4, "hard"):
        *_, bare = part(ex, "x").mistakes[0].yields(ex.instance)
        assert [slope(bare) for slope in ex.instance.program.gradient] == [0, 0, 0]
        assert outcome(ex, x=spelled(ex, part(ex, "x"), bare), mu="0") == WRONG


def test_a_lone_nought_is_the_zero_vector_and_signs_need_no_commas():
    assert verdict(PLANE, w="Nullvektor").reading.value == verdict(PLANE, w="0").reading.value == (0, 0)
    (ex,) = drawn("classify", 1)
    classes = ex.key(part(ex, "classes"))
    assert outcome(ex, classes="".join("+" if each > 0 else "-" for each in classes)) == ("correct", 1)


def test_no_sampled_offset_hides_its_sign():
    assert all(ex.instance.solution.b for ex in drawn("compute-b", 100, "easy"))


def _off(value):
    """A slip that is no invention."""
    if not isinstance(value, tuple):
        return value + F("3/17")
    at = next(i for i, entry in enumerate(value) if entry)
    return (*value[:at], value[at] + F("3/17"), *value[at + 1 :])


@pytest.mark.parametrize(
    ("kind", "earlier", "name", "mistake"),
    [
        ("classify", "b", "f", "f-other-sign"),
        ("classify", "b", "f", "f-labels-dropped"),
        ("kernel", "alpha", "decision_function", "decision-without-b"),
        ("feature-map", "w", "boundary", "boundary-b-reversed"),
        ("regression", "w", "b", "b-without-epsilon"),
        ("regression", "b", "slacks", "slacks-negative-inside"),
        ("soft-margin", "b", "slacks", "slack-not-clipped"),
        ("margin-width", "norm_w_squared", "width", "width-other-objective"),
    ],
)
def test_a_wrong_term_keeps_its_share_after_an_earlier_slip(kind, earlier, name, mistake):
    ex = drawn(kind, 1, "hard")[0]
    before, part = (next(each for each in ex.parts if each.name == wanted) for wanted in (earlier, name))
    known, own = next(each for each in part.mistakes if each.name == mistake), _off(ex.key(before))
    value = next(iter(known.follows(ex.instance, Own({earlier: own}))))
    assert value not in known.yields(ex.instance)
    found = verdict(ex, **{earlier: spelled(ex, before, own), name: spelled(ex, part, value)})
    assert (found.share, found.mistakes, found.follows) == (known.credit, (mistake,), (earlier,))


def test_margins_are_swapped_beside_ones_own_boundary():
    ex = exercise("draw", FAR)  # the boundary is 2u + v = 5
    assert outcome(ex, boundary="7u + 3v = 17", margin_plus="7u + 3v = 27") == FOLLOWS
    assert outcome(ex, boundary="7u + 3v = 17", margin_plus="7u + 3v = 7") == HALF
    assert outcome(ex, boundary="7u + 3v = 17", margin_plus="7u + 3v = 18") == ("partial", F("1/4"))


def test_a_beta_against_the_side_of_its_edge_is_ruled_out():
    shares = set()
    for ex in drawn("regression", 12):
        fit, (support, beta) = ex.instance, ex.parts[3:5]
        for left_out in fit.outside:
            own = ex.key(support) - {left_out}
            value = next(iter(beta.follow(fit, Own({"support": own}))))
            if max(map(abs, value)) <= fit.problem.C:
                found = verdict(ex, support=spelled(ex, support, own), beta=spelled(ex, beta, value))
                shares.add((min(value[i - 1] * fit.sides[i - 1] for i in fit.on_edge) < 0, found.share))
    assert shares == {(True, F("1/2"))}


def test_an_answer_follows_across_a_part_that_was_left_empty():
    ex = drawn("smo-step", 1)[0]
    step = ex.instance
    low, high = step.bounds
    own = low + (high - low) * F("7/19")
    found = verdict(ex, unclipped=str(own), alpha_i=str(step.partner(own)))
    assert (found.status, found.share, found.follows) == (*FOLLOWS, ("unclipped",))
    assert outcome(ex, unclipped=str(own), alpha_j=str(step.new_j), alpha_i=str(step.partner(own))) == WRONG


def test_each_condition_may_be_judged_by_ones_own_numbers_or_rightly():
    ex = exercise("check-kkt", FAR, (F("2/3 1/3"), F("-5/3"), F("5/18 1/6 1/9 0 0")))
    margins = "(-1, 1, 1, 10/3, 10/3)"
    assert outcome(ex, margins=margins, violated="primal feasibility, complementary slackness") == FOLLOWS
    assert outcome(ex, margins=margins, violated="primal feasibility") == FOLLOWS
    assert outcome(ex, margins=margins, violated="dual feasibility") == WRONG


def test_a_guess_whose_plane_runs_through_a_point_is_ruled_out_too():
    ex = exercise("solve-svm", ([(4, 2), (1, -3), (-2, 1), (-1, -1), (2, 0), (5, -1)], [1, -1, -1, -1, -1, 1]))
    assert outcome(ex, margin_points="1, 5", w="(1/2, 1/2)") == ("follow-through", F("1/2"))


def test_what_follows_across_a_blank_is_not_held_against_the_optimal_value_there():
    ex = drawn("soft-margin", 1)[0]
    hidden, _, _, w, b = ex.parts[:5]
    alpha = ex.key(hidden) + F("1/17")
    own = Own({"w": next(iter(w.follow(ex.instance, Own({"missing_alpha": alpha}))))})
    found = verdict(ex, missing_alpha=str(alpha), b=str(next(iter(b.follow(ex.instance, own)))))
    assert (found.status, found.share, found.violations) == (*FOLLOWS, ())


def test_one_entry_off_keeps_its_half_after_an_earlier_slip():
    ex = drawn("classify", 1, "hard")[0]
    b = ex.key(ex.parts[0]) + F("3/17")
    first, *rest = (value + F("3/17") for value in ex.key(ex.parts[1]))
    typed = spelled(ex, ex.parts[1], (first + 1, *rest))
    assert (outcome(ex, b=str(b), f=typed), outcome(ex, f=typed)) == (HALF, WRONG)
    assert "but for one slip, it follows correctly from your answer to (a)" in feedback(ex, b=str(b), f=typed)


@pytest.mark.parametrize(
    "text", ["unchanged", "It stays the same.", "bleibt gleich", "Unverändert", "they do not change"]
)
def test_unchanged_is_the_value_before_the_change(text):
    ex = drawn("what-if", 1, change="shift")[0]
    assert outcome(ex, w=text) == outcome(ex, alpha=text) == outcome(ex, width=text) == ("correct", 1)
    assert verdict(ex, b=text).mistakes == ("b-unchanged",)
    assert verdict(PLANE, b=text).status == verdict(ex, w=f"not {text}").status == "review"


def test_a_halved_alpha_is_known_after_a_change_too():
    ex = drawn("what-if", 1, change="shift")[0]
    found = verdict(ex, alpha=spelled(ex, ex.parts[2], tuple(a / 2 for a in ex.instance.alpha)))
    assert (found.share, found.mistakes) == (F("1/2"), ("alpha-halved",))


def test_a_known_mistake_goes_before_rounding_on_top_of_a_slip():
    ex = exercise("solve-svm", ([(0, 0), (2, 2), (4, 4)], [-1, 1, 1]), notation=notation_from({"margin": "half"}))
    found = verdict(ex, w="(1/2, 1/2)", alpha="(1/8, 1/8, 0)", width="2.83")
    assert (found.share, found.mistakes) == (F("1/2"), ("width-other-margin",))


def test_only_the_optimal_plane_says_that_a_multiplier_must_be_zero():
    assert "α₃ must be 0" in feedback(PAIR, alpha="(2/13, 1/13, 1/13, 0)")
    assert "must be 0;" not in feedback(PAIR, w="(9/13, 6/13)", alpha="(2/13, 1/13, 1/13, 0)")


def test_a_value_that_is_left_as_it_was_is_told_so_and_nothing_else():
    ex = drawn("what-if", 1)[0]
    found = judge(ex, {part.name: "unchanged" for part in ex.parts})
    assert [(each.basis, each.mistakes) for each in found] == [("wrong", (f"{p.name}-unchanged",)) for p in ex.parts]


def test_saying_that_nothing_changes_earns_nothing_where_all_does():
    for ex in drawn("what-if", 6):
        assert [each.share for each in judge(ex, {part.name: "unchanged" for part in ex.parts})] == [0] * 4
        old = f"{float(ex.parts[3].before(ex.instance)):.2f}"
        assert outcome(ex, w="unchanged", width=old) == ("wrong", 0)


def test_nothing_follows_from_one_multiplier_of_ones_own_beside_the_right_other():
    for ex in drawn("smo-step", 4, "hard"):
        step = ex.instance
        own_j = step.new_j + F("1/50") * (1 if step.new_j < step.bounds[1] else -1)
        own = {"alpha_j": str(own_j), "alpha_i": str(own_i := step.partner(own_j))}
        for alpha in (step.with_pair(own_i, step.new_j), step.with_pair(step.new_i, own_j)):
            mixed = step.offset(step.anchor, alpha)
            if mixed not in (step.new_b, step.offset(step.anchor, step.with_pair(own_i, own_j))):
                assert verdict(ex, **own, b=str(mixed)).status != "follow-through"


@pytest.mark.parametrize(("mistake", "share"), [("divided-by-square", 1), ("norm-not-divided", 0)])
def test_a_root_that_is_forgotten_in_the_norm_costs_once(mistake, share):
    (ex,) = drawn("primal", 1, "hard")
    parts = [part for part in ex.parts if part.name in ("distance", "origin")]
    typed = {p.name: str(next(iter(m.yields(ex.instance)))) for p in parts for m in p.mistakes if m.name == mistake}
    assert verdict(ex, **typed).share == share
