"""How students write and speak of an SVM, in German and English."""

from generator.exact.polynomial import indexed
from generator.families.svm.conditions import DUAL, IN_B, IN_W, PRIMAL, SLACKNESS
from generator.families.svm.letters import COORDINATES, MULTIPLIER, OFFSET, WEIGHT
from generator.vocabulary import Vocabulary

_NOUNS = {
    "α": """multiplier multiplikator lagrangemultiplikator lagrange_multiplier lagrange_multiplikator alphas lambdas
        dual_variable dualvariable duale_variable missing_one""",
    "w": "normal_vector normalenvektor gewichtsvektor weight_vector",
    "b": "bias offset intercept verschiebung achsenabschnitt schwellwert schwellenwert",
    "ξ": "slack schlupf schlupfvariable schlupfwert slack_variable xis",
    "‖w‖": "norm length länge betrag",
    "‖w‖^2": """squared_norm norm_squared normquadrat quadrierte_norm quadrierten_norm quadrat_der_norm squared_length
        square_of_the_norm betragsquadrat längenquadrat norm_w_squared norm_zum_quadrat""",
    "width": "width breite streifenbreite marginbreite randbreite margin_width margin_breite wide breit",
    "margin": """margin marge rand randpunkt randlinie randgerade marginpunkt margin_points boundary edge active aktiv
        tight funktionalabstand""",
    "strip": "inside im_streifen innerhalb within in_the_strip in_the_margin im_margin",
    "outside": """outside outside_the_margin off_the_margin außerhalb außerhalb_des_randes abseits beyond weiter_weg
        dahinter further_away farther inactive inaktiv""",
    "misclassified": """misclassified wrong_side falsch_klassifiziert falsche_seite falschen_seite fehlklassifiziert
        wrongly_classified falsch_eingeordnet""",
    "support": "support_vector supportvektor support_vektor supportvector stützvektor sv svs support",
    "free": "free frei unbounded dazwischen in_between strictly_between echt_zwischen",
    "cap": """upper_bound obere_schranke oberen_schranke obergrenze oberen_grenze at_the_bound an_der_schranke bounded
        gebunden beschränkt capped anschlag""",
    "change": """change changing ändert ändern änderung verändert verändern matter essential unverzichtbar needed
        wichtig necessary notwendig nötig critical affect shift verschiebt move alter stört stören modified difference
        unterschied""",
    "spare": """weglassbar verzichtbar entbehrlich egal überflüssig redundant irrelevant harmless harmlos can_go
        dispensable unchanged unverändert weg keep solution_stays bleibt_gleich bleibt_sie bleibt_die_lösung""",
    "remove": """remove removing removal delete deleting deletion drop dropping dropped omit entfernen entfernt
        löschen gelöscht weglassen weglässt weggelassen""",
    "add": "add adding added hinzufügen hinzufügt hinzugefügt",
    "class": "class klasse label sign signum sgn vorzeichen prediction vorhersage",
    "sum": "sum summe total gesamtsumme",
    "primal": "primal prim primär objective zielfunktion zielfunktionswert primalwert primalproblem",
    "dual": "dual dualwert dualproblem dualfunktion",
    "gap": "gap duality_gap lücke dualitätslücke",
    "optimum": "optimal_value optimalwert optimaler_wert optimale_wert maximum",
    "bound": "bound schranke error fehler fehlerrate loo leave_one_out rate",
    "l": "lagrangian lagrangefunktion lagrange_funktion lagrange_function",
    "f": "decision_function entscheidungsfunktion",
    "matrix": "matrix gram kernmatrix grammatrix",
    "stationarity": "stationarity stationarität stationär stationary stationaritätsbedingung stat gradient",
    "balance": """summenbedingung sum_constraint sum_condition balance gleichungsnebenbedingung equality_constraint
        gleichgewicht""",
    "feasibility": """feasibility feasible feas zulässigkeit zulässig zul infeasible infeasibility unzulässig
        unzulässigkeit""",
    "sign-constraint": "nichtnegativität non_negativity nonnegativity",
    "slackness": """complementary complementarity slackness komplementär komplementarität komplementaritätsbedingung
        komplementärbedingung schlupfbedingung compl kompl comp komp cs""",
}

# A step on the way to a value that is such a norm: `‖(-6, 7)‖² = 85`.
_BARS = r"(?:‖|\|\||\\\||\\[lr]?Vert)"
ANY_SQUARED_NORM = (rf"{_BARS}[^‖|=]{{1,80}}?{_BARS} ?(?:²|\^2|\^\{{2\}}|\*\*2) ?=", "")

VOCABULARY = Vocabulary(
    letters={"α": "a alpha alfa λ lambda lamda lambd lmbda lmbd lmb lamb lam μ mu", "ξ": "ksi", "b": "w0"},
    indexed_letters={"α": "l al", "ξ": "xi"},
    factors="αλξawbuvtxyzf",
    scalars={"b": OFFSET, **{coordinate[0].symbol: coordinate for coordinate in COORDINATES}},
    sequences={"α": MULTIPLIER},
    vectors={"w": indexed(WEIGHT, 6), "x": COORDINATES},
    points=("x", "z", "p"),
    sparse=("α", "ξ"),
    nouns=_NOUNS,
    quantities=(
        "α",
        "w",
        "b",
        "ξ",
        "c",
        "y",
        "n",
        "‖w‖",
        "‖w‖^2",
        "width",
        "2/‖w‖",
        "1/‖w‖",
        "Σαy",
        "Σαyx",
        "gap",
        "f",
    ),
    conditions={
        IN_W: ("stationarity", "w"),
        IN_B: ("stationarity", "b", "balance"),
        PRIMAL: ("feasibility", "primal"),
        DUAL: ("feasibility", "dual", "sign-constraint"),
        SLACKNESS: ("slackness", "ξ"),
    },
    condition_formulas={
        IN_W: ("w = Σαyx", "w = 1/2 Σαyx", "2w = Σαyx", "∂w = 0"),
        IN_B: ("Σαy = 0", "Σyα = 0", "∂b = 0"),
        PRIMAL: ("y f(x) ≥ 1",),
        DUAL: ("α ≥ 0",),
        SLACKNESS: ("α (y f(x) - 1) = 0",),
    },
)
