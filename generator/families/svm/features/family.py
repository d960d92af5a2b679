"""An SVM on images as the rest of the program sees it: named and drawn by the points that they came from."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

from generator.exact.vectors import Matrix
from generator.families.svm.family import SvmFamily
from generator.families.svm.features.figure import image_figure, input_figure
from generator.families.svm.features.instance import inputs
from generator.families.svm.features.maps import as_text
from generator.families.svm.features.options import FeatureRequest
from generator.families.svm.features.working import LiftedWorking
from generator.families.svm.instance import Svm
from generator.families.svm.letters import COORDINATES
from generator.families.svm.vocabulary import VOCABULARY
from generator.render import formula
from generator.values import Json
from generator.vocabulary import Vocabulary


@cache
def _vocabulary(dimension: int) -> Vocabulary:
    """The boundary's only unknowns are the coordinates, which may be x, y and z as at school."""
    coordinates = COORDINATES[:dimension]
    return replace(
        VOCABULARY,
        letters={**VOCABULARY.letters, "φ": "phi ϕ", "ψ": "psi"},
        scalars={name: each for names in ("uvt", "xyz") for name, each in zip(names, coordinates, strict=False)},
        sequences={},
        vectors={"x": coordinates},
        nouns={
            **VOCABULARY.nouns,
            "f": f"{VOCABULARY.nouns['f']} decision_boundary entscheidungsgrenze trennkurve trennlinie grenze",
            "φ": "feature merkmal",
            "curve": "curve kurve circle kreis ellipse hyperbola hyperbel parabola parabel",
        },
    )


class FeatureFamily(SvmFamily):
    options = FeatureRequest  # type: ignore[assignment]

    def vocabulary(self, instance: Svm[Any]) -> Vocabulary:
        return _vocabulary(self.dimension(instance))

    def places(self, instance: Svm[Any]) -> Matrix:
        return inputs(instance).points

    def dimension(self, instance: Svm[Any]) -> int:
        return inputs(instance).dimension

    def dataset(self, stored: Json) -> Hashable:
        return tuple(sorted(zip(map(tuple, stored["points"]), stored["labels"], strict=True))), tuple(stored["map"])

    def variables(self, instance: Svm[Any]) -> Mapping[str, object]:
        return {
            **super().variables(instance),
            "work": LiftedWorking(instance),
            "inputs": inputs(instance),
            "figure": partial(input_figure, instance),
            "image_figure": image_figure,
        }

    def brief(self, instance: Svm[Any]) -> Mapping[str, str]:
        points, images = ", ".join(map(formula.vector, instance.posed.points)), super().brief(instance)
        phi = f"({', '.join(as_text(instance.posed.phi))})"
        return {"Points": points, "Map": phi, "Images": images["Data"], "Optimum": images["Optimum"]}
