"""From the typed answers of one exercise to a verdict on each part."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction

from generator.exact.rational import HALF, ONE, ZERO
from generator.exercise import AnyExercise
from generator.part import AnyPart
from generator.values import Own
from graders.attempt import footing
from graders.compare import Comparison
from graders.credit import without_luck, wrong_answer
from graders.diagnosis import diagnosed
from graders.following import Premises, following, premises
from graders.forms import form_of
from graders.keys import read_part
from graders.reading import Reading, UnreadableAnswer, is_blank, rounding
from graders.verdict import Verdict

Verdicts = Mapping[str, Verdict]
_MOST_LINES = 16
_UNEXPLAINED = ("mistake", "one-slip", "wrong", "any-reading")  # a misreading may well look like one of these


def judge(
    exercise: AnyExercise,
    answers: Mapping[str, str],
    held: Collection[str] = (),
    decided: Mapping[str, Fraction | None] | None = None,
) -> tuple[Verdict, ...]:
    """`answers` maps part names to what was typed.

    `held` are the parts that wait for a tutor whatever they say. `decided` are those that a tutor has dealt with, each
    with the share that they set, if they did.
    """
    decided = decided or {}
    read = read_all(exercise, answers)
    verdicts: dict[str, Verdict] = {}
    waiting = set(held)
    for part in exercise.parts:
        typed = answers.get(part.name, "")
        if form_of(part).is_by_hand and read[part.name] is not None:
            verdicts[part.name] = Verdict(part, "review", "by-hand", typed=typed)
            continue
        try:
            verdict = _judge_part(exercise, part, read[part.name], verdicts)
            if part.name not in decided:
                verdict = _unless_in_doubt(exercise, verdict, typed, read, verdicts)
        except Exception as fault:  # Marking rule 6: never the student's loss
            verdict = Verdict(part, "review", "fault", remark=repr(fault))
        share = decided.get(part.name)
        if share is None:
            verdict = _unless_waiting(verdict, tuple(name for name in part.needs if name in waiting))
            if verdict.status == "review":
                waiting.add(part.name)
        verdicts[part.name] = replace(verdict, typed=typed, footing=ONE if share == 1 else verdict.footing)
    return without_luck([diagnosed(exercise, verdict, verdicts) for verdict in verdicts.values()])


def _unless_waiting(verdict: Verdict, waiting: tuple[str, ...]) -> Verdict:
    """What a tutor makes of the `waiting` parts may change this one, unless it has full marks without them."""
    may_change = verdict.share < 1 or not set(waiting).isdisjoint(verdict.follows)
    if not (waiting and may_change) or verdict.status in ("blank", "review"):
        return verdict
    return Verdict(verdict.part, "review", "depends", reading=verdict.reading, follows=waiting, footing=verdict.footing)


def read_all(exercise: AnyExercise, answers: Mapping[str, str]) -> dict[str, Reading | Exception | None]:
    """None stands for a blank."""
    read: dict[str, Reading | Exception | None] = {}
    for part in exercise.parts:
        typed = answers.get(part.name, "")
        try:
            read[part.name] = (
                None if is_blank(typed, form_of(part).sort) else read_part(exercise, part, typed, _readings(read))
            )
        except Exception as fault:
            read[part.name] = fault
    return read


def _readings(read: Mapping[str, Reading | Exception | None]) -> dict[str, Reading]:
    return {name: found for name, found in read.items() if isinstance(found, Reading)}


def _unless_in_doubt(
    exercise: AnyExercise,
    verdict: Verdict,
    typed: str,
    read: Mapping[str, Reading | Exception | None],
    verdicts: Verdicts,
) -> Verdict:
    """Marking rule 6: a blank that is answered in another box, or marks lost to prose or to a further line."""
    part = verdict.part
    if verdict.status == "blank":
        elsewhere = any(set(part.naming.names[:1]) & reading.mentions for reading in _readings(read).values())
        return Verdict(part, "review", "elsewhere") if elsewhere else verdict
    if verdict.share == 1 or verdict.status == "review":
        return verdict
    lines = typed.strip().splitlines()[:_MOST_LINES]
    for count in range(1, len(lines)):
        start = read_part(exercise, part, "\n".join(lines[:count]), _readings(read))
        if _judge_part(exercise, part, start, verdicts).share == 1:
            return Verdict(part, "review", "continued")
    readings = verdict.unreadable.readings if verdict.unreadable else filter(None, [verdict.reading])
    if verdict.basis in _UNEXPLAINED and any(reading.is_loose for reading in readings):
        return Verdict(part, "review", "prose", reading=verdict.reading, unreadable=verdict.unreadable)
    return verdict


def _judge_part(exercise: AnyExercise, part: AnyPart, read: Reading | Exception | None, verdicts: Verdicts) -> Verdict:
    if read is None:
        return Verdict(part, "blank", "blank")
    if part.narrowed:
        right = {name: each.exact_value for name, each in verdicts.items() if each.basis == "exact"}
        exercise = replace(exercise, instance=part.narrowed(exercise.instance, Own(right)))
    if isinstance(read, Reading):
        return _judge_reading(Comparison(exercise, part, read), verdicts)
    if not isinstance(read, UnreadableAnswer):
        raise read
    found = [_judge_reading(Comparison(exercise, part, reading), verdicts) for reading in read.readings]
    if len({verdict.share for verdict in found}) != 1 or any(verdict.status == "review" for verdict in found):
        return Verdict(part, "review", "unreadable", unreadable=read)
    # Every reading earns the same, so no tutor is needed; but say nothing that holds for only one.
    return Verdict(part, found[0].status, "any-reading", found[0].share, unreadable=read)


def _judge_reading(typed: Comparison, verdicts: Verdicts) -> Verdict:
    """The table of docs/marking.md, from the top."""
    part, reading = typed.part, typed.reading
    if (optimum := typed.optimum()) is not None:
        is_exact = not reading.rounded or typed.equals(optimum, lambda number: number.value)
        return Verdict(part, "correct", "exact" if is_exact else "rounded", ONE, reading=reading, exact=optimum)
    options = _options(typed, verdicts)
    best = max(options, key=lambda option: option.share)
    if best.status == "review":
        return best
    if any(option.basis == "no-attempt" for option in options) and best.status != "follow-through":
        return replace(best, footing=ZERO)
    return replace(best, footing=footing(typed, best))


def _options(typed: Comparison, verdicts: Verdicts) -> list[Verdict]:
    """Each way to account for an answer that is not optimal."""
    grounds = list(premises(typed.exercise, typed.part, verdicts))
    options = [verdict for each in grounds if (verdict := _follows(typed, each, verdicts))]
    if any(option.share == 1 for option in options):
        return options
    if unsure := _follows_from_a_reading(typed, grounds[-1], verdicts):
        return [unsure]
    options += [verdict for each in grounds if (verdict := _rounded(typed, each, verdicts))]
    # Rounding is never taken for a known mistake, nor is what follows from an invention. Only a formula has so many
    # terms that the right ones are the student's own work.
    if not options or (typed.form.has_terms and not any(option.share for option in options)):
        options.append(wrong_answer(typed))
    if not any(option.share or option.mistakes or option.follows for option in options):
        options += [verdict for each in grounds if (verdict := _mistake_on_own(typed, each, verdicts))]
    return options


def _mistake_on_own(typed: Comparison, grounds: Premises, verdicts: Verdicts) -> Verdict | None:
    """It would follow from the student's own attempt, but for a known mistake in the last step."""
    instance = typed.exercise.instance
    results = grounds.followed if grounds.footing == 1 and not typed.form.is_trivial(typed.value) else []
    turned = ((m, m.turns(instance, result)) for m in typed.part.mistakes if m.turns for result in results)
    found = {mistake: value for mistake, value in turned if typed.equals(value)}
    if not found:
        return None
    share, names = max(mistake.credit for mistake in found), tuple(mistake.name for mistake in found)
    verdict = Verdict(typed.part, "partial", "mistake", share, reading=typed.reading, mistakes=names)
    return replace(verdict, follows=_at_fault(grounds, verdicts), exact=next(iter(found.values())))


