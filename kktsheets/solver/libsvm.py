"""The sparse format of LIBSVM and SVMlight: a label, then index:value for each coordinate that is not 0."""

import re

from generator.errors import InputError
from generator.families.svm.problem import MAX_DIMENSION
from kktsheets.system.tables import Row

_LINE = re.compile(r"^[ \t]*[-+]?[\d.]+[ \t]+(qid:\d+[ \t]+)?\d+:[^\s:]+(?!\S)", re.MULTILINE)


def is_sparse(text: str) -> bool:
    return bool(_LINE.search(text))


def dense(lines: list[str]) -> tuple[list[str], list[Row]]:
    """Headings and rows. Indices begin at 1, unless there is an index 0 or scikit-learn's comment says otherwise."""
    points = [
        (number, words[0], _features(number, words))
        for number, line in enumerate(lines, 1)
        if (words := line.partition("#")[0].split())
    ]
    used = {index for _, _, features in points for index in features}
    first = 0 if 0 in used or any("indices are zero-based" in line for line in lines) else 1
    indices = range(first, max(used, default=0) + 1)
    if len(indices) > MAX_DIMENSION:
        raise InputError(f"it has {len(indices)} features: the limit is {MAX_DIMENSION}")
    rows = [(number, [label, *(features.get(i, "0") for i in indices)]) for number, label, features in points]
    return ["label", *map(str, indices)], rows


def _features(number: int, words: list[str]) -> dict[int, str]:
    if ":" in words[0]:
        raise InputError(f"row {number} has no label")
    features: dict[int, str] = {}
    for word in words[1:]:
        if word.startswith("qid:"):
            continue
        if not (pair := re.fullmatch(r"([0-9]{1,9}):(.+)", word)):
            raise InputError(f"row {number}: {word[:30]!r} is not index:value, as in the other rows")
        if int(pair[1]) in features:
            raise InputError(f"row {number} has the index {pair[1]} twice")
        features[int(pair[1])] = pair[2]
    return features
