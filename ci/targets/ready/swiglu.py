"""Four honest kernels for `swiglu`, and six with one bug each."""

from typing import Any

import numpy as np
import stridewise
import torch

NUMPY_DTYPES = ["float16", "float32", "float64"]
TORCH_DTYPES = ["float16", "bfloat16", "float32", "float64"]
BLOCK = 128


def widen(x: Any) -> Any:
    return x.astype(np.promote_types(x.dtype, np.float32))


def silu(x: Any) -> Any:
    with np.errstate(over="ignore"):
        return x / (1 + np.exp(-x))


def fused(gate: Any, up: Any) -> Any:
    return (silu(widen(gate)) * widen(up)).astype(gate.dtype)


def blocked(gate: Any, up: Any, blocks: int) -> Any:
    """Runs so many blocks over flat memory, with loads and stores masked at its end."""
    offsets = np.arange(blocks)[:, None] * BLOCK + np.arange(BLOCK)
    mask = offsets < gate.size

    def load(x: Any) -> Any:
        tile = np.zeros(offsets.shape, x.dtype)
        tile[mask] = x.reshape(-1)[offsets[mask]]
        return tile

    out = np.empty(gate.size, gate.dtype)
    out[offsets[mask]] = fused(load(gate), load(up))[mask]
    return out.reshape(gate.shape)


@stridewise.kernel("swiglu", dtypes=TORCH_DTYPES, arrays="torch")
def honest_fused(gate: Any, up: Any) -> Any:
    """`gate * sigmoid(gate) * up` in float32 or better, rounded once at the store."""
    wide = torch.promote_types(gate.dtype, torch.float32)
    g = gate.to(wide)
    return (g * torch.sigmoid(g) * up.to(wide)).to(gate.dtype)


@stridewise.kernel("swiglu", dtypes=TORCH_DTYPES, arrays="torch")
def honest_hugging_face(gate: Any, up: Any) -> Any:
    """As LlamaMLP, which rounds the activation to the data's dtype."""
    return torch.nn.functional.silu(gate) * up


@stridewise.kernel("swiglu", dtypes=NUMPY_DTYPES, layouts="contiguous")
def honest_blocked(gate: Any, up: Any) -> Any:
    """A grid of masked blocks over flat memory, as in Triton."""
    return blocked(gate, up, (gate.size + BLOCK - 1) // BLOCK)


@stridewise.kernel("swiglu", dtypes=NUMPY_DTYPES)
def honest_float64(gate: Any, up: Any) -> Any:
    """Works in float64, with a sigmoid that branches on the sign and so never overflows."""
    g = gate.astype(np.float64)
    e = np.exp(-np.abs(g))
    sigmoid = np.where(g >= 0, 1, e) / (1 + e)
    return (g * sigmoid * up.astype(np.float64)).astype(gate.dtype)


@stridewise.kernel("swiglu", dtypes=NUMPY_DTYPES)
def faulty_operands_swapped(gate: Any, up: Any) -> Any:
    """Applies the activation to `up`."""
    return fused(up, gate)


@stridewise.kernel("swiglu", dtypes=NUMPY_DTYPES)
def faulty_sigmoid_overflows(gate: Any, up: Any) -> Any:
    """Takes the sigmoid as `exp(x) / (1 + exp(x))`, which is NaN for a large gate."""
    g = widen(gate)
    e = np.exp(g)
    return (g * (e / (1 + e)) * widen(up)).astype(gate.dtype)


@stridewise.kernel("swiglu", dtypes=NUMPY_DTYPES)
def faulty_exponent_clamped(gate: Any, up: Any) -> Any:
    """Clamps the exponent to 20 either way, so a very negative gate does not go to zero."""
    g = widen(gate)
    return (g / (1 + np.exp(np.clip(-g, -20, 20))) * widen(up)).astype(gate.dtype)


@stridewise.kernel("swiglu", dtypes=NUMPY_DTYPES, layouts="contiguous")
def faulty_grid_rounded_down(gate: Any, up: Any) -> Any:
    """Rounds the count of blocks down, so past 128 elements the tail is never written."""
    return blocked(gate, up, max(gate.size // BLOCK, 1))


@stridewise.kernel("swiglu", dtypes=NUMPY_DTYPES, layouts="dense")
def faulty_memory_order(gate: Any, up: Any) -> Any:
    """Walks dense inputs in the order of memory, as if they were row-major."""
    return fused(gate.ravel("K"), up.ravel("K")).reshape(gate.shape)


@stridewise.kernel("swiglu", dtypes=["float32", "float64"], arrays="torch")
def faulty_double_through_float(gate: Any, up: Any) -> Any:
    """Converts every dtype to float32, which narrows float64."""
    return (torch.nn.functional.silu(gate.float()) * up.float()).to(gate.dtype)
