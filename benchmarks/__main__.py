"""python -m benchmarks [NAME ...]: all figures of docs/performance.md, or the named ones."""

import platform
import sys

from benchmarks import classes, core, portal, practice, scans, storing
from kktsheets.system.workers import cores

BENCHMARKS = {
    "build": classes.beside_pdflatex,
    "judge": core.beside_math_verify,
    "sample": core.sampling_beside_typst,
    "solve": core.solver,
    "refuse": classes.refusals,
    "practice": practice.under_load,
    "portal": portal.handing_in,
    "kill": portal.killed,
    "scans": scans.a_stack,
    "increment": classes.one_more,
    "store": storing.one_event,
    "scale": classes.ten_times_the_class,
}

if __name__ == "__main__":
    print(f"{cores()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in sys.argv[1:] or BENCHMARKS:
        for line in BENCHMARKS[name]():
            print(f"{name}: {line}", flush=True)
