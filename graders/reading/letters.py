"""The options of a choice, by their letters."""

import re
from itertools import groupby
from string import ascii_lowercase

from generator.exact.vectors import numbered
from generator.values import Points
from graders.reading.values import Refusal

_FILLERS = """and und sowie only just nur are is sind ist hold holds gelten gilt true right correct richtig wahr korrekt
    option options optionen answer answers antwort antworten aussage aussagen statement statements the die
    stimmen stimmt"""
_ASIDES = re.compile(
    r"\b(?:i (?:think|believe|would say)|in my opinion|ich (?:denke|glaube)|meiner meinung nach|geraten|guessed"
    r"|(?<=are )(?:all|both)(?= (?:true|correct|false|wrong))|(?<=sind )(?:alle|beide)(?= (?:wahr|richtig|falsch)))\b"
)
_MARKUP = re.compile(r"\\(?:text[a-z]*|math[a-z]+|emph)\b|\$|(?<= )u\.(?= )")  # and `u.` for "und"
_CONTRASTS = ("but", "while", "whereas", "aber", "während", "dagegen")
_TRUE, _FALSE = "true right correct richtig wahr korrekt stimmt yes ja t w r", "false wrong incorrect falsch no nein"
_VERDICTS = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)
_REASON = re.compile(r",? \b(?:because|since|weil|denn|da) (?:[^.;\n]|\.\d)*")
_FURTHER = re.compile(r"\?|\b(?:others?|rest|all|too|also|but|or|anderen?|übrigen|alle|auch|aber|oder)\b")
# The end of `A and C are true, B is not` and of `A, C; the others are false`. In `A, C, B false` the list has no start.
_DENIAL = re.compile(
    r"(?:[.,;\n]\s*(?:all |the |all the |die |alle |der )(?:others|rest|anderen|übrigen)"
    r"|(?:(?:(?<=true)|(?<=correct)|(?<=wahr)|(?<=richtig)|(?<=stimmen)|(?<=stimmt))[.,;]"
    r"|\.(?=.* (?:is|are|ist|sind) ))"
    r"\s+(?P<named>[a-z](?:(?:, | and | und )[a-z])*))"
    r"(?: is| are| ist| sind)? (?:false|wrong|incorrect|falsch|not|nicht)[.\s]*$"
)


def read_letters(text: str, size: int) -> Points:
    """`A, C`, `(a) und (c)` and `AC` are the same."""
    letters = ascii_lowercase[:size]
    text = _without_reasons(text, letters)
    lowered = _ASIDES.sub(" ", _MARKUP.sub(" ", text.casefold()))
    if (judged := _each_judged(lowered, letters)) is not None:
        return judged
    if article := re.search("[A-Z].* (?:is|are) (a) [a-z]{4}", text):
        raise Refusal("letters", text, article.start(1))
    if denial := _DENIAL.search(lowered):
        chosen = read_letters(lowered[: denial.start()], size)
        if denial["named"] and chosen & read_letters(denial["named"], size):
            raise Refusal("hedge")
        return chosen
    if excepted := re.fullmatch(
        r"\s*(?:all (?:of them )?(?:but|except)(?: for)?|alle (?:ausser|bis auf)) (.+)", lowered
    ):
        return frozenset(range(1, size + 1)) - read_letters(excepted[1], size)
    if found := re.search(r"[^\w\s,;&+.:()\[\]{}*'\"]|[\d_]|\.\.+ ?\w", lowered) or _odd_one(lowered):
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


def _without_reasons(text: str, letters: str) -> str:
    """A reason runs to the end of its sentence. One that may speak of further options is kept, and so refused."""
    small = letters[1:] if re.search(r"\b[A-Z]\b", text) else letters  # beside capitals, `a` is the article
    options = re.compile(rf"\b[{letters.upper()}{small}]\b")
    return _REASON.sub(lambda m: m[0] if options.search(m[0]) or _FURTHER.search(m[0]) else "", text)


def _odd_one(lowered: str) -> re.Match[str] | None:
    """A letter that is set off from the others may be a label, a doubt or the only choice: `b) A, C`, `A, (D)`."""
    found = list(re.finditer(r"([(\[{*]?)\b[a-z]\b([)\]}*:]?)", lowered))
    odd = (each for each in found if each[2] and (each[1] or each is not found[-1]))
    return None if all(each[2] for each in found) else next(odd, None)


def _each_judged(lowered: str, letters: str) -> Points | None:
    """`A true, B false, …`, `wahr: A, C; falsch: B` or `wfw`, if each option gets exactly one verdict."""
    if re.search(r"[^\w\s,;&.:=()*-]|\((?!\w+\))", lowered):
        return None
    known = _VERDICTS | ({} if "f" in letters else {"f": False})
    words = [
        word for word in re.findall(r"\w+", lowered) if word in known or word not in (*_FILLERS.split(), *_CONTRASTS)
    ]
    if len(words) == 1 and set(words[0]) <= known.keys():
        words = list(words[0])
    if len(words) == len(letters) and known.keys() >= set(words):
        return numbered(known[word] for word in words)
    runs = [list(run) for _, run in groupby(words, known.__contains__)]
    if not runs or len(runs) % 2:
        return None
    verdicts, listed = (runs[::2], runs[1::2]) if words[0] in known else (runs[1::2], runs[::2])
    judged = sorted((word, known[said[0]]) for said, run in zip(verdicts, listed, strict=True) for word in run)
    is_complete = [word for word, _ in judged] == list(letters) and all(len(said) == 1 for said in verdicts)
    # In `A, C; B, D, E false` the one verdict is not meant for all.
    is_mixed = len({holds for _, holds in judged}) == 2
    return numbered(holds for _, holds in judged) if is_complete and is_mixed else None
