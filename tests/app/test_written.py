"""The instructor's own exercises: a text for a tutor, and a choice."""

import io
import os
import re
import shutil
import subprocess
from fractions import Fraction
from itertools import combinations

import pytest
from lxml import etree
from PIL import Image

from generator.variants import make_exercise
from graders.answer_file import parse_answer_file
from graders.judge import judge
from graders.keys import Slots
from kktsheets.course.folder import Sheet
from kktsheets.services.deciding import Dossier, decide
from kktsheets.store.opening import open_issued
from tests.support.app import pdf_text, run
from tests.support.examples import USUAL, drawn, request

SHEET = r"""exercises:
- kind: compute-b
- kind: text
  title: {en: Weak duality, de: Schwache Dualität}
  text: |
    Show that $\max_\alpha \min_w L \le \min_w \max_\alpha L$, for *any* α.

    ![A saddle](saddle.png){width=3cm}
  solution: The secret is $L(w, \alpha)$.
  rubric: {Both problems: 1, The chain: 2, A sign lost: -0.5}
- kind: choice
  text: Which hold?
  right:
  - {text: '$\sum_i \alpha_i y_i = 0$', reason: That is stationarity.}
  - Second truth
  wrong: {First falsehood: It is false., Second falsehood: So is this.}
"""
PROOF = "Let w be fixed.\nb = 0\n1) w = (1, 1)\n# by Exercise 1\nExercise 1 shows the rest."


@pytest.fixture
def own(course):
    Image.new("RGB", (40, 30), "blue").save(picture := io.BytesIO(), "png")
    course.put("templates/saddle.png", picture.getvalue())
    return course.with_sheet(SHEET)


def with_proof(course, student, proof=PROOF, **changes):
    return re.sub(r"2\.answer = .*", f"2.answer = {proof}", course.key(student, **changes))


def test_a_proof_waits_as_ordinary_work_and_its_lines_answer_nothing_else(own):
    assert "secret" not in own.handout("1001")
    printed = own.grade({"a.txt": with_proof(own, "1001"), "b.txt": with_proof(own, "1002", "")})
    assert "To mark by hand: 1 answer to 2.answer" in printed
    assert "Provisional" not in printed
    assert own.marks == {"1001": "6?", "1002": 6}
    assert own.results["1001"]["parts"]["2.answer"]["typed"] == PROOF


@pytest.mark.parametrize(
    "files",
    [
        {"1001.jpg": b"\xff\xd8\xff photo"},
        {"1001 proof.txt": "Aufgabe 2\nFix w. Then it is plain."},
        {"1001 proof.txt": "For each point the inner minimum lies below the outer maximum, and that is all."},
    ],
    ids=["photo", "heading", "no key"],
)
def test_a_proof_may_be_attached(own, files):
    own.grade({"a.txt": with_proof(own, "1001", "", b="17"), **files})
    assert own.statuses("1001") == {"1.b": "wrong", "2.answer": "review"}
    assert own.results["1001"]["parts"]["2.answer"]["basis"] == "by-hand"


@pytest.mark.parametrize("proof", [b"\xff\xd8\xff photo", "2.answer = Fix w."])
@pytest.mark.parametrize("first", [0, 1])
def test_a_proof_and_the_other_answers_may_come_one_after_the_other(own, proof, first):
    files = [{"a.txt": with_proof(own, "1001", "", b="17")}, {"1001.dat": proof}]
    own.grade(files[first])
    own.grade(files[1 - first], folder="later")
    assert own.statuses("1001") == {"1.b": "wrong", "2.answer": "review"}
    assert all(name in run("review", own.sheet, typing="q\n") for name in ("a.txt", "1001.dat"))


def test_a_rubric_can_change_while_marking_goes_on(own):
    own.grade({f"{s}.txt": with_proof(own, s) for s in ("1001", "1002", "1003")})
    run("review", own.sheet, typing="2 3\nMind the <sign>.\n7\nall\n\nq\n")
    assert own.marks == {"1001": 7.5, "1002": 9, "1003": "6?"}
    assert all(text in own.feedback("1001") for text in ("Mind the <sign>.", "✓ The chain", "✗ Both problems"))
    own.edit("sheets/hw.yaml", "The chain: 2", "The chain: 3")
    assert "1001: 7.5 → 8.5" in own.grade()
    own.edit("sheets/hw.yaml", "A sign lost", "The end: 1, A sign lost")
    run("build", own.sheet)
    own.grade()
    assert own.marks == {"1001": "8.5?", "1002": "10?", "1003": "6?"}
    run("review", own.sheet, "--exercise", "2", typing="2 3 4\n\nq\n")
    assert (own.marks["1001"], own.results["1001"]["max_marks"]) == (9.5, 11)
    assert "Mind the <sign>." in own.feedback("1001")


