"""init, build and the files of a course."""

import datetime
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pikepdf
import pypdfium2
import pytest
import xlsxwriter

from generator.errors import InputError
from generator.render import environment
from kktsheets.course.folder import Course as Folder
from kktsheets.course.folder import Sheet
from kktsheets.course.roster import load_roster
from kktsheets.course.settings import CourseSettings
from kktsheets.course.student import Student
from kktsheets.output.documents import handout_files, solution_source
from kktsheets.store.opening import open_issued
from tests.support.app import COMMAND, Course, pdf_text, run, tree


def issued(course):
    return json.loads((course.records / "issued.json").read_bytes())


def test_the_demo_runs_and_says_what_to_open(tmp_path):
    printed = subprocess.run(
        [*COMMAND, "demo", "--language", "de"], cwd=tmp_path, capture_output=True, check=True
    ).stdout.decode()
    files = re.findall(r":  +(.+\.(?:pdf|html))\s*$", printed.partition("Open these")[2], re.MULTILINE)
    assert len(files) == 4
    assert "Korrektur" in pdf_text(files[2])
    assert "Provisional" not in printed


def test_help_loads_nothing_heavy():
    printed = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, check=True
    )
    assert b"gradebook" in printed.stdout
    assert not re.search(rb"\| +(sympy|numpy|typst)\b", printed.stderr)


@pytest.mark.parametrize("week", ["week02", "week03"])
def test_the_example_sheets_build_and_their_keys_earn_full_marks(course, week):
    sheet, out = course.root / "sheets" / f"{week}.yaml", course.root / "out" / week
    run("build", sheet)
    run("grade", sheet, course.keys(week))
    assert [
        (e["marks"], e["max_marks"]) for e in json.loads((out / "results.json").read_bytes())["students"].values()
    ] == [(23, 23)] * 3


def test_handouts_hold_no_solution(built):
    assert sorted(tree(built.out / "handout")) == [
        f"{s}/{name}" for s in (1001, 1002, 1003) for name in ("answers.txt", "sheet.pdf")
    ]
    lines = (built.out / "handout" / "1001" / "answers.txt").read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if re.match(r"\d", line)] == [f"{key} = " for key in built.answers("1001")]
    assert "Sample Student 2" not in pdf_text(built.out / "handout" / "1001" / "sheet.pdf")


def test_out_can_be_deleted_and_made_again_the_same(course):
    course.grade({"a.txt": course.key("1001", b="17")})
    before, records = tree(course.out), tree(course.records)
    shutil.rmtree(course.root / "out")
    run("build", course.sheet)
    course.grade()
    assert (tree(course.out), tree(course.records)) == (before, records)


def test_adding_a_student_changes_nobody_else(course, built):
    course.put("roster.csv", (course.root / "roster.csv").read_text().replace("group\n", "group\n0042,New,,\n"))
    assert "1 of them made now" in run("build", course.sheet)
    assert tree(built.out / "handout").items() < tree(course.out / "handout").items()
    with_record = issued(course)["students"]
    shutil.rmtree(course.records)
    run("build", course.sheet)
    assert issued(course)["students"] == with_record


def test_each_sheet_in_print_starts_on_a_fresh_leaf(course):
    course.put("sheets/short.yaml", "exercises: [{kind: margin-width}]")
    run("build", course.root / "sheets" / "short.yaml")
    with pikepdf.open(course.root / "out" / "short" / "print.pdf", attempt_recovery=False) as printed:
        assert printed.check_pdf_syntax() == []
        assert [bool(page.obj.get("/Resources", {}).keys()) for page in printed.pages] == [True, False] * 3


def test_a_changed_exercise_needs_a_reissue_but_changed_marks_do_not(course):
    course.grade({"a.txt": course.key("1001")})
    course.sheet.write_text(course.sheet.read_text().replace("marks: 4", "marks: 8"))
    run("build", course.sheet)
    assert "1001: 16 → 20 (+4)" in course.grade()
    before = issued(course)
    course.sheet.write_text(course.sheet.read_text().replace("size: 5", "size: 6"))
    assert "exercise 1: size was 5, is now 6" in run("build", course.sheet, status=2)
    run("build", course.sheet, "--reissue")
    assert json.loads((course.records / "issued-1.json").read_bytes()) == before
    assert issued(course)["students"]["1001"][1:] == before["students"]["1001"][1:]
    course.grade()
    assert course.marks == {"1001": 20}  # by the sheet that was answered
    course.grade({"b.txt": course.key("1002")})
    assert course.statuses("1002") == {}


