"""A tutor's decisions on whole hand-ins: whether one counts, whose it is, and which variant it answers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from generator.errors import InputError
from generator.exact.rational import HALF, ZERO
from generator.marks import hundredths
from graders.explain import evidence_of
from kktsheets.intake.finding import read_again
from kktsheets.intake.identity import NO_VERSION
from kktsheets.intake.sheet_signs import origins, versions_in
from kktsheets.services import booklets
from kktsheets.services.cases import case_of, undecided_case
from kktsheets.services.deciding import CannotRule, Overtaken
from kktsheets.services.receiving import withdraw_simulated
from kktsheets.store.facts import Event, Fact, HandIn, Ruling, Seen, of_kind
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.standing import applied
from kktsheets.store.submission import Origin
from kktsheets.store.view import View


@dataclass(frozen=True)
class Way:
    """One way to let a hand-in count."""

    assignment: str
    origin: Origin
    share: Fraction | None = None  # of the marks, for a late one

    def described(self, sheet: IssuedSheet) -> str:
        whose = "" if self.origin.assignment == self.assignment else f" against the sheet of {self.origin.assignment}"
        issue = f" as answers to issue {self.origin.issue}" if sheet.issued.issue > 1 else ""
        share = "" if self.share is None else f" with {float(self.share):.0%} of its marks"
        return f"counts for {sheet.issued.called(self.assignment)}{whose}{issue}{share}"


def ways(sheet: IssuedSheet, hand_in: HandIn) -> Iterator[Way]:
    """The likeliest first."""
    coded = [origin for piece in hand_in.pieces for origin in origins(sheet, piece.file)]
    if hand_in.is_paper and not hand_in.assignment:
        found = booklets.holders(view := View(sheet), hand_in)
        fitting = (Way(each.assignment or "", each.origin) for each in found)
        yield from dict.fromkeys(way for way in fitting if not booklets.clash(view, hand_in, way.assignment))
    for assignment in filter(None, (hand_in.assignment, *hand_in.others)):
        if sheet.issued.is_exam or hand_in.variant in sheet.issued.versions:
            versions = [hand_in.origin] if hand_in.assignment else coded or map(sheet.latest, sheet.issued.versions)
            view = View(sheet, assignment)
            possible = (
                each for each in versions if not booklets.other_version(view, hand_in, assignment, each.assignment)
            )
            yield from (Way(assignment, origin) for origin in dict.fromkeys(possible))
            continue
        issues = sheet.issues_of(assignment)[::-1]
        is_known = hand_in.issue in issues and not hand_in.is_unsure
        own = [Origin(issue, assignment) for issue in ([hand_in.issue] if is_known else issues)]
        if sheet.issued.members(assignment):
            others = coded if assignment == hand_in.assignment else []
            yield from (Way(assignment, origin) for origin in dict.fromkeys((*own, *others)))
        standing = View(sheet, assignment).standing(assignment)
        is_late = standing.deadline.is_missed(hand_in.received, hand_in.is_said_late)
        is_late |= any(each.reason == "late" and each.event.fact == hand_in for each in standing.held)
        if assignment == hand_in.assignment and is_late:
            yield Way(assignment, own[0], standing.deadline.share or HALF)


def way_for(sheet: IssuedSheet, hand_in: HandIn, student: str | None, issue: int | None, sheet_of: str | None) -> Way:
    assignment = sheet.assignment_for(student) if student else hand_in.assignment
    assignment = assignment or (hand_in.others[0] if hand_in.why == NO_VERSION else None)
    if hand_in.objection == "identity" and not (student or sheet_of):
        raise InputError(f"{hand_in.why}. Tell `accept` whose it is (--student) or whose sheet (--sheet-of)")
    if not assignment:
        raise InputError("it is not known whose this is: name them with --student ID")
    variant = sheet_of and (_version_named(sheet, hand_in, assignment, sheet_of) or sheet.assignment_for(sheet_of))
    if not variant and (version := _version_for(sheet, hand_in, assignment)):
        return Way(assignment, version)
    if sheet.issued.is_exam and variant not in sheet.issued.versions:
        raise CannotRule("say which version it answers, with --sheet-of", "desk.which-version")
    if variant and (clash := booklets.other_version(View(sheet, assignment), hand_in, assignment, variant)):
        raise clash
    issues = sheet.issues_of(variant or assignment)
    is_told = any(origins(sheet, piece.file) or piece.file.issue for piece in hand_in.pieces)
    is_known = is_told or (hand_in.assignment and not hand_in.is_unsure)
    issue = issue or (issues[0] if len(issues) == 1 else hand_in.issue if is_known else None)
    if issue not in issues:
        listed = ", ".join(map(str, issues))
        raise CannotRule(f"say with --issue which issue it answers: {listed}", "desk.which-issue", issues=listed)
    return Way(assignment, Origin(issue or 0, variant or assignment))


def _version_named(sheet: IssuedSheet, hand_in: HandIn, assignment: str, name: str) -> str | None:
    """After a redraw, several have one letter: `version B`, which is B.1, and `version B.2`."""
    versions, view = sheet.issued.versions, View(sheet, assignment)
    numbered = {key: key.removeprefix("version ") + ("" if "." in key else ".1") for key in versions}
    named = [key for key, letter in versions.items() if name.upper() in (letter, key.upper(), numbered[key])]
    fitting = [key for key in named if not booklets.other_version(view, hand_in, assignment, key)] or named[:1]
    if len(fitting) > 1:
        choices = " or ".join(f"{numbered[key]} (code {sheet.issued.codes[key]})" for key in fitting)
        raise InputError(f"version {name.upper()} has been redrawn; say which print it answers: --sheet-of {choices}")
    return next(iter(fitting), None)


def _version_for(sheet: IssuedSheet, hand_in: HandIn, assignment: str) -> Origin | None:
    """Of an exam: that of its code, or else that which the student has."""
    view = View(sheet) if hand_in.is_paper else View(sheet, assignment)
    coded = {origin for piece in hand_in.pieces for origin in versions_in(sheet, piece.file)}
    if coded and (clash := booklets.clash(view, hand_in, assignment)):
        raise clash
    had = {
        each.origin
        for each in view.standing(assignment).history[-1:]
        if each.origin.assignment in sheet.issued.versions
    }
    return min(coded or had) if len(coded or had) == 1 else None


def _is_late(sheet: IssuedSheet, hand_in: HandIn, assignment: str) -> bool:
    return View(sheet, assignment).deadline(assignment).is_missed(hand_in.received, hand_in.is_said_late)


def accepted(sheet: IssuedSheet, event: Event[HandIn], way: Way) -> HandIn:
    """What was read by the keys of another issue, or by an earlier release, is read again."""
    hand_in = event.fact
    was_unclear = hand_in.objection in ("identity", "other-sheet") or hand_in.is_unsure
    is_placed = was_unclear or (way.assignment, way.origin) != (hand_in.assignment, hand_in.origin)
    is_as_read = way.origin.issue == hand_in.issue and hand_in.assignment and not hand_in.is_unsure
    is_read = not any(piece.unread for piece in hand_in.pieces)
    return HandIn(
        way.origin.issue,
        hand_in.pieces if is_as_read else tuple(read_again(sheet, piece, way.origin.issue) for piece in hand_in.pieces),
        None if way.origin.assignment == way.assignment else way.origin.assignment,
        others=hand_in.others,
        insists=is_read and bool(hand_in.assignment),
        had_no_owner=is_read and not hand_in.assignment,
        is_accepted=True,
        is_only_placed=is_placed and way.share is None and not (hand_in.is_paper and hand_in.is_untimed),
        received=hand_in.received,
        is_said_late=hand_in.is_said_late,
        first_seen=hand_in.first_seen or event.number,
        in_place_of=event.number,
        share=way.share,
        was_late=way.share is not None and _is_late(sheet, hand_in, way.assignment),
        confirmed=hand_in.confirmed,
        is_whole=hand_in.is_whole and bool(is_as_read),
        assignment=way.assignment,
    )


def waives_lateness(sheet: IssuedSheet, event: Event[HandIn], way: Way) -> bool:
    is_late = _is_late(sheet, event.fact, way.assignment)
    return is_late and way.share is None and accepted(sheet, event, way).is_valued


@dataclass(frozen=True)
class Outcome:
    """The range of an assignment's marks, with the decisions that hold and after any deduction."""

    least: Fraction
    most: Fraction
    to_review: int  # parts
    to_mark: Mapping[tuple[str, Seen], Fraction]  # the texts among those, with what each can earn
    evidence: Sequence[str] = ()

    def sure_loss(self, present: "Outcome | None") -> Fraction:
        """However the open parts turn out. A text that is the same in both will be marked the same."""
        if not present:
            return ZERO
        same = sum(min(most, present.to_mark.get(text, ZERO)) for text, most in self.to_mark.items())
        return max(hundredths(present.least - self.most + same), ZERO)