def test_a_choice_is_shuffled_and_its_key_can_be_corrected(own):
    assert len({own.answers(s)["3.answer"] for s in ("1001", "1002", "1003")}) > 1
    own.grade({"a.txt": with_proof(own, "1001", "")})
    assert all(reason in own.feedback("1001") for reason in ("That is stationarity.", "So is this."))
    own.edit("sheets/hw.yaml", "  - Second truth\n  wrong: {", "  wrong: {Second truth: It is not., ")
    assert "1001: 6 → 5.33" in own.grade()


@pytest.mark.parametrize(("options", "share"), [({}, -1), ({"negative": False}, 0), ({"bonus": True}, 0)])
def test_a_bonus_never_costs_marks(options, share):
    ex = make_exercise(request("choice", text="?", right=["yes"], wrong=["no"], **options), USUAL, b"")
    assert min(judge(ex, {"answer": letter})[0].share for letter in "AB") == share


@pytest.mark.parametrize(("right", "wrong"), [(1, 3), (2, 2), (3, 4)])
def test_any_way_of_guessing_earns_nothing_on_average(right, wrong):
    options = [f"option {n}" for n in range(right + wrong)]
    ex = make_exercise(request("choice", text="?", right=options[:right], wrong=options[right:]), USUAL, b"")
    for count in range(1, len(options) + 1):
        guesses = combinations("ABCDEFG"[: len(options)], count)
        assert sum(judge(ex, {"answer": ", ".join(guess)})[0].share for guess in guesses) == Fraction(0)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        *((text, {1, 3}) for text in ("A, C", "ac", "(a) und (c)", "Richtig sind A und C.", "c;a")),
        *((text, None) for text in ("A or C", "not B", "1, 3", "A, E", "bad", "A-C", "A ist falsch", "A?")),
    ],
)
def test_letters_are_read_or_go_to_review(typed, read):
    ex = make_exercise(request("choice", text="?", right=["a", "b"], wrong=["c", "d"]), USUAL, b"")
    (verdict,) = judge(ex, {"answer": typed})
    assert (verdict.reading and verdict.reading.value, verdict.status == "review") == (read, read is None)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("L(w, ", r"\\Lag(w, ", "line 9: exercise 2, solution: the formula"),
        ("saddle.png", "other.png", "the picture other.png must be"),
        ("Which hold?", r'"Is $\\alpha$ it?"', "double quotes"),
        ("rubric:", "marks: 5\n  rubric:", "adds up to 3"),
        ("  - Second truth", "  - Second: truth", "needs single quotes"),
    ],
)
def test_a_fault_in_a_text_is_pointed_at(own, old, new, message):
    assert message in run("build", own.put("sheets/new.yaml", re.sub(re.escape(old), new, SHEET)), status=2)
    assert not (own.root / "records" / "new" / "issued.json").exists()


@pytest.mark.parametrize("style", ["|", ">"])
@pytest.mark.parametrize(
    ("entry", "key"),
    [
        ("- kind: text\n  marks: 2\n  text: |\n    Why?\n    solution: The secret.\n", "solution"),
        ("- kind: text\n  marks: 2\n  text: |\n    Why?\n     Solution: |\n      The secret.\n", "Solution"),
        ("- kind: text\n  marks: 2\n  text: |\n    Why?\n    rubric:\n      The secret: 2\n", "rubric"),
        ("- kind: text\n  marks: 2\n  text: |\n    Why?\n    bonus: true\n", "bonus"),
        ("- kind: text\n  marks: 2\n  text: |\n    Why?\n    - kind: compute-b\n", "- kind"),
        ("- kind: choice\n  right:\n  - text: |\n      A\n      reason: True.\n  text: Which?\n  wrong: B\n", "reason"),
    ],
)
def test_a_key_that_is_indented_into_a_text_is_not_printed(course, style, entry, key):
    said = run("build", course.put("sheets/new.yaml", "exercises:\n" + entry.replace("|", style, 1)), status=2)
    assert re.search(f"line 6: exercise 1, \\w+: `{key}:` is indented", " ".join(said.split()))


