"""answers.txt, as it is handed out."""

from unittest.mock import patch

import pytest

from generator.variants import to_json
from graders.answer_file import parse_answer_file
from graders.keys import Slots
from kktsheets.course.student import Student
from kktsheets.course.style import Style
from kktsheets.course.variant import Item, Task, Variant
from kktsheets.output import documents
from tests.support.examples import SAMPLED, USUAL, drawn, request


@pytest.mark.parametrize("language", ["en", "de"])
def test_none_of_our_own_lines_is_taken_for_an_answer(language):
    tasks = [Task(Item("", request(kind), ex.marks), to_json(ex), USUAL) for kind in SAMPLED for ex in drawn(kind, 1)]
    variant = Variant(Style("Course", "Sheet", "s", language, USUAL, None), Student("1"), tasks)
    with patch.multiple(documents, with_fields=lambda *_: (b"", None), typeset=lambda *_: b""):
        text = documents.handout_files([variant])[0][0].answers
    file = parse_answer_file(text, Slots(variant.exercises))
    assert (file.answers, file.doubts, file.strays, len(file.keys)) == ({}, {}, (), len(variant.keys))
