"""How students write and speak of a step, in German and English."""

from dataclasses import replace

from generator.families.svm.vocabulary import VOCABULARY as SVM
from generator.vocabulary import Naming

VOCABULARY = replace(
    SVM,
    letters={**SVM.letters, "η": "eta"},
    indexed_letters={**SVM.indexed_letters, "e": "err"},
    nouns={
        **{name: SVM.nouns[name] for name in ("α", "w", "b", "class", "sum", "f")},
        "e": "error fehler prediction_error vorhersagefehler",
        "η": "curvature krümmung",
        "clip": "clipped clipping unclipped geclippt ungeclippt abgeschnitten",
        "bounds": "bounds interval range schranken grenzen intervall bereich",
    },
    factors=f"{SVM.factors}e",
    quantities=("α", "w", "b", "c", "y", "f", "f(x)", "e", "η"),
)

_MULTIPLIER = r"(?i)(α|λ|alpha|lambda|\ba)"
_INDEX = r"(_?(?:\d{1,2}|[ij]|\{\w{1,2}\}))"
_NEW = r"(?:new|neu|unc(?:lipped)?|clipped)"
_NUMBER = r"(\d[\d.,/]{0,20})"

# L and H are the two entries of a vector s.
BOUNDS = Naming(
    ("s", "bounds"),
    "schranken grenzen",
    respellings=(
        (r"\b(?:max|min) ?\([^()=]*\) ?=", ""),  # L = max(0, -1/4) = 0
        (r"\b[Ll]\b", "s_1"),
        (r"\b[Hh]\b", "s_2"),
        (rf"{_MULTIPLIER}'?{_INDEX}'?(?= ?(?:<=|≤))", "α"),
        (rf"^\s*{_NUMBER} ?(?:<=|≤) ?α ?(?:<=|≤) ?{_NUMBER}\s*$", r"(\1; \2)"),  # 0 ≤ α2 ≤ 3/4
        (rf"(?i)^\s*(?:from |von )?{_NUMBER}(?: (?:to|bis|[-–]) |[-–]){_NUMBER}\s*$", r"(\1; \2)"),
    ),
)


def multiplier(aliases: str) -> Naming:
    """`α'2`, `α2'` and `α2^new` are α2, so that the index tells which of the pair is meant."""
    marked = (
        rf"{_MULTIPLIER}['′]?{_INDEX}(?:['′]|[ _^]?\{{?(?:\\(?:text|mathrm)\{{{_NEW}\}}|{_NEW}(?:,{_NEW})?\b)\}}?)?"
    )
    return Naming(("α",), aliases, respellings=((marked, r"\1\2"),))