def test_a_text_may_use_the_words_of_the_keys(course):
    text = "  text: |\n    Why?\n    Bonus: and why not?\n    **Solution:** ____\n"
    solution = "  solution: |\n    It is so.\n    Reason: it is.\n    Solution: as above.\n"
    sheet = course.with_sheet(f"exercises:\n- kind: text\n  title: 'Bonus: duality'\n  marks: 2\n{text}{solution}")
    assert "Bonus: and why not?" in sheet.handout("1001")


def test_it_is_in_every_output_and_its_solution_in_none_that_students_see(own):
    run("export", own.sheet, "--to", "html", "--student", "1001")
    page = (own.out / "export" / "html" / "1001.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("Weak duality", "<math", 'alt="A saddle"', "Second truth"))
    assert "Exercise 3 is left out" in run("export", own.sheet, "--to", "moodle-quiz", "--variants", "1")
    run("release", own.sheet)
    run("export", own.sheet, "--to", "moodle-quiz", "--variants", "1")
    quiz = etree.parse(own.out / "export" / "moodle-quiz" / "hw.xml")
    assert "secret" in quiz.findtext("question[@type='essay']/graderinfo/text")
    assert sorted(quiz.xpath("question[@type='multichoice']/answer/@fraction")) == ["-50", "-50", "50", "50"]
    assert "secret" in pdf_text(own.out / "staff" / "solutions" / "1001.pdf")
    assert "secret" not in page + pdf_text(own.out / "staff" / "sample-solution.pdf")


@pytest.mark.skipif(not (shutil.which("pandoc") and shutil.which("pdflatex")), reason="needs pandoc and pdflatex")
def test_latex_keeps_the_instructors_formulas(own):
    own.edit("course.yaml", "secret", "header: Some Institute\nlogo: saddle.png\nsecret")
    run("export", own.sheet, "--to", "latex", "--student", "1001")
    folder = own.out / "export" / "latex" / "1001"
    assert r"\(\max_\alpha \min_w L" in (folder / "exercise-2.tex").read_text(encoding="utf-8")
    subprocess.run(["pdflatex", "-halt-on-error", "solutions"], cwd=folder, check=True, capture_output=True)
    assert all(text in pdf_text(folder / "solutions.pdf") for text in ("Some Institute", "The secret is"))


WIDTH, B, TEXT = "- kind: margin-width\n", "- kind: compute-b\n", "- {kind: text, text: Prove it., marks: 3}\n"
PHOTO = {"1001/proof.jpg": b"\xff\xd8\xff photo"}


@pytest.mark.parametrize("typed", ["", "-"])
def test_a_proof_counts_that_was_photographed_long_before_the_answers_came(course, typed):
    sheet = course.with_sheet(f"exercises:\n{B}{TEXT}")
    sheet.grade({"a.txt": re.sub(r"2\.answer =.*", f"2.answer = {typed}", sheet.key("1001"))})
    os.utime(path := sheet.put("1001.jpg", *PHOTO.values()), (1e9, 1e9))
    run("grade", sheet.sheet, path)
    assert sheet.statuses("1001") == {"2.answer": "review"}


@pytest.mark.parametrize("again", ["inbox", "proofs"])
@pytest.mark.parametrize("proof", [PHOTO, {"1001.txt": "2.answer = Fix w."}], ids=["photo", "typed"])
def test_naming_the_student_of_a_file_that_counts_drops_neither_answers_nor_proof(course, proof, again):
    sheet = course.with_sheet(f"exercises:\n{B}{TEXT}")
    sheet.grade({"a.txt": re.sub(r"2\.answer =.*", "2.answer =", sheet.key("1001"))})
    sheet.grade(proof, "proofs")
    assert "Recorded 0 new" in run("grade", sheet.sheet, sheet.root / again, "--student", "1001")
    assert sheet.statuses("1001") == {"2.answer": "review"}


def reissued(sheet, *exercises):
    run("build", sheet.put("sheets/hw.yaml", "".join(["exercises:\n", *exercises])), "--reissue")


@pytest.mark.parametrize(
    ("now", "proof", "is_first", "marks", "basis"),
    [
        ((B, TEXT), PHOTO, False, "4?", "by-hand"),
        ((B, TEXT), PHOTO, True, "4?", "by-hand"),
        ((B, TEXT, WIDTH), PHOTO, False, "7?", "by-hand"),
        ((WIDTH, B + "  difficulty: hard\n", TEXT), PHOTO, False, "7?", "by-hand"),
        ((WIDTH, B + "  difficulty: hard\n", TEXT), PHOTO, True, "7?", "by-hand"),
        ((WIDTH, B + "  difficulty: hard\n", TEXT), {"1001.txt": "3.answer = Fix w."}, False, "7?", "by-hand"),
        ((B, TEXT), {"1001.txt": "3.answer = Fix w."}, False, "4?", "which-issue"),
    ],
    ids=["deleted", "deleted, photo first", "moved", "changed", "changed, photo first", "typed", "typed, deleted"],
)
def test_a_proof_adds_to_the_answers_to_an_earlier_issue(course, now, proof, is_first, marks, basis):
    sheet = course.with_sheet(f"exercises:\n{WIDTH}{B}{TEXT}")
    files = [({"a.txt": re.sub(r"3\.answer =.*", "3.answer =", sheet.key("1001"))}, "inbox"), (proof, "proofs")]
    reissued(sheet, *now)
    for each in files[::-1] if is_first else files:
        sheet.grade(*each)
    parts = sheet.results["1001"]["parts"]
    assert (sheet.marks["1001"], parts[f"{now.index(TEXT) + 1}.answer"]["basis"]) == (marks, basis)
    assert not sheet.results["1001"].get("waiting")


def test_corrections_reach_those_who_answered_an_earlier_issue(course):
    def exercises(question, right, wrong, text, rubric):
        choice = f"- {{kind: choice, text: {question}, right: [{right}], wrong: [{wrong}]}}\n"
        return choice, f"- {{kind: text, text: {text}, solution: Solution {rubric}, rubric: {{All: {rubric}}}}}\n"

    sheet = course.with_sheet("".join(["exercises:\n", *exercises("Pick", "Apple", "Pear, Plumm", "Proof", 1)]))
    sheet.grade({"a.txt": with_proof(sheet, "1001", "Fix w.")})
    run("review", sheet.sheet, typing="all\n\nq\n")
    reissued(sheet, *exercises("Pick", "Apple", "Pear, Plum", "Prove it", 1))
    for question, right, wrong, marks in [
        ("Pick", "Apple", "Pear, Plum", 5),
        ("Pick", "Pear", "Apple, Plum", 2),
        ("Pick", "Plum", "Apple, Pear", "3?"),
        ("Pick one", "Apple", "Pear, Plum", 5),
        ("Pick no", "Pear, Plum", "Apple", "3?"),
    ]:
        reissued(sheet, *exercises(question, right, wrong, "Prove it", 3))
        sheet.grade()
        assert sheet.marks == {"1001": marks}
    assert "key of this exercise have changed" in sheet.feedback("1001")
    assert "Set the marks" in run("review", sheet.sheet, typing="a\n1\nr\nq\n")
    dossier = Dossier.of(open_issued(Sheet.open(sheet.sheet)), "1001")
    key, marked = next(iter(dossier.marked().items()))
    decide(dossier, key, "accepted as typed", retyped=marked.verdict.typed)
    sheet.grade()
    assert sheet.marks == {"1001": "3?"}
    run("review", sheet.sheet, typing="m\n2\nRight at the time\n")
    assert sheet.marks == {"1001": 5}


@pytest.mark.parametrize("proof", ["By minimax.", "\\begin{document}\nAs $L$ is convex,\nit holds.\n\\end{document}"])
def test_a_file_without_keys_may_be_the_proof_however_short(course, proof):
    hw = course.with_sheet("exercises: [{kind: compute-b}, {kind: text, text: Prove it., marks: 2}]")
    hw.grade({"1001/a.txt": hw.key("1001", answer=""), "1001/proof.txt": proof})
    assert (hw.statuses("1001"), hw.results["1001"]["parts"]["2.answer"]["typed"]) == ({"2.answer": "review"}, proof)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"\Z", "\n# Proof:\n# {}\n"),
        (r"(of its own\.)", r"\1 {}"),
        (r"# Write your answer here.*", "# {}"),
        (r"(# Write your answer here.*)", r"\1\n% {}"),
    ],
)
def test_a_proof_that_is_typed_as_a_comment_reaches_a_tutor(course, old, new):
    hw = course.with_sheet("exercises: [{kind: text, text: Why, marks: 1}, {kind: compute-b}]")
    blank = (hw.out / "handout" / "1001" / "answers.txt").read_text(encoding="utf-8")
    filled = re.sub(r"(2\.\w) = ", lambda found: found[0] + hw.answers("1001")[found[1]], blank)
    proof = "Take the maximum on the left, and then the minimum on the right."
    hw.grade({"a.txt": filled})
    assert hw.statuses("1001") == {"1.answer": "blank"}
    hw.grade({"b.txt": re.sub(old, new.format(proof), filled)}, "again")
    assert hw.statuses("1001") == {"1.answer": "review"}
    assert proof in hw.results["1001"]["parts"]["1.answer"]["typed"]


