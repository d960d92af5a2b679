"""What a tutor does at the desk. Each decision leads on to the next open part, or the next case."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, Response

from generator.errors import InputError
from generator.render.plain import plain
from generator.render.writer import Writer
from graders.explain import explain, read_as, worded
from graders.forms import form_of
from graders.keys import read_part
from graders.marks import Decision, share_by
from graders.reading import UnreadableAnswer
from kktsheets.services import deciding, ruling, undoing
from kktsheets.services.cases import Case, stamp_of
from kktsheets.services.deciding import Dossier, decide, share_of
from kktsheets.services.desk import Desk
from kktsheets.services.querying import MAX_LENGTH
from kktsheets.store.facts import Decided, HandIn, Reply, Ruling
from kktsheets.store.portal.claims import claim_first
from kktsheets.store.view import View
from kktsheets.system.files import digest
from kktsheets.web.portal.desk_access import desk_of, subject_of
from kktsheets.web.portal.desk_pages import case, open_keys, ways_for
from kktsheets.web.portal.guard import Visit


def next_case(visit: Visit, **said: object) -> Response:
    desk, exercise = desk_of(visit), visit.number("exercise")
    places = desk.open_places(View(desk.sheet), exercise, visit.given("of"))
    if place := claim_first(desk.sheet, visit.seal, visit.person.name, places):
        return visit.go("desk", desk.sheet.name, "case", of=place.subject, exercise=exercise, **said)
    return visit.go("desk", desk.sheet.name, "", finished=1)


def _go_on(visit: Visit, desk: Desk, assignment: str) -> Response:
    """To the next open part below the one just decided, and then to those that were skipped."""
    exercise, key = visit.number("exercise"), visit.given("part")
    if not desk.has(assignment) or not desk.queue.pending(View(desk.sheet, assignment), assignment).is_open(exercise):
        return next_case(visit)
    marked = Dossier.of(desk.sheet, assignment).marked()
    below = list(marked)[list(marked).index(key) :] if key in marked else []
    following = next((each for each in open_keys(marked, exercise) if each in below), "")
    return visit.go("desk", desk.sheet.name, "case", of=assignment, exercise=exercise, part=following)


def acting(action: Callable[[Visit, Desk], str | Response]) -> Callable[[Visit], Response]:
    """`action` returns the assignment to go on with, or else a page of its own."""

    def handler(visit: Visit) -> Response:
        desk = desk_of(visit)
        try:
            done = action(visit, desk)
        except deciding.CannotRule as error:
            return case(visit, desk.sheet.style.writer().words(error.section, **error.values))
        except InputError as error:
            return case(visit, str(error))
        return done if isinstance(done, Response) else _go_on(visit, desk, done)

    return handler


def _dossier(visit: Visit, desk: Desk) -> tuple[Dossier, str]:
    """As the tutor has seen it, so that nothing is decided over what has come since."""
    if subject_of(visit, desk)[1]:
        raise HTTPException(404)
    dossier = replace(Dossier.of(desk.sheet, visit.given("of")), last=visit.number("seen"))
    if visit.given("part") not in dossier.case.variant.keys:
        raise HTTPException(404)
    return dossier, visit.given("part")


def _changed(desk: Desk) -> InputError:
    return InputError(desk.sheet.style.writer().words("desk.changed"))


def _check_unchanged(visit: Visit, desk: Desk, stamp: str) -> None:
    """An undo, a reissue or a ruling elsewhere may have put something else in the place of what the page showed."""
    if visit.given("stamp") != stamp:
        raise _changed(desk)


def _share(visit: Visit, case: Case, key: str) -> Fraction | None:
    """By the marks that the tutor has set, unless the key that they pressed overrules those."""
    marks, (least, most) = visit.given("marks").strip(), case.mark_range(key)
    if not marks or visit.given("do") not in ("marks", "") or visit.given("reading"):
        return None
    try:
        return share_of(marks, case, key)
    except InputError:
        raise InputError(case.writer(key).words("desk.bad-marks", least=least, most=most)) from None


def decision(visit: Visit, desk: Desk) -> str:
    dossier, key = _dossier(visit, desk)
    deciding.check_not_overtaken(dossier, key, View(desk.sheet, dossier.assignment).events)
    _check_unchanged(visit, desk, stamp_of(dossier.case, dossier.standing, key))
    case, do = dossier.case, visit.given("do")
    task, comment = case.task(key), visit.given("comment").strip()[:MAX_LENGTH]
    writer, ticks = case.variant.writer().about(task.exercise), [str(name) for name in visit.form.getlist("tick")]
    if do in ("attempt", "no-attempt"):
        deciding.decide_working(dossier, key, do == "attempt", comment)
        return dossier.assignment
    text = _reading(visit, writer, case, key)

    def fitting(share: Fraction | None = None) -> str:
        return deciding.comment_for(case, key, Decision(text, share, comment))

    if (share := _share(visit, case, key)) is not None:
        decide(dossier, key, fitting(share), share, text)
    elif text is not None:
        decide(dossier, key, fitting() or f"read as {text or 'blank'}", retyped=text)
    elif ticks or do == "none":
        ticks = [] if do == "none" else ticks
        decide(dossier, key, fitting(share_by(case.rubric(key), ticks)), ticks=ticks)
    else:
        _comment_alone(dossier, writer, key, comment)
    return dossier.assignment


def _comment_alone(dossier: Dossier, writer: Writer, key: str, comment: str) -> None:
    """It settles nothing, so the part must have its marks already."""
    verdict, case = dossier.marked()[key].verdict, dossier.case
    is_read = not form_of(verdict.part).is_by_hand
    if verdict.status == "review" or verdict.ticks or not (dossier.standing.history or key in case.decisions):
        raise InputError(writer.words("desk.nothing-ticked" if case.rubric(key) else "desk.no-marks", is_read=is_read))
    if comment != verdict.remark:
        decide(dossier, key, comment)


def _is_as_offered(visit: Visit) -> bool:
    """Only Enter in the field itself, which sends no `do`, takes an untouched text for a reading."""
    return bool(visit.given("do")) and visit.given("retyped") == visit.given("offered")


def _reading(visit: Visit, writer: Writer, case: Case, key: str) -> str | None:
    """The answer as the tutor has chosen or retyped it, if they have."""
    exercise, part, do = case.task(key).exercise, case.part(key), visit.given("do")
    if do == "blank":
        return ""
    if do == "key":
        text = form_of(part).spelled(writer, exercise.key(part))
    elif _is_as_offered(visit):
        return None
    elif not (text := (visit.given("reading") or visit.given("retyped")).strip()):
        raise InputError(writer.words("desk.nothing-retyped"))
    if isinstance(read := read_part(exercise, part, text), UnreadableAnswer):
        raise worded(writer, form_of(part), read)
    return text


def trial(visit: Visit) -> Response:
    """The verdicts that Enter would store, with those of the parts that follow. Empty if nothing is entered."""
    dossier, key = _dossier(visit, desk_of(visit))
    case, number = dossier.case, int(key.partition(".")[0])
    try:
        entered = Decision(None if _is_as_offered(visit) else visit.given("retyped"), _share(visit, case, key), "")
    except InputError as error:
        return HTMLResponse(case.writer(key).page("desk.trial-refused", error=str(error)))
    has_marks = entered.share is not None
    if (ticks := tuple(map(str, visit.form.getlist("tick")))) and not has_marks:
        entered = Decision(None, share_by(case.rubric(key), ticks), "", ticks=ticks)
    if entered.is_only_comment:
        return HTMLResponse("")
    comment = deciding.comment_for(case, key, replace(entered, reason=visit.given("comment").strip()[:MAX_LENGTH]))
    entered = replace(entered, reason=comment)
    marked = replace(case, decisions={**case.decisions, key: entered.after(case.decisions.get(key))}).by_key()
    writer, verdict = case.writer(key), marked[key].verdict
    page = writer.page(
        "desk.trial",
        marked={each: marked[each] for each in marked if each.startswith(f"{number}.")},
        key=key,
        has_marks=has_marks,
        read=verdict.reading and plain(read_as(writer, verdict.part, verdict.reading)),
        explanation=list(map(plain, explain(writer, verdict))),
    )
    return HTMLResponse(page)


def rule(visit: Visit, desk: Desk) -> str:
    view, unowned = subject_of(visit, desk)
    try:
        event = ruling.hand_in_numbered(view, visit.number("event"))
    except InputError:
        raise _changed(desk) from None
    if event != unowned and (unowned or event.fact.assignment != visit.given("of")):
        raise HTTPException(404)
    way = None if visit.given("do") == "reject" else _chosen_way(visit, desk, event.fact)
    ruling.rule(desk.sheet, event, way)
    # A stack is sorted before it is marked, since a page that is added raises its decisions again.
    return way.assignment if way and not (unowned and event.fact.is_paper) else visit.given("of")


def _chosen_way(visit: Visit, desk: Desk, hand_in: HandIn) -> ruling.Way:
    if number := visit.number("way"):
        ways = ways_for(desk, hand_in)
        _check_unchanged(visit, desk, digest(ways))
        if number > len(ways):
            raise HTTPException(404)
        return ways[number - 1]
    if not (student := desk.student_called(visit.given("student").partition(" – ")[0])):
        raise InputError(desk.sheet.style.writer().words("desk.not-yours"))
    version = visit.given("version") if visit.given("version") in desk.sheet.issued.versions else None
    return ruling.way_for(desk.sheet, hand_in, student, visit.number("issue") or None, version)


def reply(visit: Visit, desk: Desk) -> Response:
    """It stays at the case, whose marks may be next."""
    view, assignment, text = subject_of(visit, desk)[0], visit.given("of"), visit.given("text").strip()
    replies = {query.number: answer for query, answer in view.queries(assignment)}
    if visit.number("event") not in replies or not 0 < len(text) <= MAX_LENGTH:
        raise HTTPException(400)
    if earlier := replies[visit.number("event")]:
        raise deciding.Overtaken(f"{earlier.author} has replied already", "desk.replied", author=earlier.author)
    desk.sheet.records.journal.append(Reply(visit.number("event"), text, assignment=assignment))
    place = {"of": assignment, "exercise": visit.number("exercise"), "part": visit.given("at")}
    return visit.go("desk", desk.sheet.name, "case", **place, replied=1)


def undo(visit: Visit) -> Response:
    """The named event, or else this tutor's last. It leads back to where that was."""
    desk, number = desk_of(visit), visit.number("event")
    events = desk.undoable(View(desk.sheet))
    event = next((e for e in events if (e.number == number if number else e.author == visit.person.name)), None)
    if not event:
        if number:
            raise HTTPException(404)
        return visit.go("desk", desk.sheet.name, "")
    undoing.undo(desk.sheet, event.number)
    fact, exercise = event.fact, visit.number("exercise")
    subject = f"#{fact.on}" if isinstance(fact, Ruling) and not fact.assignment else fact.assignment
    part = fact.key if isinstance(fact, Decided) else ""
    return visit.go("desk", desk.sheet.name, "case", of=subject, part=part, exercise=part and exercise, undone=1)
