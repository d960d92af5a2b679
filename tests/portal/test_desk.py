"""Tutors at the desk."""

import re
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import pytest

from kktsheets.services.access import Person
from kktsheets.services.deciding import Dossier
from kktsheets.services.desk import Desk
from tests.portal.test_students import in_hours, photo, typed
from tests.support.app import run


def test_a_reading_is_accepted_and_undone(portal, hw):
    right = hw.answers("1001")["2.b"]
    hw.grade({"a.txt": hw.key("1001", b=f"{right} or 99", answer="")})
    case = portal.enter("Tutor A").get("desk/hw/").submit("next")
    assert "Sample Student 1" in case
    assert re.search("The student reads: “[^”]*a tutor will decide.”", case.text)
    assert "Not understood" in case.submit("decide", {"retyped": "1 +"}, to="try").response.text
    assert case.submit("decide", {"retyped": "1 +"}).status == 422
    queue = case.submit("decide", {"retyped": right})
    assert "No other case" in queue
    hw.grade()
    assert hw.marks["1001"] == 6
    assert hw.events("Tutor A")
    assert "withdrawn" in queue.submit("undo")
    hw.grade()
    assert hw.statuses("1001")["2.b"] == "review"


def test_retyping_shows_follow_through_and_stores_nothing(portal, hw):
    hw.grade({"a.txt": hw.key("1001", answer="")})
    log = run("log", hw.sheet)
    trial = portal.enter("Tutor A").case("1001", part="2.w").submit("decide", {"retyped": "(91, 17)"}, to="try")
    assert len(trial.root.xpath("//p[@class='parts']/span")) == len(
        [key for key in hw.answers("1001") if key.startswith("2.")]
    )
    assert "Read as <code>(91, 17)</code>" in trial.response.text
    assert 'class="verdict wrong"' in trial.response.text
    assert run("log", hw.sheet) == log


def test_a_rubric_is_ticked_and_the_comment_is_offered_again(portal, hw):
    for student in ("1001", "1002"):
        portal.enter(student).hand_in(typed(hw, student), files={"files": ("proof.jpg", photo())})
    case = portal.enter("Tutor B").get("desk/hw/").submit("next", {"exercise": 3})
    assert case.follow(case.root.xpath("//img/@src")[0]).response.headers["content-type"] == "image/jpeg"
    assert "No criterion is ticked" in case.submit("decide", {"do": "marks"})
    following = case.submit("decide", {"do": "marks", "tick": "Names the Gram matrix", "comment": "And so?"})
    assert "Sample Student 2" in following
    assert following.root.xpath("//datalist/option/@value") == ["And so?"]
    queue = following.submit("decide", {"do": "marks", "marks": "2,5"})
    assert ("Exercise 3: 3 of 4 marks" in queue, "Exercise 3: 2.5 of 4 marks" in queue) == (True, True)
    hw.grade()
    assert (hw.marks["1001"], hw.marks["1002"]) == (9, 8.5)
    assert "And so?" in hw.feedback("1001")


def test_two_tutors_get_different_cases_and_never_overwrite(portal, hw):
    hw.grade({f"{student}.txt": hw.key(student) for student in ("1001", "1002")})
    first, second = (portal.enter(name).get("desk/hw/").submit("next") for name in ("Tutor B", "Tutor C"))
    assert [page.fields("decide")["of"] for page in (first, second)] == ["1001", "1002"]
    assert "No other case" in portal.enter("Tutor A").get("desk/hw/").submit("next")
    second.visitor.get("desk/hw/")
    assert first.submit("next").fields("decide")["of"] == "1002"
    first = first.visitor.case("1001")
    same = second.visitor.case("1001")
    assert "Tutor B has this case open" in same
    first.submit("decide", {"do": "marks", "marks": "4"})
    assert "Tutor B has just decided" in same.submit("decide", {"do": "marks", "marks": "0"})
    hw.grade()
    assert hw.marks["1001"] == 10


def test_a_decision_on_an_overtaken_hand_in_is_not_stored(portal, hw):
    portal.enter("1001").hand_in({"3.answer": "First attempt."})
    case = portal.enter("Tutor A").case("1001")
    portal.enter("1001").hand_in({"3.answer": "Second attempt."})
    again = case.submit("decide", {"do": "none"})
    assert ("a new hand-in has just come" in again, "Second attempt." in again) == (True, True)


