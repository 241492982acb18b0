"""Real Triton kernels, in Triton's interpreter."""

import os

import pytest
import stridewise
import torch
from judging import first_finding

os.environ["TRITON_INTERPRET"] = "1"

import triton  # noqa: E402
import triton.language as tl  # noqa: E402


@stridewise.operator(x="[..., n]", weight="[n]", eps=[1e-6, 1e-5])
def rms_norm(x, weight, eps):
    return x * torch.rsqrt((x * x).mean(-1, keepdim=True) + eps) * weight


@triton.jit
def row_kernel(x, weight, out, n, eps, BLOCK: tl.constexpr, FAULT: tl.constexpr):
    at = tl.arange(0, BLOCK)
    start = tl.program_id(0) * n
    row = tl.load(x + start + at, mask=at < n + (FAULT == "loads"), other=FAULT == "pads")
    row = row.to(tl.float32)
    scaled = row * tl.rsqrt(tl.sum(row * row) / n + eps) * tl.load(weight + at, mask=at < n)
    tl.store(out + start + at, scaled, mask=at < n + (FAULT == "stores"))


def fused(fault):
    @stridewise.kernel(
        rms_norm, dtypes=["float16", "float32"], arrays="torch", layouts="contiguous"
    )
    def kernel(x, weight, eps):
        out, n = torch.empty_like(x), x.shape[-1]
        row_kernel[(x.numel() // n,)](x, weight, out, n, eps, triton.next_power_of_2(n), fault)
        return out

    return kernel


def test_a_right_kernel_passes():
    stridewise.check(fused(""), seed=1, seconds=1)


@pytest.mark.parametrize("fault", ["pads", "loads", "stores"])
def test_a_tail_that_is_masked_wrongly_is_found_and_shrunk(fault):
    assert "x=float32[3]" in first_finding(fused(fault))["case"]
