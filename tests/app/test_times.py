"""Times as people and their systems write them."""

from datetime import UTC, datetime

import pytest

from generator.errors import InputError
from kktsheets.course.times import in_utc, written_time, zone_named

BERLIN = zone_named("europe/berlin")


@pytest.mark.parametrize(
    "text",
    [
        "2025-05-12 15:43",
        "12.05.25 15:43",
        "12.05.25 15:43h",
        "12.5.2025, 3:43 nachm.",
        "2025/05/12 3:43:00 p.m. MESZ",
        "2025/05/12 2:43:00 PM GMT+1",
        "2025-05-12T13:43:00Z",
        "Monday, 12 May 2025, 3:43 PM",
        "Montag, 12. Mai 2025, 15:43",
        "12.05.2025 um 15:43 Uhr",
    ],
)
def test_one_moment(text):
    assert in_utc(written_time(text), BERLIN) == datetime(2025, 5, 12, 13, 43, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("5/12/2025 10:00", "ambiguous"),
        ("2025-02-30", "no time"),
        ("soon", "no time"),
        ("1 January " + "4" * 30, "no time"),
        ("9999-12-31 24:00", "no time"),
        ("2025-05-12 14:43 BST", "zone BST is not known"),
    ],
)
def test_nothing_is_guessed(text, why):
    with pytest.raises(InputError, match=why):
        written_time(text)


def test_an_hour_that_comes_twice_is_taken_in_the_students_favour():
    twice = written_time("2026-10-25 02:30")
    assert (in_utc(twice, BERLIN).hour, in_utc(twice, BERLIN, later=True).hour) == (0, 1)
