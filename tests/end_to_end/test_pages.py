"""The practice page on its real server, and the report, in a real browser where there is one."""

import json
import re
import shutil

import httpx
import pytest
from lxml import html
from markupsafe import Markup
from playwright.sync_api import expect

from generator.exact.vectors import times
from generator.families.svm.letters import COORDINATES
from kktsheets.course.folder import Sheet
from kktsheets.output.mathml import for_pages
from kktsheets.web.practice import Practice, variant
from tests.support.app import Course, run, tree, zipped
from tests.support.examples import SAMPLED, B, dataset, exercise, keys, request, spelled
from tests.support.portal import served

pytestmark = pytest.mark.xdist_group("pages")
RED = "#b3261e"
DRAW = "  - kind: draw\n"


@pytest.fixture(scope="module")
def address(built, tmp_path_factory):
    course = Course(shutil.copytree(built.root, tmp_path_factory.mktemp("served") / "course"))
    course.sheet.write_text(course.sheet.read_text() + DRAW)
    before = tree(course.root)
    with served("serve", course.sheet) as address:
        yield address
    assert tree(course.root) == before, "the page stores nothing"


def practice(built, *requests):
    sheet = Sheet.open(built.sheet)
    return Practice(sheet.style, requests or tuple(sheet.settings.exercises))


@pytest.mark.parametrize("kind", SAMPLED)
def test_every_kind_can_be_practised(built, kind):
    page = practice(built, request(kind))
    ex = variant(page, 1, "a")
    answers, parts = keys(ex), ex.parts
    assert (
        page.exercise(1, "a").count('class="hint"')
        == page.check(1, "a", answers).count("verdict correct")
        == len(parts)
    )
    assert "verdict" in page.check(1, "b", answers)
    assert 'class="result"' in page.solution(1, "a", {})


def test_a_choice_shows_its_options_but_not_which_hold(built):
    def shown(right, wrong):
        return practice(built, request("choice", text="Which?", right=[right], wrong=[wrong])).exercise(1, "a")

    assert shown("Convex", "Concave") == shown("Concave", "Convex")
    assert "Concave" in shown("Convex", "Concave")


def test_the_instructors_own_data_is_never_practised(built):
    assert dataset(variant(practice(built, request("find-alpha", data=B)), 1, "a")) != dataset(
        exercise("find-alpha", B)
    )


def test_requests_are_capped_and_nothing_else_is_reachable(address):
    assert address.startswith("http://127.0.0.1:")
    with httpx.Client(base_url=address, trust_env=False) as client:
        assert client.post("exercise/1/a/check", content=b"x" * 40_000).status_code == 413
        assert client.post("exercise/1/a/check", json={"alpha": 1}).status_code == 400
        assert "over a limit" in client.post("exercise/3/a/check", json={"b": "9^9^9"}).text
        for path in ("exercise/9", "course.yaml", "exercise/1/..%2Froster.csv", "records/week01/issued.json"):
            assert client.get(path).status_code in (404, 405)


def test_a_file_is_read_but_not_judged(address, built):
    with httpx.Client(base_url=address, trust_env=False) as client:
        page = client.post("file?name=a.txt", content=built.key("1001", b="<img src=x>").encode()).text
        assert "cannot be read" in client.post("file?name=a.png", content=b"\x89PNG").text
    assert "1.alpha" in page
    assert not any(word in page for word in ("<img", "orrect", "rong"))


