"""What course.yaml and a sheet's file may say. The families add their own options."""

import re
from datetime import datetime
from fractions import Fraction
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator

from generator.errors import InputError
from generator.exact.rational import rational
from generator.options import Model, Notation, Request, Text, one_of
from generator.registry import notation_from, request_from
from generator.wording import Wording
from kktsheets.course.times import written_time, zone_named
from templates import Language

MAX_EXERCISES = 30


def _listed(given: object) -> object:
    return given if isinstance(given, list) else [given]


Time = Annotated[datetime, PlainValidator(written_time)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_listed)]


def share_from(given: object) -> Fraction:
    text = str(given).strip()
    if not 0 <= (share := rational(text.removesuffix("%")) / (100 if text.endswith("%") else 1)) <= 1:
        raise InputError("a share must be from 0 to 1, such as 1/2 or 50%")
    return share


def web_address(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s#]*)?", text):
        raise InputError(f"`{text:.80}` is no address such as https://ml.example.org/sheets")
    return text.rstrip("/")


class Tutor(Model):
    name: Annotated[Text, Field(min_length=1)]
    email: Text = ""
    groups: Texts = ()  # none: all


class Late(Model):
    until: Time | None = None
    share: Annotated[Fraction, PlainValidator(share_from)]


class CourseSettings(Model):
    format: int = 1
    title: Wording = ""
    header: Annotated[tuple[Wording, ...], BeforeValidator(_listed), Field(max_length=6)] = ()
    logo: Text = ""
    language: Annotated[Language, one_of("en", "de", also={"english": "en", "german": "de", "deutsch": "de"})] = "en"
    conventions: Annotated[Notation, PlainValidator(notation_from)] = Field(default_factory=lambda: notation_from({}))
    url: Annotated[Text, AfterValidator(web_address)] = ""
    timezone: Annotated[ZoneInfo | None, PlainValidator(zone_named)] = None
    tutors: tuple[
        Annotated[Tutor, BeforeValidator(lambda given: {"name": given} if isinstance(given, str) else given)], ...
    ] = ()
    secret: Annotated[str, Field(min_length=1, repr=False)]


class SheetSettings(Model):
    title: Wording = ""
    opens: Time | None = None  # in the portal
    due: Time | None = None
    late: Late | None = None
    teams: bool = True
    minutes: Annotated[int, Field(gt=0)] | None = None  # for an exam
    exercises: Annotated[
        list[Annotated[Request, PlainValidator(request_from)]], Field(min_length=1, max_length=MAX_EXERCISES)
    ]
