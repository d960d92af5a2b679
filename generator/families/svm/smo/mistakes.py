"""Known ways to go wrong in a step, once the errors are found."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from generator.exact.rational import HALF, QUARTER, ZERO
from generator.exact.surd import Real, clip
from generator.exact.vectors import Reals
from generator.families.svm.relatives import other_than
from generator.families.svm.smo.step import Step
from generator.part import last_step, mistake


@mistake(QUARTER)
def eta_cross_term_once(ex: Step) -> Iterable[Real]:
    return other_than(ex.eta, ex.eta + ex.inner(ex.i, ex.j))


@mistake(QUARTER)
def eta_cross_term_added(ex: Step) -> Iterable[Real]:
    return other_than(ex.eta, ex.eta + 4 * ex.inner(ex.i, ex.j))


@mistake(HALF)
def eta_sign_reversed(ex: Step) -> Iterator[Real]:
    yield -ex.eta


@last_step(HALF, lambda ex: ex.unclipped, must_show=True)
def step_reversed(ex: Step, unclipped: Real) -> Real:
    return 2 * ex.old(ex.j) - unclipped


@last_step(HALF, lambda ex: ex.unclipped)
def step_other_objective(ex: Step, unclipped: Real) -> Real:
    return ex.old(ex.j) + (unclipped - ex.old(ex.j)) * (2 if ex.problem.conventions.half else HALF)


@last_step(QUARTER, lambda ex: ex.unclipped)
def step_not_added(ex: Step, unclipped: Real) -> Real:
    return unclipped - ex.old(ex.j)


@mistake(QUARTER)
def bounds_of_other_case(ex: Step) -> Iterable[Reals]:
    return [each for each in other_than(ex.bounds, ex.bounds_if(not ex.same_class)) if each != (ZERO, ex.C)]


@mistake()
def bounds_of_box_alone(ex: Step) -> Iterable[Reals]:
    return other_than(ex.bounds, (ZERO, ex.C))


@mistake(QUARTER)
def bounds_of_partner(ex: Step) -> Iterable[Reals]:
    return other_than(ex.bounds, replace(ex, i=ex.j, j=ex.i).bounds)


@mistake()
def not_clipped(ex: Step) -> Iterable[Real]:
    return other_than(ex.new_j, ex.unclipped)


@mistake()
def clipped_to_box_alone(ex: Step) -> Iterable[Real]:
    return [value for value in other_than(ex.new_j, clip(ex.unclipped, ZERO, ex.C)) if value != ex.unclipped]


@last_step(QUARTER, lambda ex: ex.new_i, must_show=True)
def partner_moved_wrong_way(ex: Step, new_i: Real) -> Real:
    return 2 * ex.old(ex.i) - new_i


@mistake(QUARTER)
def partner_from_unclipped(ex: Step) -> Iterable[Real]:
    return other_than(ex.new_i, ex.partner(ex.unclipped))


@mistake()
def partner_not_moved(ex: Step) -> Iterator[Real]:
    yield ex.old(ex.i)


@mistake(HALF)
def b_sign_reversed(ex: Step) -> Iterator[Real]:
    yield -ex.new_b


@mistake()
def b_from_clipped_point(ex: Step) -> Iterable[Real]:
    return other_than(ex.new_b, *(ex.offset(k, ex.new_alpha) for k in (ex.i, ex.j)))


@mistake(QUARTER)
def b_from_old_w(ex: Step) -> Iterable[Real]:
    return [ex.offset(k, ex.alpha) for k in ex.free_in(ex.new_alpha)]
