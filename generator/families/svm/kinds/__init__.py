"""Each kind has a module here, and a template in templates/families/svm/kinds."""

from generator.families.svm.options import SvmConventions

CONVENTIONS = (SvmConventions,)
NAMES = (
    "find-alpha",
    "check-kkt",
    "compute-b",
    "margin-width",
    "solve-svm",
    "lagrangian",
    "dual-problem",
    "classify",
    "support-vectors",
    "convention",
    "concepts",
    "kernel",
    "soft-margin",
    "primal",
    "draw",
    "what-if",
    "feature-map",
    "regression",
    "smo-step",
)
