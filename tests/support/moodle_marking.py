"""A small model of how Moodle reads and marks cloze gaps, after question/type/multianswer and shortanswer."""

import html
import re
from collections import Counter
from functools import cache
from statistics import fmean
from typing import NamedTuple

GAP = re.compile(r"\{(\d+):([A-Z_]+):(.*?)(?<!\\)\}")
COMMONEST = ("0", "1", "-1", "1/2", "-1/2", "2", "-2", "1/3", "1/4")


@cache
def _pattern(answer):
    pieces = (re.escape(piece.replace(r"\*", "*")) for piece in re.split(r"(?<!\\)\*", answer))
    return ".*".join(pieces)


def _fits(answer, typed):
    return re.fullmatch(_pattern(answer), typed) if "*" in answer and answer[0] in ("*", typed[:1]) else answer == typed


class Gap(NamedTuple):
    weight: int
    style: str
    choices: list  # of (share, answer, feedback)

    @property
    def right(self):
        """What to type or choose, or the set to tick."""
        if self.style.startswith("MULTIRESPONSE"):
            return frozenset(answer for share, answer, _ in self.choices if share > 0)
        return next(answer for share, answer, _ in self.choices if share == 1)

    def marked(self, response):
        """The share and the feedback."""
        if isinstance(response, frozenset):
            ticked = [choice for choice in self.choices if choice[1] in response]
            return min(1, max(0, round(sum(c[0] for c in ticked), 4))), " ".join(c[2] for c in ticked)
        typed = response.strip().lower()
        return next(((share, why) for share, answer, why in self.choices if _fits(answer.lower(), typed)), (0, ""))

    def share(self, response):
        return self.marked(response)[0]


def gaps_in(text):
    def choice(code):
        percent, answer, why = re.fullmatch(r"%(-?[\d.]+)%(.+?)(?:(?<![\\&])#(.*))?", code).groups("")
        return float(percent) / 100, html.unescape(answer), html.unescape(why)

    return [Gap(int(weight), style, list(map(choice, codes.split("~")))) for weight, style, codes in GAP.findall(text)]


def score(gaps, responses):
    earned = sum(gap.weight * gap.share(response) for gap, response in zip(gaps, responses, strict=False))
    return earned / sum(gap.weight for gap in gaps)


def guessing(questions, known):
    """The mean score of each way to guess. `known` are other variants, from which the commonest answers are learnt."""

    def commonest(i, skipped=()):
        counts = Counter(gaps[i].right for gaps in known if i < len(gaps) and gaps[i].right not in skipped)
        return max(counts, key=counts.get, default="0")

    def surest_tick(i, guess):
        if not isinstance(guess, frozenset):
            return guess
        return frozenset({Counter(tick for gaps in known for tick in sorted(gaps[i].right)).most_common(1)[0][0]})

    places = range(max(map(len, known)))
    usual = [commonest(i) for i in places]
    ticks = [surest_tick(i, guess) for i, guess in enumerate(usual)]
    ways = {text: [tick if isinstance(tick, frozenset) else text for tick in ticks] for text in COMMONEST}
    ways |= {"commonest": usual, "one tick": ticks, "not trivial": [commonest(i, ("0", "1", "-1")) for i in places]}
    return {name: fmean(score(gaps, responses) for gaps in questions) for name, responses in ways.items()}
