"""From the link to the query."""

import io
import re
from datetime import UTC, datetime, timedelta

import pytest
from PIL import Image

from kktsheets.services.undoing import undo
from kktsheets.store.facts import Release
from tests.support.app import pdf_text, run


def photo(colour="white"):
    Image.new("RGB", (60, 80), colour).save(saved := io.BytesIO(), "JPEG")
    return saved.getvalue()


def typed(course, student, **changes):
    """The key, without the proof."""
    answers = {key: text for key, text in course.answers(student).items() if key != "3.answer"}
    return {key: changes.get(key.partition(".")[2], text) for key, text in answers.items()}


def in_hours(hours):
    return (datetime.now(UTC) + timedelta(hours=hours)).isoformat(timespec="minutes")


def test_a_week_in_the_portal(portal, hw):
    student = portal.enter("1001")
    assert "Sample Student 1" in student.get()
    checked = student.get("sheets/hw/").submit("./", typed(hw, "1001", b="1 or 2") | {"do": "check"})
    assert "Not understood: Exercise 2" in checked
    assert "Blank: Exercise 3" in checked
    receipt = student.hand_in(typed(hw, "1001", b="123"))
    assert "Received on" in receipt
    assert "Handed in" in student.get()
    hw.grade()
    assert hw.statuses("1001") == {"2.b": "wrong", "3.answer": "blank"}
    assert student.get("sheets/hw/feedback").status == 403
    run("release", hw.sheet)
    marks = f"{hw.marks['1001']:g} of 10"
    assert marks in student.get()
    feedback = student.get("sheets/hw/feedback")
    assert marks in feedback
    assert "Right answer" in feedback
    assert "It is a Gram matrix" in student.get("sheets/hw/solution")
    assert "Sample Student 1" in pdf_text(student.get("sheets/hw/feedback.pdf").response.content)
    assert "Why <b>?" in feedback.submit("query", {"part": "2.b", "text": "Why <b>?"})
    case = portal.enter("Tutor A").get("desk/hw/").submit("next")
    assert "Why <b>?" in case
    assert case.submit("reply", {"text": "Look at the sign."}).fields("decide")["part"] == "2.b"
    assert "Tutor A: Look at the sign." in student.get("sheets/hw/feedback")


def test_nothing_before_the_release_depends_on_being_right(portal, hw):
    def seen(answers):
        student = portal.enter("1001")
        saved = student.get("sheets/hw/").submit("./", answers, to="draft").response.json()
        receipt = student.hand_in(answers)
        hw.grade()
        pages = receipt, *map(student.get, ("", "sheets/hw/", "sheets/hw/check"))
        return [
            re.findall(r'class="[^"]*"', text)
            for text in (*saved["readings"].values(), *(p.response.text for p in pages))
        ]

    assert seen({"2.b": hw.answers("1001")["2.b"]}) == seen({"2.b": "12345"})
    for path in ("feedback", "feedback.pdf", "solution", "solution.pdf"):
        assert portal.enter("1001").get(f"sheets/hw/{path}").status == 403
    assert "Gram" not in portal.enter("1001").get("sheets/hw/").response.text


def test_a_draft_follows_the_student_and_is_no_hand_in(portal, hw):
    text = '\n</textarea><script>"x"</script>\nline two'
    portal.enter("1001").get("sheets/hw/").submit("./", {"2.b": '"><b>', "3.answer": text}, to="draft")
    fields = portal.enter("1001").get("sheets/hw/").fields("./")
    assert (fields["2.b"], fields["3.answer"]) == ('"><b>', text)
    assert not hw.events("hand")
    student = portal.enter("1001")
    assert "Your draft is not handed in yet" in student.get()
    assert "not handed in yet" not in student.hand_in({}).follow(student.home)
    assert "latest changes are not handed in" in student.get("sheets/hw/").submit("./", {"2.b": "2"}).follow(
        student.home
    )


def test_times_are_those_of_the_course(portal, hw):
    hw.edit("course.yaml", "secret:", "timezone: Asia/Tokyo\nsecret:")
    hw.edit("sheets/hw.yaml", "exercises:", "due: 2090-01-02 10:00\nexercises:")
    assert all("2 January 2090, 10:00" in portal.enter("1001").get(path) for path in ("", "sheets/hw/"))


