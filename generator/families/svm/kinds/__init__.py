"""Each kind has a module here, and a template in templates/families/svm/kinds."""

from generator.families.svm.kinds import (
    check_kkt,
    classify,
    compute_b,
    concepts,
    convention,
    draw,
    dual_problem,
    find_alpha,
    kernel,
    lagrangian,
    margin_width,
    primal,
    soft_margin,
    solve_svm,
    support_vectors,
    what_if,
)

KINDS = (
    find_alpha.KIND,
    check_kkt.KIND,
    compute_b.KIND,
    margin_width.KIND,
    solve_svm.KIND,
    lagrangian.KIND,
    dual_problem.KIND,
    classify.KIND,
    support_vectors.KIND,
    convention.KIND,
    concepts.KIND,
    kernel.KIND,
    soft_margin.KIND,
    primal.KIND,
    draw.KIND,
    what_if.KIND,
)
