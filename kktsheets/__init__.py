"""Exercise sheets on SVM duality and the KKT conditions. The names below are the public API."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kktsheets.solver.api import (
        InputError,
        NotSeparable,
        Polynomial,
        UnreadableAnswer,
        check,
        read_answer,
        solve,
        solve_program,
    )

__all__ = [
    "InputError",
    "NotSeparable",
    "Polynomial",
    "UnreadableAnswer",
    "check",
    "read_answer",
    "solve",
    "solve_program",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `kktsheets --help` starts at once.
    if name not in __all__:
        raise AttributeError(f"module 'kktsheets' has no attribute {name!r}")
    from kktsheets.solver import api

    return getattr(api, name)