def _at_fault(grounds: Premises, verdicts: Verdicts) -> tuple[str, ...]:
    return tuple(name for name in grounds.causes if verdicts[name].status != "correct") or grounds.causes


def _follows(typed: Comparison, grounds: Premises, verdicts: Verdicts) -> Verdict | None:
    part, reading = typed.part, typed.reading
    if not any(map(typed.equals, grounds.followed)):
        return None
    exact = grounds.exact_result(reading)
    if all(verdicts[name].basis == "exact" for name in grounds.causes):  # from another optimal answer
        return Verdict(part, "correct", "exact", ONE, reading=reading, exact=exact)
    share = min(grounds.footing, HALF if part.forbidden(typed.exercise.instance, reading.value) else ONE)
    causes = _at_fault(grounds, verdicts)
    verdict = Verdict(
        part, "follow-through", "follows", share, reading=reading, follows=causes, exact=exact, footing=share
    )
    return verdict if share else replace(verdict, status="wrong", basis="no-attempt")


def _follows_from_a_reading(typed: Comparison, grounds: Premises, verdicts: Verdicts) -> Verdict | None:
    """An earlier answer with several readings, of which one leads here."""
    own = {name: reading.value for name, reading in grounds.readings.items()}
    for name in typed.part.needs:
        unreadable = verdicts[name].unreadable if name in verdicts else None
        versions = [own | {name: other.value} for other in (unreadable.readings if unreadable else ())]
        if any(map(typed.equals, following(typed.exercise, typed.part, versions))):
            return Verdict(typed.part, "review", "depends", reading=typed.reading, follows=(name,))
    return None


