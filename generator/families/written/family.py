"""Written exercises as the rest of kktsheets sees them. They have no conditions and no figures."""

from collections.abc import Collection, Hashable, Mapping
from typing import Generic, TypeVar

from generator.conditions import Claim
from generator.exercise import Family, Kind
from generator.options import Request
from generator.values import Json, Own
from generator.vocabulary import Naming, Vocabulary
from generator.wording import Wording

Instance = TypeVar("Instance")
ANSWER = Naming(aliases="antwort lösung beweis proof solution text")
_VOCABULARY = Vocabulary()


class WrittenRequest(Request):
    text: Wording

    @property
    def has_own_data(self) -> bool:
        return True


class WrittenFamily(Family[object]):
    name = "written"
    options = WrittenRequest

    def vocabulary(self, instance: object) -> Vocabulary:
        return _VOCABULARY

    def variables(self, instance: object) -> Mapping[str, object]:
        return {}

    def brief(self, instance: object) -> Mapping[str, str]:
        return {}

    def dataset(self, stored: Json) -> Hashable:
        return repr(stored["text"])

    def claim(
        self, instance: object, own: Own, conditions: Collection[str], given: Collection[str], faulty: Collection[str]
    ) -> Claim:
        return Claim(None, ())


class WrittenKind(Kind[Instance], Generic[Instance]):
    family = WrittenFamily()
    is_sampled = False
