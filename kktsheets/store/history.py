"""Which of a student's hand-ins counts.

1. What is new replaces the current submission; a table's row only in the parts that it has columns for.
2. What is already in the records changes nothing, unless it has been handed in again.
3. Where it is not clear which should count, the parts that differ go to review.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from math import inf

from graders.answer_file import AnswerFile, Doubt, settle
from graders.keys import Slots
from kktsheets.store.facts import HandIn
from kktsheets.store.submission import Origin, Piece, Source, Submission

_CLEARLY = timedelta(hours=1)  # files of one download differ by less
_SILENT = ("untouched", "no-column")  # doubts that arise because a file says nothing on a part


def updated(history: Sequence[Submission], hand_in: HandIn, slots: Slots, is_older: bool) -> Submission | None:
    """The student's new submission, or None if the current one stands.

    `is_older`: it is known to have come before what counts, whatever its dates. The last of `history` must have the
    same keys.
    """
    pieces, origin, insist = hand_in.pieces, hand_in.origin, hand_in.insists
    is_wanted = insist or hand_in.is_accepted  # by a person, even if it has been replaced once
    distinct = list({piece.source.content: piece for piece in pieces}.values())
    if not history:
        return _joined(distinct, [], slots, origin)
    if all(_is_prose(piece) for piece in distinct):  # with nothing attached, it is more than a greeting
        distinct = [replace(piece, unread=piece.unread or "it has no keys") for piece in distinct]
    arrival, current = _Arrival(history, distinct, slots, origin, insist), history[-1]
    if arrival.is_from_portal:
        return _after(arrival.written_elsewhere, _joined(distinct, arrival.on_paper, slots, origin), distinct, slots)
    if not (insist or arrival.new) and (returning := _sent_again(history, pieces)):
        return _contested(current, arrival.replaced_by(returning, arrival.along), slots)
    if not arrival.others:
        picked = arrival.replaced_by(arrival.along) if arrival.settles_conflict else current
        return None if _gist(picked) == _gist(current) else picked
    if arrival.new:
        photos = [piece for piece in arrival.others if is_wanted and piece.unread and piece not in arrival.new]
        new = arrival.replaced_by([*arrival.new, *photos], arrival.along)
        if (is_older or arrival.is_doubtful) and current.has_content and not insist:
            return _contested(current, new, slots)
        return _sparing(current, new, [*arrival.new, *arrival.along], slots)
    # All that does not count now has counted before.
    if is_wanted:
        earlier = arrival.replaced_by(distinct)
        return _contested(current, earlier, slots) if is_older and not insist else earlier
    if not arrival.again or (arrival.along and not arrival.is_table):
        return None
    if arrival.is_table and not arrival.goes_back:
        return None
    earlier = arrival.replaced_by(arrival.again)
    return earlier if arrival.goes_back and not is_older else _contested(current, earlier, slots)


def _gist(submission: Submission) -> object:
    return submission.answers, submission.doubts, {source.content for source in submission.sources}


def _is_prose(piece: Piece) -> bool:
    """A text with no key in it. It may be a proof, and it may correct any answer."""
    return piece.file.keys == frozenset() and not piece.file.is_empty


def _sent_again(history: Sequence[Submission], pieces: Sequence[Piece]) -> list[Piece]:
    """Earlier versions under a new name and date, which say something else than what counts."""
    names = {source.name.rpartition("/")[2] for submission in history for source in submission.sources}
    current = history[-1]
    return [
        piece
        for piece in pieces
        if not piece.source.row
        and piece.source.name.rpartition("/")[2] not in names
        and all(piece.source.later_than(old) for old in current.sources)
        and any(current.answers.get(key, text) != text for key, text in piece.file.answers.items())
    ]


@dataclass(frozen=True)
class _Arrival:
    history: Sequence[Submission]
    pieces: Sequence[Piece]
    slots: Slots
    origin: Origin
    insist: bool

    @property
    def current(self) -> Submission:
        return self.history[-1]

    @property
    def counting(self) -> set[str]:
        return {source.content for source in self.current.sources}

    @property
    def along(self) -> list[Piece]:
        """The pieces that count already."""
        return [piece for piece in self.pieces if piece.source.content in self.counting]

    @property
    def others(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.source.content not in self.counting]

    @property
    def new(self) -> list[Piece]:
        recorded = {source.content for submission in self.history for source in submission.sources}
        return [piece for piece in self.others if piece.source.content not in recorded]

    @property
    def again(self) -> list[Piece]:
        """Earlier versions with a new date."""
        seen = {(source.content, source.time) for submission in self.history for source in submission.sources}
        return [piece for piece in self.others if (piece.source.content, piece.source.time) not in seen]

    @property
    def settles_conflict(self) -> bool:
        """Of the conflicting files in one folder, some are picked out and passed by themselves."""
        folders = {source.name.rpartition("/")[0] for source in self.current.sources}
        is_picked = len(folders) == 1 and "" not in folders and all(piece.source.folder for piece in self.along)
        return len(self.along) < len(self.counting) and ((self.current.conflicting and is_picked) or self.insist)

    @property
    def is_doubtful(self) -> bool:
        """What is new is clearly older than what counts, or empty."""
        is_older = all(old.later_than(piece.source, _CLEARLY) for old in self.current.sources for piece in self.new)
        return is_older or all(piece.file.is_empty and not piece.unread for piece in self.new)

    @property
    def is_from_portal(self) -> bool:
        """The student has been shown that this is all."""
        return all(piece.source.clock == "portal" for piece in self.pieces)

    @property
    def on_paper(self) -> list[Piece]:
        """The scanned pages that count, of which the portal knows nothing."""
        return [Piece(source, AnswerFile(), "it is on paper") for source in self.current.sources if source.page]

    @property
    def written_elsewhere(self) -> Submission:
        """The texts for a tutor, and the photos, if something came by another way. The portal has not shown them."""
        sources = tuple(source for source in self.current.sources if source.clock != "portal")
        keys = self.slots.by_hand if sources else frozenset()
        answers = {key: text for key, text in self.current.answers.items() if key in keys}
        return Submission(self.origin, sources, answers, {k: d for k, d in self.current.doubts.items() if k in keys})

    @property
    def is_table(self) -> bool:
        """It is often just saved anew."""
        return all(piece.source.row for piece in self.again)

    @property
    def goes_back(self) -> bool:
        return any(_supersedes(piece.source, old) for piece in self.again for old in self.current.sources)

    def replaced_by(self, pieces: Sequence[Piece], along: Sequence[Piece] = ()) -> Submission:
        new = _joined(pieces, along, self.slots, self.origin)
        return _after(self.current, new, pieces, self.slots)


def _supersedes(source: Source, old: Source) -> bool:
    """It was changed back in its place, or an LMS or form dates it later."""
    return source.name == old.name if source.clock == "file" else source.later_than(old)


def _joined(pieces: Sequence[Piece], along: Sequence[Piece], slots: Slots, origin: Origin) -> Submission:
    """One submission from several pieces. Those in `along` only fill what the others leave open."""
    texts: dict[str, list[str]] = defaultdict(list)
    doubts: dict[str, Doubt] = {}
    typed = {key for piece in (*pieces, *along) for key in piece.file.answers} - slots.by_hand
    for group in (pieces, along):
        taken = {*texts, *doubts}
        for piece in group:
            for key in piece.file.answers.keys() - taken:
                texts[key].append(piece.file.answers[key])
            spared = taken | typed if _is_prose(piece) else taken  # it stands beside them, as a photo would
            doubts |= {key: doubt for key, doubt in piece.file.doubts.items() if key not in spared}
    answers, conflicts = settle(texts, slots, "two-files")
    doubts = {key: Doubt(d.reason, (*d.texts, *texts.get(key, ()))) for key, d in doubts.items()} | conflicts
    everything = [*pieces, *along]
    for key in slots.by_key.keys() - doubts.keys() - answers.keys():
        if any(piece.unread for piece in everything):
            doubts[key] = Doubt("file")
        elif all(piece.file.is_empty for piece in everything):
            doubts[key] = Doubt("untouched")
        elif key not in _covered(everything, slots):
            doubts[key] = Doubt("no-column")
    sources = tuple(replace(piece.source, is_unread=bool(piece.unread)) for piece in everything)
    return _ordered(Submission(origin, sources, answers, doubts), slots)


def _covered(pieces: Sequence[Piece], slots: Slots) -> set[str]:
    return {key for piece in pieces for key in (slots.by_key if piece.file.covers is None else piece.file.covers)}


def _after(current: Submission, new: Submission, pieces: Sequence[Piece], slots: Slots) -> Submission:
    """`new`, with what carries over from `current`. A text that is marked by hand often comes by itself."""
    by_hand = slots.by_hand
    is_only_text = all(key in by_hand for key in slots.by_key if new.texts(key)) and new.has_content
    is_only_text |= all(_is_prose(piece) and piece.unread for piece in pieces)
    kept = {key for key in slots.by_key.keys() - _covered(pieces, slots) if not new.texts(key)}
    kept |= {key for key in by_hand if not _may_answer(new, key)}
    kept |= {key for key in slots.by_key.keys() - by_hand if by_hand and is_only_text and current.texts(key)}
    answers = {**new.answers, **{key: text for key, text in current.answers.items() if key in kept}}
    # If the new file cannot be read, a tutor may want the earlier answers.
    doubts = {
        key: Doubt(d.reason, _both(current, new, key))
        if d.reason == "file" or (key in by_hand and not _answers(new, key))
        else d
        for key, d in new.doubts.items()
    }
    doubts = {key: doubt for key in slots.by_key if (doubt := (current.doubts if key in kept else doubts).get(key))}
    is_paper = any(piece.source.page for piece in pieces)  # whose pages may come in several stacks
    earlier = (
        each
        for each in current.sources
        if kept - by_hand or _holds_text(current, each, by_hand) or (is_paper and each.page)
    )
    contents = {source.content for source in new.sources}
    sources = (*new.sources, *(source for source in earlier if source.content not in contents))
    return _ordered(Submission(new.origin, sources, answers, doubts), slots)


def _may_answer(submission: Submission, key: str) -> bool:
    doubt = submission.doubts.get(key)
    return bool(submission.texts(key) or (doubt and doubt.reason not in _SILENT))


def _answers(said: Submission | AnswerFile, key: str) -> bool:
    """With more than a stray line, which may as well be a signature."""
    doubt = said.doubts.get(key)
    return key in said.answers or bool(doubt and doubt.texts and doubt.reason != "stray")


def _both(current: Submission, new: Submission, key: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*current.texts(key), *new.texts(key))))


def _holds_text(current: Submission, source: Source, by_hand: frozenset[str]) -> bool:
    return bool(by_hand) and (source.is_unread or any(map(current.texts, by_hand)))


def _sparing(current: Submission, new: Submission, pieces: Sequence[Piece], slots: Slots) -> Submission:
    """What leaves half of the earlier answers blank may mean to add to them, not to withdraw them."""
    renewed = [key for key in _attempted(current, slots) if any(_answers(piece.file, key) for piece in pieces)]
    return new if len(_left_out(current, new, slots)) < len(renewed) else with_addenda(current, new, slots)


def _attempted(submission: Submission, slots: Slots) -> list[str]:
    """The typed parts that it answers, if only on a photo."""
    keys = (key for key in slots.by_key if key not in slots.by_hand)
    return [key for key in keys if submission.texts(key) or submission.doubts.get(key) == Doubt("file")]


def _left_out(current: Submission, new: Submission, slots: Slots) -> list[str]:
    """Those that `new` neither answers nor keeps open."""
    kept_open = {key for key, d in new.doubts.items() if d.reason == "file" or d == current.doubts.get(key)}
    return [key for key in _attempted(current, slots) if not (_answers(new, key) or key in kept_open)]


def with_addenda(current: Submission, new: Submission, slots: Slots) -> Submission:
    left_out = _left_out(current, new, slots)
    doubts = {key: Doubt("addendum" if current.texts(key) else "file", _both(current, new, key)) for key in left_out}
    photos = (each for each in current.sources if each.is_unread and not all(map(current.texts, left_out)))
    sources = tuple({each.content: each for each in (*new.sources, *photos)}.values())
    return _ordered(replace(new, sources=sources, doubts={**new.doubts, **doubts}), slots)


def _contested(current: Submission, rival: Submission, slots: Slots) -> Submission:
    blank = (key for key, slot in slots.by_key.items() if slot.is_blank(current.answers.get(key, "")))
    unread = {key: rival.doubts[key] for key in blank if key in rival.doubts and _may_answer(rival, key)}
    differing = {key for key in slots.by_key if current.texts(key) != rival.texts(key)}
    doubts = {key: Doubt("two-files", _both(current, rival, key)) for key in differing}
    sources = tuple(dict.fromkeys((*current.sources, *rival.sources)))
    return _ordered(replace(current, sources=sources, doubts={**unread, **current.doubts, **doubts}), slots)


def _place_on_paper(source: Source) -> tuple[object, ...]:
    """Other files keep their order, and pages without a code come last."""
    name = re.sub(r"\d+", lambda found: found[0].zfill(9), source.name)
    return (min((code.page for code in source.codes), default=inf), name, source.content) if source.page else ()


def _ordered(submission: Submission, slots: Slots) -> Submission:
    """In the sheet's order, and with no answer where there is a doubt."""
    answers, doubts = submission.answers, submission.doubts
    return replace(
        submission,
        sources=tuple(sorted(submission.sources, key=_place_on_paper)),
        answers={key: answers[key] for key in slots.by_key if key in answers and key not in doubts},
        doubts={key: doubts[key] for key in slots.by_key if key in doubts},
    )
