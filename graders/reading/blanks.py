"""What students write in place of an answer."""

import re

from graders.reading.question import SETS, Sort

_APOLOGY = r"(sorry|sry|leider|unfortunately)"
_ENGLISH = (
    r"n/?a|idk|(i )?dunno|todo|not sure|skip(ped)?|stuck|no (idea|answer|clue|time( left)?)"
    r"|(i )?(ran )?out of time( here)?"
    r"|(i )?(do|did|could)( not|n['’]?t) (know|get|do|solve|finish|manage)( (it|this|that)( one| part| far)?)?"
)
_GERMAN = (
    r"k\.? ?[ap]|kein(e ahnung|e idee|e antwort| plan)|keine zeit( mehr)?( gehabt)?|(ich )?komme? nicht weiter"
    r"|(ich )?wei(ss|ß) (ich |es )?(leider )?nicht"
    r"|((ich |das )?habe? (ich |es )?(leider )?)?nicht (bearbeitet|geschafft|hinbekommen|rausbekommen|verstanden)"
    r"|(hier )?(bin ich|ich bin) (leider )?nicht weitergekommen"
)
_BLANK = re.compile(rf"(\w+ ?=)?[\s?._…]*(|({_APOLOGY},? )?({_ENGLISH}|{_GERMAN})(,? {_APOLOGY})?)[\s?.!]*")


def is_blank(text: str, sort: Sort) -> bool:
    """Whether the student gave no answer. For a set, a dash may mean "none", so it is not blank."""
    text = " ".join(text.split()).casefold()
    if text and not text.strip("-–—/ "):
        return sort not in SETS
    return len(text) < 60 and bool(_BLANK.fullmatch(text))
