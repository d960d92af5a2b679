"""Each route with each role."""

from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from kktsheets.services.access import Person
from kktsheets.services.desk import Desk
from kktsheets.store.portal import access
from kktsheets.store.view import View
from kktsheets.web.portal.desk_access import subject_of
from kktsheets.web.portal.guard import MAX_FORM
from tests.portal.test_students import photo, typed
from tests.support.app import run
from tests.support.portal import Portal, Visitor, links


def routes(portal):
    for route in portal.app.routes:
        if route.path.startswith("/u/"):
            yield (
                "POST" if "POST" in route.methods else "GET",
                route.path.removeprefix("/u/{ticket}/").format(sheet="hw"),
            )


def status(visitor, method, path, **fields):
    if method == "GET":
        return visitor.get(path, **fields).status
    return visitor.client.post(visitor.home + path, data=fields, follow_redirects=False).status_code


def seal(visitor):
    page = visitor.get("sheets/hw/")
    return (page if page.status == 200 else visitor.case("1001")).root.xpath("//input[@name='seal']/@value")[0]


@pytest.fixture
def busy(portal, hw):
    """1002 has handed in, with a photo, and the sheet is released."""
    portal.enter("1002").hand_in(typed(hw, "1002"), files={"files": ("proof.jpg", photo())})
    hw.grade()
    run("release", hw.sheet)
    return portal


def test_no_route_opens_without_its_own_link(busy, hw):
    student, tutor, other = map(busy.enter, ("1002", "Tutor B", "1001"))
    log, all_routes = run("log", hw.sheet), list(routes(busy))
    assert len(all_routes) >= 23
    for owner in (student, tutor):
        fields = {"seal": seal(owner), "of": "1002"}
        for client in (busy.client(), other.client):
            assert {status(Visitor(client, owner.home), *route, **fields) for route in all_routes} == {403}
    assert {status(Visitor(busy.client(), "/u/guess/"), *route) for route in all_routes} == {403}
    assert run("log", hw.sheet) == log


def test_each_role_has_only_its_own_routes(busy):
    for who, foreign in (("1002", "desk/"), ("Tutor B", "sheets/")):
        visitor = busy.enter(who)
        fields = {"seal": seal(visitor), "of": "1002"}
        assert {status(visitor, *route, **fields) for route in routes(busy) if route[1].startswith(foreign)} == {404}


def test_no_form_is_taken_from_another_site(busy):
    for who, own in (("1002", "sheets/"), ("Tutor B", "desk/")):
        visitor, posts = busy.enter(who), [r for r in routes(busy) if r[0] == "POST" and r[1].startswith(own)]
        for wrong in ("", seal(busy.enter("1001"))):
            assert {status(visitor, *route, seal=wrong) for route in posts} == {403}
        right = seal(visitor)
        visitor.client.headers["sec-fetch-site"] = "cross-site"
        assert {status(visitor, *route, seal=right) for route in posts} == {403}


def test_a_tutor_reaches_no_other_group(busy, hw):
    theirs = busy.enter("Tutor B").case("1002")
    theirs.submit("decide", {"do": "marks", "marks": "1"})
    stored = theirs.response.url.join(theirs.root.xpath("//img/@src")[0]).params["file"]
    tutor, log = busy.enter("Tutor A"), run("log", hw.sheet)
    fields = {"seal": seal(tutor), "part": "3.answer", "file": stored, "do": "none", "seen": 99, "text": "x"}
    for event in range(1, 6):
        for path in ("case", "file", "decide", "try", "rule", "reply", "undo"):
            method = "GET" if path in ("case", "file") else "POST"
            for of in ("1002", f"#{event}"):
                assert status(tutor, method, f"desk/hw/{path}", of=of, event=event, **fields) == 404, (path, of)
        assert status(tutor, "POST", "desk/hw/rule", of="1001", event=event, **fields) in (404, 422)
    assert status(tutor, "GET", "desk/hw/file", of="1001", file=stored) == 404
    assert not any(word in tutor.get("desk/hw/") for word in ("1002", "Student 2"))
    assert run("log", hw.sheet) == log


def test_a_student_reaches_nothing_of_anothers(busy):
    owner, other = busy.enter("1002"), busy.enter("1001")
    assert owner.get("sheets/hw/file", n=1).response.content == photo()
    assert {other.get(f"sheets/hw/{path}", n=n).status for path in ("file", "receipt") for n in range(6)} == {404}
    code = owner.get("sheets/hw/").fields("./")["code"]
    assert other.get("sheets/hw/").submit("./", {"code": code, "2.b": "1"}).status == 409
    for sheet in ("..", "%2e%2e%2fhw", "nothing"):
        assert other.get(f"sheets/{sheet}/sheet.pdf").status == 404


def test_a_revoked_link_and_a_student_who_left_are_locked_out(portal, hw):
    student, leaver, old = portal.enter("1001"), portal.enter("1003"), links(hw)
    new = links(hw, "--revoke", "1001")
    assert [who for who in old if old[who] != new[who]] == ["1001"]
    assert (student.get().status, portal.client().get(old["1001"]).status_code) == (403, 403)
    assert portal.enter("1001").get().status == 200
    hw.edit("roster.csv", "1003,", "1004,")
    assert leaver.get().status == 403


def test_the_secret_of_a_link_stays_out_of_addresses_and_pages(portal, hw):
    student, secret = portal.enter("1001"), links(hw)["1001"].rpartition(".")[2]
    response = student.get("sheets/hw/").response
    assert secret not in student.home + response.text
    assert (response.headers["referrer-policy"], response.headers["cache-control"]) == ("no-referrer", "no-store")
    assert "default-src 'none'" in response.headers["content-security-policy"]


