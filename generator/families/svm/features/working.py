"""The SVM's calculations with pᵢ for the image of xᵢ, and those of the map and the kernel."""

from markupsafe import Markup

from generator.exact.polynomial import Poly
from generator.exact.surd import Real, sqrt
from generator.families.svm.features.instance import Lifted, decision
from generator.families.svm.letters import COORDINATES
from generator.families.svm.substitution import line
from generator.families.svm.working import Working
from generator.render.formula import approximately, combination, number, polynomial, vector


def factor_squared(ex: Lifted) -> Real:
    """The coefficient of ⟨x, z⟩ in the kernel."""
    return 2 * ex.posed.kernel.gamma * ex.posed.kernel.coef0


class LiftedWorking(Working):
    def __init__(self, ex: Lifted) -> None:
        super().__init__(ex)
        self._lifted, self._kernel = ex, ex.posed.kernel
        self._names = [letter.symbol for letter, _ in COORDINATES[: ex.posed.dimension]]

    def argument(self, prime: str = "") -> Markup:
        names = [name + prime for name in self._names]
        return Markup(f"({', '.join(names)})" if len(names) > 1 else names[0])

    def phi(self) -> Markup:
        return Markup(f"({', '.join(map(polynomial, self._lifted.posed.phi))})")

    def image(self, i: int) -> Markup:
        x = vector(self._lifted.posed.points[i - 1]).strip("()")
        return line(f"p_{i}", f"φ({x})", vector(self._problem.points[i - 1]))

    def b(self, s: int) -> Markup:
        return _of_images(super().b(s))

    def pair_normal(self) -> Markup:
        return _of_images(super().pair_normal())

    def weighted_images(self) -> Markup:
        return _of_images(self.weighted_sum())

    def function(self) -> list[Markup]:
        """With the features put in and, if that differs, multiplied out."""
        ex = self._lifted
        terms = [(w, _bracketed(each)) for w, each in zip(ex.w, ex.posed.phi, strict=True)]
        unexpanded = combination([*terms, (self._sign * ex.solution.b, "")])
        return [
            line("f(x)", each) for each in dict.fromkeys((unexpanded, polynomial(decision(ex, ex.w, ex.solution.b))))
        ]

    def kernel(self) -> Markup:
        inner = "⟨x, x'⟩" if len(self._names) > 1 else "u u'"
        return Markup(f"({combination([(self._kernel.gamma, inner), (self._kernel.coef0, '')])})^2")

    def psi(self) -> Markup:
        """The kernel's own map, with s for the factor of its linear features."""
        entries = [combination([(sqrt(c), f"{a}^2" if a == b else f"{a} {b}")]) for c, (a, b) in self._quadratic()]
        return Markup(f"({', '.join([*entries, *(f's {name}' for name in self._names), number(self._kernel.coef0)])})")

    def expanded(self, factor: str | None = None) -> Markup:
        """The kernel multiplied out; with a `factor` for its linear terms, the inner product under ψ."""
        terms: list[tuple[Real, str]] = [
            (square, f"{a}^2 {a}'^2" if a == b else f"{a} {b} {a}' {b}'") for square, (a, b) in self._quadratic()
        ]
        linear = [
            (1, f"{factor} {a} {a}'") if factor else (factor_squared(self._lifted), f"{a} {a}'") for a in self._names
        ]
        return Markup(combination([*terms, *linear, (self._kernel.coef0**2, "")]))

    def factor(self) -> Markup:
        square = factor_squared(self._lifted)
        root, *decimal = approximately(sqrt(square)).split(" ≈ ")
        return Markup(" ≈ ".join([line("s", f"sqrt({number(square)})", root), *decimal]))

    def _quadratic(self) -> list[tuple[Real, tuple[str, str]]]:
        """The products of two coordinates, each with its coefficient in the kernel."""
        square, names = self._kernel.gamma**2, self._names
        mixed = [(a, b) for k, a in enumerate(names) for b in names[k + 1 :]]
        return [*((square, (a, a)) for a in names), *((2 * square, pair) for pair in mixed)]


def _of_images(math: Markup) -> Markup:
    return math.replace("x_", "p_")


def _bracketed(feature: Poly) -> str:
    return polynomial(feature) if list(feature.terms.values()) == [1] else f"({polynomial(feature)})"
