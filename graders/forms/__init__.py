"""One class for each form of answer. A part names its form."""

from collections.abc import Mapping
from typing import Any

from generator.part import AnyPart
from generator.values import Value
from graders.forms.curve import CurveForm
from graders.forms.extended import ExtendedForm
from graders.forms.form import Form
from graders.forms.formulas import PolynomialForm, SystemForm
from graders.forms.linear import InequalitiesForm, LineForm
from graders.forms.numbers import MatrixForm, ScalarForm, VectorForm
from graders.forms.sets import ConditionsForm, IndicesForm, YesNoForm
from graders.forms.written import ChoiceForm, TextForm

FORMS: Mapping[str, Form[Any]] = {
    form.name: form()
    for form in (
        ScalarForm,
        ExtendedForm,
        VectorForm,
        MatrixForm,
        IndicesForm,
        ConditionsForm,
        YesNoForm,
        PolynomialForm,
        SystemForm,
        LineForm,
        InequalitiesForm,
        CurveForm,
        TextForm,
        ChoiceForm,
    )
}


def form_of(part: AnyPart) -> Form[Value]:
    return FORMS[part.form]