def test_uploads_are_capped_and_never_active(portal):
    student = portal.enter("1001")
    page = student.get("sheets/hw/").submit("./", files={"files": ("../<x>.html", "<script>alert(1)</script>")})
    headers = page.follow("file?n=1").response.headers
    assert (headers["content-type"], headers["content-disposition"][:10]) == ("application/octet-stream", "attachment")
    assert headers["content-security-policy"] == "default-src 'none'; sandbox allow-downloads"
    page.follow("check").submit("hand-in")
    assert "<script>alert" not in portal.enter("Tutor A").case("1001").response.text
    assert student.client.post(page.response.url, headers={"content-length": str(2**30)}).status_code == 413
    for unbounded in ({"content-length": "-1"}, {"content-length": "1", "transfer-encoding": "chunked"}):
        assert student.client.post(page.response.url, headers=unbounded).status_code == 411
    assert student.client.post(page.response.url, content=iter([b"x"])).status_code == 411
    many = [("files", (f"{n}.txt", f"note {n}")) for n in range(25)]
    assert "no room" in page.submit("./", files=many)


def test_a_form_may_reach_its_limits_but_not_pass_them(portal):
    student = portal.enter("1001")
    own, query = {"seal": seal(student)}, f"{student.home}sheets/hw/query"

    def answer(**form):
        return student.client.post(query, **form)

    def is_taken(**form):
        return "not been released" in answer(**form).text

    assert [is_taken(data=own | dict.fromkeys(map(str, range(n)), "x")) for n in (1999, 2000)] == [True, False]
    assert [is_taken(data=own, files=[("f", ("a", b""))] * n) for n in (30, 31)] == [True, False]
    room = MAX_FORM - len(f"seal={own['seal']}&x=")
    assert [answer(data=own | {"x": "x" * n}).status_code for n in (room, room + 1)] == [403, 413]


def test_a_seal_cannot_be_made_without_the_courses_secret(hw):
    def sealed():
        return seal(Visitor(Portal(hw, guest=("ticket", Person("tutor", "Me", "Me"))).client(), "/u/ticket/"))

    before = sealed()
    hw.edit("course.yaml", "secret: tests", "secret: other")
    assert sealed() != before


def test_a_hand_in_bears_the_time_of_its_request_in_utc(portal):
    before = datetime.now(UTC)
    portal.enter("1001").hand_in({"2.b": "1"})
    (event,) = View(portal.site.state.sheets["hw"]).hand_ins
    assert before <= event.fact.received <= datetime.now(UTC)


def test_a_case_loads_the_records_of_nobody_else(busy, hw):
    hw.grade({"who.txt": "2.b = 1"})
    desk = Desk(busy.site.state.queues["hw"], Person("tutor", "Tutor B", "Tutor B"))
    for of in ("1001", f"#{hw.events('who.txt')[-1]}"):
        view, _ = subject_of(SimpleNamespace(given={"of": of}.get), desk)
        assert not view.about("1002")


def test_the_body_of_a_get_is_not_read(portal):
    tutor = portal.enter("Tutor A")
    assert tutor.client.request("GET", f"{tutor.home}desk/hw/case?of=1001", data={"of": "1002"}).status_code == 200
    assert tutor.client.request("GET", "/lti/login", files={"file": b"x"}).status_code == 403


def test_a_file_of_unknown_owner_opens_only_by_its_own_number(portal, hw):
    hw.grade({"who.txt": "2.b = 1"})
    tutor, (number,) = portal.enter("Tutor A"), hw.events("who.txt")[-1:]
    assert [tutor.case(of).status for of in (f"#{number}", "#99", "")] == [200, 404, 404]
    assert tutor.get("desk/nothing/").status == 404


def test_a_links_cookie_is_closed_to_scripts_and_other_sites_and_needs_tls(portal, hw):
    link = links(hw)["1001"].partition("/in/")[2]

    def entering(base):
        return portal.client().get(f"{base}/in/{link}", follow_redirects=False).headers

    def needs_tls(*bases):
        return ["; Secure" in entering(base)["set-cookie"] for base in bases]

    headers = entering("http://127.0.0.1")
    assert all(each in headers["set-cookie"] for each in ("HttpOnly", "SameSite=lax", "Max-Age="))
    assert (headers["cache-control"], headers["referrer-policy"]) == ("no-store", "no-referrer")
    assert needs_tls("https://ml.example.org", "http://ml.example.org") == [True, False]
    assert portal.enter("1001").get().response.headers["x-frame-options"] == "DENY"
    hw.edit("course.yaml", "secret:", "url: https://ml.example.org\nsecret:")
    assert needs_tls("http://ml.example.org", "http://127.0.0.1", "http://localhost") == [True, False, False]


def test_a_wrong_link_sets_no_cookie(portal, hw):
    for link in (links(hw)["1001"][:-1], links(hw)["1001"].rpartition(".")[0], "/in/nobody.x"):
        response = portal.client().get(link, follow_redirects=False)
        assert (response.status_code, "set-cookie" in response.headers) == (403, False)


def test_the_desk_on_ones_own_machine_opens_to_its_ticket_alone(hw):
    portal = Portal(hw, guest=("ticket", Person("tutor", "Me", "Me")))
    paths = "/u/ticket/", "/u/other/", links(hw)["Tutor B"], "/lti/keys"
    assert [portal.client().get(path).status_code for path in paths] == [200, 403, 404, 404]


def test_a_launchs_session_opens_only_by_its_ticket_and_may_be_framed(portal):
    ticket = access.open_session(portal.site.state.course, "student 1001")
    own, other = (portal.client().get(f"/u/{each}/") for each in (ticket, ticket[:-1]))
    assert ("Student 1" in own.text, "x-frame-options" in own.headers, other.status_code) == (True, False, 403)
