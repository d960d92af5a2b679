"""A set of points: which of those that the prose mentions are put forward, and which are set aside."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile, product

from generator.values import Points
from graders.reading.clauses import Clause
from graders.reading.mentions import Mention, mentions
from graders.reading.point_lists import MAX_INDEX, is_empty_set
from graders.reading.question import Question
from graders.reading.references import points_referred_to
from graders.reading.results import check_remark
from graders.reading.values import Refusal

_MOST_AMBIGUOUS = 3
_PLURALS = ("are", "sind", "gibt")


def read_points(clauses: Sequence[Clause], question: Question) -> list[Points]:
    clauses = _with_their_conclusions(clauses, question)
    options = [each for clause in clauses for each in mentions(clause, question)]
    if sum(len(each) > 1 for each in options) > _MOST_AMBIGUOUS:
        raise Refusal("points")
    found = [_decided(choice, clauses, question) for choice in product(*options)]
    if not all(1 <= point <= (question.size or MAX_INDEX) for points in found for point in points):
        raise Refusal("points")
    return found


def _with_their_conclusions(clauses: Sequence[Clause], question: Question) -> list[Clause]:
    """In `z3 → no change`, the conclusion says what z3 is."""
    joined: list[Clause] = []
    for clause in clauses:
        goes_on = joined and joined[-1].sentence == clause.sentence and not joined[-1].is_remark
        ends_an_if = joined and _is_if(joined[-1], question) and clause.role == "plain"
        concludes = clause.role == "conclusion" or ends_an_if
        if goes_on and concludes and not (clause.spans or clause.has("rest", "reference", "all")):
            joined[-1] = replace(joined[-1], pieces=(*joined[-1].pieces, *clause.pieces))
        else:
            joined.append(clause)
    return joined


def _is_if(clause: Clause, question: Question) -> bool:
    """`if x3 is removed`, `Entfernt man x3`"""
    return "given" in clause.pieces[0] or clause.pieces[0].senses.get("noun") in question.naming.tolerated


def _decided(everything: Sequence[Mention], clauses: Sequence[Clause], question: Question) -> Points:
    main = [mention for mention in everything if not mention.clause.is_remark]
    stating = _stating(main)
    if not stating:
        return _without_list(main, clauses, question)
    value = frozenset().union(*(mention.points for mention in stating))
    if stating[0].clause.has("reference"):  # `wie (a), ohne x5`
        value = value.difference(*(mention.points for mention in main if mention.is_exception))
    summary = next((mention for mention in stating if mention.sums_up), None)
    for position, mention in enumerate(everything):
        leads_up = summary is not None and position < everything.index(summary)
        if mention.refusal and not (leads_up or mention.clause.supports):
            raise mention.refusal
        if mention not in stating and not _is_consistent(mention, value, leads_up):
            raise Refusal("which-points")
    for mention in stating:
        _check_words(mention, is_alone=len({m.points for m in main if m.points}) == 1 or mention.stance == "in")
    for clause in clauses[clauses.index(stating[0].clause) + 1 :]:
        check_remark(clause)
    return value


def _stating(main: Sequence[Mention]) -> list[Mention]:
    """The mentions that make up the answer."""
    claimed = [mention for mention in main if mention.stance != "out" and not mention.refusal]
    said_in = [mention for mention in claimed if mention.stance == "in"]
    summaries = [mention for mention in claimed if mention.sums_up and mention.stance in ("in", "bare")]
    # `x2 gives 1, so x2 is in; x4 gives 1, so x4 is in` sums up nothing.
    one_by_one = len(said_in) > 1 and all(mention.sums_up for mention in said_in) and not _covers(said_in)
    if summaries and not (one_by_one and summaries[-1].stance == "in"):
        later = claimed[claimed.index(summaries[-1]) + 1 :]
        return [summaries[-1], *(m for m in later if m.goes_on(summaries[-1]))]
    if not said_in and claimed and main[0].stance == "out":
        raise Refusal("which-points")  # `x1 and x7 do not, x5 does`
    first = said_in or [mention for mention in claimed if mention.stance == "bare"][:1] or claimed[:1]
    onward = claimed[claimed.index(first[0]) :] if first else []
    return [mention for mention in onward if mention in first or mention.goes_on(first[0])]


def _covers(said_in: Sequence[Mention]) -> bool:
    return all(mention.points <= said_in[-1].points for mention in said_in)


def _is_consistent(mention: Mention, value: Points, leads_up: bool) -> bool:
    """Points outside the answer must be known to be set aside, or to be working."""
    clause = mention.clause
    if mention.stance == "out":
        adds_them = "and" in clause.pieces[0] and not clause.has("not")  # `2, 4 (and 1 with α = 0)`
        return not (clause.is_remark and adds_them) and (clause.is_remark or mention.points.isdisjoint(value))
    if mention.points <= value or clause.role == "check":
        return True
    if leads_up:
        return mention.stance != "in" and (mention.stance != "bare" or len(clause.pieces) > 2)
    if mention.stance == "in" or clause.has("too") or "and" in clause.pieces[0]:
        return False
    return mention.stance == "other" or (clause.is_remark and mention.stance == "described")


def _check_words(mention: Mention, is_alone: bool) -> None:
    """An unknown word may set points aside, or name a further one. Of a sole list it can hardly do the first."""
    clause = mention.clause
    for before, word, after in zip([None, *clause.pieces], clause.pieces, [*clause.pieces[1:], None], strict=False):
        is_near = (before and "and" in before) or (after and after.type == "span") or clause.has("all")
        if word.type == "word" and not word.senses and (is_near or not is_alone):
            raise Refusal("word", word=word.typed)
    if (
        _names_points_in_words(clause)
        or _may_count(mention)
        or clause.has("changes", "last")
        or (clause.has("rest") and not clause.has("not"))
    ):
        raise Refusal("which-points")


def _may_count(mention: Mention) -> bool:
    """`there are 3`, `es sind 3`"""
    after_plural = dropwhile(lambda piece: piece.text not in _PLURALS, mention.clause.pieces)
    return len(mention.points) == 1 and any(piece.text == str(min(mention.points)) for piece in after_plural)


def _names_points_in_words(clause: Clause) -> bool:
    """`2, 5 and the one at the top`, `the support vectors and x6`"""
    first, last = (clause.pieces.index(clause.spans[end]) if clause.spans else 0 for end in (0, -1))
    before, after = clause.pieces[:first], clause.pieces[last + 1 :]
    adds_before = len(before) > 1 and "noun" in before[-2] and ("and" in before[-1] or before[-1].text == "plus")
    return adds_before or (len(after) > 1 and "and" in after[0] and "article" in after[1])


def _without_list(left_out: Sequence[Mention], clauses: Sequence[Clause], question: Question) -> Points:
    """`none`, `all except 3`, `the support vectors`"""
    first = next((clause for clause in clauses if not clause.supports), None)
    if refusal := next((mention.refusal for mention in left_out if mention.refusal), None):
        raise refusal
    if first is None or first.unknown:
        raise Refusal("word", word=first.unknown.typed) if first and first.unknown else Refusal("no-value")
    for clause in clauses[1:]:
        check_remark(clause)
    if first.has("rest", "changes", "last") or not all(mention.is_exception for mention in left_out):
        raise Refusal("which-points")
    excepted = frozenset().union(*(mention.points for mention in left_out))
    is_none = first.has("none") and not first.has("all") and first.nouns.isdisjoint(question.naming.denials)
    if not left_out and (is_none or any(is_empty_set(span.text) for span in first.spans)):
        return frozenset()
    is_both = any(piece.text in ("both", "beide") for piece in first.pieces)
    if (first.has("not") and not left_out) or (is_both and question.size != 2 and not first.nouns):
        raise Refusal("which-points")
    if first.has("all") and question.size and not first.nouns:
        return frozenset(range(1, question.size + 1)) - excepted
    return points_referred_to(first, question) - excepted
