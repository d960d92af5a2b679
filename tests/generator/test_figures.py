"""The plots."""

from itertools import combinations
from math import hypot

import pytest

from generator.families.svm.figure import Scene, figure
from tests.support.examples import drawn


def test_plots_are_to_scale_and_labels_do_not_overlap():
    for ex in [*drawn("find-alpha", 150), *drawn("solve-svm", 100, "hard")]:
        plot = figure(ex.instance.problem, Scene())
        places, (x, z) = [place for _, place in plot.marks], ex.instance.problem.points[:2]
        across, down = places[1][0] - places[0][0], places[1][1] - places[0][1]
        assert across * float(z[1] - x[1]) == pytest.approx(-down * float(z[0] - x[0]))
        spots = [place for _, place in plot.labels]
        for p, q in [*combinations(spots, 2), *((spot, place) for spot in spots for place in places)]:
            assert abs(p[0] - q[0]) > 7.5 or abs(p[1] - q[1]) > 7


def test_labels_keep_clear_of_the_red_rings():
    for ex in drawn("find-alpha", 150):
        plot = figure(ex.instance.problem, Scene(ex.instance.optimum, flagged=ex.instance.support))
        for x, y in (place for style, place in plot.marks if style == "flag"):
            # From the ring's centre to the label's box, which is about 10 points square with its subscript.
            assert min(hypot(max(0, abs(u - x) - 5), max(0, abs(v + 1 - y) - 5)) for _, (u, v) in plot.labels) > 7
