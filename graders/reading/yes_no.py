"""Yes or no, in one word or sign."""

import re

from graders.reading.tokens import folded
from graders.reading.values import Refusal

_YES = r"ja|j|yes|y|1|w|wahr|tru|t|richtig|stimmt|erfullt|satisfied|holds|[✓✔☑]"
_NO = r"nein|n|no|0|f|falsch|false|stimmt nicht|(nicht |un)erfullt|verletzt|violated|(not|isn't) satisfied|[✗✘]"


def read_yes_no(text: str) -> bool:
    word = folded(" ".join(text.split())).rstrip(".!_")
    if not re.fullmatch(f"{_YES}|{_NO}", word):
        raise Refusal("syntax", text, 0)
    return bool(re.fullmatch(_YES, word))
