"""What the desk shows: the queue, and one case."""

from collections import Counter
from itertools import islice
from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response

from generator.render.plain import plain
from graders.explain import evidence_of, explain, key_of, read_as
from graders.forms import form_of
from graders.keys import Slots
from graders.marks import Marked
from kktsheets.output.documents import with_keys
from kktsheets.services import booklets, ruling
from kktsheets.services.announcing import awaiting_ruling
from kktsheets.services.cases import Case, stamp_of
from kktsheets.services.deciding import Dossier, earlier_reading, grounds, is_of, likely_readings
from kktsheets.services.desk import Desk, overruled
from kktsheets.services.handing_in import TYPED
from kktsheets.store.facts import Event, HandIn
from kktsheets.store.portal.claims import Place, claim_first, others_claims
from kktsheets.store.view import View
from kktsheets.system.files import digest
from kktsheets.web.portal import pieces
from kktsheets.web.portal.desk_access import desk_of, subject_of
from kktsheets.web.portal.desk_files import beside, boxes, shown
from kktsheets.web.portal.guard import Visit


def home(visit: Visit) -> Response:
    desks = {name: Desk(queue, visit.person) for name, queue in visit.state.queues.items()}
    counts = {name: len(desk.open_places(View(desk.sheet), 0, "")) for name, desk in desks.items()}
    return visit.page(visit.state.course.style().writer("html"), "desk.home", sheets=visit.state.sheets, counts=counts)


def queue(visit: Visit) -> Response:
    desk = desk_of(visit)
    view, sheet = View(desk.sheet), desk.sheet
    work, graded = desk.work(view), set(view.graded)
    claim_first(sheet, visit.seal, visit.person.name, [])  # they have left their case
    return visit.page(
        sheet.style.writer("html"),
        "desk.queue",
        issued=sheet,
        waiting=[each for each in work if each.is_open()],
        done=[each.assignment for each in work if not each.is_open() and each.assignment in graded],
        missing=[each for each in desk.assignments() if each not in graded],
        unowned=desk.unowned(view),
        titles=[writer.words("title") for writer in sheet.any_variant.writers()],
        by_exercise=Counter(n for each in work for n in range(1, len(sheet.items) + 1) if each.is_open(n)),
        claims={place.subject: name for place, name in others_claims(sheet, visit.seal).items()},
        recent=[(e, desk.marks_set(view, e.fact), desk.given_to(view, e)) for e in islice(desk.undoable(view), 15)],
    )


def case(visit: Visit, error: str = "") -> Response:
    desk = desk_of(visit)
    (view, unowned), sheet = subject_of(visit, desk), desk.sheet
    place = Place(visit.given("of"), min(visit.number("exercise"), len(sheet.items)))
    is_mine = claim_first(sheet, visit.seal, visit.person.name, [place])
    busy = [name for other, name in others_claims(sheet, visit.seal).items() if not is_mine and other.meets(place)]
    waiting = [] if unowned else awaiting_ruling(view.standing(place.subject))
    values = {"issued": sheet, "place": place, "seen": view.last, "busy": busy, "error": error, "waiting": len(waiting)}
    if (unowned or waiting) and not visit.given("part") and not place.exercise:
        event, reason = (unowned, "unowned") if unowned else (waiting[0].event, waiting[0].reason)
        values |= _hand_in(visit, desk, event, reason)
        return visit.page(sheet.style.writer("html"), "desk.hand-in", 422 if error else 200, **values)
    if unowned:
        raise HTTPException(404)
    dossier = Dossier.of(sheet, place.subject)
    values |= _part(visit, desk, dossier, place) | {"queries": view.queries(place.subject)}
    return visit.page(dossier.case.variant.writer("html"), "desk.case", 422 if error else 200, **values)


def ways_for(desk: Desk, hand_in: HandIn) -> list[ruling.Way]:
    def may_see(variant: str) -> bool:
        return not desk.tutor.groups or variant in desk.sheet.issued.versions or desk.has(variant)

    return [
        way for way in ruling.ways(desk.sheet, hand_in) if desk.has(way.assignment) and may_see(way.origin.assignment)
    ]