def outcome(sheet: IssuedSheet, assignment: str, facts: Sequence[Fact] = ()) -> Outcome | None:
    """If these facts were recorded now. None if no hand-in would count or wait."""
    view = View(sheet, assignment)
    events = [] if view.standing(assignment).is_simulated and _is_real(facts) else list(view.about(assignment))
    events += [Event(fact, n) for n, fact in enumerate(facts, view.last + 1) if fact.assignment == assignment]
    standing = view.replayed(assignment, events)
    if not (standing.history or (facts and standing.held)):
        return None
    case = case_of(sheet, assignment, standing)
    marked = case.by_key(sheet.finder)
    waiting = {key: each for key, each in marked.items() if each.verdict.status == "review"}
    settled = sum(each.marks for key, each in marked.items() if key not in waiting)
    least = settled + sum(case.mark_range(key)[0] for key in waiting)
    most = settled + sum(each.max_marks for each in waiting.values())
    texts = (key for key, each in waiting.items() if each.verdict.basis == "by-hand")
    return Outcome(
        hundredths(max(least, ZERO) * case.share),
        hundredths(max(most, ZERO) * case.share),
        len(waiting),
        {(key, case.seen(key)): waiting[key].max_marks * case.share for key in texts},
    )


def _is_real(facts: Sequence[Fact]) -> bool:
    return any(isinstance(fact, HandIn) and not fact.is_simulated for fact in facts)