def test_a_decision_on_a_withdrawn_hand_in_does_not_fall_on_the_one_before(portal, hw):
    for attempt in ("First attempt.", "Second attempt."):
        portal.enter("1001").hand_in({"3.answer": attempt})
    case = portal.enter("Tutor A").case("1001")
    run("undo", hw.sheet, hw.events("hand-in of 1001")[-1])
    again = case.submit("decide", {"do": "none"})
    assert ("Not stored" in again, "First attempt." in again, hw.events("decision")) == (True, True, [])


def test_a_file_of_unknown_owner_is_assigned(portal, hw):
    hw.grade({"who.txt": "\n".join(f"{key} = {text}" for key, text in typed(hw, "1001").items())})
    case = portal.enter("Tutor A").get("desk/hw/").submit("next")
    assert ("Whose is this?" in case, "1.alpha = " in case) == (True, True)
    assert case.root.xpath("//datalist/option/@value") == ["1001 – Sample Student 1"]
    assert case.submit("rule", {"student": "1002"}).status == 422
    queue = case.submit("rule", {"student": "1001 – Sample Student 1"})
    hw.grade()
    assert hw.marks["1001"] == 6
    assert "Whose is this?" in queue.submit("undo")


def test_a_hand_in_after_the_release_is_ruled_on(portal, hw):
    portal.enter("1001").hand_in(typed(hw, "1001", b="99"))
    hw.grade()
    run("release", hw.sheet)
    portal.enter("1001").hand_in(typed(hw, "1001"))
    case = portal.enter("Tutor A").get("desk/hw/").submit("next")
    assert "does this count?" in case
    assert "of 10, provisional" in portal.enter("1001").get()
    case.submit("rule", {"way": 1})
    assert "6 of 10 Feedback" in portal.enter("1001").get()  # before any marking has run
    assert "Tutor A has just ruled on a hand-in" in case.submit("rule", {"do": "reject"})
    hw.grade()
    assert hw.marks["1001"] == 6


def test_a_german_desk_says_in_german_why_a_hand_in_waits(portal, hw):
    hw.edit("course.yaml", "secret:", "language: de\nsecret:")
    hw.grade({"1001.txt": hw.key("1002"), "who.txt": "2.b = 1"})
    tutor = portal.enter("Tutor B")
    assert "Die Angaben dazu, von wem die Abgabe stammt, passen nicht zusammen." in tutor.case("1001")
    unowned = tutor.case(f"#{hw.events('who.txt')[-1]}")
    assert "ließ sich niemandem zuordnen" in unowned
    hw.edit("sheets/hw.yaml", "compute-b, marks: 2, difficulty: easy", "compute-b, marks: 2, difficulty: hard")
    run("build", hw.sheet, "--reissue")
    assert "Wählen Sie die Fassung" in unowned.submit("rule", {"student": "1003"})


def test_handing_in_again_reopens_only_what_has_changed(portal, hw):
    student, tutor = portal.enter("1001"), portal.enter("Tutor A")

    def still_open():
        return [link.text.strip() for link in tutor.case("1001").root.xpath("//nav/a[@class='review']")]

    case = student.hand_in({}, files={"files": ("all.jpg", photo())}) and tutor.case("1001")
    for _ in typed(hw, "1001"):
        case = case.submit("decide", {"do": "key"})
    case.submit("decide", {"do": "marks", "tick": "Concludes"})
    student.hand_in({"2.b": "99"})
    assert still_open() == ["2(b)"]
    assert tutor.case("1001").fields("decide")["retyped"] == "99"


def test_a_german_desk_says_what_was_decided_before(portal, hw):
    hw.edit("course.yaml", "secret:", "language: de\nsecret:")
    student, tutor = portal.enter("1001"), portal.enter("Tutor A")
    student.hand_in({}, files={"files": ("all.jpg", photo())})
    tutor.case("1001", part="2.w").submit("decide", {"do": "blank"})
    tutor.case("1001", part="2.b").submit("decide", {"retyped": "-4"})
    tutor.case("1001", part="3.answer").submit("decide", {"do": "marks", "tick": "Concludes", "comment": "Warum?"})
    student.hand_in({}, files={"files": ("more.jpg", photo("red"))})
    blank, read, ticked = (tutor.case("1001", part=key) for key in ("2.w", "2.b", "3.answer"))
    assert "Die frühere Entscheidung: keine Antwort." in blank
    assert ("gelesen als -4." in read, read.fields("decide")["retyped"]) == (True, "-4")
    assert "Entscheidung: 1 von 4 Punkten; abgehakt: Concludes. Anmerkung: Warum?" in ticked