def test_teammates_do_not_overwrite_each_other(portal, hw):
    hw.put("roster.csv", "id,name,team\n1001,Student One,T\n1002,Student Two,T\n1003,Student Three,")
    team = hw.with_sheet("title: Teams\nexercises: [{kind: compute-b}]", "teams")
    first, second = (portal.enter(each).get("sheets/teams/") for each in ("1001", "1002"))
    first.submit("./", {"1.b": "1"})
    clash = second.submit("./", {"1.b": "2"})
    assert (clash.status, "Student One has meanwhile written: 1" in clash) == (409, True)
    checked = first.follow("check")
    assert clash.submit("./").status == 200
    assert "Nothing was handed in" in checked.submit("hand-in")
    assert "Received" in first.follow("check").submit("hand-in")
    team.grade()
    assert [team.results[each]["parts"]["1.b"]["typed"] for each in ("1001", "1002")] == ["2", "2"]


def test_files_are_read_and_photos_go_to_a_tutor(portal, hw):
    files = [("files", ("answers.txt", hw.key("1001", b="77"))), ("files", ("proof.jpg", photo()))]
    receipt = portal.enter("1001").hand_in({"2.b": hw.answers("1001")["2.b"]}, files=files)
    assert "proof.jpg" in receipt
    hw.grade()
    assert hw.statuses("1001") == {"3.answer": "review"}


def test_another_students_sheet_is_refused_at_once(portal, hw):
    page = portal.enter("1001").get("sheets/hw/").submit("./", files={"files": ("a.txt", hw.key("1002"))})
    assert (page.status, "someone else's sheet" in page.text.replace("’", "'")) == (422, True)
    assert "Blank" in page.follow("check")


def test_handing_in_twice_gives_one_receipt_and_nothing_gives_none(portal, hw):
    student = portal.enter("1001")
    assert "no answers yet" in student.get("sheets/hw/check").submit("hand-in")
    assert student.hand_in({"2.b": "1"}).text == student.hand_in({"2.b": "1"}).text
    student.hand_in({"2.b": ""} | typed(hw, "1001", b=""))
    hw.grade()
    assert hw.statuses("1001")["2.b"] == "blank"


@pytest.mark.parametrize(
    ("rule", "said", "marks"), [("", "only if a tutor accepts", "6?"), ("late: {share: 0.5}\n", "keeps 50%", 3)]
)
def test_the_deadline_holds_by_the_servers_clock(portal, hw, rule, said, marks):
    hw.edit("sheets/hw.yaml", "exercises:", f"due: {in_hours(-1)}\n{rule}exercises:")
    run("extend", hw.sheet, "1002", in_hours(1))
    assert said in portal.enter("1001").get("sheets/hw/")
    assert said in portal.enter("1001").hand_in(typed(hw, "1001"))
    assert said not in portal.enter("1002").hand_in(typed(hw, "1002"))
    hw.grade()
    assert (str(hw.marks["1001"]).endswith("?"), hw.marks["1002"]) == (marks == "6?", 6)
    assert marks in ("6?", hw.marks["1001"])


def test_the_release_spares_those_on_an_extension(portal, hw):
    hw.edit("sheets/hw.yaml", "exercises:", f"due: {in_hours(-1)}\nexercises:")
    run("extend", hw.sheet, "1002", in_hours(1))
    run("release", hw.sheet)
    assert portal.enter("1002").get("sheets/hw/solution").status == 403
    solution = portal.enter("1001").get("sheets/hw/solution")
    assert ("Exercise 1" in solution, "Gram" in solution) == (True, False)
    assert solution.follow("solution.pdf").status == 403


def test_answers_that_all_share_do_not_open_the_solution_to_those_on_an_extension(portal, hw):
    choice = "{kind: choice, text: Which, right: [This], wrong: [That]}"
    sheet = hw.with_sheet(f"due: {in_hours(-1)}\nexercises: [{{kind: compute-b}}, {choice}]", "choice")
    run("extend", sheet.sheet, "1002", in_hours(1))
    run("release", sheet.sheet)
    student = portal.enter("1002")
    assert student.get("sheets/choice/solution").status == 403
    assert "The feedback is out" in student.get("sheets/choice/")
    assert "only if a tutor accepts" in student.hand_in(sheet.answers("1002"), "choice")


def test_exporting_feedback_warns_of_those_on_an_extension(portal, hw):
    portal.enter("1001").hand_in(typed(hw, "1001"))
    run("extend", hw.sheet, "1002", in_hours(1))
    assert "free to hand in: 1002. The others' feedback has the rubrics" in run("export", hw.sheet, "--to", "moodle")


