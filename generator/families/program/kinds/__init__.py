"""Each kind has a module here, and a template in templates/families/program/kinds."""

from generator.families.program.kinds import kkt_solve

KINDS = (kkt_solve.KIND,)