def test_a_late_ruling_gives_what_was_shown(portal, hw):
    student, tutor = portal.enter("1001"), portal.enter("Tutor A")
    student.hand_in(typed(hw, "1001", b="99") | {"3.answer": "A proof."})
    tutor.case("1001").submit("decide", {"do": "marks", "marks": "2,5"})
    hw.edit("sheets/hw.yaml", "exercises:", f"due: {in_hours(1)}\nexercises:")
    with patch("kktsheets.web.portal.guard.datetime") as clock:
        clock.now.return_value = datetime.now(UTC) + timedelta(hours=2)
        student.hand_in(typed(hw, "1001"))
    case, terminal = tutor.case("1001"), run("review", hw.sheet, typing="q\n")
    now = hw.results["1001"]["marks"]
    shown = (f"has {now:g} marks.", "It comes to 8.5 marks.", f"4.25 marks. That is {now - 4.25:g} less")
    assert [text for text in shown if text not in case] == []
    assert [text for text in (shown[0], ": 8.5 marks\n", ": 4.25 marks\n") if text not in terminal] == []
    case.submit("rule", {"way": 2})
    hw.grade()
    assert hw.marks["1001"] == 4.25


def test_a_student_sees_what_became_of_a_late_hand_in(portal, hw):
    student, tutor = portal.enter("1001"), portal.enter("Tutor A")
    first = student.hand_in({"2.b": "1"}).response.url.params["n"]
    hw.grade()
    run("release", hw.sheet)
    receipt = student.hand_in({"2.b": "2"})
    assert "Your hand-in of" in student.get("sheets/hw/")
    queue = tutor.case("1001").submit("rule", {"do": "reject"})
    sheet = student.get("sheets/hw/")
    assert all("was not accepted" in page for page in (sheet, student.get(), receipt.follow("")))
    assert sheet.root.xpath("//a[.='receipt']/@href") == [f"receipt?n={first}"]
    queue.submit("undo").submit("rule", {"way": 1})
    assert ("Your hand-in of" in sheet.follow(""), "has accepted it" in receipt.follow("")) == (False, True)


def test_answers_that_were_rejected_can_be_handed_in_again_with_more_time(portal, hw):
    hw.edit("sheets/hw.yaml", "exercises:", f"due: {in_hours(-1)}\nexercises:")
    portal.enter("1001").hand_in(typed(hw, "1001"))
    portal.enter("Tutor A").case("1001").submit("rule", {"do": "reject"})
    run("extend", hw.sheet, "1001", in_hours(1))
    portal.enter("1001").hand_in(typed(hw, "1001"))
    hw.grade()
    assert hw.marks["1001"] == 6


def test_the_log_is_in_the_courses_time(portal, hw):
    hw.edit("course.yaml", "secret:", "timezone: Asia/Tokyo\nsecret:")
    receipt = portal.enter("1001").hand_in({"2.b": "1"})
    hour = re.search(r"(\d\d):\d\d JST  1001", run("log", hw.sheet))[1]
    before, after = (datetime.now(UTC) + timedelta(hours=9, minutes=-ago) for ago in (5, 0))
    assert (receipt.status, int(hour) in (before.hour, after.hour)) == (200, True)


def test_a_comment_goes_with_every_decision(portal, hw):
    portal.enter("1001").hand_in({"1.alpha": "1", "2.w": "(91, 17)", "2.b": "99"})
    tutor, right = portal.enter("Tutor A"), hw.answers("1001")["2.b"]
    decisions = {
        "2.w": {"do": "key", "comment": "Hard to read."},
        "2.b": {"do": "marks", "retyped": right, "comment": "Mind the sign."},
        "3.answer": {"do": "blank", "comment": "Try it."},
        "1.alpha": {"do": "marks", "marks": "0"},
    }
    for key, fields in decisions.items():
        assert tutor.case("1001", part=key).submit("decide", fields).status == 200
    tutor.case("1001", part="2.w").submit("decide", {"do": "marks", "comment": "Write clearly."})
    hw.grade()
    parts = hw.results["1001"]["parts"]
    assert (hw.marks["1001"], parts["1.alpha"]["feedback"].endswith("Marks set by a tutor.")) == (2, True)
    assert all(text in hw.feedback("1001") for text in ("Write clearly.", "Mind the sign.", "Try it."))