def test_names_print_as_they_are_and_ids_stay_inside_out(course):
    names = {"../../evil": 'Jörg #panic() $x_1$ <b> *ü* \\ "q" @a', "CON": "Nguyễn Thị Test // ]"}
    rows = (f'{student},"{name.replace(chr(34), chr(34) * 2)}"' for student, name in names.items())
    course.put("roster.csv", "\n".join(["id,name", *rows, "=1+1,测试 اختبار"]))
    run("build", course.sheet)
    assert sorted(path.name for path in (course.out / "handout").iterdir()) == ["%2E.%2F..%2Fevil", "%3D1+1", "%43ON"]
    text = " ".join(pdf_text(course.out / "print.pdf").split())
    assert all(name in text for name in names.values())
    run("grade", course.sheet, course.keys())
    assert {entry["marks"] for entry in course.results.values()} == {16}
    assert "\n'=1+1," in (course.out / "grades.csv").read_text(encoding="utf-8")


def test_a_courses_template_overrides_the_built_in_one(course):
    course.put("templates/kinds/compute-b.typ.j2", "%% title\nen: Our own title\n")
    run("build", course.sheet)
    assert "Exercise 3: Our own title" in pdf_text(course.out / "handout" / "1001" / "sheet.pdf")
    course.put("templates/sheet.typ.j2", "Only {{ name }}")
    environment.for_typst.cache_clear()  # as in a new process
    run("build", course.sheet)
    assert pdf_text(course.out / "handout" / "1001" / "sheet.pdf") == "Only Sample Student 1"
    course.put("templates/sheet.typ.j2", "{{ nmae }}")
    environment.for_typst.cache_clear()
    assert "nmae" in run("build", course.sheet, status=2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exercises:\n- kind: find-alfa", "did you mean `find-alpha`"),
        (
            "exercises:\n- kind: find-alpha\n  dificulty: easy",
            "item 1: unknown key `dificulty`; did you mean `difficulty`",
        ),
        ("exercises:\n- kind: find-alpha\n  marks: 1\n  marks: 2", "line 4 gives `marks` a second time"),
        (
            "exercises:\n- kind: find-alpha\n  data: {points: [[0,5, 1,5], [2,5, 3,5]], labels: [1, -1]}",
            "decimal commas",
        ),
        (
            "exercises:\n- kind: find-alpha\n  data: {points: [[0], [1], [2]], labels: [1, -1, 1]}",
            "exercise 1 (find-alpha): the classes are not separable",
        ),
        ("exercises: [", "not valid YAML"),
        ("title: x", "exercises: this key is missing"),
        ("a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60)), "aliases"),
        ("exercises: " + "[" * 5000, "nested too deeply"),
    ],
    ids=range(9),
)
def test_faults_in_a_sheet_file_are_named(course, text, message):
    printed = run("build", course.put("sheets/bad.yaml", text), status=2)
    assert "bad.yaml" in printed
    assert message in printed


def test_a_sheet_file_as_people_type_it(course, built):
    text = (
        "Title: Duality and KKT\r\nExercises:\r\n- Kind: Find_Alpha\r\n  Marks: 4,0\r\n  size: 05\r\n  dimension: 2\r\n"
    )
    course.sheet.write_bytes(
        (text + "- kind: check-kkt\r\n- kind: compute-b\r\n- kind: margin-width\r\n").encode("utf-16")
    )
    run("build", course.sheet)
    assert tree(course.out / "handout") == tree(built.out / "handout")


JOERG = Student("00123", "Jörg Muster", "j@example.org", "A")


