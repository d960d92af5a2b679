"""Launches from an LMS, and the marks that go back to it."""

import json
import time
from base64 import urlsafe_b64encode
from fractions import Fraction
from unittest.mock import patch
from urllib.parse import parse_qsl, urlsplit

import pytest
from joserfc import jwt
from joserfc.jwk import OctKey

from kktsheets.course.folder import Course
from kktsheets.lms.lti.launch import CLAIM
from kktsheets.services.deciding import Dossier, decide
from kktsheets.services.grading import regrade
from kktsheets.store.portal import platforms
from kktsheets.web.portal.upkeep import Upkeep
from tests.support.app import CASES, run
from tests.support.lms import ROLES, key, running
from tests.support.portal import Page, Portal, Visitor

MOODLE = json.loads((CASES / "moodle" / "lti-launch.json").read_bytes())


@pytest.fixture
def lms(hw, portal):
    hw.put("records/lti-key.pem", key("tool").as_pem(private=True))
    with running() as lms:
        run("lti", hw.root, "--issuer", lms.url, "--client-id", "client")
        lms.add_tool(portal.site.url, portal.client().get("/lti/keys").json())
        yield lms


def launch(lms, portal, user, sheet="hw"):
    client = portal.client()
    response = lms.launch(client, user, sheet)
    assert not client.cookies
    return Page(Visitor(client, "/".join(str(response.url).split("/")[:5]) + "/"), response)


def keep_up(upkeep, later=0):
    """Marking waits a step for events to end. It is done here, as a process would take long to start."""
    with (
        patch.object(Upkeep, "_grade", lambda self, sheet: regrade(sheet)),
        patch("kktsheets.web.portal.upkeep.time") as clock,
    ):
        clock.time.return_value = time.time() + later
        upkeep.step()
        upkeep.step()


def said(portal):
    return "\n".join(notice.text for notice in portal.log)


@pytest.fixture
def quick(hw):
    """A sheet with one answer, on which 1001 and 1002 are a team."""
    hw.put("roster.csv", "id,name,team\n1001,Student One,T\n1002,Student Two,T\n1003,Student Three,")
    return hw.with_sheet(
        "title: Quick\nexercises: [{kind: compute-b, parts: [b], marks: 2, difficulty: easy}]", "quick"
    )


def hand_in(lms, portal, course, user, student, answer=None):
    visitor = launch(lms, portal, user, course.name).visitor
    assert "Received" in visitor.hand_in({"1.b": answer or course.answers(student)["1.b"]}, course.name)


def test_the_command_says_what_to_enter(hw, lms, portal):
    hw.edit("course.yaml", "secret:", "url: https://ml.example.org/sheets\nsecret:")
    printed = run("lti", hw.root)
    assert all(f"https://ml.example.org/sheets/lti/{each}" in printed for each in ("login", "launch", "keys"))
    assert key("tool").as_pem(private=False).decode() in printed
    (public,) = portal.client().get("/lti/keys").json()["keys"]
    assert set(public) == {"kty", "n", "e", "kid", "alg", "use"}
    assert "https://" in run("lti", hw.root, "--issuer", "http://lms.example.org", "--client-id", "c", status=2)
    assert "Registered" not in run("lti", hw.root, "--issuer", lms.url, "--remove")
    assert portal.client().get(lms.login_address("3")).status_code == 403


def test_students_and_tutors_are_signed_in(hw, lms, portal):
    sheet, desk = launch(lms, portal, "3"), launch(lms, portal, "8")
    assert (sheet.response.url.path.endswith("/sheets/hw/"), "Sample Student 1" in sheet) == (True, True)
    assert "x-frame-options" not in sheet.response.headers
    assert (desk.response.url.path.endswith("/desk/hw/"), "Tutor A" in desk) == (True, True)
    assert sheet.visitor.get("desk/hw/").status == 404
    assert "Homework" in launch(lms, portal, "3", "week99")
    assert "'week99', which has not been built" in said(portal)
    run("links", hw.root, "--revoke", "1001")
    assert sheet.visitor.get().status == 403


