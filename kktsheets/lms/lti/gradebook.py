"""An LMS's services: its list of members, and its gradebook."""

import time
from collections.abc import Iterator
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


@dataclass(frozen=True)
class Gradebook:
    """Its methods raise httpx.HTTPError."""

    platform: Platform
    key: RSAKey
    client: httpx.Client
    _tokens: dict[str, str] = field(default_factory=dict)

    def _authorised(self, scope: str) -> dict[str, str]:
        if scope not in self._tokens:
            now, client = int(time.time()), self.platform.client
            claims = {"iss": client, "sub": client, "aud": self.platform.token_url, "iat": now - 5, "exp": now + 300}
            form = {
                "grant_type": "client_credentials",
                "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
                "client_assertion": jwt.encode(
                    {"alg": "RS256", "kid": self.key.kid}, claims | {"jti": uuid4().hex}, self.key
                ),
                "scope": scope,
            }
            self._tokens[scope] = (
                self.client.post(self.platform.token_url, data=form).raise_for_status().json()["access_token"]
            )
        return {"Authorization": f"Bearer {self._tokens[scope]}"}

    def members(self, item: LineItem) -> Iterator[User]:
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
        self.client.post(url, json=body, headers=headers | self._authorised(SCORE)).raise_for_status()
