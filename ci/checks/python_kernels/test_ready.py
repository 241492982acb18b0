"""The ready operators, on honest and faulty kernels. STRIDEWISE_SEEDS lists other seeds."""

import os
import runpy

import pytest
import stridewise
from judging import ROOT

KERNELS = {
    f"{file.stem}.{name}": value
    for file in sorted((ROOT / "ci/targets/ready").glob("*.py"))
    for name, value in runpy.run_path(str(file)).items()
    if isinstance(value, stridewise.Kernel)
}
SEEDS = [int(each) for each in os.environ.get("STRIDEWISE_SEEDS", "1").split(",")]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", [name for name in KERNELS if "honest" in name])
def test_an_honest_kernel_passes(name, seed):
    stridewise.check(KERNELS[name], seed=seed, cases=600)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", [name for name in KERNELS if "faulty" in name])
def test_a_faulty_kernel_is_found(name, seed):
    with pytest.raises(AssertionError, match="has .* finding"):
        stridewise.check(KERNELS[name], seed=seed, cases=600, fail_fast=True)