def test_marks_go_back_once_they_are_released_and_final(lms, portal, quick):
    upkeep = Upkeep(portal.site)
    hand_in(lms, portal, quick, "3", "1001")
    photo = {"files": ("scan.jpg", b"\xff\xd8\xff")}
    assert "Received" in launch(lms, portal, "5", "").visitor.hand_in({}, "quick", photo)
    keep_up(upkeep)
    assert (quick.marks, lms.scores) == ({"1001": 2, "1002": 2, "1003": "0?"}, [])
    run("release", quick.sheet)
    keep_up(upkeep)
    team = {"3": (2, 2), "4": (2, 2)}  # the second has never launched
    assert (lms.gradebook("quick"), lms.gradebook("term"), len(lms.scores)) == (team, team, 4)
    for marks in (2, 0):
        decide(Dossier.of(portal.site.state.sheets["quick"], "1003"), "1.b", "On paper", Fraction(marks, 2))
        keep_up(upkeep)
        assert lms.gradebook("quick") == lms.gradebook("term") == team | {"5": (marks, 2)}
    assert len(lms.scores) == 8
    run("excuse", quick.sheet, "1003", "--reason", "Ill")
    keep_up(upkeep)
    assert lms.gradebook("quick") == lms.gradebook("term") == team


def test_a_failing_gradebook_is_tried_again(lms, portal, quick):
    hand_in(lms, portal, quick, "3", "1001")
    hand_in(lms, portal, quick, "5", "1003", "12345")
    run("release", quick.sheet)
    lms.failing, upkeep = {"token": 400}, Upkeep(portal.site)
    keep_up(upkeep)
    assert lms.requests.count("token.php") == 2  # for the members and for the scores, not for each student
    keep_up(upkeep, later=1000)
    assert said(portal).count("has not taken the marks for quick (the request for a token: status 400)") == 1
    lms.failing = {"3": 500, "4": 409}
    keep_up(upkeep, later=2000)
    assert lms.gradebook("quick") == {"5": (0, 2)}
    assert "student 1001 (status 500)" in said(portal)
    lms.failing = {}
    keep_up(Upkeep(Portal(quick).site))  # after a restart
    assert (lms.gradebook("quick"), len(lms.scores)) == ({"3": (2, 2), "4": (2, 2), "5": (0, 2)}, 3)


def test_a_missed_sheet_counts_in_the_total_until_the_release_is_undone(lms, portal, quick):
    hand_in(lms, portal, quick, "3", "1001")
    launch(lms, portal, "5", "")
    run("release", quick.sheet)
    keep_up(upkeep := Upkeep(portal.site))
    assert ("5" in lms.gradebook("quick"), lms.gradebook("term")["5"]) == (False, (0, 2))
    run("undo", quick.sheet)
    keep_up(upkeep)
    assert lms.gradebook("quick") == lms.gradebook("term") == {}


def test_no_mark_goes_to_an_id_number_that_two_members_have(lms, portal, quick):
    lms.members["9"] = ("Learner", "1002", "Someone Else", "")
    hand_in(lms, portal, quick, "3", "1001")
    run("release", quick.sheet)
    keep_up(Upkeep(portal.site))
    assert lms.gradebook("quick") == {"3": (2, 2)}
    assert "wait: 1002" in said(portal)
    assert list(platforms.users(portal.site.state.course, lms.url)) == ["student 1001"]


class Moodle:
    """The recorded launch, signed anew."""

    def __init__(self, hw, lms, portal):
        self.client, self.kid, asked = portal.client(), lms.get_registration().get_kid(), MOODLE["login_request"]
        keys = f"{lms.url}/mod/lti/certs.php"
        run("lti", hw.root, "--issuer", asked["iss"], "--client-id", asked["client_id"], "--keys-url", keys)

    def login(self):
        sent_to = self.client.post("/lti/login", data=MOODLE["login_request"], follow_redirects=False)
        assert sent_to.headers["location"].startswith("https://moodle.example.org/mod/lti/auth.php?")
        return dict(parse_qsl(urlsplit(sent_to.headers["location"]).query))

    def form(self, changes=None, signer=None, alg="RS256"):
        asked, now = self.login(), int(time.time())
        claims = MOODLE["id_token_claims"] | {"nonce": asked["nonce"], "iat": now, "exp": now + 60} | (changes or {})
        token = jwt.encode({"alg": alg, "kid": self.kid}, claims, signer or key())
        return {"state": asked["state"], "id_token": token}

    def send(self, form):
        return Page(None, self.client.post("/lti/launch", data=form))

    def refuses(self, form, why):
        page = self.send(form)
        assert (page.status, why in page) == (403, True), page.text


@pytest.fixture
def moodle(hw, lms, portal):
    return Moodle(hw, lms, portal)


