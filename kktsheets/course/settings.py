"""What course.yaml and a sheet's file may say. The families add their own options."""

from typing import Annotated

from pydantic import Field, PlainValidator

from generator.options import Model, Notation, Request, Text, one_of
from generator.registry import notation_from, request_from
from templates import Language

MAX_EXERCISES = 30


class CourseSettings(Model):
    format: int = 1
    title: Text = ""
    language: Annotated[Language, one_of("en", "de", also={"english": "en", "german": "de", "deutsch": "de"})] = "en"
    conventions: Annotated[Notation, PlainValidator(notation_from)] = Field(default_factory=lambda: notation_from({}))
    secret: Annotated[str, Field(min_length=1, repr=False)]


class SheetSettings(Model):
    title: Text = ""
    exercises: Annotated[
        list[Annotated[Request, PlainValidator(request_from)]], Field(min_length=1, max_length=MAX_EXERCISES)
    ]
