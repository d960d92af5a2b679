"""The lines below a key in an answer file: which belong to its answer, and which are notes."""

import re
from collections.abc import Sequence

from graders.keys import Slot
from graders.reading.clauses import clauses
from graders.reading.limits import MAX_LENGTH
from graders.reading.question import SETS, Sort
from graders.reading.rewrites import respelled

UNREAD = "▯"  # stands in a text for a picture, or for anything else that was not understood
_MOST_TRIED = 16  # lines of one answer
_ALTERING = ("retract", "regret", "changes", "or", "except", "reference", "last", "before")
_ADDING = ("and", "too", "so", "but", "yields", "answer", "not")


def continued(lines: Sequence[str], slot: Slot) -> tuple[str, list[str]]:
    """The answer's text, and those of its further lines that may be meant for another part.

    Only what is known to be a note is cut off. A line that is neither read nor a note leaves the answer unreadable.
    """
    if slot.is_by_hand:
        return "\n".join(lines).strip(), []
    filled = [i for i, line in enumerate(lines) if line]
    if len(filled) < 2 and (not filled or filled[0] == 0):
        return lines[0], []

    def text(end: int) -> str:
        joined = "\n".join(filter(None, lines[:end]))
        return f"\n{joined}" if not lines[0] and joined.startswith("- ") else joined  # it may be a bullet

    end = len(lines)
    for last in reversed(filled[1:] if lines[0] else filled):
        is_apart = "" in lines[filled[0] : last]
        if not _is_note(lines[last], slot, is_apart, is_only=last == filled[0]):
            break
        end = last
    further = [(i, lines[i]) for i in filled[1:] if re.search(r"\d", lines[i])]
    reading = slot.reading(text(end)) if further else None
    return text(end), [line for i, line in further if i >= end or not (reading and _belongs(lines[:end], i, slot))]


def bears_on(comment: str, slot: Slot) -> bool:
    """Whether a comment below an answer may correct it, or is a value itself."""
    said = clauses(respelled(comment), slot.question) if len(comment) <= MAX_LENGTH else []
    is_value = len(said) == 1 and said[0].spans and len(said[0].pieces) < 3
    return bool(is_value or any(clause.has("retract", "regret", "changes") for clause in said))


def _belongs(lines: Sequence[str], i: int, slot: Slot) -> bool:
    """Whether the line goes on with the value or checks it, so that it cannot be another part's answer."""
    said = clauses(respelled(lines[i]), slot.question)
    if re.match(r"[=≈](?!>)", lines[i]) or (said and {"check", "because"} & said[0].pieces[0].senses.keys()):
        return True
    if len(lines) > _MOST_TRIED:
        return False
    whole, without = (slot.reading("\n".join(filter(None, each))) for each in (lines, [*lines[:i], *lines[i + 1 :]]))
    return not without or without.value != (whole and whole.value)


def _is_note(line: str, slot: Slot, is_apart: bool, is_only: bool) -> bool:
    """`Viele Grüße` is one, and after an empty line so is `Gruppe 3`. `oder 1` and `und dual` are not."""
    if UNREAD in line:
        return False
    if slot.question.sort is Sort.CHOICE:
        return not re.search(r"\b([A-L]+|[a-l]|\d+|no[tn]e?|nicht|keine?|alle?|falsch|wrong|false)\b", line)
    if not re.search(r"\w", line):
        return not re.search(r"[()\[\]{}∅]", line)
    said = clauses(respelled(line), slot.question) if len(line) <= MAX_LENGTH else []
    if not said or any(clause.has(*_ALTERING) for clause in said):
        return False
    is_worded = slot.question.sort in SETS
    if not any(clause.spans for clause in said):
        is_answer = is_only and (
            slot.question.sort is Sort.CONDITIONS or slot.reading(line) or any(c.has("same") for c in said)
        )
        return not (
            is_answer or (is_worded and any(c.nouns or c.has("none", "all") or "and" in c.pieces[0] for c in said))
        )
    starts_with_word = said[0].pieces[0].type == "word"
    speaks_of_it = any(clause.has(*_ADDING) or clause.nouns for clause in said) or "=" in line
    return is_apart and starts_with_word and not speaks_of_it
