"""`--target FILE.py`, pytest's options, and what check() prints and remembers."""

import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from judging import command, report, write

KERNELS = """
    import os, numpy as np, stridewise

    with open("imports", "a") as file:
        print("once", file=file)

    @stridewise.kernel("neg", dtypes=["float32"], compiles={compiles})
    def right(self):
        return -self

    @stridewise.kernel("neg", dtypes=["int8"], layouts="contiguous")
    def dies(self):
        assert self.dtype == np.int8 and self.flags.c_contiguous
        return os.abort() if self.shape == (3,) else -self

    stridewise.check(dies)
"""

SOFTMAX = """
    import numpy as np, stridewise

    @stridewise.kernel("_softmax", dtypes=["float32"])
    def softmax(self, dim, half_to_float):
        e = np.exp(self{shift})
        return e / e.sum(dim, keepdims=True)

    def test_softmax():
        stridewise.check(softmax, seconds=0.5)
"""
SHIFT = " - self.max(dim, keepdims=True, initial=-np.inf)"


def python(*words):
    return subprocess.run([sys.executable, "-B", *words], capture_output=True, text=True)


def run_pytest(*words):
    return python("-m", "pytest", "-p", "stridewise._plugin", "-q", *words)


def test_each_kernel_of_a_file_is_judged_on_its_own_terms_with_one_import():
    file = write("k.py", KERNELS.format(compiles=False))
    assert command("gate", "--target", file, "--budget", "1s", "--report", "report").returncode == 1
    (finding,) = report()["findings"]
    assert (finding["variants"], finding["source_file"]) == (["dies"], "k.py:11")
    assert Path("imports").read_text() == "once\n"
    again = finding["replay"]
    assert subprocess.run(again, shell=True, capture_output=True).returncode == 1
    assert command("gate", "--target", file, "--variant", "right", "--budget", "1s").returncode == 0


def test_a_kernel_that_compiles_keeps_its_interpreter():
    file = write("k.py", KERNELS.format(compiles=True))
    words = ["--target", file, "--jobs", 1, "--budget", "1s"]
    assert command("gate", *words, "--variant", "right").returncode == 0
    assert Path("imports").read_text().count("once") == 2
    run = command("replay", *words[:2], "-", input="neg self=int8[3]\nneg self=int8[2]")
    assert run.returncode == 1 and "aborts" in run.stdout


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("import stridewise\n1 / 0", "ZeroDivisionError"),
        ("x = 1", "found 0"),
        ("def", "SyntaxError"),
    ],
)
def test_a_file_that_holds_no_kernel_is_bad_input(text, words):
    run = command("gate", "--target", write("k.py", text))
    assert run.returncode == 2 and words in run.stderr


def test_a_failure_is_remembered_until_it_is_mended():
    write("test_it.py", SOFTMAX.format(shift=""))
    assert "seed=7" in run_pytest("--stridewise-seed", "7").stdout
    assert "on the cases that failed before" in run_pytest().stdout
    write("test_it.py", SOFTMAX.format(shift=SHIFT))
    assert run_pytest("--stridewise-report", "out", "--stridewise-cases", "500").returncode == 0
    assert Path("out/test_it.softmax/report.html").is_file()
    assert not list(Path(".stridewise").glob("*.cases"))


def test_a_baseline_excuses_what_it_holds():
    write("test_it.py", SOFTMAX.format(shift=SHIFT).replace(", initial=-np.inf", ""))
    options = ["--stridewise-baseline", "known", "--stridewise-seed", "1"]
    assert run_pytest(*options).returncode == 1
    assert run_pytest(*options, "--stridewise-update-baseline").returncode == 0
    assert run_pytest(*options).returncode == 0


@pytest.mark.parametrize(
    ("declaration", "wrong", "right"),
    [
        ('"sin", dtypes=["bfloat16"]', "x * 1", "np.sin(x.astype('f4')).astype(x.dtype)"),
        ('"neg", dtypes=["int8"]', "-x.ravel('K').reshape(x.shape)", "-x"),
        ('"neg", dtypes=["float32"]', "-x.astype('f8')", "-x"),
        ('"neg", dtypes=["float32"]', "0 - x", "-x"),
        ('"neg", dtypes=["float32"]', "np.negative(x, out=x).copy()", "-x"),
        ('"alias_copy", dtypes=["float16"]', "x", "x.copy()"),
        (
            '"alias_copy", dtypes=["bfloat16"], arrays="torch"',
            "x.flatten().flip(0).view(x.shape)",
            "x.clone()",
        ),
    ],
)
def test_a_snippet_fails_until_the_kernel_is_mended(declaration, wrong, right):
    def write_kernel(body):
        write(
            "mine.py",
            "import numpy as np, stridewise\n"
            f"f = stridewise.kernel({declaration})(lambda x: {body})",
        )

    write_kernel(wrong)
    told = python("-c", "import mine, stridewise; stridewise.check(mine.f, seed=1, fail_fast=True)")
    code = re.search(r"plain Python:\n\n((?:(?:    .*)?\n)+)", told.stderr)[1]
    assert "stridewise" not in code
    write("snippet.py", textwrap.dedent(code))
    assert "AssertionError" in python("snippet.py").stderr
    write_kernel(right)
    assert python("snippet.py").stderr == ""


def test_the_sample_passes():
    subprocess.run([shutil.which("stridewise"), "init", "--python", "mine"], check=True)
    assert "2 passed" in run_pytest("mine", "--stridewise-seconds", "0.5").stdout


FACTORY = """
    import stridewise

    def make(sign, **options):
        return stridewise.kernel("neg", dtypes=["int32"], **options)(lambda self: self * sign)
"""


def test_of_two_kernels_from_one_factory_the_given_one_is_judged():
    text = """
        from factory import make, stridewise
        good, bad = make(-1, compiles=True), make(2, compiles=True)
        stridewise.check(bad, seconds=0.3, fail_fast=True)
    """
    write("factory.py", FACTORY)
    run = subprocess.run([sys.executable, write("two.py", text)], capture_output=True, text=True)
    assert "neg: gives wrong values" in run.stderr


@pytest.mark.parametrize(
    ("second", "status"), [("[make(2)]", 1), ("make(2, unless=lambda self: self.size > 0)", 3)]
)
def test_a_right_kernel_does_not_cover_for_another(second, status):
    write("factory.py", FACTORY)
    target = write("two.py", f"from factory import make\ngood = make(-1)\nbad = {second}")
    assert command("gate", "--target", target, "--no-corpus", "--cases", 500).returncode == status
