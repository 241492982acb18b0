"""The path for devices, on a real CUDA device."""

import importlib
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import stridewise
import torch
from judging import command, first_finding, report, write

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="PyTorch has no CUDA device")


@pytest.fixture
def kernels(monkeypatch):
    """They run in new interpreters, which must not inherit Triton's interpreter."""
    monkeypatch.delenv("TRITON_INTERPRET", raising=False)
    return importlib.import_module("gpu_kernels")


@pytest.mark.parametrize(
    "name", ["rms_norm", "does_not_compile", "joins_its_stream", "captures_a_graph"]
)
def test_a_right_kernel_passes(kernels, name):
    stridewise.check(getattr(kernels, name), seed=1, seconds=1, shapes=8)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("loads_too_much", "gives wrong values"),
        ("stores_too_much", "writes out of bounds"),
        ("leaves_its_stream", "returns before its result is ready"),
        ("trusts_new_memory", "leaves elements unwritten"),
    ],
)
def test_a_fault_is_found(kernels, name, words):
    assert words in first_finding(getattr(kernels, name))["title"]


def test_a_result_on_the_cpu_is_found_and_its_snippet_fails(kernels):
    with pytest.raises(AssertionError, match="on another device") as told:
        stridewise.check(kernels.returns_on_the_cpu, seed=1, fail_fast=True)
    code = textwrap.dedent(re.search(r"plain Python:\n\n(.*)", str(told.value), re.DOTALL)[1])
    words = [sys.executable, "-B", "-c", code]
    run = subprocess.run(words, cwd=Path(kernels.__file__).parent, capture_output=True, text=True)
    assert "AssertionError" in run.stderr


def test_a_device_error_is_a_finding_and_the_next_call_starts_afresh(kernels):
    cases = write("two.cases", "neg self=float32[3]\nneg self=float32[5]\n")
    options = ["--variant", "indexes_past_three", "--jobs", 1, "--report", "report"]
    assert command("replay", "--target", kernels.__file__, *options, cases).returncode == 1
    (finding,) = report()["findings"]
    assert "makes a device error" in finding["title"] and "float32[3]" in finding["case"]