def _rounded(typed: Comparison, grounds: Premises, verdicts: Verdicts) -> Verdict | None:
    """Marking rule 3: right but for a coarse rounding of the result, or for a rounding on the way."""
    part, reading = typed.part, typed.reading
    if not reading.rounded or reading.value == 0 or typed.form.is_trivial(reading.value) or not grounds.footing:
        return None
    is_charged = any(earlier.basis in ("coarse", "carried") for earlier in verdicts.values())
    has_places = all(number.step is None or number.step <= rounding.TWO_PLACES for number in reading.numbers)
    # Where one entry that is off would break a condition, only the very digits of the calculation pass as rounding.
    tolerance = rounding.nearest if part.conditions else rounding.calculated
    is_carried = any(typed.equals(value, tolerance) for value in grounds.carried) or _only_seems_a_mistake(typed)
    if is_charged and has_places and is_carried:
        verdict = Verdict(part, "follow-through", "carried", ONE)
    elif (optimum := typed.optimum(rounding.coarse)) is not None:
        return Verdict(part, "partial", "coarse", HALF, reading=reading, exact=optimum)
    elif any(typed.equals(value, rounding.coarse) for value in grounds.followed):
        verdict = Verdict(part, "partial", "coarse", HALF)
    elif is_carried:
        verdict = Verdict(part, "follow-through" if is_charged else "partial", "carried", ONE if is_charged else HALF)
    else:
        return None
    causes = tuple(name for name in grounds.causes if verdict.basis == "coarse" or not verdicts[name].only_rounded)
    exact, share = grounds.exact_result(reading), verdict.share * grounds.footing
    return replace(verdict, share=share, reading=reading, follows=causes, exact=exact, footing=grounds.footing)


def _only_seems_a_mistake(typed: Comparison) -> bool:
    """(0.51, -0.51) for (1/2, -1/2) has the wrong scale, but only by a rounding on the way."""
    ranges = {mistake.name for mistake in typed.part.mistakes if mistake.fits}
    is_near = ranges and typed.equals(typed.key, rounding.nearly)
    return bool(is_near and ranges & set(wrong_answer(typed).mistakes))