def test_a_typed_proof_counts_instead_of_those_in_files(portal, hw):
    student, tutor = portal.enter("1001"), portal.enter("Tutor A")

    def written():
        return " ".join(tutor.case("1001", part="3.answer").root.xpath("string(//dl[@class='lines']/dd)").split())

    files = [("files", (f"{name}.txt", f"3.answer = The {name} proof.")) for name in ("first", "second")]
    checked = student.get("sheets/hw/").submit("./", {"do": "check"}, files)
    assert "The first proof. The second proof. (first.txt, second.txt)" in checked
    checked.submit("hand-in")
    assert written() == "The first proof. From portal/first.txt The second proof. From portal/second.txt"
    student.hand_in({"3.answer": "A new proof."})
    assert "counts instead of the answer in first.txt, second.txt" in student.get("sheets/hw/check")
    assert written().endswith("portal. It counts instead of the answer in portal/first.txt, portal/second.txt.")


def test_a_ruling_gives_a_range_and_only_a_loss_that_is_sure(portal, hw):
    student, tutor = portal.enter("1001"), portal.enter("Tutor A")
    student.hand_in(typed(hw, "1001") | {"3.answer": "A proof."})
    run("release", hw.sheet)
    student.hand_in({"1.alpha": ""})
    case = tutor.case("1001")
    assert "has 6 to 10 marks, with 1 part still open" in case
    assert re.search(r"still open. That is at least [\d.]+ less", case.text)  # the proof is the same in both
    case.submit("rule", {"do": "reject"}).submit("decide", {"do": "marks", "marks": "1"})
    student.hand_in(typed(hw, "1001") | {"3.answer": "A better proof."})
    case = tutor.case("1001")
    assert ("has 7 marks" in case, "It comes to 6 to 10 marks" in case, "less than" in case) == (True, True, False)
    assert ": 6 to 10 marks, with 1 part still open" in run("review", hw.sheet, typing="q\n")


def test_a_comment_stands_alone_and_does_not_outlive_its_verdict(portal, hw):
    student, tutor = portal.enter("1001"), portal.enter("Tutor A")
    student.hand_in(typed(hw, "1001", b="99") | {"3.answer": "A proof."})

    def then(key, **fields):
        assert tutor.case("1001", part=key).submit("decide", {"do": "marks"} | fields).status == 200
        verdict = Dossier.of(portal.site.state.sheets["hw"], "1001").marked()[key].verdict
        return verdict.status, verdict.remark

    assert then("2.b", marks="0.25", comment="Sloppy.") == then("2.b", marks="0.5") == ("partial", "Sloppy.")
    assert then("2.b", comment="Careless.") == ("partial", "Careless.")
    assert then("2.b", do="key") == ("correct", "")
    assert then("3.answer", do="none", comment="No.") == ("wrong", "No.")
    assert then("3.answer", comment="Why?") == ("wrong", "Why?")
    assert then("3.answer", tick=["Names the Gram matrix", "Concludes"]) == ("correct", "")
    assert then("2.w", comment="Neat.") == ("correct", "Neat.")
    student.hand_in({"2.w": "(91, 17)"})
    assert then("2.w") == ("wrong", "")
    assert tutor.case("1001", part="2.w").fields("decide")["comment"] == ""
    assert portal.enter("Tutor B").case("1002").submit("decide", {"do": "marks", "comment": "Where?"}).status == 422


def test_a_tutor_says_whether_the_working_for_a_round_number_is_an_attempt(portal, hw):
    sheet = hw.with_sheet("exercises: [{kind: margin-width, marks: 4}]", "margin")
    for student in ("1001", "1002", "1003"):
        portal.enter(student).hand_in({"1.norm_w_squared": "1/3 + 5/3 + 2 = 4", "1.width": "1"}, "margin")
    case = portal.enter("Tutor B").get("desk/margin/").submit("next")
    assert "1/3 + 5/3 + 2 = 4" in case.root.xpath("string(//dl[@class='lines'])")
    assert case.root.xpath("//button[@data-key='1' or @data-key='0']/@value") == ["attempt", "no-attempt"]
    decided = case.submit("decide", {"do": "no-attempt"}).visitor.case("1001", "margin", part="1.width")
    decided.submit("decide", {"reading": "1"}).submit("decide", {"do": "attempt"})  # a reading opens it again
    assert "Earlier:  1.norm_w_squared = 1/3 + 5/3 + 2 = 4" in run("review", sheet.sheet, typing="a\n0\n1\n")
    widths = [sheet.results[student]["parts"]["1.width"] for student in ("1001", "1002", "1003")]
    assert [each["marks"] / each["max_marks"] for each in widths] == [1, 0, 1]
    assert ("went on correctly" in widths[0]["feedback"], "no real attempt" in widths[1]["feedback"]) == (True, True)


