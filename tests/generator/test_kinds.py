"""The sampler and the kinds."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from generator.errors import InputError
from generator.families.svm.conditions import HARD_MARGIN
from generator.families.svm.kinds.check_kkt import broken
from generator.families.svm.problem import make_problem
from generator.families.svm.solver import NotSeparable, solve
from generator.registry import KINDS, notation_from
from generator.render.typeset import typeset
from generator.render.writer import Writer
from generator.variants import from_json, make_exercise, to_json
from graders.copies import CopyFinder, suspicions
from graders.explain import explain
from graders.forms import form_of
from graders.judge import judge
from graders.marks import mark
from graders.simulation import attempts
from kktsheets.output.documents import with_keys
from templates.sections import built_in_files, sections_of
from tests.support.examples import (
    DEGENERATE,
    DIFFICULTIES,
    NOTATIONS,
    SAMPLED,
    SQUARE,
    SVM_KINDS,
    USUAL,
    WRITER,
    XOR,
    A,
    B,
    dataset,
    drawn,
    keys,
    request,
    spelled,
    worth,
)
from tests.support.sweep import findings

FIRST_FOUR = ["find-alpha", "check-kkt", "compute-b", "margin-width"]


def typesets(ex, language, notation=USUAL):
    """The task, the solution, and the feedback on every mistake. Returns the Typst source."""
    writer = Writer(language, None, notation).about(ex).given(title="", footer="", number=1, form_of=form_of)
    texts = [writer.say("questions"), with_keys(writer, ex).say("worked")]
    rng = Random(0)
    answers = [{name: each.text for name, each in attempts(ex, writer, rng, 1).items()} for _ in range(3)]
    answers += [
        {p.name: spelled(ex, p, value)}
        for p in ex.parts
        for m in p.mistakes
        for value in list(m.yields(ex.instance))[:1]
    ]
    texts += dict.fromkeys(text for each in answers for verdict in judge(ex, each) for text in explain(writer, verdict))
    assert typeset("\n\n".join([writer.say("preamble"), *texts])).startswith(b"%PDF")
    return "\n".join(texts)


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
@pytest.mark.parametrize("kind", SAMPLED)
def test_keys_earn_full_marks_and_mistakes_are_diagnosed(kind, difficulty):
    outcomes = []
    for n, conventions in enumerate(NOTATIONS):
        ex = make_exercise(request(kind, difficulty), conventions, bytes([n]))
        assert from_json(to_json(ex), conventions) == ex
        if kind in SVM_KINDS:
            assert replace(solve(ex.instance.problem), alpha=ex.instance.alpha) == ex.instance.solution
        outcomes += findings(ex, Random(n))
    assert [what for outcome, what in outcomes if outcome not in ("key", "named", "rounded")] == []


@pytest.mark.parametrize("kind", SAMPLED)
def test_documents_typeset_and_read_as_by_hand(kind):
    renamed = notation_from({"objective": "plain", "offset": "minus", "multiplier": "lambda", "bias": "w0"})
    for language, difficulty, notation in [("en", "easy", USUAL), ("de", "hard", renamed), ("de", "medium", USUAL)]:
        source = typesets(make_exercise(request(kind, difficulty), notation, b"look"), language, notation)
        math = " ".join(re.findall(r"\$[^$]*\$", source))
        assert not re.search(r"[-+] -\d|(?<![\d/_.,])1 ⋅|⋅ 1(?![\d/.,])|/1\b", math)
        assert notation == USUAL or not re.search(r"α|\bb\b", math)


@pytest.mark.parametrize("kind", SAMPLED)
def test_every_mistake_has_wording_in_both_languages(kind):
    (ex,) = drawn(kind, 1, "hard")
    english, german = (Writer(language).about(ex) for language in ("en", "de"))
    for name in {f"mistake.{m.name}.{piece}" for p in ex.parts for m in p.mistakes for piece in ("title", "check")}:
        assert english.words(name) != german.words(name)


@pytest.mark.parametrize("kind", FIRST_FOUR)
def test_a_thousand_students_get_fair_simple_and_different_data(kind):
    exercises = drawn(kind, 1000)
    assert len({dataset(ex) for ex in exercises}) == 1000
    assert (
        len({(ex.instance.problem.size, len(ex.instance.support), len(ex.instance.on_margin)) for ex in exercises}) == 1
    )
    assert set().union(*(ex.instance.support for ex in exercises)) == set(
        range(1, exercises[0].instance.problem.size + 1)
    )
    for ex in exercises:
        assert all(x.denominator == 1 and abs(x) <= 6 for point in ex.instance.problem.points for x in point)
        assert 1 < max(x.denominator for x in (*ex.instance.w, ex.instance.solution.b, *ex.instance.alpha)) <= 36
        assert sum(map(bool, ex.instance.w)) >= 2


@pytest.mark.parametrize("dimension", [1, 3])
@pytest.mark.parametrize("kind", [kind for kind in SVM_KINDS if kind not in ("support-vectors", "kernel")])
def test_other_dimensions(kind, dimension):
    if KINDS[kind].only_dimension:
        with pytest.raises(InputError, match="coordinates"):
            drawn(kind, 1, dimension=dimension)
        return
    ex = drawn(kind, 1, dimension=dimension)[0]
    assert ex.instance.problem.dimension == dimension
    assert {v.status for v in judge(ex, keys(ex))} == {"correct"}
    typesets(ex, "en")


def test_candidates_are_sometimes_optimal_and_each_condition_fails_alone():
    verdicts = Counter(broken(ex.instance) for ex in drawn("check-kkt", 1000))
    assert all(verdicts[frozenset(names)] > 50 for names in [[], *([name] for name in HARD_MARGIN)])


def test_kernel_data_needs_the_kernel_and_support_vector_data_is_degenerate():
    for ex in drawn("kernel", 20):
        with pytest.raises(NotSeparable):
            solve(replace(ex.instance.problem, kernel=None))
    assert all(ex.instance.on_margin > ex.instance.support for ex in drawn("support-vectors"))


@pytest.mark.parametrize("difficulty", ["easy", "hard"])
def test_deletions_and_additions_agree_with_solving_again(difficulty):
    def plane(points, labels):
        try:
            found = solve(make_problem(points, labels))
        except InputError:
            return None
        return found.w, found.b

    for ex in drawn("support-vectors", 15, difficulty):
        x, y, key = ex.instance.problem.points, ex.instance.problem.labels, {p.name: ex.key(p) for p in ex.parts}
        assert key["deletions"] == {
            i + 1 for i in range(len(x)) if plane(x[:i] + x[i + 1 :], y[:i] + y[i + 1 :]) != plane(x, y)
        }
        new = enumerate(zip(ex.instance.new_points, ex.instance.posed.labels, strict=True), 1)
        assert key["additions"] == {j for j, (z, label) in new if plane((*x, z), (*y, label)) != plane(x, y)}


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"size": 12, "dimension": 1, "max_coordinate": 2}, "max_coordinate"),
        ({"max_denominator": 1, "size": 12, "dimension": 1}, "max_"),
        ({"size": 50}, "at most 12"),
        ({"C": 1}, "option of soft-margin"),
    ],
)
def test_an_impossible_request_says_what_to_relax(options, advice):
    with pytest.raises(InputError, match=advice):
        drawn("find-alpha", 1, **options)


OWN = {
    "A": A,
    "B": B,
    "degenerate": DEGENERATE,
    "square": SQUARE,
    "doubled": ([(0, "1/2"), (0, "1/2"), (2, 1), (3, 3)], [-1, -1, 1, 1]),
}


@pytest.mark.parametrize("data", OWN)
@pytest.mark.parametrize("kind", SVM_KINDS)
def test_own_data(kind, data):
    options = {"C": "1/8"} if kind == "soft-margin" else {}
    ex = make_exercise(request(kind, data=XOR if kind == "kernel" else OWN[data], **options), USUAL, b"")
    assert {v.status for v in judge(ex, keys(ex))} == {"correct"}
    assert ("not unique" in typesets(ex, "en")) == (not ex.instance.solution.alpha_unique and kind != "check-kkt")


@pytest.mark.parametrize(
    ("kind", "data", "reason"),
    [
        ("find-alpha", XOR, "not separable"),
        ("kernel", A, "needs no kernel"),
        ("soft-margin", A, "no multiplier reaches C"),
        ("soft-margin", XOR, "w is 0"),
    ],
)
def test_unsuitable_data_is_refused_with_the_reason(kind, data, reason):
    with pytest.raises(InputError, match=reason):
        make_exercise(request(kind, data=data), USUAL, b"")


def test_practice_and_issued_variants_never_meet_even_on_a_small_grid():
    issued, practice = (
        {dataset(ex) for ex in drawn("dual-problem", 200, pool=pool, dimension=1)} for pool in ("issued", "open")
    )
    assert len(issued) > len(practice) > 20
    assert not issued & practice


@pytest.mark.parametrize("kind", SAMPLED)
def test_guessing_and_copying_do_not_pay(kind):
    exercises = drawn(kind, 200 if kind in FIRST_FOUR else 100)
    for guess in ("0", "1", "none"):
        earned = 0
        for ex in exercises:
            answers = {
                f"1.{p.name}": "; ".join([guess] * len(ex.key(p))) if p.form == "vector" else guess for p in ex.parts
            }
            if kind == "check-kkt":
                answers["1.violated"] = "none"
            earned += sum(each.marks for each in mark([worth(ex, 100)], answers, {}, {})[0])
        assert earned / len(exercises) <= 12, guess
    copied = [v.status for mine, theirs in pairwise(exercises) for v in judge(mine, keys(theirs))]
    assert copied.count("correct") <= 0.2 * len(copied)


def test_no_honest_student_of_a_thousand_is_flagged_and_planted_copies_are():
    variants = [list(each) for each in zip(*(drawn(kind, 1000) for kind in FIRST_FOUR), strict=True)]
    finder, rng = CopyFinder(list(map(str, range(1000))), lambda student, n: variants[int(student)][n]), Random(0)
    for variant in variants:
        honest = [
            judge(ex, {name: each.text for name, each in attempts(ex, WRITER, rng, 0.6).items()}) for ex in variant
        ]
        assert finder.find(suspicions(honest)) is None
    for n in range(40):
        copy = finder.find(
            suspicions([judge(mine, keys(theirs)) for mine, theirs in zip(variants[n], variants[n + 500], strict=True)])
        )
        assert copy.source == str(n + 500)
        sources = [variants[n + 500][i] if i in (0, 2) else variants[n][i] for i in range(4)]
        assert finder.find(
            suspicions([judge(mine, keys(theirs)) for mine, theirs in zip(variants[n], sources, strict=True)])
        ).exercises == (0, 2)


def test_no_section_is_hidden_by_another_of_its_name():
    counts = Counter((scope, name) for path, scope in built_in_files().items() for name, _ in sections_of(path))
    assert [key for key, count in counts.items() if count > 1] == []
