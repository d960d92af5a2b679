"""Answers that point at another part: `wie (a)`, `same as before`, `the support vectors`."""

import re
from typing import cast

from generator.values import Points
from graders.reading.clauses import Clause
from graders.reading.question import Earlier, Question, Sort, signatures
from graders.reading.values import Reading, Refusal

_UNCHANGED = re.compile(
    r"(?i)\s*(it |they |es |sie )?((stays?|remains?|is|are|bleibt|bleiben|ist|sind) )?"
    r"(unchanged|(the )?same|no change|do(es)?(n't| not) change"
    r"|unverändert|gleich|keine änderung|änder[tn] sich nicht)[.!\s]*"
)


def says_unchanged(text: str) -> bool:
    return bool(_UNCHANGED.fullmatch(text))


def referred_to(pointer: str | Clause, question: Question) -> Reading:
    """The student's own answer to the part with this letter, or to the one that a clause without a value means."""
    if isinstance(pointer, str):
        meant = [earlier for earlier in question.earlier if earlier.letter == pointer]
    else:
        meant = _meant_by(pointer, question)
    if len(meant) != 1 or meant[0].reading is None:
        raise Refusal("reference")
    return meant[0].reading


def points_referred_to(pointer: str | Clause, question: Question) -> Points:
    return cast("Points", referred_to(pointer, question).value)  # only an answer of the same form is at hand


def _meant_by(clause: Clause, question: Question) -> list[Earlier]:
    nouns = clause.nouns - set(question.names)
    named = [earlier for earlier in question.earlier if nouns & set(signatures(earlier.naming.names)[:1])]
    if clause.has("same", "before") or (nouns and question.sort is Sort.INDICES):
        return named if nouns else [earlier for earlier in question.earlier if earlier.is_last]
    raise Refusal("no-value")


def references(clauses: list[Clause], question: Question, alone: bool) -> list[Reading]:
    """What the clauses say the answer equals. With `alone`, no value is given, so they must say that."""
    stating = [c for c in clauses if not (c.supports or c.has("given", "not", "changes", "yields", "except"))]
    letters = [piece.senses["reference"] for c in stating for piece in c.pieces if "reference" in piece]
    if not alone:
        compared = any(
            c.has("reference") and (c.has("same") or c.pieces[0].senses.keys() == {"reference"}) for c in stating
        )
        return [e.reading for e in question.earlier if e.letter in letters and e.reading and compared]
    if not stating or stating[0] is not clauses[0] or stating[0].unknown:
        raise Refusal("no-value")
    return [referred_to(pointer, question) for pointer in letters or stating[:1]]