def test_the_rows_of_a_matrix_are_not_taken_for_a_proof():
    exercises = [drawn("dual-problem", 1)[0], make_exercise(request("text", text="Why?", marks=1), USUAL, b"")]
    rows = "[[10, -10, -15]" + ",\n [ -10 , 10 , 15 ]" * 2 + "]"
    assert parse_answer_file(f"1.matrix = {rows}\n2.answer =", Slots(exercises)).doubts == {}


def test_a_proof_that_is_carried_over_does_not_make_a_correction_a_whole_hand_in(course):
    hw = course.with_sheet("exercises: [{kind: compute-b}, {kind: text, text: Why, marks: 1}]")
    hw.grade({"a.txt": with_proof(hw, "1001", b="777")})
    hw.grade({"b.txt": f"student: 1001\n1.b = {hw.answers('1001')['1.b']}"}, "fix")
    assert hw.results["1001"]["parts"]["1.w"]["basis"] == "addendum"


@pytest.mark.parametrize(
    ("mail", "folder"),
    [
        ("Hello,\nhere is the rest.\n\nFor all w, b we have min L <= L <= max L.\nS. (1001)", "later"),
        ("Hallo,\nb muss -1/2 sein, sorry.", "later"),
        ("I forgot the multiple choice: A and C", "later"),
        ("Hallo,\nb muss -1/2 sein, sorry.", "inbox"),
        ("For all w, b we have min L <= L <= max L.", "inbox"),
        ("Ich habe Aufgabe 3 vergessen. Meine Antwort ist A, C.", "inbox"),
    ],
)
def test_prose_beside_the_answers_may_be_the_proof_or_correct_what_loses_marks(own, mail, folder):
    first = {"a.txt": re.sub(r"3\.answer = .*", "", with_proof(own, "1001", "The first half.", b="777"))}
    if folder == "later":
        own.grade(first)
    own.grade({"1001.txt": mail} | (first if folder == "inbox" else {}), folder)
    assert own.statuses("1001") == dict.fromkeys(("1.b", "2.answer", "3.answer"), "review")
    parts = own.results["1001"]["parts"]
    assert parts["1.b"]["typed"] == "777"
    assert all(text in parts["2.answer"]["typed"] for text in ("The first half.", mail.splitlines()[-1]))


def test_a_changed_proof_is_marked_again_by_its_rubric(own):
    own.grade({"a.txt": with_proof(own, "1001")})
    run("review", own.sheet, typing="1\n\n")
    own.grade({"b.txt": with_proof(own, "1001", "A better one.")}, "later")
    assert "The chain" in run("review", own.sheet, typing="all\n\n")
    assert own.marks == {"1001": 9}


def test_a_choice_can_be_set_to_any_marks_that_it_can_earn(own):
    own.grade({"a.txt": with_proof(own, "1001", "")})
    run("override", own.sheet, "1001", "3.answer", "--reason", "Softened", "--", "-1")
    assert own.results["1001"]["parts"]["3.answer"]["marks"] == -1
    assert "from -2 to 2" in run("override", own.sheet, "1001", "3.answer", "--reason", "No", "--", "-3", status=2)


def test_a_blank_proof_is_not_final_while_a_photo_has_no_owner(own):
    own.grade({"a.txt": with_proof(own, "1001", ""), "IMG_1.jpg": b"\xff\xd8\xff"})
    assert own.results["1001"]["provisional"]
    run("review", own.sheet, typing="reject\n")
    assert not own.results["1001"]["provisional"]