def test_the_range_of_a_ruling_counts_what_a_wrong_choice_may_cost(portal, hw):
    choice = "{kind: choice, text: Which, right: [This], wrong: [That, Neither], marks: 2}"
    sheet = hw.with_sheet(f"due: {in_hours(-1)}\nexercises: [{{kind: compute-b, marks: 4}}, {choice}]", "choice")
    portal.enter("1001").hand_in(sheet.answers("1001") | {"2.answer": "1/2 ? ("}, "choice")
    assert "It comes to 2 to 6 marks" in portal.enter("Tutor A").case("1001", "choice")


def test_the_preview_has_the_marks_that_enter_stores(portal, hw):
    portal.enter("1001").hand_in(typed(hw, "1001", b="99"))
    case = portal.enter("Tutor A").case("1001", part="2.b")
    entered = {"marks": "0,25", "retyped": hw.answers("1001")["2.b"]}
    shown = case.submit("decide", entered, to="try").root
    assert shown.xpath("//p[@class='parts']/span[2]/b/text()") == ["0.25"]
    assert "The marks in the field m count" in shown.text_content()
    assert case.submit("decide", entered | {"marks": "9"}, to="try").root.get("class") == "verdict wrong"
    assert case.submit("decide", {"do": "marks"}, to="try").response.text == ""
    case.submit("decide", entered)
    assert Dossier.of(portal.site.state.sheets["hw"], "1001").marked()["2.b"].marks == 0.25


def test_a_typed_proof_overrules_no_photo_and_no_file_that_is_silent_on_it(portal, hw):
    files = [("files", ("rest.jpg", photo())), ("files", ("b.txt", "2.b = 1"))]
    portal.enter("1001").hand_in({"3.answer": "The first half."}, files=files)
    case = portal.enter("Tutor A").case("1001", part="3.answer")
    assert ("Typed in the portal." in case, "counts instead" in case) == (True, False)


def test_what_was_entered_stays_only_while_the_answer_is_the_same(portal, hw):
    student, entered = portal.enter("1001"), {"do": "marks", "tick": "Concludes", "marks": "1", "comment": "Why?"}
    student.hand_in({"3.answer": "First attempt."})
    case = portal.enter("Tutor A").case("1001")
    student.hand_in({"2.b": "1"})
    case = case.submit("decide", entered)
    assert (case.fields("decide")["comment"], "is cleared" in case) == ("Why?", False)
    student.hand_in({"3.answer": "Second attempt."})
    case = case.submit("decide", entered)
    assert [case.fields("decide").get(name) for name in ("tick", "marks", "comment")] == [None, "", ""]
    assert "is cleared. Your comment was: “Why?”" in case


def test_a_hand_in_within_an_extension_is_offered_no_deduction(portal, hw):
    student = portal.enter("1001")
    hw.edit("sheets/hw.yaml", "exercises:", f"due: {in_hours(-1)}\nlate: {{share: 1/2}}\nexercises:")
    run("extend", hw.sheet, "1001", in_hours(1))
    student.hand_in({"2.b": "1"})
    assert "A later hand-in" in student.get("sheets/hw/")
    run("release", hw.sheet)
    assert student.get("sheets/hw/feedback").status == 200
    sheet = student.get("sheets/hw/")
    assert ("A later hand-in" in sheet, "only if a tutor accepts" in sheet) == (False, True)
    student.hand_in({"2.b": "2"})
    case = portal.enter("Tutor A").case("1001")
    assert ("came within that time" in case, "% of its marks" in case) == (True, False)


