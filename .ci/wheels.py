"""Check that every dependency has wheels for Macs and Windows, at its newest and at the lower bound that we state."""

import ast
import os
import subprocess
import sys
import tomllib
from itertools import product
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

PROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
PLATFORMS = ("x86_64-apple-darwin", "aarch64-apple-darwin", "x86_64-pc-windows-msvc")
RESOLUTIONS = ("highest", "lowest-direct")
FOR_UV = {"index-url": "UV_DEFAULT_INDEX", "cert": "SSL_CERT_FILE"}


def from_pip() -> dict[str, str]:
    """uv does not read pip's configuration."""
    listed = subprocess.check_output([sys.executable, "-m", "pip", "config", "list"], text=True)
    settings = dict(line.split("=", 1) for line in listed.splitlines())
    return {
        variable: ast.literal_eval(settings[key])
        for section in ("global", "install", ":env:")  # the last one wins
        for option, variable in FOR_UV.items()
        if (key := f"{section}.{option}") in settings
    }


def above_their_bounds(pins: str) -> list[str]:
    """uv passes over a version without wheels in silence. A later patch of the stated version will do."""
    found = dict(line.split("==") for line in pins.split())
    stated = map(Requirement, tomllib.loads(PROJECT.read_text(encoding="utf-8"))["project"]["dependencies"])
    return [
        f"{each}: the first version with wheels is {found[each.name]}"
        for each in stated
        for bound in each.specifier
        if bound.operator == ">=" and Version(found[each.name]).release[:2] != Version(bound.version).release[:2]
    ]


def faults(platform: str, resolution: str, environment: dict[str, str]) -> list[str]:
    command = [sys.executable, "-m", "uv", "pip", "compile", str(PROJECT), "--quiet", "--no-header", "--no-annotate"]
    command += ["--only-binary=:all:", "--python-version=3.11", f"--python-platform={platform}"]
    done = subprocess.run([*command, f"--resolution={resolution}"], env=environment, capture_output=True, text=True)
    if done.returncode:
        return [done.stderr]
    return [] if resolution == "highest" else above_their_bounds(done.stdout)


def main() -> int:
    environment = os.environ | from_pip() | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    found = {case: faults(*case, environment) for case in product(PLATFORMS, RESOLUTIONS)}
    for (platform, resolution), each in found.items():
        print(f"{platform}, {resolution}:", "\n".join(each) or "wheels for all")
    return any(found.values())


if __name__ == "__main__":
    sys.exit(main())
