"""The code of a variant, such as K7Q2-9XF4: seven characters that reveal nothing, and one that checks them."""

import hmac
import json
import re
from collections.abc import Iterable

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's, without the letters that look like digits
_LOOKALIKES = str.maketrans("OIL", "011")
_MODULUS = 0b100101  # x⁵ + x² + 1
IN_TEXT = re.compile(rf"\b[{_ALPHABET}]{{4}}-[{_ALPHABET}]{{4}}\b")


def code_for(secret: str, *what: object) -> str:
    signed = hmac.digest(secret.encode(), json.dumps(["code", *what], sort_keys=True).encode(), "sha256")
    digits = [byte % len(_ALPHABET) for byte in signed[:7]]
    return tidied("".join(_ALPHABET[digit] for digit in (*digits, _check(digits))))


def _check(digits: Iterable[int]) -> int:
    """A weighted sum in GF(32). It changes with any one digit, and when two are swapped."""
    total = 0
    for digit in digits:
        total = (total ^ digit) << 1
        total ^= _MODULUS if total >= len(_ALPHABET) else 0
    return total


def tidied(typed: str) -> str:
    letters = re.sub(r"[\W_]", "", typed).upper().translate(_LOOKALIKES)
    return f"{letters[:4]}-{letters[4:]}"


def is_intact(code: str) -> bool:
    if not IN_TEXT.fullmatch(code):
        return False
    *digits, last = map(_ALPHABET.index, code.replace("-", ""))
    return _check(digits) == last
