"""Times as people and their systems write them. One without a zone is in the course's."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from generator.errors import InputError
from generator.options import nearest

Zone = tzinfo | None  # None: this machine's
END_OF_DAY = timedelta(hours=24, seconds=-1)
_MONTHS = "jan feb m[aä]r apr ma[iy] jun jul aug sep o[ck]t nov de[cz]"
_ZONES = {  # by their hours ahead of UTC
    0: "z utc gmt",
    1: "cet mez",
    2: "cest mesz eet oez",
    3: "eest oesz",
    -4: "edt",
    -5: "est cdt",
    -6: "cst mdt",
    -7: "mst pdt",
    -8: "pst",
}
_OFFSETS = {name: hours for hours, names in _ZONES.items() for name in names.split()}
_CLOCK = re.compile(
    r"(?:,? |t| um )(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?|(?= ?(?:uhr|[ap]\.?m)))"
    r"(?: ?(?:uhr|h|hrs)\b)?(?: ?(?P<half>[ap])\.? ?m\.?| ?(?P<halb>vorm|nachm)\.?)?"
    r" ?(?P<zone>[a-z]{1,4})?(?P<offset>[-+]\d\d?(?::?\d\d)?)?$"
)


def zone_named(name: object) -> ZoneInfo:
    names = {each.casefold(): each for each in available_timezones()}
    if (key := str(name).strip().casefold().replace(" ", "_")) not in names:
        close = nearest(key, names).partition("Valid")[0]
        raise ValueError(f"`{name!s:.50}` is no time zone; {close}write it like Europe/Berlin")
    return ZoneInfo(names[key])


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def readings(text: str) -> dict[str, datetime]:
    """By the order of day and month in which it is read. A day alone ends at midnight."""
    text = _plain(text)
    clock = _CLOCK.search(text)
    found = {}
    for order, (year, month, day) in _days(text[: clock.start()] if clock else text).items():
        with suppress(ValueError, OverflowError):
            start = datetime(year + 2000 if year < 100 else year, month, day, tzinfo=clock and _zone(clock))
            found[order] = start + (_since_midnight(clock) if clock else END_OF_DAY)
    return found


def is_day(text: str) -> bool:
    return not _CLOCK.search(_plain(text))


def _days(text: str) -> dict[str, tuple[int, int, int]]:
    numbers = list(map(int, re.findall(r"\d+", text)))
    months = [n for n, month in enumerate(_MONTHS.split(), 1) if re.search(rf"\b{month}", text)]
    if len(months) == 1 and len(numbers) == 2:
        return dict.fromkeys(("dmy", "mdy"), (numbers[1], months[0], numbers[0]))
    if not re.fullmatch(r"(?:[^\W\d]+\.?,? )?\d{1,4}([-/.]) ?\d\d?\1 ?\d{1,4}", text):
        return {}
    first, second, third = numbers
    if first > 99 or "." in text:
        return dict.fromkeys(("dmy", "mdy"), (first, second, third) if first > 99 else (third, second, first))
    return {"mdy": (third, first, second), "dmy": (third, second, first)}


def _since_midnight(clock: re.Match[str]) -> timedelta:
    hour, minute, second = (int(clock[name] or 0) for name in ("hour", "minute", "second"))
    if half := clock["half"] or clock["halb"]:
        hour = hour % 12 + (12 if half in ("p", "nachm") else 0)
    if minute > 59 or second > 59 or (hour, minute, second) > (24, 0, 0):
        raise ValueError
    return timedelta(hours=hour, minutes=minute, seconds=second)


def _zone(clock: re.Match[str]) -> Zone:
    if found := re.fullmatch(r"([-+])(\d\d?):?(\d\d)?", clock["offset"] or ""):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(-offset if found[1] == "-" else offset)
    if not clock["zone"]:
        return None
    if clock["zone"] not in _OFFSETS:
        raise ValueError
    return timezone(timedelta(hours=_OFFSETS[clock["zone"]]))


def written_time(text: object) -> datetime:
    """As an instructor states it, which must leave no doubt."""
    found = set(readings(str(text)).values())
    clock = _CLOCK.search(_plain(str(text)))
    if not found and clock and clock["zone"] and clock["zone"] not in _OFFSETS:
        raise InputError(f"the time zone {clock['zone'].upper()} is not known; leave it out, or write it like +01:00")
    if len(found) != 1:
        raise InputError(f"`{text!s:.50}` is {'ambiguous' if found else 'no time'}; write it like 2027-01-18 10:00")
    return found.pop()


def in_utc(moment: datetime, zone: Zone, later: bool = False) -> datetime:
    """An hour comes twice when summer time ends, and not at all when it begins. `later` says which way to err."""
    both = [moment.replace(tzinfo=moment.tzinfo or zone, fold=fold).astimezone(UTC) for fold in (0, 1)]
    return max(both) if later else min(both)
