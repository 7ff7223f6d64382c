#!/usr/bin/env python3
"""Run strclust or its tests from this checkout, setting up `.venv` first if that is needed.

    python3 run.py strclust dedupe data/customers.csv
    python3 run.py pytest

The arguments are those of `python -m`. Nothing is installed outside `.venv`.
"""

import os
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = {"pytest": "test", "ruff": "lint", "mypy": "lint"}  # what a module needs beyond strclust
OLDEST_PYTHON = (3, 15)


def pip_command():
    """Return the command of a pip that installs in `.venv`, which is made if it is missing."""
    bundled = find_spec("ensurepip") is not None  # Debian and Ubuntu leave it out.
    if not bundled and find_spec("pip") is None:
        sys.exit("This Python has no pip. On Debian or Ubuntu, run: sudo apt install python3-venv")
    if not PYTHON.exists():
        venv.create(VENV, symlinks=os.name != "nt")
    if not bundled:
        return [sys.executable, "-m", "pip", "--python", PYTHON]
    subprocess.run([PYTHON, "-m", "ensurepip"], stdout=subprocess.DEVNULL, check=True)
    return [PYTHON, "-m", "pip"]


def install(extra):
    """Install the checkout with an extra, unless that was done for today's pyproject.toml."""
    wanted, stamp = (ROOT / "pyproject.toml").read_bytes(), VENV / f"installed-{extra or 'strclust'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    command = [*pip_command(), "install", "--quiet", "--disable-pip-version-check", "--editable"]
    print(f"Installing in {VENV}. This takes a minute or two.", file=sys.stderr)
    if subprocess.call([*command, f".[{extra}]" if extra else "."], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message above says why.")
    stamp.write_bytes(wanted)


def main(arguments):
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("strclust needs Python {}.{} or later.".format(*OLDEST_PYTHON))
    if not arguments or arguments[0].startswith("-"):
        sys.exit(__doc__)
    install(EXTRAS.get(arguments[0]))
    command = [str(PYTHON), "-m", *arguments]
    if os.name == "nt":  # Its exec would return to the prompt before the program ends.
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
