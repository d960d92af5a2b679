"""The conditions that an answer names as violated, as against those that it says hold."""

import re
from collections.abc import Sequence
from itertools import product

from generator.values import Names
from graders.reading.clauses import Clause
from graders.reading.findings import Finding, findings
from graders.reading.question import Question
from graders.reading.values import Refusal


def read_conditions(clauses: Sequence[Clause], question: Question) -> list[Names]:
    everything = frozenset(question.vocabulary.conditions)
    found = findings(clauses, question)
    stated = [finding for finding in found if not finding.clause.is_remark]
    main = [finding for finding in stated if finding.names_conditions]
    for finding in found:
        _check_words(finding)
    if not main:
        return [_all_or_none(stated, everything)]
    if _is_all_except(stated[0]):
        if stated != main or any(finding.open or finding.has("holds", "fails", "not") for finding in stated):
            raise Refusal("which-conditions")
        return [everything.difference(*(finding.certain for finding in stated))]
    if any(finding.may_say_it_holds for finding in main) and any(finding.fails is not None for finding in main):
        raise Refusal("which-conditions")  # `primal feasible, slackness violated`
    failing = [finding for finding in main if _fails(finding, stated)]
    holding = [finding for finding in main if finding not in failing]
    held = frozenset().union(*(finding.certain for finding in holding))
    others = [finding for finding in stated if finding.has("rest", "all", "optimal", "none") and finding not in main]
    all_hold = others or held.union(*(names for finding in holding for names in finding.open)) == everything
    rest_fails = [f for f in stated if f.has("rest") and (f.fails or (f.fails is None and f.has("not")))]
    if rest_fails and not (failing or any(finding.open or finding.has("rest") for finding in main)):
        return [everything - held]
    if rest_fails or any(finding.has("rest") for finding in main) or not (failing or all_hold):
        raise Refusal("which-conditions")
    options = [option for option in _options(failing) if option.isdisjoint(held)]
    # A remark that names a further condition, and does not say that it holds, may add to the list.
    added = [f for f in found if f.clause.is_remark and (f.by_word or f.has("and")) and f.fails is not False]
    if not options or any(not any(each <= options[0] for each in _options([remark])) for remark in added):
        raise Refusal("which-conditions")
    return options


def _is_all_except(finding: Finding) -> bool:
    """`alle außer Schlupf`, unlike `all except A hold`"""
    first, second, *_ = (*finding.pieces, finding.pieces[0])
    return "all" in first and "except" in second and not finding.has("holds")


def _fails(finding: Finding, stated: Sequence[Finding]) -> bool:
    """A list shares one verdict, before it or after it. A list with none is the answer to the question."""
    if finding.fails is not None:
        return finding.fails
    at, sentence = stated.index(finding), finding.clause.sentence
    before = next((f for f in reversed(stated[:at]) if f.fails is not None), None)
    after = next((f for f in stated[at + 1 :] if f.fails is not None), None)
    if before and before.verdict_first and not before.has("rest", "all"):
        return bool(before.fails)
    ends_list = after and after.names_conditions and not after.verdict_first and not after.has("but", "not")
    if after and ends_list and not after.fails and after.clause.sentence == sentence:
        if not any(f.fails and f.names_conditions for f in stated):
            raise Refusal("which-conditions")  # `A, B holds`
        return False
    return True


def _options(failing: Sequence[Finding]) -> list[Names]:
    """ "Stationarity" alone leaves open which of two is meant, or both."""
    certain = frozenset().union(*(finding.certain for finding in failing))
    still_open = {names for finding in failing for names in finding.open if names.isdisjoint(certain)}
    choices = [[*({name} for name in sorted(names)), names] for names in sorted(still_open, key=sorted)]
    return [certain.union(*choice) for choice in product(*choices)]


def _check_words(finding: Finding) -> None:
    """An unknown word may be the name of a condition, and a bare number may stand for one."""
    pieces = finding.pieces
    if finding.clause.is_remark:
        return
    is_comment = (
        len(pieces) > 3 and not finding.names_conditions and not finding.has("and", "too") and not finding.fails
    )
    for piece in pieces:
        if piece.type == "word" and not piece.senses and not is_comment:
            raise Refusal("word", word=piece.typed)
        if "or" in piece and finding.names_conditions:
            raise Refusal("hedge")
        if (
            re.fullmatch(r"[1-5][\d,;& ]*", piece.text)
            and len(pieces) < 3
            and not finding.has("for", "item", "items", "all")
        ):
            raise Refusal("which-conditions")


def _all_or_none(stated: Sequence[Finding], everything: Names) -> Names:
    """`none`, `alle erfüllt`, `the candidate is optimal`, `all five`"""
    verdicts = {_verdict_on_all(finding) for finding in stated} - {None}
    if len(verdicts) != 1 or any(f.has("rest", "except") or (f.fails and _verdict_on_all(f) is None) for f in stated):
        raise Refusal("which-conditions")
    return everything if verdicts == {True} else frozenset()


def _verdict_on_all(finding: Finding) -> bool | None:
    """Whether it says that all fail, or that none does."""
    if any(re.fullmatch(r"\{ ?\}|\[ ?\]|[∅ø]", piece.text) for piece in finding.pieces):
        return False
    if finding.has("none"):
        return None if finding.has("holds") else False
    if finding.has("not"):
        return False if finding.fails is False else None
    if finding.has("all"):
        is_terse = len(finding.pieces) <= 3 and not finding.clause.spans[1:]
        return finding.fails if finding.fails is not None else True if is_terse else None
    return False if finding.has("optimal") else None