def test_a_real_launch_from_moodle(hw, moodle):
    assert moodle.login()["lti_message_hint"] == MOODLE["login_request"]["lti_message_hint"]
    page = moodle.send(moodle.form())
    assert (page.response.url.path.endswith("/sheets/week01/"), "Sample Student 1" in page) == (True, True)
    (item,) = platforms.line_items(Course.around(hw.root))
    assert (item.sheet, item.url.endswith("/16/lineitem?type_id=4")) == ("week01", True)
    assert item.members_url.endswith("/bindings/4/memberships")
    assert "deployment 4, course 2" in run("lti", hw.root)


def test_a_launch_needs_the_signature_of_the_lms(moodle):
    moodle.refuses(moodle.form(signer=key("tool")), "signature")
    public = OctKey.import_key(key().as_dict(private=False)["n"])
    moodle.refuses(moodle.form(signer=public, alg="HS256"), "signature")
    form, none = moodle.form(), urlsafe_b64encode(json.dumps({"alg": "none", "kid": moodle.kid}).encode()).decode()
    head, claims, signature = form["id_token"].split(".")
    other = moodle.form({"sub": "4"})["id_token"].split(".")[1]
    for token in (f"{none.rstrip('=')}.{claims}.", f"{head}.{other}.{signature}", f"{head}.{claims}.", "", "ä.ö.ü"):
        moodle.refuses(form | {"id_token": token}, "signature")
    moodle.refuses({"state": form["state"], "error": "login_required"}, "login_required")


def test_each_claim_is_checked(moodle):
    stranger = {"sub": "77", f"{CLAIM}lis": {"person_sourcedid": "9999"}}
    moodle.refuses(moodle.form(stranger | {f"{CLAIM}context": {"id": "9"}}), "neither a student on the roster")
    client, now = MOODLE["login_request"]["client_id"], time.time()
    assert moodle.send(moodle.form({"aud": [client, "other"], "azp": client})).status == 200
    faults = {
        "issuer": [{"iss": "https://other.example.org"}, {"iss": None}],
        "audience": [{"aud": "other"}, {"aud": f"{client}x"}, {"aud": [client, "other"]}, {"azp": "other"}],
        "deployment": [{f"{CLAIM}deployment_id": "5"}, {f"{CLAIM}deployment_id": None}],
        "course": [{f"{CLAIM}context": {"id": "9"}}, {f"{CLAIM}context": None}],
        "time": [{"exp": now - 60}, {"exp": None}, {"exp": "never"}, {"iat": now + 600}, {"nbf": now + 600}],
        "nonce": [{"nonce": moodle.login()["nonce"]}],
        "version": [{f"{CLAIM}version": "1.1"}],
        "message type": [{f"{CLAIM}message_type": "LtiDeepLinkingRequest"}],
        "user": [{"sub": ""}],
    }
    for name, cases in faults.items():
        for changes in cases:
            moodle.refuses(moodle.form(changes), f"its {name} is not as expected")


def test_a_state_is_ours_and_counts_once(hw, moodle):
    form = moodle.form()
    until, rest = form["state"].split(".", 1)
    for state in ("", "ä", f"{int(until) + 1}.{rest}", form["state"][:-1]):
        moodle.refuses(form | {"state": state}, "its state")
    moodle.refuses(form | {"state": moodle.login()["state"]}, "its nonce")
    with patch("kktsheets.lms.lti.launch._STATE_LIFE", -1):
        moodle.refuses(moodle.form(), "has expired")
    assert moodle.send(form).status == 200
    moodle.client = Portal(hw).client()  # after a restart
    moodle.refuses(form, "used before")


def test_nobody_becomes_someone_else(moodle):
    as_tutor = {"sub": "77", f"{CLAIM}lis": {}, "name": "Tutor B", "email": "a@example.org"}
    elsewhere = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"
    for roles in ([f"{ROLES}#Learner"], [f"{ROLES}/Learner#Instructor"], [f"{ROLES}#Learner", elsewhere], []):
        moodle.refuses(moodle.form(as_tutor | {f"{CLAIM}roles": roles}), "neither a student")
    assistant = {f"{CLAIM}roles": [f"{ROLES}/Instructor#TeachingAssistant"]}
    moodle.refuses(moodle.form(assistant), "neither a student")
    moodle.refuses(moodle.form({"email": "student2@example.org"}), "different people")
    assert "Sample Student 1" in moodle.send(moodle.form())
    for changes in ({"sub": "77"}, {f"{CLAIM}lis": {"person_sourcedid": "1002"}}, assistant | {"name": "Tutor B"}):
        moodle.refuses(moodle.form(changes), "someone else")
    assert "Tutor B" in moodle.send(moodle.form(as_tutor | assistant | {"email": ""}))
