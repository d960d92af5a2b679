"""Reading a text with no exercise at hand, and the unknowns of formulas."""

from generator.exact.polynomial import unknown
from generator.families.svm.kind import SvmKind
from generator.families.svm.letters import COORDINATES, MULTIPLIER, OFFSET, WEIGHT
from generator.families.svm.vocabulary import VOCABULARY
from graders.explain import worded
from graders.forms import FORMS
from graders.reading import Question, UnreadableAnswer
from graders.reading import read as read_for
from tests.support.examples import WRITER, F

a1, a2, a3 = (unknown(MULTIPLIER, i) for i in (1, 2, 3))
w1, w2 = unknown(WEIGHT, 1), unknown(WEIGHT, 2)
u, v, _ = (unknown(*each) for each in COORDINATES)
b, half = unknown(*OFFSET), F("1/2")


def read(text, form, size=None, points=None):
    try:
        return read_for(text, Question(FORMS[form].sort, VOCABULARY, size, points=points))
    except UnreadableAnswer as unreadable:
        raise worded(WRITER.within(SvmKind.family), FORMS[form], unreadable) from None
