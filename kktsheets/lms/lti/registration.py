"""What the portal and an LMS must know of each other."""

import os
import re
from contextlib import suppress
from functools import cache
from urllib.parse import urlsplit

from joserfc.jwk import RSAKey

from generator.errors import InputError
from kktsheets.course.folder import Course
from kktsheets.course.settings import web_address
from kktsheets.store.portal.platforms import Platform

# Below the site's address: for signing in, for tokens, and for its keys.
_PATHS = {
    "moodle": ("mod/lti/auth.php", "mod/lti/token.php", "mod/lti/certs.php"),
    "canvas": ("api/lti/authorize_redirect", "login/oauth2/token", "api/lti/security/jwks"),
    "ilias": ("ltiauth.php", "ltitoken.php", "lticerts.php"),
}
_CANVAS = "https://canvas.instructure.com", "https://sso.canvaslms.com"  # its issuer, and where its endpoints are


def own_key(course: Course) -> RSAKey:
    """It is made when it is first needed."""
    path = course.private_folder("records") / "lti-key.pem"
    if not path.exists():
        pem, mode = RSAKey.generate_key(2048).as_pem(private=True), (course.root / "course.yaml").stat().st_mode & 0o660
        with (
            suppress(FileExistsError),
            os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file,
        ):
            file.write(pem)
    try:
        return _imported(path.read_bytes())
    except ValueError:
        raise InputError(f"{path} is damaged; restore it from a backup, or delete it for a new key") from None


@cache
def _imported(pem: bytes) -> RSAKey:
    """Checking a private key is slow, and anyone may ask for the public one."""
    key = RSAKey.import_key(pem, {"alg": "RS256", "use": "sig"})
    key.ensure_kid()
    return key


def is_safe(url: str) -> bool:
    """Tokens and marks travel by TLS, or stay on this machine."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme == "https" or (
        parts.scheme == "http" and bool(re.fullmatch(r"localhost|127(\.\d+){3}|::1", parts.hostname or ""))
    )


def platform_from(lms: str, issuer: str, client: str, deployment: str, urls: tuple[str | None, ...]) -> Platform:
    """`urls` replace those that the LMS has as a rule."""
    site = web_address(issuer)
    site = _CANVAS[1] if site == _CANVAS[0] else site
    auth, token, keys = (given or f"{site}/{path}" for given, path in zip(urls, _PATHS[lms], strict=True))
    if unsafe := [url for url in (auth, token, keys) if not is_safe(url)]:
        raise InputError(f"{unsafe[0]} must begin with https://")
    return Platform(issuer.rstrip("/"), client.strip(), deployment.strip(), auth, token, keys)


def settings_for_lms(url: str) -> dict[str, str]:
    return {
        "LTI version": "1.3",
        "Tool URL": f"{url}/lti/launch",
        "Initiate login URL": f"{url}/lti/login",
        "Redirection URI": f"{url}/lti/launch",
        "Public keyset URL": f"{url}/lti/keys",
        "Services": "Assignment and Grade Services (grade sync); Names and Role Provisioning",
        "Privacy": "Always share name and e-mail; always accept grades",
        "Custom parameter": "sheet=week01, in an activity for one sheet",
    }