def test_a_hand_in_after_the_solution_waits(portal, hw):
    portal.enter("1002").hand_in(typed(hw, "1002"))
    hw.grade()
    run("release", hw.sheet)
    student = portal.enter("1001")
    assert student.get("sheets/hw/solution").status == 200
    assert "only if a tutor accepts" in student.hand_in(typed(hw, "1001"))
    hw.grade()
    assert hw.results["1001"]["provisional"]


def test_a_sheet_is_hidden_until_it_opens(portal, hw):
    hw.edit("sheets/hw.yaml", "exercises:", f"opens: {in_hours(1)}\nexercises:")
    assert "Homework" not in portal.enter("1001").get()
    assert portal.enter("1001").get("sheets/hw/sheet.pdf").status == 404


def test_a_reissue_keeps_the_draft_of_what_is_unchanged(portal, hw):
    old = portal.enter("1001").get("sheets/hw/").submit("./", typed(hw, "1001"))
    hw.edit("sheets/hw.yaml", "compute-b, marks: 2, difficulty: easy", "compute-b, marks: 2, difficulty: hard")
    run("build", hw.sheet, "--reissue")
    fields = old.follow("./").fields("./")
    assert (fields["1.alpha"], fields["2.b"]) == (hw.answers("1001")["1.alpha"], "")


def test_undo_without_a_number_spares_a_hand_in_that_has_just_come(portal, hw):
    run("excuse", hw.sheet, "1002", "--reason", "A slip")
    portal.enter("1001").hand_in(typed(hw, "1001"))
    assert "hand-in of 1001" in run("undo", hw.sheet, status=2)
    assert not hw.events("withdrawn")


@pytest.mark.parametrize("looks_at", ["", "sheets/hw/feedback", "sheets/hw/solution", None])
def test_what_a_student_has_seen_outlasts_the_release(portal, hw, looks_at):
    student, journal = portal.enter("1001"), portal.site.state.sheets["hw"].records.journal
    student.hand_in({"2.b": "99"})
    journal.append(Release(journal.last()))
    if looks_at is not None:
        assert student.get(looks_at).status == 200
    undo(portal.site.state.sheets["hw"])
    assert student.get("sheets/hw/feedback").status == 403
    pages = student.get("sheets/hw/"), student.hand_in(typed(hw, "1001"))
    assert ["only if a tutor accepts" in page for page in pages] == [looks_at is not None] * 2
    journal.append(Release(journal.last()))
    assert ("6 of 10" in student.get(), "provisional" in student.get()) == (looks_at is None, looks_at is not None)


def test_an_extension_helps_only_those_who_have_seen_nothing(portal, hw):
    students = [portal.enter(each) for each in ("1001", "1002")]
    run("release", hw.sheet)
    for student, each, path in zip(students, ("1001", "1002"), ("feedback", "solution"), strict=True):
        assert student.get(f"sheets/hw/{path}").status == 200
        run("extend", hw.sheet, each, in_hours(1))
    assert ["only if a tutor accepts" in each.hand_in({"2.b": "1"}) for each in students] == [False, True]


def test_the_receipt_has_the_order_of_the_sheet(portal, hw):
    receipt = portal.enter("1001").hand_in({}, files={"files": ("a.txt", "3.answer = So.\n2.b = 1\n2.w = (1, 2)")})
    assert receipt.root.xpath("//dt/text()") == ["Exercise 2 (a)", "Exercise 2 (b)", "Exercise 3"]


def test_a_receipt_stays_the_same_when_a_tutor_accepts_the_hand_in(portal, hw):
    run("release", hw.sheet)
    student = portal.enter("1001")
    receipt = student.hand_in(typed(hw, "1001")).root.get_element_by_id("receipt").text
    run("accept", hw.sheet, receipt.partition("-")[0])
    sheet = student.get("sheets/hw/")
    assert receipt in sheet.follow(sheet.root.xpath("//a[starts-with(@href, 'receipt')]/@href")[0])


def test_files_of_one_name_are_numbered(portal):
    files = [("files", ("image.jpg", photo(colour))) for colour in ("white", "grey")]
    assert "image (2).jpg" in portal.enter("1001").hand_in({}, files=files)


def test_who_has_more_time_is_told_when_their_feedback_comes(portal, hw):
    choice = hw.with_sheet("exercises: [{kind: choice, text: Which, right: [A], wrong: [B]}]", "choice")
    run("extend", choice.sheet, "1001", in_hours(1))
    run("release", choice.sheet)
    student = portal.enter("1001")
    assert "no answers yet" in student.get("sheets/choice/").submit("./", {"do": "check"})
    student.hand_in({"1.answer": "A"}, "choice")
    assert "appears when your extension ends" in student.get("sheets/choice/")
