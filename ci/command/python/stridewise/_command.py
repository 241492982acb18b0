"""Finds and runs the command, which does all the drawing, judging and shrinking."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any, NoReturn

PACKAGE = Path(__file__).parent

# A wheel has the command in the package. Elsewhere the package lies in python/ beside the command.
HOME = PACKAGE if (PACKAGE / "stridewise").is_file() else PACKAGE.parents[1]
COMMAND = HOME / "stridewise"


def environment() -> dict[str, str]:
    return {"STRIDEWISE_COMMAND": "stridewise", "STRIDEWISE_PYTHON": sys.executable, **os.environ}


def ask(*words: str, lines: str = "") -> list[Any]:
    """The JSON that a verb prints, an object a line."""
    done = subprocess.run([COMMAND, *words], input=lines, capture_output=True, text=True)
    if done.returncode != 0:
        raise ValueError(done.stderr.strip().removeprefix("stridewise: "))
    return [json.loads(line) for line in done.stdout.splitlines()]


def main() -> NoReturn:
    os.execve(COMMAND, [str(COMMAND), *sys.argv[1:]], environment())
