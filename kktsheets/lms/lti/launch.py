"""The launch: where an LMS is sent to sign its user in, and whether what comes back is good.

No cookie is needed, since browsers keep those from an iframe. The state is signed instead, and its nonce counts once.
"""

import hmac
import re
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import httpx
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet

from generator.errors import InputError
from generator.values import Json
from kktsheets.course.folder import Course
from kktsheets.lms.lti.registration import is_safe
from kktsheets.store.portal import access
from kktsheets.store.portal.platforms import LineItem, Platform, platforms

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
SCORE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
_GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
_MEMBERS = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
# `Learner`, `…/membership#Learner` or `…/membership/Learner#Instructor`, which is a kind of learner.
_ROLE = re.compile(r"(?:http://purl\.imsglobal\.org/vocab/lis/v2/membership[#/])?(\w+)(?:#\w+)?")
_STATE_LIFE, _LEEWAY, _KEYS_LIFE, _KEYS_PAUSE = 600, 10, 3600, 10  # seconds


@dataclass(frozen=True)
class User:
    """As an LMS knows them."""

    id: str
    signs: tuple[str, ...]  # ID number, login and e-mail address
    name: str
    roles: frozenset[str]  # within the course, by their short names

    @staticmethod
    def of(id_: object, signs: tuple[object, ...], name: object, roles: object) -> "User":
        listed = map(str, roles if isinstance(roles, list) else ())
        short = (found[1] for role in listed if (found := _ROLE.fullmatch(role)))
        return User(str(id_), tuple(str(sign) for sign in signs if sign), str(name or ""), frozenset(short))

    @property
    def is_learner(self) -> bool:
        return "Learner" in self.roles

    @property
    def is_staff(self) -> bool:
        return not self.roles.isdisjoint({"Instructor", "TeachingAssistant"})


@dataclass(frozen=True)
class Launch:
    platform: Platform  # with the deployment and the course of this launch
    claims: Json

    def _claim(self, name: str, key: str) -> Any:
        found = self.claims.get(name)
        return found.get(key) if isinstance(found, dict) else None

    @property
    def user(self) -> User:
        signs = self._claim(f"{CLAIM}lis", "person_sourcedid"), self._claim(f"{CLAIM}ext", "user_username")
        claims = self.claims
        return User.of(claims["sub"], (*signs, claims.get("email")), claims.get("name"), claims.get(f"{CLAIM}roles"))

    @property
    def sheet(self) -> str:
        """As the activity names it."""
        return str(self._claim(f"{CLAIM}custom", "sheet") or "").strip().removesuffix(".yaml")

    def line_item(self, sheet: str) -> LineItem | None:
        url, members = str(self._claim(_GRADES, "lineitem")), str(self._claim(_MEMBERS, "context_memberships_url"))
        if not (is_safe(url) and SCORE in (self._claim(_GRADES, "scope") or ())):
            return None
        return LineItem(url, self.platform.issuer, self.platform.client, sheet, members if is_safe(members) else "")


def _sealed(course: Course, platform: Platform, until: str, nonce: str) -> str:
    message = repr(("state", platform.issuer, platform.client, until, nonce)).encode(errors="replace")
    return f"{until}.{nonce}.{hmac.digest(course.settings.secret.encode(), message, 'sha256').hex()}"


def sign_in_address(course: Course, asked: Mapping[str, str], own_url: str) -> str:
    """Where to send the browser that an LMS has sent here."""
    known = (each for each in platforms(course) if each.issuer == asked.get("iss", "").rstrip("/"))
    platform = next((each for each in known if asked.get("client_id", each.client) == each.client), None)
    if not platform:
        raise InputError("this LMS is not registered here; see `kktsheets lti`")
    nonce = secrets.token_hex(16)
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client,
        "redirect_uri": f"{own_url}/lti/launch",
        "state": _sealed(course, platform, str(int(time.time()) + _STATE_LIFE), nonce),
        "nonce": nonce,
        **{name: asked[name] for name in ("login_hint", "lti_message_hint") if name in asked},
    }
    return f"{platform.auth_url}{'&' if '?' in platform.auth_url else '?'}{urlencode(query)}"


@dataclass(frozen=True)
class Verifier:
    _keys: dict[str, tuple[float, KeySet]] = field(default_factory=dict)

    def launch(self, course: Course, state: str, token: str) -> Launch:
        until, _, rest = state.partition(".")
        nonce = rest.partition(".")[0]
        sealed = ((each, _sealed(course, each, until, nonce)) for each in platforms(course))
        platform = next(
            (each for each, right in sealed if hmac.compare_digest(right.encode(), state.encode(errors="replace"))),
            None,
        )
        if not platform or int(until) < time.time():
            raise InputError("its state is not ours, or has expired")
        claims = self._verified(platform, token)
        if fault := next((name for name, holds in _checks(claims, platform, nonce).items() if not holds), None):
            raise InputError(f"its {fault} is not as expected")
        if not access.use_nonce(course, nonce, int(until) + _LEEWAY):
            raise InputError("it has been used before")
        return Launch(platform._replace(deployment=claims[f"{CLAIM}deployment_id"], context=_context(claims)), claims)

    def _verified(self, platform: Platform, token: str) -> Json:
        """The LMS may have changed its keys."""
        for age in (_KEYS_LIFE, _KEYS_PAUSE):
            keys = self._key_set(platform.keys_url, age)
            try:
                return dict(jwt.decode(token, keys, algorithms=["RS256"]).claims)
            except (JoseError, ValueError, TypeError):
                continue
        raise InputError("its signature is not the LMS's")

    def _key_set(self, url: str, age: float) -> KeySet:
        if url not in self._keys or self._keys[url][0] < time.time() - age:
            try:
                self._keys[url] = (
                    time.time(),
                    KeySet.import_key_set(httpx.get(url, timeout=10).raise_for_status().json()),
                )
            except (httpx.HTTPError, JoseError, ValueError, KeyError, TypeError) as error:
                raise InputError(f"the LMS's keys cannot be fetched from {url} ({error})") from None
        return self._keys[url][1]


def _context(claims: Json) -> str:
    context = claims.get(f"{CLAIM}context")
    return str(context.get("id", "")) if isinstance(context, dict) else ""


def _checks(claims: Json, platform: Platform, nonce: str) -> dict[str, object]:
    audience, deployment, now = claims.get("aud"), claims.get(f"{CLAIM}deployment_id"), time.time()
    audiences = audience if isinstance(audience, list) else [audience]
    times = [claims.get("iat"), claims.get("nbf", 0), claims.get("exp")]
    start, valid, end = (each if isinstance(each, int | float) else float("nan") for each in times)
    return {
        "issuer": str(claims.get("iss")).rstrip("/") == platform.issuer,
        "audience": platform.client in audiences
        and claims.get("azp", None if audiences[1:] else platform.client) == platform.client,
        "time": start <= now + 6 * _LEEWAY and valid <= now + 6 * _LEEWAY and now - _LEEWAY <= end,
        "nonce": claims.get("nonce") == nonce,
        "deployment": deployment and isinstance(deployment, str) and platform.deployment in ("", deployment),
        # A tool may be open to a whole site, and whoever teaches another course is an instructor there.
        "course": platform.context in ("", _context(claims)),
        "version": claims.get(f"{CLAIM}version") == "1.3.0",
        "message type": claims.get(f"{CLAIM}message_type") == "LtiResourceLinkRequest",
        "user": claims.get("sub"),
    }
