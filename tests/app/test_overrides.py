"""A course's own templates."""

import pytest

from tests.support.app import pdf_text, run


def sheet_text(course):
    run("build", course.sheet)
    return " ".join(pdf_text(course.out / "handout" / "1001" / "sheet.pdf").split())


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        ("kinds/compute-b.typ.j2", "%% title\nen: Own title\n", "Exercise 3: Own title"),
        ("families/svm/kinds/compute-b.typ.j2", "%% ask.w\nOwn question\n", "Own question"),
        ("kinds/compute-b.typ.j2", "    %%title\n    EN: Own title\n    DE: Titel\n", "Exercise 3: Own title 4 marks"),
        ("wording/sheet.typ.j2", "%% setting\nOwn setting, span ${{ span }}$\n", "Own setting, span 2"),
        ("wording/parts.typ.j2", "%% ask.w\n{{ say('mine') }}\n%% mine\nOwn question\n", "Own question"),
        ("layout.typ.j2", "%% data\n{{ problem.size }} own points {{ ex.candidate is none }}\n", "5 own points"),
        ("sheet.typ.j2", "{{ say('preamble') }}\nOwn sheet {{ say('setting') }}\n", "Own sheet Setting."),
    ],
)
def test_an_override_goes_by_its_file_name_and_section(course, name, text, shown):
    course.put(f"templates/{name}", text)
    assert shown in sheet_text(course)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("kinds/compute_b.typ.j2", "%% title\nOwn\n", "did you mean compute-b.typ.j2"),
        ("kinds/compute-b.typ", "%% title\nOwn\n", "did you mean compute-b.typ.j2"),
        ("kinds/compute-b.typ.j2", "%% titel\nOwn\n", "did you mean `%% title`"),
        ("kinds/compute-b.typ.j2", "%% task\nde: Eigene Aufgabe\n", "has no line `en:`"),
        ("kinds/compute-b.typ.j2", "%% task\n{% if %}\n", "`%% task` is faulty"),
        ("kinds/compute-b.typ.j2", "% title\nen: Own\n", "nothing in it is used"),
        ("steps.typ.j2", "%% task\nOwn\n", "belongs to a kind"),
        ("mistakes.typ.j2", "%% mistake.w-sign-reversed\nOne line\n", "needs three lines"),
    ],
)
def test_an_override_that_would_not_work_is_refused_by_name(course, name, text, message):
    course.put(f"templates/{name}", text)
    printed = run("build", course.sheet, status=2)
    assert message in printed
    assert name.rpartition("/")[2] in printed


def test_a_title_may_use_the_exercise_and_a_mistake_may_be_reworded(course):
    course.put("templates/kinds/compute-b.typ.j2", "%% title\nA plane for {{ problem.size }} points\n")
    course.put("templates/wording/mistakes.typ.j2", "%% mistake.b-sign-reversed\nOwn title\nOwn story.\nOwn check.\n")
    b = course.answers("1001")["3.b"]
    assert "Own title" in course.grade({"a.txt": course.key("1001", b=f"-({b})")})
    assert "Own story. Own check." in course.results["1001"]["parts"]["3.b"]["feedback"]
    assert "A plane for 5 points" in (course.out / "report.html").read_text(encoding="utf-8")
