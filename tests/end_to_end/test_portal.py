"""The portal's and the desk's scripts, on the real server and in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.paper.test_scans import pages
from tests.support import paper
from tests.support.app import run
from tests.support.lms import key, running
from tests.support.portal import links, served

pytestmark = pytest.mark.xdist_group("pages")


def test_teammates_type_on_two_devices_and_hand_in(browser, course):
    course.put("roster.csv", "id,name,team\n1001,Student One,T\n1002,Student Two,T\n1003,Student Three,")
    hw = course.with_sheet("title: Homework\nexercises: [{kind: compute-b}]")
    with served("portal", hw.root) as address:
        phone, laptop, requested = browser.new_page(viewport={"width": 360, "height": 740}), browser.new_page(), []
        phone.on("request", lambda request: requested.append(request.url))
        for page, student in ((phone, "1001"), (laptop, "1002")):
            page.goto(links(hw, "--url", address)[student])
            page.get_by_role("link", name="Homework").click()
        phone.get_by_label("(b) Find").fill("6/8")
        expect(phone.locator('[id="reading-1.b"] mfrac')).to_have_text("34")
        phone.reload()
        expect(phone.get_by_label("(b) Find")).to_have_value("6/8")
        laptop.get_by_label("(b) Find").fill("5")
        expect(laptop.get_by_role("alert")).to_contain_text("Student One has meanwhile written: 6/8")
        laptop.get_by_role("button", name="Take that").click()
        laptop.context.set_offline(True)
        laptop.get_by_label("(a) Find").fill(hw.answers("1001")["1.w"])
        laptop.get_by_role("button", name="Check and hand in").click()
        expect(laptop.get_by_role("status")).to_contain_text("Nothing was sent")
        laptop.on("dialog", lambda dialog: dialog.accept())
        laptop.route("**/draft", lambda route: route.abort())
        laptop.context.set_offline(False)
        laptop.reload()
        expect(laptop.get_by_label("(a) Find")).to_have_value(hw.answers("1001")["1.w"])
        laptop.unroute("**/draft")
        laptop.get_by_role("button", name="Check and hand in").click()
        laptop.get_by_role("button", name="Hand in for the team").click()
        expect(laptop.locator("#receipt")).to_be_visible()
        assert laptop.evaluate("sessionStorage.length") == 0
        assert phone.evaluate("document.documentElement.scrollWidth") <= 360
        assert all(url.startswith(address) for url in requested)
    hw.grade()
    assert [part["typed"] for part in hw.results["1001"]["parts"].values()] == [hw.answers("1001")["1.w"], "6/8"]


def test_a_hand_in_from_an_iframe_of_another_site(browser, course):
    hw = course.with_sheet("exercises: [{kind: compute-b}]")
    hw.put("records/lti-key.pem", key("tool").as_pem(private=True))
    with running() as lms, served("portal", hw.root) as address:
        run("lti", hw.root, "--issuer", lms.url, "--client-id", "client")
        lms.add_tool(address.rstrip("/"), None)
        page = browser.new_page()
        page.goto(f"{lms.url}/mod/lti/view.php?user=3")
        frame = page.frame_locator("iframe")
        frame.locator("[name='1.b']").fill("1/2")
        frame.locator("button[value=check]").click()
        frame.locator("form[action=hand-in] button").click()
        frame.get_by_text("Received on").wait_for()
        assert page.context.cookies() == []
    assert len(hw.events("1001")) == 1


def test_a_tutor_marks_scans_by_keyboard_alone(browser, course):
    hw = course.with_sheet("exercises: [{kind: compute-b, marks: 4}]")
    hw.grade({"stack.pdf": paper.through_the_copier([pages(hw, each)[0] for each in ("1001", "1002")])})
    with served("review", hw.sheet, "--web") as address:
        page = browser.new_page()

        def press(key, then):
            page.keyboard.press(key)
            expect(page.locator("#work h1 + nav [aria-current]")).to_contain_text(then)
            page.wait_for_function("() => document.querySelector('.box').complete && !document.body.ariaBusy")

        page.goto(address)
        page.keyboard.type("ncNeat.")  # ahead of the first case
        expect(page.locator("#comment")).to_have_value("Neat.")
        press("Escape", "1(a)")
        press("ArrowRight", "1(b)")
        press("ArrowLeft", "1(a)")
        expect(page.locator("#comment")).to_have_value("Neat.")
        page.keyboard.type("m9")
        press("Enter", "1(a)")
        expect(page.locator("#marks")).to_be_focused()
        page.keyboard.type("0")
        press("Enter", "1(b)")
        for each in ("c", "ArrowDown", "Escape"):
            page.keyboard.press(each)
        expect(page.locator("#comment")).to_have_value("Neat.")
        for outside_a_field in ("Gut und knapp", "beides gut"):
            page.keyboard.type(outside_a_field, delay=30)
            page.wait_for_timeout(500)
        press("u", "1(a)")
        press("k", "1(b)")
        page.keyboard.type("r" + hw.answers("1001")["1.b"])
        expect(page.locator("#trial")).to_contain_text("Correct")
        press("Enter", "1(a)")
        press("k", "1(b)")
        page.keyboard.press("b")
        expect(page.get_by_role("status")).to_contain_text("No other case")
    hw.grade()
    assert hw.marks == {"1001": 4, "1002": 2}
    assert hw.results["1001"]["parts"]["1.b"]["feedback"].count("Comment: Neat.") == 1


def test_two_tutors_ticks_never_add_up(browser, course):
    hw = course.with_sheet("exercises: [{kind: text, text: Why, rubric: [{text: A, marks: 1}, {text: B, marks: 2}]}]")
    hw.grade({"a.txt": hw.key("1001", answer="Because.")})
    with served("review", hw.sheet, "--web") as address:
        first, second = browser.new_page(), browser.new_page()
        for page, criterion in ((first, "1"), (second, "2")):
            page.goto(address)
            page.goto(page.url.partition("?")[0] + "case?of=1001")
            page.keyboard.press(criterion)
        second.keyboard.press("Enter")
        expect(second.get_by_role("status")).to_contain_text("No other case")
        first.reload()
        expect(first.locator("#overtaken")).to_be_visible()
        assert [box.is_checked() for box in first.locator("[name=tick]").all()] == [True, False]
