"""An LMS on loopback: lti1p3platform, with Moodle's addresses and as strict as Moodle where the library is not."""

import json
import threading
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import httpx
from joserfc.jwk import RSAKey
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lxml import html

from kktsheets.lms.lti.launch import CLAIM, SCORE

ROLES = "http://purl.imsglobal.org/vocab/lis/v2/membership"
MEMBERS = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
USERS = {  # by the LMS's id: role, ID number, name, e-mail address
    "3": ("Learner", "1001", "Sample Student 1", ""),
    "4": ("Learner", "1002", "Sample Student 2", ""),
    "5": ("Learner", "1003", "Sample Student 3", ""),
    "8": ("Instructor", "", "Someone", "A@example.org"),
}


@cache
def key(name="lms"):
    return RSAKey.generate_key(2048)


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, sheet):
        self._lti_message_hint = json.dumps({"sheet": sheet})

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, data):
        fields = "".join(f'<input type="hidden" name="{n}" value="{escape(data[n])}">' for n in ("state", "id_token"))
        script = "<script>document.forms[0].submit()</script>"
        return f'<form method="post" action="{data["launch_url"]}">{fields}</form>{script}'


class _Registration(Registration):
    def get_kid(self):
        return self.get_jwks()[0]["kid"]


class Lms(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, url):
        self.url, self.members, self.scores, self.requests = url, dict(USERS), [], []
        self.failing = {}  # a status, for "token" or for a user's score
        self._registration = _Registration().set_iss(url).set_client_id("client").set_deployment_id("4")
        self._registration.set_platform_public_key(key().as_pem(private=False).decode())
        self._registration.set_platform_private_key(key().private_key)  # as PEM it would be checked at each use

    def get_registration_by_params(self):
        return self._registration

    def add_tool(self, url, keys):
        self._registration.set_oidc_login_url(f"{url}/lti/login").set_launch_url(f"{url}/lti/launch")
        self._registration.set_tool_key_set(keys)

    def login_address(self, user, sheet="hw"):
        login = _Login(None, self)
        login.set_lti_message_hint(sheet)
        return login.initiate_login(user)

    def launch(self, client, user, sheet="hw"):
        """As a browser does it that keeps no cookies. Returns the tool's last response."""
        address, _, query = self.login_address(user, sheet).partition("?")
        sent_to = client.post(address, data=dict(parse_qsl(query)), follow_redirects=False).headers["location"]
        form = html.fromstring(httpx.get(sent_to, verify=False, trust_env=False).text).xpath("//form")[0]
        return client.post(form.action, data=dict(form.form_values()), follow_redirects=True)

    def gradebook(self, sheet="hw"):
        last = {each["userId"]: each for column, each in self.scores if column == sheet}
        return {user: (each["scoreGiven"], each["scoreMaximum"]) for user, each in last.items() if "scoreGiven" in each}

    def answer(self, path, query, headers, body):
        self.requests.append(name := path.rpartition("/")[2])
        if name == "view.php":
            return 200, f'<iframe width="900" height="700" src="{escape(self.login_address(query["user"]))}"></iframe>'
        if name == "favicon.ico":
            return 404, ""
        if name == "certs.php":
            return 200, self.get_jwks()
        if name == "auth.php":
            return 200, self._launch_form(query)
        if name == "token.php":
            form = dict(parse_qsl(body))
            claims = self.tool_validate_and_decode(form["client_assertion"])
            assert (claims["iss"], claims["sub"], claims["aud"]) == ("client", "client", self.url + path)
            assert form["client_assertion_type"] == "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
            return self.failing.get("token", 200), self.get_access_token(form)
        assert self.validate_token(headers["Authorization"].split()[1], [SCORE if name == "scores" else MEMBERS])
        return self._score(path, query, headers, json.loads(body)) if name == "scores" else self._page(query, headers)

    def _launch_form(self, query):
        fixed = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none"}
        assert query.items() >= (fixed | {"redirect_uri": self._registration.get_launch_url()}).items()
        role, number, name, email = self.members[query["login_hint"]]
        sheet, services = json.loads(query["lti_message_hint"])["sheet"], f"{self.url}/mod/lti/services.php"
        launch = _Launch(SimpleNamespace(get_data=query), self)
        launch.set_user_data(query["login_hint"], [f"{ROLES}#{role}"], name, email)
        launch.set_resource_link_claim("1")
        launch.set_launch_context_claim("2")
        launch.set_custom_parameters_claim({"sheet": sheet} if sheet else {})
        launch.set_extra_claims({f"{CLAIM}lis": {"person_sourcedid": number}})
        launch.set_ags(f"{services}/2/lineitems", f"{services}/2/lineitems/{sheet or 'term'}/lineitem?type_id=4")
        return launch.set_nrps(f"{services}/memberships").lti_launch()

    def _score(self, path, query, headers, score):
        assert (query, headers["Content-Type"]) == ({"type_id": "4"}, "application/vnd.ims.lis.v1.score+json")
        assert abs(datetime.fromisoformat(score["timestamp"]) - datetime.now(UTC)).total_seconds() < 60
        assert score["activityProgress"]
        assert (score["gradingProgress"] == "FullyGraded") == ("scoreGiven" in score)
        if score["userId"] not in self.failing:
            self.scores.append((path.split("/")[-3], score))
        return self.failing.get(score["userId"], 200), ""

    def _page(self, query, headers):
        """Of one member."""
        assert headers["Accept"] == "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
        (user, (role, number, name, email)), *rest = list(self.members.items())[(start := int(query.get("from", 0))) :]
        member = {"user_id": user, "roles": [role], "lis_person_sourcedid": number, "name": name, "email": email}
        link = f'<{self.url}/mod/lti/services.php/memberships?from={start + 1}>; rel="next"'
        return 200, {"members": [member]}, *([("Link", link)] if rest else [])


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        status, content, *more = self.server.lms.answer(
            address.path, dict(parse_qsl(address.query)), self.headers, body
        )
        self.send_response(status)
        for header in (("Content-Type", "text/html" if isinstance(content, str) else "application/json"), *more):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write((content if isinstance(content, str) else json.dumps(content)).encode())

    def do_POST(self):
        self.do_GET()

    def log_message(self, *arguments):
        pass


@contextmanager
def running():
    """As `localhost`, which to a browser is another site than 127.0.0.1."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.lms = Lms(url=f"http://localhost:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.lms
        finally:
            server.shutdown()