def test_a_student_practises_by_keyboard_on_a_phone(address, browser, built):
    page, requested = browser.new_page(viewport={"width": 360, "height": 740}), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(address)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.wait_for_url("**/exercise/1/*")
    doubled = [str(2 * a) for a in variant(practice(built), 1, page.url.rsplit("/", 1)[1]).instance.alpha]
    expect(page.get_by_role("img", name="Plot of the data")).to_be_visible()
    page.get_by_label("Which points").focus()
    page.keyboard.type("1 @<b>x</b>")
    expect(page.locator("#reading-margin_points")).to_contain_text("<b>x</b>")
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    expect(page.locator("#hint-margin_points p")).to_be_in_viewport()
    page.keyboard.type("; ".join(doubled))
    expect(page.locator("#reading-alpha mfrac").first).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator(".verdict.partial")).to_contain_text("twice what it should be")
    assert (page.locator(".holds").count(), page.locator(".fails").count()) == (4, 1)
    expect(page.get_by_role("img", name="Your own boundary")).to_be_visible()
    expect(page.locator("#solution")).to_be_hidden()
    page.get_by_role("button", name="Show the solution").press("Enter")
    expect(page.locator("#solution")).to_contain_text("Stationarity")
    expect(page.get_by_role("heading", name="Worked solution")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert all(url.startswith(address) for url in requested)


def text_of(page):
    return " ".join(html.fromstring(f"<div>{page}</div>").text_content().split())


def checked(built, kind, answers):
    """`answers` makes values from the instance."""
    page = practice(built, request(kind))
    ex = variant(page, 1, "a")
    values = answers(ex.instance)
    return page.check(1, "a", {p.name: spelled(ex, p, values[p.name]) for p in ex.parts if p.name in values})


@pytest.mark.parametrize(("kind", "unchecked"), [("solve-svm", 5), ("soft-margin", 7)])
def test_no_optimal_value_stands_in_for_an_answer_that_is_still_to_come(built, kind, unchecked):
    page = checked(built, kind, lambda ex: {"w": times(2, ex.w)})
    assert page.count('class="unchecked"') == unchecked
    assert "<figure" not in page, "without b there is no plane"


def test_the_plot_says_what_it_shows(built):
    right = checked(built, "compute-b", lambda ex: {"w": ex.w, "b": ex.solution.b})
    assert ("is the optimal one" in right, RED in right) == (True, False)
    far = checked(built, "compute-b", lambda ex: {"w": ex.w, "b": ex.solution.b + 1000})
    assert ("no boundary within the plot" in far, "Dash-dotted" in far, "is drawn too" in far) == (True, False, False)
    beside = checked(built, "compute-b", lambda ex: {"w": ex.w, "b": ex.solution.b + max(ex.optimum.margins) + 3})
    assert ("Dash-dotted" in beside, RED in beside) == (True, True)
    assert "the conditions take the optimal" in checked(built, "find-alpha", lambda ex: {"alpha": times(2, ex.alpha)})


def test_so_does_that_of_a_regression(built):
    right = checked(built, "regression", lambda ex: {"w": ex.w, "b": ex.b})
    assert ("is the optimal one" in right, RED in right) == (True, False)
    assert "outside the plot" in checked(built, "regression", lambda ex: {"w": ex.w, "b": ex.b + 1000})


def test_a_part_that_waits_on_an_ambiguous_one_says_so(built):
    answers = {"norm_w_squared": "1 + 2 = 4", "width": "1"}
    page = text_of(practice(built, request("margin-width")).check(1, "a", answers))
    assert "(b) Not judged" in page
    assert "Your answer to (a) can be read in more than one way" in page


def test_a_file_is_read_as_grade_would(built):
    page, key = practice(built), built.key("1001", margin_points="(1, -2), (3, 4)")
    found = text_of(page.try_file("all.zip", zipped({"a.txt": key, "__MACOSX/._a.txt": "", "b.png": b"\x89PNG"})))
    assert all(words in found for words in ("all.zip/a.txt", "by their coordinates", "b.png", "cannot be read"))
    assert not any(words in found for words in ("MACOSX", "A form that works", "right file"))
    assert "is for the sheet “week02”" in page.try_file("a.txt", key.replace("week01", "week02").encode())


def test_a_corrected_file_is_read_again(address, browser, tmp_path):
    page, file = browser.new_page(), tmp_path / "answers.txt"
    page.goto(address)
    for b in ("4711", "4712"):
        file.write_text(f"3.b = {b}")
        page.locator("#file").set_input_files(file)
        expect(page.locator("#file-result")).to_contain_text(b)
        expect(page.locator("#file")).to_have_value("")


def test_a_dragged_line_is_marked_and_all_survives_a_reload(address, browser, built):
    pages = practice(built, *Sheet.open(built.sheet).settings.exercises, request("draw"))
    ex, page = variant(pages, 5, "a"), browser.new_page(viewport={"width": 390, "height": 740})
    page.goto(f"{address}exercise/5/a")
    page.get_by_role("button", name="Draw").first.click()
    frame, (line,) = json.loads(page.locator("[data-mapping]").get_attribute("data-mapping")), ex.key(ex.parts[0])
    left, bottom, right, top = (int(2 * edge) for edge in frame["box"])
    (p, q), constant = map(line.coefficient, COORDINATES[:2]), line.coefficient()
    halves = [(u, v) for u in range(left, right) for v in range(bottom, top) if p * u + q * v + 2 * constant == 0]
    area = page.locator(".overlay").bounding_box()
    zoom, (x, y), half = area["width"] / frame["size"][0], frame["origin"], frame["unit"] / 2
    for handle, (u, v) in zip(page.locator(".overlay circle:visible").all(), (halves[0], halves[-1]), strict=True):
        handle.hover()
        page.mouse.down()
        page.mouse.move(area["x"] + zoom * (x + half * u), area["y"] + zoom * (y - half * v))
        page.mouse.up()
    held = []
    page.route("**/check", lambda route: held.append(route), times=1)
    with page.expect_request("**/check"):
        page.get_by_role("button", name="Check").click()
    expect(page.get_by_role("status")).to_have_text("One moment …")
    held[0].continue_()
    expect(page.locator(".verdict.correct")).to_contain_text("(a) Correct")
    assert RED not in page.locator("#result").inner_html()

    page.get_by_text("Hint for (b)").click()
    page.get_by_role("button", name="Show the solution").click()
    drawn = page.locator("#part-boundary").input_value()
    page.reload()
    expect(page.locator("#part-boundary")).to_have_value(drawn)
    for kept in (".verdict.correct", "#hint-margin_plus p", "#solution .result", "#reading-boundary .caption"):
        expect(page.locator(kept)).to_be_visible()
    expect(page.locator(".overlay line:not(.absent)")).to_have_count(1)
    page.locator("#part-boundary").fill("u = 99")
    expect(page.get_by_text("You have changed your answers")).to_be_visible()
    expect(page.locator(".verdict.correct")).to_have_css("border-left-color", "rgb(213, 217, 224)")


def test_a_long_formula_is_cut_before_its_relations_and_loses_nothing():
    side = "<mn>1234</mn><mo>+</mo><mo form='prefix'>−</mo><mn>56789</mn>"
    cut = html.fromstring(for_pages(f"<math>{side}<mo>&lt;</mo>{side}</math>"))
    assert [each.text_content() for each in cut.iter("math")] == ["1234", "+−56789", "<1234", "+−56789"]
    assert len(cut.find_class("side")) == 2


def on_a_phone(browser, content):
    page = browser.new_page(viewport={"width": 390, "height": 740})
    page.set_content(content)
    return page, page.evaluate(
        """[...document.querySelectorAll("html, main *:not(svg, svg *, math *)")]
        .filter((e) => e.clientWidth && e.scrollWidth > e.clientWidth + 2).map((e) => e.textContent.slice(0, 80))"""
    )


def test_long_solutions_and_nine_points_fit_a_phone(browser, built):
    pages = practice(built, request("dual-problem"), request("soft-margin"), request("support-vectors", "hard"))
    task = Markup(re.search("<section>.*?</section>", pages.exercise(3, "a"), re.DOTALL)[0])
    body = pages.solution(1, "a", {}) + pages.solution(2, "a", {}) + task
    assert on_a_phone(browser, pages.style.writer("html").page("sheet.html.j2", id="", body=body))[1] == []


def test_the_html_sheet_fits_a_phone_and_names_its_headers(browser, course):
    run("export", course.sheet, "--to", "html", "--student", "1001")
    page, cut_off = on_a_phone(browser, next((course.out / "export").rglob("*.html")).read_text())
    assert cut_off == []
    nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    names = {(node["role"]["value"], node["name"]["value"]) for node in nodes if "name" in node}
    assert {name for role, name in names if role == "rowheader"} == {"x i", "y i", "α i"}
    assert any(role == "heading" and name.endswith(" 4 marks") for role, name in names)


def test_the_report_in_a_browser(browser, course):
    course.put("roster.csv", "id,group\n1001,<script>document.title='x'</script>\n1002,B\n1003,B")
    course.grade({"a.txt": course.key("1001", alpha="(0, 0, 0, 0, -1)"), "b.txt": course.key("1002")})
    page, requested = browser.new_page(), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto((course.out / "report.html").as_uri())
    expect(page.get_by_role("row", name="Dual feasibility Exercise 1 1 of 2 50 % 0")).to_be_visible()
    expect(page.get_by_role("rowheader", name="<script>").first).to_be_visible()
    assert (page.title(), len(requested), page.locator("svg rect").count()) == ("Duality and KKT: class report", 1, 10)
    assert page.get_by_role("table", name=re.compile(".")).count() == page.locator("table:has(thead th)").count() > 3
    for media, width in (("screen", 390), ("print", 642)):  # a phone; the text of an A4 page
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 800})
        edges = page.locator("table, svg").evaluate_all("all => all.map(each => each.getBoundingClientRect().right)")
        assert max(edges) <= width
