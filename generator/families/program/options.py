"""A program in a YAML file, and the family's options in a sheet's file."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from generator.families.program.duality import dual_of
from generator.families.program.problem import Program
from generator.families.program.text import program_from
from generator.options import Model, Rational, Request, spelled_key
from generator.values import Json

MAX_OWN_VARIABLES, MAX_OWN_INEQUALITIES, MAX_OWN_EQUALITIES = 3, 8, 3
_SPELLINGS = {
    **dict.fromkeys(("minimise", "minimize", "min", "minimiere"), "minimise"),
    **dict.fromkeys(("maximise", "maximize", "max", "maximiere"), "maximise"),
    **dict.fromkeys(("subject_to", "s.t.", "constraints", "u.d.n."), "subject_to"),
}
_AS_LIST = BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given])


def is_program(given: object) -> bool:
    return isinstance(given, Mapping) and any(spelled_key(key) in _SPELLINGS for key in given)


def _respelled(given: Any, spellings: Mapping[str, str]) -> Any:
    if not isinstance(given, Mapping):
        return given
    found = {spellings.get(spelled_key(key), key): value for key, value in given.items()}
    if len(found) < len(given):
        raise ValueError("a key is given twice, in two spellings")
    return found


class ProgramOptions(Model):
    minimise: str | None = None
    maximise: str | None = None
    subject_to: Annotated[tuple[str, ...], _AS_LIST] = ()

    @model_validator(mode="before")
    @classmethod
    def _in_any_spelling(cls, given: Any) -> Any:
        return _respelled(given, _SPELLINGS)

    @model_validator(mode="after")
    def _has_one_objective(self) -> Self:
        if (self.minimise is None) == (self.maximise is None):
            raise ValueError("a program needs one objective, as `minimise: x^2 + y^2`")
        return self

    @cached_property
    def program(self) -> Program:
        return program_from(self.minimise or self.maximise or "", self.subject_to, self.maximise is not None)


def why_not_by_hand(program: Program) -> str | None:
    """Why no sheet can show it and go through its cases, if that is so."""
    if len(program.variables) > MAX_OWN_VARIABLES:
        return f"it may have at most {MAX_OWN_VARIABLES} variables, but has {', '.join(program.names):.80}"
    if len(program.g) > MAX_OWN_INEQUALITIES or len(program.h) > MAX_OWN_EQUALITIES:
        return f"it may have at most {MAX_OWN_INEQUALITIES} inequalities and {MAX_OWN_EQUALITIES} equalities"
    if not program.constraints:
        return "it needs a constraint"
    if idle := [each.text for each in program.constraints if not each.function.degree]:
        return f"the constraint {idle[0]:.60} has no variable"
    symbols = [letter.symbol.lower() for letter, _ in program.variables]
    if len(set(symbols)) < len(symbols) or any(symbol[0] in "λμ" for symbol in symbols):
        return "its variables must differ by more than letter case, and λ and μ are the multipliers"
    return None


Numbers = Annotated[tuple[Rational, ...], _AS_LIST]


class CandidateOptions(Model):
    x: Numbers | dict[str, Rational] = Field(union_mode="left_to_right")
    lambdas: Numbers = ()
    mu: Numbers = ()

    @model_validator(mode="before")
    @classmethod
    def _in_any_spelling(cls, given: Any) -> Any:
        return _respelled(given, {"lambda": "lambdas", "λ": "lambdas", "μ": "mu"})

    def point(self, program: Program) -> Numbers:
        """Empty if it does not fit."""
        if isinstance(self.x, dict):
            return tuple(self.x[name] for name in program.names) if set(self.x) == set(program.names) else ()
        return self.x if len(self.x) == len(program.names) else ()


class ProgramRequest(Request):
    """None stands for the difficulty's default."""

    dimension: int | None = Field(default=None, ge=1, le=3, description="the number of variables: 1, 2 or 3")
    inequalities: int | None = Field(default=None, ge=0, le=5, description="how many, up to 5")
    equalities: int | None = Field(default=None, ge=0, le=2, description="how many; fewer than variables")
    linear: bool | None = Field(default=None, description="with `true`, a linear program")
    data: ProgramOptions | None = Field(
        default=None, description="your own `minimise` and `subject_to`, the same for every student"
    )
    candidate: CandidateOptions | None = Field(
        default=None, description="kkt-verify and lagrange-dual on your own data only: the given `x`, `lambda` and `mu`"
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not (program := self.program):
            if self.candidate:
                raise ValueError("`candidate` needs your own `data`")
            return self
        if program.is_negated:
            raise ValueError("data: the exercises minimise; write `minimise` with the negative of the objective")
        if reason := why_not_by_hand(program):
            raise ValueError(f"data: {reason}")
        asked = (self.dimension, self.inequalities, self.equalities, self.linear)
        actual = (len(program.variables), len(program.g), len(program.h), program.is_linear)
        if any(wanted not in (None, found) for wanted, found in zip(asked, actual, strict=True)):
            raise ValueError("`dimension`, `inequalities`, `equalities` or `linear` contradicts `data`; leave them out")
        own = self.candidate
        if own and not (own.point(program) and (len(own.lambdas), len(own.mu)) == actual[1:3]):
            raise ValueError(
                f"candidate: `x` needs the values of {', '.join(program.names)}; "
                f"`lambda` needs {len(program.g)} entries, and `mu` {len(program.h)}"
            )
        return self

    @property
    def program(self) -> Program | None:
        return self.data.program if self.data else None

    @property
    def has_own_data(self) -> bool:
        return self.data is not None

    @property
    def as_sampled(self) -> Json:
        """A program with all the parts that the instructor's has."""
        program = self.program
        assert program
        equalities = min(1, len(program.h))
        return super().as_sampled | {
            "dimension": max(len(program.variables), equalities + 1),
            "equalities": equalities,
            "linear": bool(dual_of(program.lagrangian, program.variables).domain),
        }
