"""Runs check() and the command, and reads their reports."""

import contextlib
import json
import subprocess
import sys
import textwrap
from pathlib import Path

import stridewise
from stridewise._command import COMMAND

ROOT = Path(__file__).resolve().parents[3]


def report():
    return json.loads(Path("report/report.json").read_text())


def judged(kernel, cases=300, **options):
    """The report, whatever its verdict."""
    with contextlib.suppress(AssertionError):
        stridewise.check(kernel, seed=1, cases=cases, report="report", **options)
    return report()


def first_finding(kernel, **options):
    return judged(kernel, fail_fast=True, **options)["findings"][0]


def write(name, text):
    Path(name).write_text(textwrap.dedent(text))
    return name


def command(*words, **options):
    words = [COMMAND, words[0], "--python", sys.executable, *map(str, words[1:])]
    return subprocess.run(words, capture_output=True, text=True, timeout=300, **options)
