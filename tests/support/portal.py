"""The portal, in this process or on its own server, and its visitors."""

import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from unittest.mock import patch

from lxml import html
from starlette.testclient import TestClient

from kktsheets.web.portal.server import application
from kktsheets.web.portal.site import Site
from tests.support.app import run

TUTORS = "tutors:\n- {name: Tutor A, email: a@example.org, groups: [Group A]}\n- {name: Tutor B}\n- {name: Tutor C}\n"
SHEET = """
title: Homework
exercises:
- {kind: find-alpha, marks: 4, difficulty: easy}
- {kind: compute-b, marks: 2, difficulty: easy}
- kind: text
  text: Show that $Q$ is positive semidefinite.
  solution: It is a Gram matrix.
  rubric: [{text: Names the Gram matrix, marks: 3}, {text: Concludes, marks: 1}]
"""


class InProcess:
    """Stands for the worker processes, which would take most of a test's time to start."""

    def do(self, function, *arguments):
        return function(*arguments)


@dataclass
class Page:
    visitor: "Visitor"
    response: object

    @property
    def status(self):
        return self.response.status_code

    @property
    def root(self):
        return html.fromstring(self.response.text)

    @property
    def text(self):
        return " ".join(self.root.find("body").text_content().split())

    def __contains__(self, text):
        return text in self.text

    def fields(self, action):
        form = self.root.xpath("//form[starts-with(@action, $action)]", action=action)[0]
        return dict(form.form_values()) | {
            each.name: each.text.removeprefix("\n") for each in form.xpath(".//textarea[text()]")
        }

    def submit(self, action, fields=None, files=None, to=None):
        """As a browser sends the first form with this action."""
        address = self.response.url.join(to or action)
        response = self.visitor.client.post(address, data=self.fields(action) | (fields or {}), files=files)
        return Page(self.visitor, response)

    def follow(self, address):
        return Page(self.visitor, self.visitor.client.get(self.response.url.join(address)))


@dataclass
class Visitor:
    client: object
    home: str

    def get(self, path="", **query):
        return Page(self, self.client.get(self.home + path, params=query))

    def hand_in(self, answers, sheet="hw", files=None):
        checked = self.get(f"sheets/{sheet}/").submit("./", answers | {"do": "check"}, files)
        return checked.submit("hand-in")

    def case(self, of, sheet="hw", **query):
        return self.get(f"desk/{sheet}/case", of=of, **query)


def links(course, *options):
    run("links", course.root, *options)
    return {row["id"] or row["name"]: row["link"] for row in course.table("links.csv")}


class Portal:
    def __init__(self, course, guest=None):
        self.course, self.log = course, []
        with patch("kktsheets.web.portal.site.Workers", lambda size: InProcess()):
            self.site = Site(course.root, "http://127.0.0.1:8000", self.log.append, guest)
        self.app = application(self.site)

    def client(self):
        return TestClient(self.app, "http://127.0.0.1:8000")

    def enter(self, who):
        client = self.client()
        return Visitor(client, str(client.get(links(self.course)[who]).url))


@contextmanager
def served(*arguments):
    """The real server's address."""
    command = [sys.executable, "-m", "kktsheets", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(word for word in server.stdout.readline().split() if word.startswith("http"))
        finally:
            server.terminate()
