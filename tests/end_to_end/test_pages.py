"""The practice page on its real server, and the report, in a real browser where there is one."""

import re
import shutil
import subprocess

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from kktsheets.course.folder import Sheet
from kktsheets.web.practice import Practice, variant
from tests.support.app import COMMAND, Course, tree
from tests.support.examples import SAMPLED, B, dataset, exercise, keys, request

pytestmark = pytest.mark.xdist_group("pages")
BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@pytest.fixture(scope="module")
def address(built, tmp_path_factory):
    course = Course(shutil.copytree(built.root, tmp_path_factory.mktemp("served") / "course"))
    with subprocess.Popen(
        [*COMMAND, "serve", course.sheet, "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        yield server.stdout.readline().split()[3]
        server.terminate()
    assert tree(course.root) == tree(built.root), "the page stores nothing"


@pytest.fixture(scope="module")
def browser():
    if not BROWSER:
        pytest.skip("browser tests: no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=["--disable-background-networking"])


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
    page.keyboard.press("Tab")
    page.keyboard.type("; ".join(doubled))
    expect(page.locator("#reading-alpha mfrac").first).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator(".verdict.partial")).to_contain_text("twice what it should be")
    assert (page.locator(".holds").count(), page.locator(".fails").count()) == (4, 1)
    expect(page.get_by_role("img", name="Your own boundary")).to_be_visible()
    page.get_by_role("button", name="Hint").focus()
    for shown in (1, 2):
        page.keyboard.press("Enter")
        expect(page.locator(".hint:visible")).to_have_count(shown)
    expect(page.locator("#solution")).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page.locator("#solution")).to_contain_text("Stationarity")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert all(url.startswith(address) for url in requested)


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