def _hand_in(visit: Visit, desk: Desk, event: Event[HandIn], reason: str) -> dict[str, Any]:
    sheet, hand_in = desk.sheet, event.fact
    ways = ways_for(desk, hand_in)
    typed = [] if hand_in.is_paper else ways  # what is on paper has no marks until it is read
    codes, neighbours = [code for code in booklets.codes_in(hand_in) if code.code in sheet.origins], beside(desk, event)
    return {
        "stamp": digest(ways),
        "event": event,
        "reason": reason,
        "own_deadline": hand_in.assignment and View(sheet, hand_in.assignment).deadline(hand_in.assignment),
        "ways": ways,
        "waiving": [way for way in ways if ruling.waives_lateness(sheet, event, way)],
        "outcomes": {way: ruling.tried(sheet, event, way) for way in typed},
        "present": {each: ruling.outcome(sheet, each) for each in dict.fromkeys(way.assignment for way in typed)},
        "students": [member for assignment in desk.assignments() for member in sheet.members(assignment)],
        "codes": codes,
        "version": codes and sheet.issued.versions.get(sheet.origins[codes[0].code].assignment),
        "neighbours": shown(visit, desk, neighbours),
        "holders": {source.stored: owner for source, owner in neighbours.items()},
        "files": shown(visit, desk, (piece.source for piece in hand_in.pieces)),
    }


def open_keys(marked: dict[str, Marked], exercise: int) -> list[str]:
    return [key for key, each in marked.items() if each.verdict.status == "review" and is_of(key, exercise)]


def _key_on_paper(desk: Desk, case: Case, key: str) -> str:
    """An earlier issue may have had the exercise in another place."""
    printed = [task.item.id for task in desk.sheet.tasks(desk.sheet.origins[case.variant.code])]
    exercise = case.task(key).item.id
    return f"{printed.index(exercise) + 1}.{key.partition('.')[2]}" if exercise in printed else ""


def _refused_entries(visit: Visit, stamp: str) -> dict[str, Any]:
    """After a refusal, what was entered stays in its fields only if it was meant for the answer that is shown now."""
    entered = {name: visit.given(name) for name in ("marks", "comment", "tick")}
    entered["retyped"] = "" if visit.given("retyped") == visit.given("offered") else visit.given("retyped")
    entered = {name: text for name, text in entered.items() if text}
    is_same = visit.given("stamp") == stamp
    return {"stamp": stamp, "entered": entered if is_same else {}, "dropped": {} if is_same else entered}


def _part(visit: Visit, desk: Desk, dossier: Dossier, place: Place) -> dict[str, Any]:
    case, marked = dossier.case, dossier.marked()
    queried = [query.fact.key for query, reply in View(desk.sheet, place.subject).queries(place.subject) if not reply]
    key = next(
        each for each in (visit.given("part"), *open_keys(marked, place.exercise), *queried, *marked) if each in marked
    )
    number, each, variant = int(key.partition(".")[0]), marked[key], case.variant
    writer, exercise, verdict = variant.writers("html")[number - 1], case.task(key).exercise, each.verdict
    whole = dict(pieces.questions(variant, number)) | {"worked": with_keys(writer, exercise).say("worked")}
    own = {
        "key": key_of(writer, exercise, verdict.part),
        "read": read_as(writer, verdict.part, verdict.reading) if verdict.reading else "",
    }
    own |= {f"criterion {n}": writer.say("portal.criterion", criterion=c) for n, c in enumerate(case.rubric(key))}
    texts = () if verdict.basis == "two-files" else case.seen(key).texts  # neither goes before the other
    offered = each.retyped or next(iter(texts), earlier_reading(each) or "")
    files, on_paper = shown(visit, desk, case.sources), _key_on_paper(desk, case, key)
    return {
        **_refused_entries(visit, stamp_of(case, dossier.standing, key)),
        "marked": marked,
        "key": key,
        "share": case.share,
        "decided": dossier.last_decision(key),
        "written": dossier.written(key),
        "overruled": overruled(dossier, key),
        "grounds": grounds(marked, key),
        "typed_name": TYPED,
        "offered": " ".join(offered.splitlines()),  # on one line, as its field will have it
        "evidence": evidence_of(case.writer(key), each),
        "number": number,
        "is_by_hand": form_of(verdict.part).is_by_hand,
        "html": pieces.typeset(visit.site, variant, whole) | pieces.typeset(visit.site, variant, own),
        "explanation": [plain(paragraph) for paragraph in explain(case.writer(key), verdict)],
        "choices": [] if form_of(verdict.part).is_by_hand else likely_readings(case, key, each)[:9],
        "rubric": case.rubric(key),
        "comments": desk.comments(case.task(key).item.id),
        "files": files,
        "boxes": list(boxes(desk, files, variant.code, on_paper)),
        "printed_key": on_paper,
        "faults": booklets.faults(desk.sheet, case.sources, variant.code),
        "slots": Slots(variant.exercises),
    }
