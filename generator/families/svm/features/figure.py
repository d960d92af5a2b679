"""The data twice: in the input space with its curved boundary, and as images with their plane."""

from dataclasses import replace
from functools import partial

import numpy as np

from generator.exact.surd import as_float
from generator.families.svm.features.instance import Lifted, inputs
from generator.families.svm.figure import Plane, Scene, figure
from generator.families.svm.letters import COORDINATES
from generator.families.svm.problem import Problem
from generator.render.contours import Floats, level_curve
from generator.render.figure import Figure, grid


def input_figure(ex: Lifted, problem: Problem, scene: Scene) -> Figure | None:
    data = inputs(ex)
    drawn = figure(data, Scene(ringed=scene.ringed, flagged=scene.flagged))
    if drawn and data.dimension <= 2:
        _, box, place = grid([(*map(float, x), 0.0)[:2] for x in data.points], on_line=data.dimension == 1)
        for style, plane in (("plane", scene.plane), ("own", scene.own)):
            if plane:
                margins = (1, -1) if data.dimension == 2 else ()  # on a line they would crowd the thresholds
                for level, pen in ((0, style), *((level, f"{style}-curve") for level in margins)):
                    curve = level_curve(box, partial(_decision, ex, plane), level)
                    drawn.lines[pen] += [(place(p), place(q)) for p, q in curve]
    return drawn


def image_figure(problem: Problem, scene: Scene) -> Figure | None:
    drawn = figure(problem, scene)
    return drawn and replace(drawn, labels=[(name.replace("x_", "p_"), at) for name, at in drawn.labels])


def _decision(ex: Lifted, plane: Plane, places: Floats) -> Floats:
    """f at many places."""
    values = np.full(places.shape[:-1], ex.problem.conventions.sign * as_float(plane.b))
    for weight, feature in zip(plane.w or (), ex.posed.phi, strict=True):
        for monomial, coefficient in feature.terms.items():
            factors = places[..., [COORDINATES.index(name) for name in monomial]]
            values += as_float(weight * coefficient) * factors.prod(axis=-1)
    return values
