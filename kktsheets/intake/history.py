"""How the files of one run change a student's submissions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from generator.stored import Json
from graders.answer_file import AnswerFile, Doubt, settle
from graders.keys import Slots
from kktsheets.files import digest


@dataclass(frozen=True)
class Piece:
    """One file, or one row of a table, that belongs to a student."""

    source: str
    stored: str | None  # its place in the records; None if it was refused unread
    stamp: str
    file: AnswerFile
    unread: bool = False  # it may hold answers that were not read
    suspect: bool = False  # it names another student or sheet
    row: bool = False

    @property
    def identity(self) -> str:
        """Equal for the same hand-in, wherever it turns up again. A row is known by its answers."""
        content = (self.stamp if self.stamp.startswith("sent") else "") if self.row else self.stored or self.source
        return digest(content, dict(self.file.answers), dict(self.file.doubts), self.suspect)


def updated(history: Sequence[Json], pieces: Sequence[Piece], slots: Slots, issue: int) -> Json | None:
    """The student's new submission, or None if these files bring nothing new.

    Files not seen before replace the earlier submission. Running again on old files never undoes that.
    """
    arrived = {piece.identity: piece for piece in pieces}
    seen = {(file["identity"], file["stamp"]) for submission in history for file in submission["files"]}
    current = {file["identity"] for file in history[-1]["files"]} if history else set()
    known = {identity for identity, _ in seen}
    new = [piece for identity, piece in arrived.items() if identity not in known]
    still_there = [piece for identity, piece in arrived.items() if identity in current]
    if new:
        return _submission(new, still_there, slots, issue)
    if still_there:
        # Handing in only some of several conflicting files settles the conflict.
        conflict = any(doubt["reason"] == "two-files" for doubt in history[-1]["doubts"].values())
        return (
            _submission(still_there, [], slots, history[-1]["issue"])
            if conflict and len(still_there) < len(current)
            else None
        )
    if all(piece.row or (identity, piece.stamp) in seen for identity, piece in arrived.items()):
        return None
    # An earlier version with a new date: handed in again, or merely copied? A tutor has to say.
    last = history[-1]
    kept = [Piece(f["source"], f["stored"], f["stamp"], AnswerFile(last["answers"])) for f in last["files"][:1]]
    merged = _submission([*arrived.values(), *kept], [], slots, last["issue"])
    return merged | {"files": merged["files"][: len(arrived)] + last["files"]}


def _submission(pieces: Sequence[Piece], beside: Sequence[Piece], slots: Slots, issue: int) -> Json:
    """`beside` are known files that came along again; they fill what the new ones leave open."""
    texts: dict[str, list[str]] = defaultdict(list)
    doubts: dict[str, Doubt] = {}
    for group in (pieces, beside):
        taken = {*texts, *doubts}
        for piece in group:
            for key, text in piece.file.answers.items():
                if key not in taken:
                    texts[key].append(text)
            doubts |= {key: doubt for key, doubt in piece.file.doubts.items() if key not in taken}
    everything = [*pieces, *beside]
    answers, conflicts = settle(texts, slots, "two-files")
    doubts = {key: Doubt(d.reason, (*d.texts, *texts.get(key, ()))) for key, d in doubts.items()} | conflicts
    for key in slots.by_key.keys() - doubts.keys():
        if any(piece.suspect for piece in pieces):
            doubts[key] = Doubt("identity", tuple(texts.get(key, ())))
        elif key not in answers and any(piece.unread for piece in everything):
            doubts[key] = Doubt("file")
    return {
        "issue": min(piece.file.issue or issue for piece in pieces),
        "files": [
            {"source": p.source, "stored": p.stored, "stamp": p.stamp, "identity": p.identity} for p in everything
        ],
        "answers": {key: answers[key] for key in slots.by_key if key in answers and key not in doubts},
        "doubts": {
            key: {"reason": doubts[key].reason, "texts": list(doubts[key].texts)}
            for key in slots.by_key
            if key in doubts
        },
    }
