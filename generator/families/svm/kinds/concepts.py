"""Why duality works, asked of the student's own instance: numbers, and statements in groups of five."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from generator.exact.surd import Real
from generator.exact.vectors import Reals
from generator.exercise import Pool
from generator.families.svm.concepts import answers
from generator.families.svm.concepts.posing import pose
from generator.families.svm.concepts.questions import Asked, Questions, Statement, quadratic_form
from generator.families.svm.concepts.working import facts
from generator.families.svm.kind import Level, SvmKind
from generator.families.svm.problem import Conventions
from generator.families.svm.sampler import Shape
from generator.families.svm.vocabulary import ANY_SQUARED_NORM, VOCABULARY
from generator.options import Difficulty, Notation
from generator.part import Part
from generator.values import Extended, Json, Points
from generator.vocabulary import Naming, Vocabulary

_VOCABULARY = replace(
    VOCABULARY,
    letters={
        **VOCABULARY.letters,
        "α": " ".join(word for word in VOCABULARY.letters["α"].split() if word not in ("μ", "mu")),
        "μ": "mu my mü",
        # The two numbers of variables are given by these names, in either order.
        "n_1": "primal primale primales",
        "n_2": "dual duale duales",
    },
    factors=VOCABULARY.factors + "qμ",
    nouns={
        **VOCABULARY.nouns,
        "sup": "sup supremum max sup_l max_l",
        "inf": "inf infimum min minimum inf_l min_l",
        "variables": "variables variablen unknowns unbekannte",
    },
)


def _statements(name: str, of: Callable[[Questions], Sequence[Statement]]) -> Part[Asked, Points]:
    return Part(
        name,
        "choice",
        2,
        Naming(),
        lambda ex: answers.true_ones(of(ex.posed)),
        credit=lambda ex, chosen: answers.credit(of(ex.posed), chosen),
        members=lambda ex: range(1, len(of(ex.posed)) + 1),
    )


_MAX_L = Part[Asked, Extended](
    "max_l",
    "extended",
    1,
    Naming(("sup", "l"), "sup_l", tolerated=("primal", "optimum", "1/2‖w‖^2", "‖w‖^2/2", "‖w‖^2"), unbounded=1),
    answers.supremum,
    (
        answers.violation_overlooked,
        answers.unbounded_though_feasible,
        answers.supremum_other_objective,
        answers.supremum_taken_for_optimum,
    ),
)
_MIN_L = Part[Asked, Extended](
    "min_l",
    "extended",
    1,
    Naming(("inf", "l"), "inf_l", tolerated=("dual", "w(α)"), unbounded=-1),
    answers.infimum,
    (
        answers.balance_overlooked,
        answers.unbounded_though_balanced,
        answers.infinity_without_sign,
        answers.infimum_factor_doubled,
    ),
)
_REST = (
    _statements("duality", lambda posed: posed.duality),
    Part[Asked, Real](
        "q_form",
        "scalar",
        1,
        Naming(("vqv", "v,qv", "v'qv", "‖u‖^2"), "vqv", respellings=(ANY_SQUARED_NORM,)),
        lambda ex: quadratic_form(ex, ex.posed.v),
        (answers.form_labels_dropped, answers.form_diagonal_only),
    ),
    Part[Asked, Reals](
        "variables",
        "vector",
        1,
        Naming(("n", "variables"), "variablen"),
        answers.variables,
        (answers.offset_not_counted, answers.counts_exchanged),
    ),
    _statements("sparsity", lambda posed: posed.sparsity),
    Part[Asked, Real](
        "factor",
        "scalar",
        1,
        Naming(("Σα", "Σα'", "sum"), "faktor"),
        answers.scaled_sum,
        (
            answers.multipliers_not_scaled,
            answers.multipliers_scaled_inversely,
            answers.own_factor_misread,
            answers.level_ignored,
        ),
    ),
    Part[Asked, Real](
        "mu",
        "scalar",
        1,
        Naming(("μ",), "μ"),
        answers.mu,
        (answers.mu_sign_reversed, answers.mu_scaled_inversely),
        entry=lambda ex: ex.posed.signs.point,
    ),
)


class ConceptsKind(SvmKind[Questions]):
    def vocabulary(self, instance: Asked) -> Vocabulary:
        return _VOCABULARY

    def stored(self, instance: Asked) -> Json:
        return super().stored(instance) | {"questions": instance.posed.model_dump(mode="json")}

    def restored(self, stored: Json, notation: Notation) -> Asked:
        return super().restored(stored, notation).posing(Questions.model_validate(stored["questions"]))

    def _sampled(
        self, shape: Shape, conventions: Conventions, difficulty: Difficulty, rng: Random, pool: Pool
    ) -> Asked:
        """Of d + 1 points on the margin, one has α = 0. A line has no room for it."""
        if shape.dimension > 1:
            shape = replace(shape, support=shape.dimension, idle=1)
        return super()._sampled(shape, conventions, difficulty, rng, pool)


KIND = ConceptsKind(
    "concepts",
    "why duality works: statements and short questions about a solved SVM",
    {
        "easy": Level(Shape(size=5, support=2, denominators=(2, 13), reach=4, per_class=2), (_MAX_L, *_REST)),
        "medium": Level(Shape(size=6, support=2, denominators=(4, 25), reach=5, per_class=2), (_MAX_L, *_REST)),
        "hard": Level(Shape(size=7, support=2, denominators=(5, 29), per_class=2), (_MAX_L, _MIN_L, *_REST)),
    },
    pose=pose,
    facts=facts,
    given=("alpha", "w", "b"),
    max_size=12,
)
