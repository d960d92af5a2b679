"""A student's pages after the release: feedback, the worked solution, and queries."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup
from starlette.responses import Response

from generator.render.typeset import typeset
from graders.marks import Marked
from kktsheets.course.variant import Variant
from kktsheets.output.documents import solution_source, with_keys
from kktsheets.output.feedback import feedback_source, in_words, result, summing_up
from kktsheets.output.own_pages import with_own_pages
from kktsheets.services import querying
from kktsheets.services.cases import Case, case_of
from kktsheets.services.handing_in import Refused
from kktsheets.services.querying import Progress
from kktsheets.store.submission import Source
from kktsheets.store.view import View
from kktsheets.web.portal import pieces
from kktsheets.web.portal.answering import progress_on
from kktsheets.web.portal.guard import Visit, download


def _released(visit: Visit, is_solution: bool = False) -> tuple[Progress, Case]:
    """Every page here begins with this. Without marks, the feedback's page gives nothing away."""
    progress = progress_on(visit, visit.given("sheet"))
    if not progress.is_released:
        raise Refused("not-released")
    if is_solution or progress.has_marks:
        querying.reveal(progress.view, progress.assignment, progress.student)
    return progress, case_of(progress.sheet, progress.assignment, progress.view.standing(progress.assignment))


def _feedback(case: Case, marked: Sequence[Sequence[Marked]]) -> Iterator[Markup]:
    variant, writer = case.variant, case.variant.writer("html")
    summary = summing_up(writer, variant, result(variant, marked, case.waiting, share=case.share))
    yield Markup(f"{writer.say('feedback.layout')}\n#remark[{summary.say('feedback.summary')}]")
    yield from (each.say("feedback.exercise") for each in in_words(variant, marked, "html"))


def feedback(visit: Visit) -> Response:
    progress, case = _released(visit)
    variant, marked = case.variant, case.marked(progress.sheet.finder) if progress.has_marks else []
    writer = variant.writer("html")
    return visit.page(
        writer,
        "portal.feedback",
        progress=progress,
        pieces=pieces.typeset(visit.site, variant, dict(enumerate(_feedback(case, marked)))) if marked else {},
        queries=progress.view.queries(progress.assignment),
        slots=progress.sheet.slots,
        longest=querying.MAX_LENGTH,
    )


def feedback_file(visit: Visit) -> Response:
    progress, case = _released(visit)
    if not progress.has_marks:
        raise Refused("empty")
    marked = case.marked(progress.sheet.finder)
    source = feedback_source(case.variant, marked, result(case.variant, marked, case.waiting, share=case.share))
    return _pdf(visit, case.variant, source, "feedback", case.sources)


def _pdf(visit: Visit, variant: Variant, source: str, what: str, own: Sequence[Source] = ()) -> Response:
    pdf, style = visit.site.typesetters.do(typeset, source, variant.style.overrides), variant.style
    if any(each.page for each in own):
        folder = visit.state.sheets[style.sheet].records.folder
        pdf = visit.site.readers.do(with_own_pages, pdf, own, folder, style.language)
    return download(pdf, f"{variant.style.sheet}-{what}.pdf", "application/pdf")


def _shared_are_open(progress: Progress) -> bool:
    """The solution of an exercise that is the same for all waits for the last extension."""
    if not any(item.request.has_own_data for item in progress.sheet.items):
        return True
    extended = progress.sheet.records.journal.with_extensions()
    return not any(View(progress.sheet, each).is_still_working(each) for each in extended)


def solution(visit: Visit) -> Response:
    progress, case = _released(visit, is_solution=True)
    variant, is_whole = case.variant, _shared_are_open(progress)
    shown = {
        number: with_keys(writer, task.exercise).say("solution.exercise")
        for number, (writer, task) in enumerate(zip(variant.writers("html"), variant.tasks, strict=True))
        if is_whole or not task.item.request.has_own_data
    }
    exercises = pieces.typeset(visit.site, variant, shown)
    return visit.page(
        variant.writer("html"), "portal.solution", progress=progress, exercises=exercises, is_whole=is_whole
    )


def solution_file(visit: Visit) -> Response:
    progress, case = _released(visit, is_solution=True)
    if not _shared_are_open(progress):
        raise Refused("not-released")
    return _pdf(visit, case.variant, solution_source(case.variant), "solution")


def query(visit: Visit) -> Response:
    progress = _released(visit)[0]
    querying.ask(progress.view, progress.assignment, progress.student, visit.given("part"), visit.given("text"))
    return visit.go("sheets", progress.sheet.name, "feedback", asked=1)
