"""Runs the built command, and reads its report."""

import json
import os
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("STRIDEWISE_BUILD", ROOT / "build/gate"))
COMMAND = BUILD / "stridewise"
INSTRUMENTED = BUILD / "targets/faulty.so"
PLAIN = BUILD / "targets/faulty_plain.so"


@dataclass
class Run:
    status: int
    out: str
    err: str
    report: dict | None = None

    @property
    def findings(self):
        return self.report["findings"]

    def ids(self, status="new"):
        return sorted(each["id"] for each in self.findings if each["status"] == status)


def environment(faults=""):
    return {**os.environ, "STRIDEWISE_FAULTS": faults}


class CommandTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_command(self, *words, faults="", stdin="", timeout=600):
        done = subprocess.run(
            [COMMAND, *map(str, words)],
            input=stdin,
            env=environment(faults),
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=timeout,
            check=False,
        )
        return Run(done.returncode, done.stdout, done.stderr)

    def judge(self, *words, **options):
        run = self.run_command(*words, "--report", "report", **options)
        report = self.folder / "report/report.json"
        self.assertTrue(report.exists(), run.err)
        run.report = json.loads(report.read_text())
        return run

    def gate(self, faults, *words, target=PLAIN, op="permute_copy", cases=3000, seed=1):
        return self.judge(
            *("gate", "--no-corpus", "--target", target, "--op", op, "--timeout", "200ms"),
            *("--cases", cases, "--seed", seed, *words),
            faults=faults,
        )

    def replay(self, faults, case, *words, target=PLAIN):
        return self.judge("replay", "--target", target, *words, "-", faults=faults, stdin=case)

    def assert_status(self, run, status, text=""):
        self.assertEqual(run.status, status, run.out + run.err)
        self.assertIn(text, run.out + run.err)

    def only_finding(self, run):
        self.assert_status(run, 1)
        self.assertEqual(len(run.findings), 1, run.out)
        return run.findings[0]