@pytest.mark.parametrize(
    ("text", "encoding", "student"),
    [
        (
            "Teilnehmende, WS\n\nMatrikelnummer;Vorname;Nachname;E-Mail;Gruppe\n"
            "00123;Jörg;Muster;j@example.org;A\n;;;;\n",
            "cp1252",
            JOERG,
        ),
        ("Name\tVorname\tMatr.-Nr.\tE-Mail-Adresse\tGruppen\nMuster\tJörg\t00123\tj@example.org\tA\n", "utf-16", JOERG),
        (
            "First name,Last name,ID number,Email address,Groups\nJörg,Muster,00123,j@example.org,A\n",
            "utf-8-sig",
            JOERG,
        ),
        ("ID\n00123\n", "ascii", Student("00123")),
        ("id,name,role\n1001.0,A,Student\n7,B,Teacher\n", "ascii", Student("1001", "A")),
        ("id,Matrikelnummer\nab12,00123\n", "ascii", Student("00123", alias="ab12")),
        (
            '"FAMILY_NAME_OF_STUDENT";"FIRST_NAME_OF_STUDENT";"REGISTRATION_NUMBER"\n"One";"Sample";"03001001"\n',
            "ascii",
            Student("03001001", "Sample One"),
        ),
        (
            "Vorname,Nachname,ID-Nummer,E-Mail-Adresse\nJörg,Muster,,j@example.org\n",
            "utf-8",
            Student("j@example.org", "Jörg Muster", "j@example.org"),
        ),
        (
            "ID,Vollständiger Name,E-Mail-Adresse\nTeilnehmer/in7,Jörg Muster,j@example.org\n",
            "utf-8",
            Student("j@example.org", "Jörg Muster", "j@example.org"),
        ),
        (
            "Student,ID,SIS User ID,SIS Login ID,Section,Sheet (3)\n    Points Possible,,,,,10\n"
            '"One, Student",101,S001,sone,A,\n"Student, Test",9,,x,A,\n',
            "utf-8",
            Student("S001", "One, Student", "", "A", "sone", "101"),
        ),
    ],
    ids=range(10),
)
def test_rosters(tmp_path, text, encoding, student):
    (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
    assert load_roster(Folder(tmp_path, CourseSettings(secret="x"))) == [student]


def test_a_duplicate_id_names_both_rows(course):
    course.put("roster.csv", "id\nab1\n2\n\nAB1\n")
    assert "row 2 and again in row 5" in run("build", course.sheet, status=2)


def test_an_id_that_has_become_a_date_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "roster.xlsx") as book:
        page = book.add_worksheet()
        page.write(0, 0, "id")
        page.write_datetime(1, 0, datetime.date(2026, 3, 1), book.add_format({"num_format": "d-mmm"}))
    with pytest.raises(InputError, match="row 2: a spreadsheet has turned the id"):
        load_roster(Folder(tmp_path, CourseSettings(secret="x")))


def test_init_does_not_overwrite(built):
    assert "is a course already" in run("init", built.root, status=2)
    assert "not empty" in run("demo", built.root, status=2)


def test_kinds_lists_parts_and_options():
    assert all(word in run("kinds") for word in ("soft-margin", "norm_w_squared", "difficulty"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "x1,x2,y\n0,0,-1\n2,2,1\n3,0,1\n"),
        ("a.csv", "Daten\n\nNr;Klasse;x;y\n1;A;0,0;0\n2;B;2,0;2\n3;B;3;0\n"),
        ("a.csv", "0,0,0\n2,2,1\n3,0,1"),
        ("a.csv", "```\nlabel,x2,x1,note\n,cm,cm,\n-1,0,0,ok\n1,2,2,ok\n1,0,3,\n```"),
        ("a.txt", "0 0 -\n2 2 +\n3 0 +"),
        ("a.yaml", "points: [[0, 0], [2, 2], [3, 0]]\nlabels: [no, yes, yes]"),
    ],
    ids=range(6),
)
def test_solve_reads_tables(tmp_path, name, text):
    found = json.loads(run("solve", Course(tmp_path).put(name, text), "--json"))
    assert (found["w"], found["b"], found["alpha"], found["width"]) == (
        ["2/3", "1/3"],
        "-1",
        ["5/18", "1/6", "1/9"],
        "6*sqrt(5)/5",
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,label\n0,1-\n2,1", "numbers and names"),
        ("x,label\n#N/A,1\n2,1\n0,-1", "row 2"),
        ("a,b,label\n0,1,\n2,0,", "no label"),
    ],
)
def test_solve_does_not_guess(tmp_path, text, message):
    assert message in run("solve", Course(tmp_path).put("a.csv", text), status=2)


