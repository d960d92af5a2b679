"""What the grader makes of an exercise's keys, its known mistakes, and rounding on the way."""

from graders.judge import judge
from tests.support.examples import in_any_notation, keys
from tests.support.students import rounding_on_the_way


def findings(exercise, rng):
    """For each answer tried, the outcome ("key", "named", "among several" or "FAULT") and what it was."""
    parts, found = exercise.parts, []
    varied = {part.name: in_any_notation(exercise, part, exercise.key(part), rng) for part in parts}
    for answers in (keys(exercise), varied):
        for verdict in judge(exercise, answers):
            found.append(("key" if verdict.status == "correct" else "FAULT", f"key {verdict.typed}"))
    for position, part in enumerate(parts):
        for mistake in part.mistakes:
            if wrong := list(mistake.yields(exercise.instance)):
                text = in_any_notation(exercise, part, rng.choice(wrong), rng)
                verdict = judge(exercise, {part.name: text})[position]
                caught = mistake.name in verdict.mistakes and verdict.share < 1
                outcome = "FAULT" if not caught else "named" if verdict.mistake else "among several"
                outcome = "also rounding" if verdict.basis == "carried" else outcome
                found.append((outcome, f"{mistake.name} as {text}: {verdict.basis} {verdict.mistakes}"))
    for verdict in rounding_on_the_way(exercise):
        is_fair = 2 * verdict.share >= 1 and not verdict.mistakes
        found.append(("rounded" if is_fair else "FAULT", f"rounded {verdict.typed}: {verdict.basis}"))
    return found
