"""Each kind has a module here, and a template in templates/families/program/kinds."""

CONVENTIONS = ()
NAMES = ("kkt-solve", "kkt-verify", "lagrange-dual")
