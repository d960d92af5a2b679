"""The options of a choice, by their letters."""

import re
from string import ascii_lowercase

from generator.values import Points
from graders.reading.values import Refusal

_FILLERS = """and und sowie only nur are is sind ist hold holds gelten gilt true right correct richtig wahr korrekt
    option options optionen answer answers antwort antworten aussage aussagen statement statements the die"""


def read_letters(text: str, size: int) -> Points:
    """`A, C`, `(a) und (c)` and `AC` are the same."""
    letters, lowered = ascii_lowercase[:size], text.casefold()
    if found := re.search(r"[^\w\s,;&+.:()\[\]{}*'\"]|[\d_]", lowered):
        raise Refusal("letters", lowered, found.start())
    words = [word for word in re.findall(r"\w+", lowered) if word not in _FILLERS.split()]
    if words in (["none"], ["keine"], ["keins"], ["all"], ["alle"]):
        return frozenset(range(1, size + 1) if words[0].startswith("all") else ())
    is_listed = [word == "".join(sorted(set(word))) and set(word) <= set(letters) for word in words]
    if not any(is_listed):
        raise Refusal("no-value")
    if not all(is_listed):
        raise Refusal("letters", lowered, lowered.index(words[is_listed.index(False)]))
    return frozenset(letters.index(letter) + 1 for letter in "".join(words))
