"""Four honest kernels for `rms_norm`, and six with one bug each."""

from typing import Any

import numpy as np
import stridewise
import torch

NUMPY_DTYPES = ["float16", "float32", "float64"]
TORCH_DTYPES = ["float16", "bfloat16", "float32", "float64"]
BLOCK = 128


def widen(x: Any) -> Any:
    """A row-major copy in float32 or better, so that NumPy sums its rows pairwise."""
    return x.astype(np.promote_types(x.dtype, np.float32), order="C")


def widen_tensor(x: Any) -> Any:
    return x.to(torch.promote_types(x.dtype, torch.float32))


def sum_of_squares(x: Any) -> Any:
    return np.square(widen(x)).sum(-1, keepdims=True)


def normalise(x: Any, weight: Any, rms: Any) -> Any:
    return (widen(x) / rms * widen(weight)).astype(x.dtype)


def fused(x: Any, weight: Any, eps: float) -> Any:
    wide = widen_tensor(x)
    scale = torch.rsqrt((wide * wide).sum(-1, keepdim=True) / x.shape[-1] + eps)
    return (wide * scale * widen_tensor(weight)).to(x.dtype)


@stridewise.kernel("rms_norm", dtypes=TORCH_DTYPES, arrays="torch")
def honest_fused(x: Any, weight: Any, eps: float) -> Any:
    """Works in float32 or better, and rounds once at the store."""
    return fused(x, weight, eps)


@stridewise.kernel("rms_norm", dtypes=["float16", "bfloat16", "float32"], arrays="torch")
def honest_hugging_face(x: Any, weight: Any, eps: float) -> Any:
    """As LlamaRMSNorm, which rounds to the data's dtype before the weight."""
    hidden = x.to(torch.float32)
    variance = hidden.pow(2).mean(-1, keepdim=True)
    hidden = hidden * torch.rsqrt(variance + eps)
    return weight * hidden.to(x.dtype)


@stridewise.kernel("rms_norm", dtypes=NUMPY_DTYPES, layouts="contiguous")
def honest_blocked(x: Any, weight: Any, eps: float) -> Any:
    """Two passes over each row, with a partial sum for each lane and a tree to join them."""
    n = x.shape[-1]
    rows = x.reshape(x.size // n, n)
    lanes = np.zeros((len(rows), min(n, BLOCK)), np.promote_types(x.dtype, np.float32))
    for at in range(0, n, BLOCK):
        block = widen(rows[:, at : at + BLOCK])
        lanes[:, : block.shape[1]] += block * block
    while (live := lanes.shape[1]) > 1:
        kept = (live + 1) // 2
        lanes[:, : live - kept] += lanes[:, kept:]
        lanes = lanes[:, :kept]
    scale = 1 / np.sqrt(lanes / n + eps)
    out = np.empty(rows.shape, x.dtype)
    for at in range(0, n, BLOCK):
        columns = slice(at, at + BLOCK)
        out[:, columns] = widen(rows[:, columns]) * scale * widen(weight[columns])
    return out.reshape(x.shape)


@stridewise.kernel("rms_norm", dtypes=NUMPY_DTYPES)
def honest_float64(x: Any, weight: Any, eps: float) -> Any:
    """Works in float64, with the sum of squares as a dot product."""
    wide = x.astype(np.float64)
    mean = np.einsum("...i,...i->...", wide, wide)[..., None] / x.shape[-1]
    return (wide * weight.astype(np.float64) / np.sqrt(mean + eps)).astype(x.dtype)


@stridewise.kernel("rms_norm", dtypes=NUMPY_DTYPES)
def faulty_eps_outside_root(x: Any, weight: Any, eps: float) -> Any:
    """Adds eps after the square root."""
    return normalise(x, weight, np.sqrt(sum_of_squares(x) / x.shape[-1]) + eps)


@stridewise.kernel("rms_norm", dtypes=NUMPY_DTYPES)
def faulty_mean_over_padding(x: Any, weight: Any, eps: float) -> Any:
    """Divides the sum by the row's length padded to a power of two."""
    padded = 1 << (x.shape[-1] - 1).bit_length()
    return normalise(x, weight, np.sqrt(sum_of_squares(x) / padded + eps))


@stridewise.kernel("rms_norm", dtypes=NUMPY_DTYPES, layouts="contiguous")
def faulty_tail_not_summed(x: Any, weight: Any, eps: float) -> Any:
    """Rounds the count of blocks down, so a row of over 128 loses its tail from the sum."""
    n = x.shape[-1]
    blocks = max(n // BLOCK, 1)
    return normalise(x, weight, np.sqrt(sum_of_squares(x[..., : blocks * BLOCK]) / n + eps))


@stridewise.kernel("rms_norm", dtypes=["float16"])
def faulty_squares_in_half(x: Any, weight: Any, eps: float) -> Any:
    """Squares before it widens, which overflows from 256 on."""
    return normalise(x, weight, np.sqrt(widen(x * x).mean(-1, keepdims=True) + eps))


@stridewise.kernel("rms_norm", dtypes=["bfloat16"], arrays="torch")
def faulty_half_accumulator(x: Any, weight: Any, eps: float) -> Any:
    """Keeps the running sum over blocks of 32 in bfloat16."""
    wide = x.float()
    total = x.new_zeros((*x.shape[:-1], 1))
    for squares in wide.square().split(32, -1):
        total += squares.sum(-1, keepdim=True)
    return (wide * torch.rsqrt(total.float() / x.shape[-1] + eps) * weight.float()).to(x.dtype)


@stridewise.kernel("rms_norm", dtypes=TORCH_DTYPES, arrays="torch")
def faulty_weight_stride_ignored(x: Any, weight: Any, eps: float) -> Any:
    """Reads the weight as if its stride were 1."""
    return fused(x, weight.as_strided(weight.shape, (1,)), eps)
