"""How students write and speak of a program, in German and English."""

from functools import cache

from generator.exact.polynomial import Variable
from generator.families.program.conditions import DUAL, PRIMAL, SLACKNESS, STATIONARITY
from generator.families.program.problem import MU, Program, X
from generator.render import formula
from generator.vocabulary import Vocabulary

_NOUNS = {
    "x": "minimiser minimizer minimalstelle minimierer optimalpunkt optimal_point minimum_point",
    "λ": "lambdas",
    "multiplier": "multiplier multiplikator lagrangemultiplikator lagrange_multiplier lagrange_multiplikator",
    "active": "active aktiv tight binding bindend",
    "inactive": "inactive inaktiv loose slack",
    "optimum": "optimal_value optimalwert optimaler_wert optimale_wert zielfunktionswert objective zielfunktion",
    "bound": "bound lower_bound schranke untere_schranke",
    "gap": "gap duality_gap lücke dualitätslücke",
    "l": "lagrangian lagrangefunktion lagrange_funktion lagrange_function",
    "stationarity": "stationarity stationarität stationär stationary stationaritätsbedingung gradient",
    "feasibility": "feasibility feasible zulässigkeit zulässig infeasible infeasibility unzulässig unzulässigkeit",
    "primal": "primal primär",
    "dual": "dual",
    "sign-constraint": "nichtnegativität non_negativity nonnegativity vorzeichenbedingung",
    "slackness": """complementary complementarity slackness schlupf komplementär komplementarität
        komplementaritätsbedingung komplementärbedingung schlupfbedingung compl kompl comp komp cs""",
}

Renamed = tuple[tuple[str, str], ...]


def variables_of(program: Program) -> Renamed:
    """Each spelling of a variable, with the entry of x that it is."""
    spellings = ((each.typed + str(index or ""), formula.variable((each, index))) for each, index in program.variables)
    found = {name.replace('"', ""): f"x_{k}" for k, names in enumerate(spellings, 1) for name in names}
    return () if program.has_usual_names else tuple(found.items())


def entries_of_x(program: Program) -> Renamed:
    """x1, x2 and x3 are also called x, y and z."""
    axes = "xyz"[: len(program.variables)] if len(program.variables) in (2, 3) else ""
    return variables_of(program) or tuple((name, f"x_{k}") for k, name in enumerate(axes, 1))


def vocabulary_for(program: Program) -> Vocabulary:
    return _vocabulary(program.variables, program.multipliers)


@cache
def _vocabulary(variables: tuple[Variable, ...], multipliers: tuple[Variable, ...]) -> Vocabulary:
    scalars = {f"{letter.symbol}_{index or 1}": (letter, index) for letter, index in multipliers}
    scalars |= {"λ": scalars["λ_1"]} if "λ_1" in scalars and "λ_2" not in scalars else {}
    scalars |= dict.fromkeys("μm", (MU, 0)) if (MU, 0) in multipliers else {}
    return Vocabulary(
        letters={"λ": "lambda lamda lambd lam", "μ": "mu mü ν nu"},
        indexed_letters={"λ": "l", "μ": "m", "g": "nb"},
        factors="λμx",
        scalars=scalars,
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