def test_a_tutors_reading_of_a_photo_is_not_shown_as_typed(portal, hw):
    portal.enter("1001").hand_in({}, files={"files": ("all.jpg", photo())})
    portal.enter("Tutor A").case("1001", part="2.b").submit("decide", {"do": "key"})
    run("release", hw.sheet)
    feedback = portal.enter("1001").get("sheets/hw/feedback").root
    written, read, key = (each.text_content() for each in feedback.xpath("//*[@class='verdict correct']//dd"))
    assert (written, read) == ("(read by a tutor)", key)


def test_a_hand_in_without_a_time_after_a_late_one_is_offered_with_the_deduction(portal, hw):
    hw.edit("sheets/hw.yaml", "exercises:", "due: 2026-03-28 10:00\nlate: {share: 3/4}\nexercises:")
    run("grade", hw.sheet, hw.put("a.txt", hw.key("1001")), "--received", "2026-03-28 11:00")
    run("grade", hw.sheet, hw.put("b.txt", hw.key("1001") + "\n# checked again\n"))
    page = portal.enter("Tutor A").case("1001")
    assert "follows a hand-in that came late" in page
    assert re.search(r"75\s?%|3/4", page.response.text)


def test_the_desk_says_what_is_late_and_how_many_hand_ins_wait(portal, hw):
    hw.edit("sheets/hw.yaml", "title: Homework", f"title: Homework\ndue: {in_hours(-2)}\nlate: {{share: 1/2}}")
    student, tutor = portal.enter("1001"), portal.enter("Tutor A")
    student.hand_in(typed(hw, "1001"))
    assert "50% of the total will count" in tutor.case("1001")
    run("release", hw.sheet)
    for b in ("17", "18"):
        student.hand_in(typed(hw, "1001", b=b))
    assert "It also came late" in (ruling := tutor.case("1001"))
    assert "2 hand-ins of theirs wait" in ruling
    assert "of theirs wait" not in ruling.submit("rule", {"do": "reject"})


def test_a_decision_that_went_with_its_hand_in_is_not_offered_for_undoing(portal, hw):
    hw.grade({"a.txt": hw.key("1001")})
    run("override", hw.sheet, "1001", "2.b", "0", "--reason", "Copied")
    tutor = portal.enter("Tutor A")
    assert tutor.get("desk/hw/").root.xpath("//button[@name='event']")
    run("undo", hw.sheet, *hw.events("graded inbox"))
    assert not tutor.get("desk/hw/").root.xpath("//button[@name='event']")


def test_entries_for_a_photo_outlast_a_change_elsewhere(portal, hw):
    student, tutor = portal.enter("1001"), portal.enter("Tutor A")
    student.hand_in(typed(hw, "1001"), files={"files": ("proof.jpg", photo())})
    case = tutor.case("1001", part="3.answer")
    student.hand_in(typed(hw, "1001", b="17"))
    refused = case.submit("decide", {"do": "marks", "marks": "2", "comment": "Nearly."})
    assert (refused.status, refused.fields("decide")["comment"]) == (422, "Nearly.")


def test_a_student_is_found_by_a_whole_name_and_without_accents(portal, hw):
    hw.put("roster.csv", "id,name\n1001,Sample Alt\n1002,Sample Altmann\n1003,Sample Çelik")
    desk = Desk(portal.site.state.queues["hw"], Person("tutor", "T", "T"))
    assert list(map(desk.student_called, ("Sample Alt", "celik", "alt"))) == ["1001", "1003", None]


def test_ticks_show_the_marks_with_which_they_replace_those_set_by_hand(portal, hw):
    portal.enter("1001").hand_in({"3.answer": "A proof."})
    tutor = portal.enter("Tutor A")
    tutor.case("1001", part="3.answer").submit("decide", {"do": "marks", "marks": "0.5"})
    case = tutor.case("1001", part="3.answer")
    assert "set by hand" in case
    shown = case.submit("decide", {"do": "marks", "tick": "Concludes", "comment": "Why?"}, to="try").root
    assert "Why?" in shown.text_content()
    assert shown.xpath("//p[@class='parts']/span/b/text()") == ["1"]


@pytest.mark.parametrize(("text", "offered"), [("siehe Foto", []), ("see page 2", []), ("w1 = 3", ["(3, 0)"])])
def test_no_reading_is_made_up_for_a_pointer_to_a_photo(portal, hw, text, offered):
    portal.enter("1001").hand_in({"2.w": text}, files={"files": ("all.jpg", photo())})
    assert portal.enter("Tutor A").case("1001", part="2.w").root.xpath("//*[@name='reading']/@value") == offered
