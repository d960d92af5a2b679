"""The calculations of a step, written out as Typst mathematics, and its picture."""

from markupsafe import Markup

from generator.exact.surd import Real, as_float
from generator.exact.vectors import Reals
from generator.families.svm.conditions import Candidate
from generator.families.svm.smo.step import Step
from generator.families.svm.substitution import Substitution, line
from generator.render.contours import XY, corners_of
from generator.render.figure import Figure, grid
from generator.render.formula import column, combination, factor, number, products, scaled
from generator.render.labels import placed


def _added(*terms: Real | int) -> str:
    return combination((term, "") for term in terms)


class StepWorking(Substitution):
    def __init__(self, step: Step) -> None:
        super().__init__(step.problem)
        self._step = step

    def weights(self, alpha: Reals) -> Markup:
        return line(scaled(self._scale, self.sum_terms(alpha)), column(self._problem.weights(alpha)))

    def error(self, k: int) -> Markup:
        step = self._step
        f = self.f_terms(Candidate[Real](step.problem, step.w, step.b, step.alpha), step.x(k))
        return line(f"E_{k}", f"f(x_{k}) - y_{k}", f"{f} - {factor(step.y(k))}", number(step.errors[k]))

    def eta(self) -> Markup:
        step, i, j = self._step, self._step.i, self._step.j
        terms = products([(step.inner(i, i), 1), (step.inner(j, j), 1), (-2, step.inner(i, j))])
        return line("η", f"⟨x_{i}, x_{i}⟩ + ⟨x_{j}, x_{j}⟩ - 2 ⟨x_{i}, x_{j}⟩", terms, number(step.eta))

    def move(self) -> Markup:
        """By which the best αⱼ differs from the old one."""
        i, j = self._step.i, self._step.j
        return Markup(f"({combination([(1 / self._scale, f'y_{j} (E_{i} - E_{j})')])})/η")

    def unclipped(self) -> Markup:
        step, old = self._step, self._step.old(self._step.j)
        difference = f"({number(step.errors[step.i])} - {factor(step.errors[step.j])})"
        numbers = combination([(old, ""), (step.y(step.j) / (self._scale * step.eta), difference)])
        sides = f"α_{step.j} + {self.move()}", numbers, _added(old, step.unclipped - old), number(step.unclipped)
        return line(f"α_{step.j}^*", *sides)

    def invariant(self) -> Markup:
        step, i, j = self._step, self._step.i, self._step.j
        sign, y = ("+", 1) if step.same_class else ("-", -1)
        return line(f"α_{j} {sign} α_{i}", number(step.old(j) + y * step.old(i)))

    def bound(self, position: int) -> Markup:
        """L is the first, H the second."""
        step, i, j = self._step, self._step.i, self._step.j
        corner = step.old(j) + step.old(i) - step.C if step.same_class else step.old(j) - step.old(i)
        low, high = (
            (f"α_{j} + α_{i} - C", f"α_{j} + α_{i}") if step.same_class else (f"α_{j} - α_{i}", f"C + α_{j} - α_{i}")
        )
        if position == 1:
            return line("L", f"max(0, {low})", f"max(0, {number(corner)})", number(step.bounds[0]))
        return line("H", f"min(C, {high})", f"min({number(step.C)}, {number(corner + step.C)})", number(step.bounds[1]))

    def partner(self) -> Markup:
        step, i, j = self._step, self._step.i, self._step.j
        change = f"({number(step.old(j))} - {number(step.new_j)})"
        numbers = combination([(step.old(i), ""), (step.y(i) * step.y(j), change)])
        return line(f"α'_{i}", f"α_{i} + y_{i} y_{j} (α_{j} - α'_{j})", numbers, number(step.new_i))

    def offset(self) -> Markup:
        step, k = self._step, self._step.anchor
        assert k
        inner = products(zip(step.problem.weights(step.new_alpha), step.x(k), strict=True))
        if self._sign > 0:
            return line("b", f"y_{k} - ⟨w', x_{k}⟩", f"{step.y(k)} - ({inner})", number(step.new_b))
        return line("b", f"⟨w', x_{k}⟩ - y_{k}", f"{inner} - {factor(step.y(k))}", number(step.new_b))

    def box(self) -> Figure:
        """The square [0, C]², with αᵢ across and αⱼ upward, and the line along which the pair moves."""
        step = self._step

        def at(a_j: Real) -> XY:
            return as_float(step.partner(a_j) / step.C), as_float(a_j / step.C)

        spots = {"α": at(step.old(step.j)), "α'": at(step.new_j)}
        if step.unclipped != step.new_j:
            spots["α^*"] = at(step.unclipped)
        square = corners_of((0, 0, 1, 1))
        drawn, _, place = grid([*square, *spots.values()], numbers=False)
        drawn.lines.clear()
        drawn.strip = [place(corner) for corner in square]
        drawn.lines["axis"] = list(zip(drawn.strip, [*drawn.strip[1:], drawn.strip[0]], strict=True))
        low, high = (place(at(bound)) for bound in step.bounds)
        drawn.lines["plane"] = [(low, high)]
        drawn.lines["plane-edge"] = [(place(at(step.new_j)), place(at(step.unclipped)))]
        drawn.marks += [
            (mark, place(spot)) for mark, spot in zip(("minus", "plus", "new"), spots.values(), strict=False)
        ]
        (left, bottom), (right, top) = place((0, 0)), place((1, 1))
        drawn.ticks += [("0", (left - 5, bottom + 6)), ("C", (right, bottom + 8)), ("C", (left - 8, top))]
        names = {place(spot): [name] for name, spot in spots.items()}
        lines = [segment for segments in drawn.lines.values() for segment in segments]
        drawn.labels += placed(
            names, list(names), [], [at for _, at in drawn.ticks], lines, (drawn.width, drawn.height)
        )
        return drawn
