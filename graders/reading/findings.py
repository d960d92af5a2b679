"""What an answer says of the conditions, cut into stretches with one verdict each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from generator.values import Names
from graders.reading.clauses import Clause
from graders.reading.question import Question, signatures
from graders.reading.tokens import Token
from graders.reading.values import Refusal

_ADJECTIVES = ("feasible", "zulässig", "stationary", "stationär")
_LETTERS = re.compile(r"\(?(?:[^\W\d](?![\w(])[,&+/ )]*)+(?![\w ]*[-*=<>≤≥≠])")


@dataclass(frozen=True, eq=False)
class Finding:
    clause: Clause
    pieces: Sequence[Token]
    certain: Names
    open: tuple[Names, ...]  # for "stationarity" or "feasibility" alone, the conditions that it may mean
    by_word: bool  # and not only by a formula
    fails: bool | None
    verdict_first: bool  # `Verletzt: A, B` reaches on to what follows

    def has(self, *kinds: str) -> bool:
        return any(kind in piece for piece in self.pieces for kind in kinds)

    @property
    def may_say_it_holds(self) -> bool:
        """`primal feasible` names a condition, or says that it holds."""
        return self.fails is None and self.pieces[-1].text in _ADJECTIVES

    @property
    def names_conditions(self) -> bool:
        return bool(self.certain or self.open)


def findings(clauses: Sequence[Clause], question: Question) -> list[Finding]:
    found: list[Finding] = []
    general = ""  # in `stationarity in w, in b`, the noun reaches on
    for clause in clauses:
        for pieces in _stretches(clause.pieces):
            finding, general = _finding(clause, pieces, general, question)
            if found and found[-1].open and not finding.by_word and _specifies(finding, found[-1]):
                found[-1] = _specified(found[-1], finding)
                finding = replace(finding, certain=frozenset(), open=())
            found.append(finding)
    # Beside conditions that are named, formulas only say why.
    if any(finding.by_word and not finding.clause.is_remark for finding in found):
        named = frozenset().union(*(finding.certain for finding in found if finding.by_word))
        return [replace(f, certain=frozenset()) if _only_says_why(f, named) else f for f in found]
    return found


def _only_says_why(finding: Finding, named: Names) -> bool:
    if finding.by_word or _is_letters(finding):
        return False
    return finding.clause.is_remark or finding.certain <= named or len(finding.pieces) > 1


def _is_letters(finding: Finding) -> bool:
    return any(piece.type == "span" and _LETTERS.fullmatch(piece.text) for piece in finding.pieces)


def _specifies(finding: Finding, head: Finding) -> bool:
    """`stationarity (w)`, `stationarity (both)`, `feasibility, since y f(x) ≥ 1 fails`"""
    is_both = finding.has("all") and len(finding.pieces) == 1
    fits = finding.certain and finding.certain <= head.open[-1] and (finding.clause.is_remark or finding.fails is None)
    return finding.clause.sentence == head.clause.sentence and bool(is_both or fits)


def _specified(head: Finding, finding: Finding) -> Finding:
    return replace(head, certain=head.certain | (finding.certain or head.open[-1]), open=head.open[:-1])


def _stretches(pieces: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """`A fails and B holds`, and `✓ A ✗ B`, are two."""
    start = 0
    for one, other in pairwise(at for at, piece in enumerate(pieces) if _is_verdict(piece)):
        joints = [at for at in range(one, other) if "and" in pieces[at]]
        both_marks = not (pieces[one].text.isalpha() or pieces[other].text.isalpha())
        if joints or both_marks:
            end = (joints[-1] if joints else other) if start == one else (joints[0] if joints else one + 1)
            yield pieces[start:end]
            start = end
    yield pieces[start:]


def _is_verdict(word: Token) -> bool:
    return "holds" in word or "fails" in word


def _finding(clause: Clause, pieces: Sequence[Token], general: str, question: Question) -> tuple[Finding, str]:
    table = question.vocabulary.conditions
    nouns = [piece.senses["noun"] for piece in pieces if "noun" in piece]
    headed = [cues[0] for cues in table.values() if cues[0] in nouns]
    by_letters = [cues[0] for cues in table.values() if len(cues[1]) == 1 and cues[1].isascii()]
    is_terse = len(pieces) <= 4 and not clause.supports
    general = next((noun for noun in headed if noun in by_letters), general if is_terse and not nouns else "")
    spans = [piece.text for piece in pieces if piece.type == "span"]
    letters = {letter for span in spans if (found := _LETTERS.match(span)) for letter in found[0]}
    formulas = {each for span in spans for each in signatures(tuple(re.split(r"[,;&\n]", span.replace("≠", "="))))}

    def is_named(name: str) -> bool:
        head, *special = table[name]
        is_only = sum(cues[0] == head for cues in table.values()) == 1
        needs_head = [cue for cue in special if len(cue) == 1 and cue.isascii()]
        if head == general and set(needs_head) & (letters | set(nouns)):
            return True
        return bool((set(special) - set(needs_head)) & set(nouns)) or (is_only and head in nouns)

    certain = frozenset(filter(is_named, table))
    groups = {frozenset(name for name in table if table[name][0] == head) for head in headed}
    written = frozenset(
        n for n, texts in question.vocabulary.condition_formulas.items() if formulas & set(signatures(texts))
    )
    certain |= {name for group in groups if group.isdisjoint(certain) for name in group & written} if nouns else written
    still_open = tuple(sorted((group for group in groups if group.isdisjoint(certain)), key=sorted))
    if any("all" in piece for piece in pieces):  # `both stationarity conditions`
        certain, still_open = certain.union(*still_open), ()
    by_word = bool(nouns) and bool(certain or still_open)
    fails = _verdict(pieces, by_word, clause)
    is_first = next((_is_verdict(p) for p in pieces if _is_verdict(p) or "noun" in p), False)
    return Finding(clause, pieces, certain, still_open, by_word, fails, is_first), general


def _verdict(pieces: Sequence[Token], names_conditions: bool, clause: Clause) -> bool | None:
    """Whether it is said to fail. A tick or a cross outweighs words."""
    verdicts = [piece for piece in pieces if _is_verdict(piece)]
    marks = [piece for piece in verdicts if not piece.text.isalpha()]
    fails = {"fails" in piece for piece in marks or verdicts}
    negated = any("not" in piece or "except" in piece for piece in pieces) and not marks
    if len(fails) > 1 and names_conditions and not clause.is_remark:
        raise Refusal("which-conditions")
    if fails:
        return fails.pop() != negated
    is_met = any(piece.text in _ADJECTIVES for piece in pieces) and any("is" in piece for piece in pieces)
    if not (negated and names_conditions):
        return False if is_met else None
    # `not feasible` fails, but in `A, not B` it is left out. `B is not` may be either.
    if pieces[-1].text in _ADJECTIVES:
        return True
    if "not" in pieces[-1] and not clause.is_remark:
        raise Refusal("which-conditions")
    return False