def tried(sheet: IssuedSheet, event: Event[HandIn], way: Way) -> Outcome:
    """What `rule` would give, and what speaks against the hand-in by itself, which the ruling may settle."""
    found = outcome(sheet, way.assignment, _facts(sheet, event, way))
    submission = applied(sheet, [], accepted(sheet, event, way))
    assert found
    assert submission
    case = undecided_case(sheet, way.assignment, submission)
    evidence = (evidence_of(case.writer(key), each) for key, each in case.by_key(sheet.finder).items())
    return replace(found, evidence=list(dict.fromkeys(filter(None, evidence))))


def _facts(sheet: IssuedSheet, event: Event[HandIn], way: Way | None) -> list[Fact]:
    """The ruling, and what is recorded along with it."""
    ruling = Ruling(event.number, way.described(sheet) if way else "does not count", assignment=event.fact.assignment)
    facts: list[Fact] = [ruling, accepted(sheet, event, way)] if way else [ruling]
    if way and event.fact.is_paper:
        for other in booklets.rest_of(View(sheet, ""), event.fact):
            facts += [replace(ruling, on=other.number), accepted(sheet, other, way)]
        if way.assignment != event.fact.assignment:
            pages = {piece.source.stored for each in facts if isinstance(each, HandIn) for piece in each.pieces}
            facts += booklets.marking_of(View(sheet), pages, way.assignment)
    if (owner := event.fact.assignment) and event.fact.is_paper and not (way and way.assignment == owner):
        for page in booklets.left_behind(View(sheet, owner), [event]):
            facts += booklets.unsorted_again(page)
    return facts


def hand_in_numbered(view: View, number: int) -> Event[HandIn]:
    if event := next((event for event in view.hand_ins if event.number == number), None):
        standing = view.standing(event.fact.assignment or "")
        return next((each for each in (*standing.counted, *standing.aside) if each.number == number), event)
    raise InputError(f"event {number} is no hand-in, or is withdrawn; `kktsheets log` lists them")


def rule(sheet: IssuedSheet, event: Event[HandIn], way: Way | None) -> int:
    """With no way, it is set aside. Returns the ruling's number."""

    def check(events: list[Event[Fact]]) -> None:
        for other in of_kind(Ruling, events):
            if other.fact.on == event.number and not other.is_withdrawn:
                text = f"{other.author} has ruled on this already, in event {other.number}; `undo` takes that back"
                raise Overtaken(text, "desk.ruled", author=other.author)

    if way and not event.fact.assignment and not event.fact.is_simulated:
        withdraw_simulated(View(sheet))
    return sheet.records.journal.append(*_facts(sheet, event, way), check=check)
