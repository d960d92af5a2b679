"""Run kktsheets from a checkout with nothing but Python 3.11 or later. The first run sets up .venv.

python run.py demo     any kktsheets command, with its arguments
python run.py test     the tests; further arguments go to pytest
python run.py lint     ruff, mypy and the direction of imports
python run.py bench    the benchmarks; further arguments name some
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(SCRIPTS / "python")
TASKS = {
    "test": [[PYTHON, "-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadgroup"]],
    "lint": [
        [PYTHON, "-m", "ruff", "check"],
        [PYTHON, "-m", "ruff", "format", "--check"],
        [PYTHON, "-m", "mypy"],
        [str(SCRIPTS / "lint-imports"), "--no-cache"],
    ],
    "bench": [[PYTHON, "-m", "benchmarks"]],
}


def install(extra: str | None) -> None:
    pins = ROOT / ".ci" / "constraints.txt"
    state = hashlib.sha256(pins.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()[:12]
    done = ENVIRONMENT / f"installed-{extra}-{state}"
    if done.exists():
        return
    print(f"Setting up {ENVIRONMENT} ...", file=sys.stderr)
    if Path(sys.prefix).resolve() != ENVIRONMENT.resolve():  # once activated, it cannot replace its own Python
        venv.create(ENVIRONMENT, with_pip=True)
    # The pins are those that CI tests with. Another Python or system may have no wheels for them.
    is_as_ci = (sys.version_info[:2], sys.platform) == ((3, 11), "linux")
    pinned = ["--constraint", os.path.relpath(pins, ROOT)] if is_as_ci else []
    project = f".[{extra}]" if extra else "."
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", *pinned, "--editable", project], cwd=ROOT):
        sys.exit("The set-up failed; see pip's message above.")
    done.touch()


def main(task: str = "--help", *arguments: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an older Python would meet first
        sys.exit("kktsheets needs Python 3.11 or later.")
    install(task if task in TASKS else None)
    if task not in TASKS:
        return subprocess.call([PYTHON, "-m", "kktsheets", task, *arguments])
    return max(abs(subprocess.call([*command, *arguments], cwd=ROOT)) for command in TASKS[task])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
