"""An LMS's services: its list of members, and its gradebook."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from urllib.parse import urlsplit
from uuid import uuid4

import httpx
from joserfc import jwt
from joserfc.jwk import RSAKey

from kktsheets.lms.lti.launch import SCORE, User
from kktsheets.store.portal.platforms import LineItem, Platform, Score

_MEMBERS = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
_MOST_PAGES = 500
_OF_ALL = (401, 429, 502, 503, 504)  # statuses that the next user's score would get too


class Failure(Exception):
    """The LMS cannot be reached, or does not answer as it should."""


class Refusal(Failure):
    """Of one score. Moodle answers 400 for someone who is not enrolled, and 500 where it cannot save a grade."""


@contextmanager
def _asking(what: str) -> Iterator[None]:
    try:
        yield
    except httpx.HTTPStatusError as error:
        raise Failure(f"{what}: status {error.response.status_code}") from None
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError, AttributeError) as error:
        raise Failure(f"{what}: {error!r:.200}") from None


@dataclass(frozen=True)
class Gradebook:
    """Its methods raise Failure."""

    platform: Platform
    key: RSAKey
    client: httpx.Client
    _tokens: dict[str, str] = field(default_factory=dict)

    def _authorised(self, scope: str) -> dict[str, str]:
        if scope not in self._tokens:
            now, client = int(time.time()), self.platform.client
            # Dated back, since the LMS's clock may be behind ours.
            claims = {"iss": client, "sub": client, "aud": self.platform.token_url, "iat": now - 60, "exp": now + 240}
            form = {
                "grant_type": "client_credentials",
                "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
                "client_assertion": jwt.encode(
                    {"alg": "RS256", "kid": self.key.kid}, claims | {"jti": uuid4().hex}, self.key
                ),
                "scope": scope,
            }
            with _asking("the request for a token"):
                answer = self.client.post(self.platform.token_url, data=form).raise_for_status()
                self._tokens[scope] = answer.json()["access_token"]
        return {"Authorization": f"Bearer {self._tokens[scope]}"}

    def members(self, item: LineItem) -> list[User]:
        with _asking("the list of members"):
            return list(self._members(item))

    def _members(self, item: LineItem) -> Iterator[User]:
        url, headers = item.members_url, {"Accept": "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"}
        for _ in range(_MOST_PAGES):
            page = self.client.get(url, headers=headers | self._authorised(_MEMBERS)).raise_for_status()
            for each in page.json()["members"]:
                signs = tuple(map(each.get, ("lis_person_sourcedid", "ext_user_username", "email")))
                yield User.of(each["user_id"], signs, each.get("name"), each.get("roles"))
            following = page.links.get("next", {}).get("url", "")
            if urlsplit(following)[:2] != urlsplit(url)[:2]:  # the token goes to no other host
                return
            url = following

    def send(self, item: LineItem, user: str, score: Score | None) -> None:
        """None takes a score back."""
        body: dict[str, object] = {"userId": user, "timestamp": datetime.now(UTC).isoformat(timespec="milliseconds")}
        if score:
            body |= {"scoreGiven": score.marks, "scoreMaximum": score.max_marks}
        body |= {
            "activityProgress": "Completed" if score else "Initialized",
            "gradingProgress": "FullyGraded" if score else "NotReady",
        }
        parts, headers = urlsplit(item.url), {"Content-Type": "application/vnd.ims.lis.v1.score+json"}
        url = parts._replace(path=f"{parts.path.rstrip('/')}/scores").geturl()
        with _asking("a score"):
            answer = self.client.post(url, json=body, headers=headers | self._authorised(SCORE))
            if answer.is_error and answer.status_code not in _OF_ALL:
                raise Refusal(f"status {answer.status_code}")
            answer.raise_for_status()
