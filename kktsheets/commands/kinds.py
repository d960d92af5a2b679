"""kktsheets kinds"""

from generator.families.svm.kinds import KINDS
from kktsheets import console

_OPTIONS = (
    ("marks", "for the whole exercise; split among its parts as above"),
    ("difficulty", "easy, medium (the default) or hard"),
    ("size", "the number of training points"),
    ("dimension", "1, 2 or 3"),
    ("max_coordinate", "the largest |coordinate|, up to 20"),
    ("max_denominator", "the largest common denominator of α and b, up to 200"),
    ("data", "your own `points` and `labels`, the same for every student"),
    ("C", "soft-margin only"),
    ("kernel", "kernel only: `degree`, `coef0`, `gamma`"),
)


def kinds() -> None:
    for kind in KINDS.values():
        medium, hard = kind.levels["medium"], kind.levels["hard"]
        parts = (f"{p.name} ({p.marks:g}{'' if p in medium.parts else ', hard only'})" for p in hard.parts)
        sizes = (f"{name} {level.shape.size} in {level.shape.dimension}D" for name, level in kind.levels.items())
        console.say(f"{kind.name}: {kind.summary}", "bold")
        console.say(f"  parts (marks): {', '.join(parts)}")
        console.say(f"  points: {', '.join(sizes)}; at most {kind.max_size}\n")
    console.table(["Option", "Meaning"], _OPTIONS)
