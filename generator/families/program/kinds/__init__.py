"""Each kind has a module here, and a template in templates/families/program/kinds."""

from generator.families.program.kinds import kkt_solve, kkt_verify, lagrange_dual

KINDS = (kkt_solve.KIND, kkt_verify.KIND, lagrange_dual.KIND)