def test_solve_and_check(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        page = book.add_worksheet()
        for r, row in enumerate([(0, 0, -1), (2, 2, -1), (2, 0, 1)]):
            page.write_row(r, 0, row)
    data = tmp_path / "a.xlsx"
    assert "w = (1, -1)" in run("solve", data, "--pdf")
    assert "Stationarity" in pdf_text(tmp_path / "a.pdf")
    assert "b = " in run("solve", data, "--C", "1/8", "--kernel", "poly:2,1,1", "--pdf", tmp_path / "k.pdf")
    assert "Certificate" in pdf_text(tmp_path / "k.pdf")
    printed = run("check", data, "--w", "(6/7, -2/7)", "--b", "-15/7", "--alpha", "3/7, 1/7, 4/7")
    assert "Primal feasibility fails at x₃: y₃f(x₃) = −3/7 < 1." in printed
    assert "optimal." in run("check", data, "--w", "1,-1", "--b", "-1", "--alpha", "0.5 0.5 1")
    assert "--alpha: A vector with 3 entries" in run("check", data, "--b", "1", "--alpha", "1", status=2)


def test_a_document_is_the_same_whatever_was_typeset_before(course):
    marker = open_issued(Sheet.open(course.sheet))
    first, *others = (marker.variant(student) for student in marker.issued.roster)
    for other in others:
        handout_files([other])
    [(after_others, _)] = handout_files([first])
    program = "import sys; from generator.render.typeset import typeset as t; o = sys.stdout.buffer; "
    program += "o.write(t(sys.stdin.buffer.read().decode()))"
    alone = subprocess.run(
        [sys.executable, "-c", program], input=solution_source(first).encode(), capture_output=True, check=True
    )
    assert after_others[2] == alone.stdout
    for page in pypdfium2.PdfDocument(after_others[0]):
        text = page.get_textpage().get_text_range()
        assert f"· {first.student.id}" in text
        assert not any(other.student.id in text for other in others)


def test_a_fault_in_a_template_is_shown_with_its_line(course):
    course.put("templates/kinds/compute-b.typ.j2", "%% title\nA title #no-such-function(1)\n")
    printed = run("build", course.sheet, status=2)
    assert "unknown variable: no-such-function" in printed and "A title #no-such-function(1)" in printed
    assert "#eval" not in printed


def test_sheets_stay_made_when_print_pdf_cannot_be_replaced(course):
    course.put("roster.csv", "id,name\n1001,Another Name\n")
    (course.out / "print.pdf").unlink()
    (course.out / "print.pdf").mkdir()
    run("build", course.sheet, status=2)
    assert [path.name for path in (course.out / "handout").iterdir()] == ["1001"]
    (course.out / "print.pdf").rmdir()
    assert "0 of them made now" in run("build", course.sheet)
    assert "Another Name" in pdf_text(course.out / "print.pdf")


def test_a_damaged_sheet_is_named(course):
    damaged = course.put("out/week01/handout/1001/sheet.pdf", b"")
    (course.out / "print.pdf").unlink()
    assert f"{damaged} is damaged" in run("build", course.sheet, status=2)
    damaged.unlink()
    assert "1 of them made now" in run("build", course.sheet)


def test_a_missing_section_is_named(course):
    course.put("templates/kinds/compute-b.typ.j2", '%% title\n{{ say("nowhere") }}\n')
    assert "no section `%% nowhere` for the kind compute-b" in run("build", course.sheet, status=2)


def test_a_quiz_can_read_the_courses_files(course):
    course.put("templates/colours.typ", "#let ours = blue")
    course.put("templates/own.typ.j2", '%% picture\n#import "colours.typ": ours\n#circle(fill: ours)\n')
    assert "(4 questions)" in run("export", course.sheet, "--to", "moodle-quiz", "--variants", "1")


def test_help_begins_with_three_commands_and_gives_flags_no_value():
    first = run("--help").partition("Start here")[2].partition("Then")[0]
    assert [word for word in ("init", "build", "grade", "review") if f" {word} " in first] == ["init", "build", "grade"]
    assert "bool" not in run("--help") + run("build", "--help")


def test_the_version_is_the_newest_in_the_changelog():
    newest = (Path(__file__).parents[2] / "CHANGELOG.md").read_text(encoding="utf-8").split("## ")[1].split()[0]
    assert run("--version").strip() == f"kktsheets {newest}"
