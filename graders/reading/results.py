"""Which of the claims are put forward as the answer. All the others must be recognised as working or remarks."""

from collections.abc import Sequence
from dataclasses import replace

from graders.reading.claims import Claim
from graders.reading.clauses import Clause
from graders.reading.question import stem
from graders.reading.values import Refusal


def is_live(claim: Claim) -> bool:
    """Whether it could be the answer. What bears the answer's own name counts even within a reason."""
    if claim.standing == "own":
        return claim.use in ("stated", "given", "required")
    is_stated = claim.use in ("stated", "required") and not claim.clause.supports
    return bool(claim.values) and is_stated and claim.standing in ("bare", "neutral")


def results(claims: Sequence[Claim]) -> tuple[list[Claim], list[Claim]]:
    """The claims that state the answer, and those that could have but lead up to it."""
    live = [claim for claim in claims if is_live(claim)]
    if not live and claims and claims[-1].use == "given" and is_live(replace(claims[-1], use="stated")):
        live = [claims[-1]]  # `with the value 8/13`
    # `1/16, but it should be 0`
    live = [c for c in live if c.use != "required" or c.values[0][-1].spelled != "0"] or live
    found = [claim for i, claim in enumerate(live) if not _is_working(claim, live[:i], live[i + 1 :])]
    for claim in found:
        if claim.doubt:
            raise claim.doubt
    return found, [claim for claim in live if claim not in found]


def _is_working(claim: Claim, earlier: Sequence[Claim], later: Sequence[Claim]) -> bool:
    if claim.standing == "own":
        return False
    named_later = [each for each in later if each.standing == "own"]
    if claim.standing == "neutral":
        is_remark = earlier and (claim.clause.role == "aside" or claim.clause.follows_reason)
        named = named_later or any(each.standing == "own" for each in earlier)
        if named or is_remark or any(each.standing == "bare" and each.concluded for each in later):
            return True
    result = claim.values[-1][-1].spelled
    is_calculation = len(claim.values[-1]) > 1
    if any(is_calculation or each.concluded for each in named_later):
        return True
    if later and _leads_up_to(claim, later[-1]):
        return True
    # `4 + 36/25 = 136/25, so 2/√(136/25)`
    starts = (chain[0].spelled for each in later for chain in each.values)
    is_used_again = any(result in text and result != text for text in starts)
    return is_used_again and (is_calculation or claim.standing == "neutral")


def _leads_up_to(claim: Claim, last: Claim) -> bool:
    """An earlier sentence, which tells more than a number, leads up to the last one's conclusion."""
    tells = not claim.concluded and any(piece.type == "word" for piece in claim.clause.pieces)
    concludes = last.concluded and (last.standing == "own" or last.clause.has("so", "answer"))
    return tells and concludes and last.clause.sentence > claim.clause.sentence


def account_for(claims: Sequence[Claim], found: Sequence[Claim], clauses: Sequence[Clause]) -> None:
    """Refuse the answer if something beside its results could change or replace them."""
    positions = [i for i, claim in enumerate(claims) if claim in found]
    # What leads up to one entry of a vector may as well be another entry.
    firm = (i for i in positions if not (claims[i].indices or claims[i].rest))
    last_firm = max((i for i in firm if claims[i].standing == "own" or claims[i].concluded), default=-1)
    for i, claim in enumerate(claims):
        is_working = claim.clause.supports or i < last_firm
        if not claim.values and claim.doubt and not (is_working or (found and _is_comment(claim))):
            raise claim.doubt
        if claim.standing == "unknown" and not claim.clause.supports:
            raise Refusal("symbol")
        if claim.use == "operand" and i > max(positions, default=-1) and not _describes(claim.clause):
            raise Refusal("operation")
    if not found:
        raise Refusal(_why_nothing(claims))
    last = clauses.index(found[-1].clause)
    for clause in clauses[last + 1 :]:
        check_remark(clause)


def _is_comment(claim: Claim) -> bool:
    """Mathematics in an aside that cannot be a value, such as `(α > 0, y = ±1)` or `(should be 0!)`."""
    return claim.clause.role == "aside" and (any(map(str.isalpha, claim.label)) or claim.label == "0!")


def _describes(clause: Clause) -> bool:
    """`half of the sum` compares, while `halved` may be a step that is still to be taken."""
    return clause.supports or clause.has("of", "which", "not")


def check_not_retracted(clauses: Sequence[Clause]) -> None:
    """`3 (falsch)`, and after the last value `oops, sign` or `nein, doch positiv`"""
    if any(clause.has("retract") and not (clause.supports or clause.has("not", "given", "must")) for clause in clauses):
        raise Refusal("retracted")
    pieces = [(piece, len(clause.pieces) == 1) for clause in clauses for piece in clause.pieces]
    last = max((at for at, (piece, _) in enumerate(pieces) if piece.type == "span"), default=len(pieces))
    if any("regret" in piece and (is_alone or "no" not in piece) for piece, is_alone in pieces[last:]):
        raise Refusal("retracted")


def check_remark(clause: Clause) -> None:
    """A clause after the answer is a remark, unless it may alter the answer or is one unknown word."""
    is_terse = len(clause.pieces) <= 3 or clause.has("but")
    if is_terse and clause.has("changes") and not (clause.spans or _describes(clause)):
        raise Refusal("operation")
    if clause.unknown and not clause.supports and len(clause.pieces) == 1:
        raise Refusal("word", word=clause.unknown.typed)


def _why_nothing(claims: Sequence[Claim]) -> str:
    if any(claim.use == "operand" for claim in claims):
        return "operation"
    if any(claim.standing == "foreign" for claim in claims):
        return "other"
    return "unsolved" if any(claim.standing == "equation" for claim in claims) else "no-value"


def mentions(claims: Sequence[Claim]) -> frozenset[str]:
    return frozenset(stem(c.label) for c in claims if c.values and c.standing in ("foreign", "neutral"))
