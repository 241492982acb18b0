"""The manual's Python examples do what it says."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from judging import ROOT

MENDED = "np.exp(self - self.max(dim, keepdims=True, initial=-np.inf))"


def examples_in(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


SOFTMAX, *OTHERS = examples_in("python.md") + examples_in("own-operators.md")


def run_by_pytest(code, monkeypatch):
    monkeypatch.setenv("TRITON_INTERPRET", "1")
    Path("test_it.py").write_text(code)
    options = ["-p", "stridewise._plugin", "--stridewise-seed", "1", "--stridewise-seconds", "1"]
    words = [sys.executable, "-m", "pytest", *options, "test_it.py"]
    return subprocess.run(words, capture_output=True, text=True).stdout


def test_the_first_example_has_a_finding(monkeypatch):
    assert "_softmax: gives wrong values on large inputs" in run_by_pytest(SOFTMAX, monkeypatch)


@pytest.mark.parametrize(
    "code", [SOFTMAX.replace("np.exp(self)", MENDED), *OTHERS], ids=lambda code: code.split()[-1]
)
def test_the_others_pass(code, monkeypatch):
    assert "1 passed" in run_by_pytest(code, monkeypatch)
