"""How students write and speak of a program, in German and English."""

from functools import cache

from generator.exact.polynomial import Variable
from generator.families.program.conditions import DUAL, PRIMAL, SLACKNESS, STATIONARITY
from generator.families.program.problem import LAMBDA, MU, X
from generator.vocabulary import Vocabulary

_NOUNS = {
    "x": "minimiser minimizer minimalstelle minimierer optimalpunkt optimal_point minimum_point",
    "λ": "lambdas",
    "multiplier": "multiplier multiplikator lagrangemultiplikator lagrange_multiplier lagrange_multiplikator",
    "active": "active aktiv tight binding bindend",
    "inactive": "inactive inaktiv loose slack",
    "optimum": "optimal_value optimalwert optimaler_wert optimale_wert zielfunktionswert objective zielfunktion",
    "stationarity": "stationarity stationarität stationär stationary stationaritätsbedingung gradient",
    "feasibility": "feasibility feasible zulässigkeit zulässig infeasible infeasibility unzulässig unzulässigkeit",
    "primal": "primal primär",
    "dual": "dual",
    "sign-constraint": "nichtnegativität non_negativity nonnegativity vorzeichenbedingung",
    "slackness": """complementary complementarity slackness schlupf komplementär komplementarität
        komplementaritätsbedingung komplementärbedingung schlupfbedingung cs""",
}


@cache
def vocabulary_for(variables: tuple[Variable, ...]) -> Vocabulary:
    return Vocabulary(
        letters={"λ": "lambda lamda lambd lam", "μ": "mu mü ν nu"},
        indexed_letters={"λ": "l", "μ": "m", "g": "nb"},
        factors="λμx",
        sequences={"λ": LAMBDA, "μ": MU},
        vectors={X.symbol: variables},
        points=("g",),
        items=(
            "inequality constraint ungleichung nebenbedingung restriktion",
            "inequalities constraints ungleichungen nebenbedingungen restriktionen",
        ),
        sparse=("λ",),
        nouns=_NOUNS,
        quantities=("x", "λ", "μ", "f", "f(x)"),
        conditions={
            STATIONARITY: ("stationarity", "stationarity"),
            PRIMAL: ("feasibility", "primal"),
            DUAL: ("feasibility", "dual", "sign-constraint"),
            SLACKNESS: ("slackness", "slackness"),
        },
        condition_formulas={PRIMAL: ("g ≤ 0", "g(x) ≤ 0"), DUAL: ("λ ≥ 0",), SLACKNESS: ("λ g = 0", "λ g(x) = 0")},
    )
