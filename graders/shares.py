"""What one reading of one part earns: the table of docs/marking.md, from the top."""

from dataclasses import replace

from generator.exact.rational import HALF, ONE, ZERO
from generator.part import AnyPart
from generator.values import entries
from graders.attempt import footing
from graders.compare import Comparison
from graders.credit import wrong_answer
from graders.following import Premises, across_blanks, following, premises
from graders.forms.effort import is_constant
from graders.forms.form import Answer
from graders.reading import rounding
from graders.verdict import Verdict, Verdicts


def judge_reading(typed: Comparison, verdicts: Verdicts) -> Verdict:
    part, reading = typed.part, typed.reading
    if (optimum := typed.optimum()) is not None:
        is_exact = not reading.rounded or typed.equals(optimum, lambda number: number.value)
        return Verdict(part, "correct", "exact" if is_exact else "rounded", ONE, reading=reading, exact=optimum)
    options = [_unearned(typed)] if _is_left_as_it_was(typed, verdicts) else _options(typed, verdicts)
    best = max(options, key=lambda option: option.share)
    if best.status == "review":
        return best
    is_invented = any(option.basis == "no-attempt" for option in options) and best.status != "follow-through"
    firmness = ZERO if is_invented else footing(typed, best)
    return best if firmness == best.footing else replace(best, footing=firmness)


def _is_left_as_it_was(typed: Comparison, verdicts: Verdicts) -> bool:
    """It is the value from before a change of the data, and so are the answers that it could follow from."""

    def is_old(answer: Comparison) -> bool:
        old = answer.part.before(typed.exercise.instance)
        return old is not None and answer.equals(old, rounding.coarse) and answer.optimum(rounding.coarse) is None

    needed = (verdicts[name] for name in typed.part.needs if name in verdicts)
    earlier = [Comparison(typed.exercise, each.part, each.reading) for each in needed if each.reading]
    return is_old(typed) and bool(earlier) and all(map(is_old, earlier))


def _unearned(typed: Comparison) -> Verdict:
    """Without the mistakes that would earn something, and fit by chance."""
    verdict = wrong_answer(typed)
    named = tuple(each.name for each in typed.part.mistakes if each.name in verdict.mistakes and not each.credit)
    return replace(verdict, status="wrong", basis="wrong", share=ZERO, mistakes=named)


def _options(typed: Comparison, verdicts: Verdicts) -> list[Verdict]:
    """Each way to account for an answer that is not optimal."""
    grounds = list(premises(typed, verdicts, typed.part))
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
    elif all(each.basis == "carried" and each.follows for each in options) and (known := wrong_answer(typed)).mistakes:
        options.insert(0, known)  # one step explains it, where rounding needs an earlier slip too
    grounds = [each for each in grounds if each.causes and each.footing == 1]  # the student's own attempts
    if not any(option.share or option.follows for option in options):
        options += [verdict for each in grounds if (verdict := _mistake_on_own(typed, each, verdicts))]
    if not any(option.share or option.follows or option.mistakes for option in options):
        options += [verdict for each in grounds if (verdict := _slip_on_own(typed, each, verdicts))]
    is_unexplained = not any(option.share or option.follows or option.mistakes for option in options)
    has_slipped = any(verdicts[n].share and verdicts[n].mistakes for n in typed.part.akin if n in verdicts)
    if typed.part.akin and (is_unexplained or has_slipped):
        options += _following(typed, replace(typed.part, needs=(*typed.part.needs, *typed.part.akin)), verdicts)
    if (bridged := across_blanks(typed.part, verdicts)) is not typed.part:
        options += _following(typed, bridged, verdicts)
    return options


def _following(typed: Comparison, part: AnyPart, verdicts: Verdicts) -> list[Verdict]:
    return [verdict for each in premises(typed, verdicts, part) if (verdict := _follows(typed, each, verdicts))]


def _mistake_on_own(typed: Comparison, grounds: Premises, verdicts: Verdicts) -> Verdict | None:
    """It would follow from the student's own attempt, but for a known mistake in this part."""
    numbers = entries(typed.value)
    if typed.form.is_trivial(typed.value) or (len(numbers) > 2 and all(each in (0, 1, -1) for each in numbers)):
        return None  # so plain a guess may fit by luck
    found = {m: value for m in typed.part.mistakes for value in grounds.followed_with(m) if typed.equals(value)}
    if not found:
        return None
    share, names = max(mistake.credit for mistake in found), tuple(mistake.name for mistake in found)
    verdict = Verdict(typed.part, "partial", "mistake", share, reading=typed.reading, mistakes=names)
    return replace(verdict, follows=_at_fault(grounds, verdicts), exact=next(iter(found.values())))


def _slip_on_own(typed: Comparison, grounds: Premises, verdicts: Verdicts) -> Verdict | None:
    """It would follow from the student's own attempt, but for one entry or term."""
    part, reading = typed.part, typed.reading
    has_pieces = len(reading.numbers) > 1 or typed.form.has_terms
    if not has_pieces or part.all_or_nothing or is_constant(reading.value):
        return None
    aimed = (Answer(typed.exercise, part, reading, result) for result in grounds.followed)
    if not any(typed.form.is_one_slip(each, typed.form.off(each)) for each in aimed):
        return None
    return Verdict(part, "partial", "one-slip", HALF, reading=reading, follows=_at_fault(grounds, verdicts))


def _at_fault(grounds: Premises, verdicts: Verdicts) -> tuple[str, ...]:
    return tuple(name for name in grounds.causes if verdicts[name].status != "correct") or grounds.causes


def _follows(typed: Comparison, grounds: Premises, verdicts: Verdicts) -> Verdict | None:
    part, reading = typed.part, typed.reading
    if not any(map(typed.equals, grounds.followed)):
        return None
    exact, is_forbidden = grounds.exact_result(reading), part.forbidden(typed.exercise.instance, reading.value)
    if all(verdicts[name].basis == "exact" for name in grounds.causes):  # from another optimal answer, or spelling
        return None if is_forbidden else Verdict(part, "correct", "exact", ONE, reading=reading, exact=exact)
    share = min(grounds.footing, HALF if is_forbidden else ONE)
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
    optimum = typed.optimum(rounding.coarse)
    is_coarse = optimum is not None or any(typed.equals(value, rounding.coarse) for value in grounds.followed)
    if is_charged and has_places and (is_carried or is_coarse):
        verdict = Verdict(part, "follow-through", "carried", ONE)
    elif optimum is not None:
        return Verdict(part, "partial", "coarse", HALF, reading=reading, exact=optimum)
    elif is_coarse:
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
