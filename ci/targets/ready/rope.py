"""Four honest kernels for `rope`, and six with one bug each."""

from typing import Any

import numpy as np
import stridewise
import torch

NUMPY_DTYPES = ["float16", "float32", "float64"]
TORCH_DTYPES = ["float16", "bfloat16", "float32", "float64"]
BLOCK = 64


def widen(x: Any) -> Any:
    """A copy in float32 or better."""
    return x.astype(np.promote_types(x.dtype, np.float32))


def halves(x: Any) -> tuple[Any, Any]:
    half = x.shape[-1] // 2
    return x[..., :half], x[..., half:]


def rotate(a: Any, b: Any, cos: Any, sin: Any) -> tuple[Any, Any]:
    a, b, cos, sin = widen(a), widen(b), widen(cos), widen(sin)
    return a * cos - b * sin, b * cos + a * sin


def fused(x: Any, cos: Any, sin: Any) -> Any:
    a, b = halves(x)
    return np.concatenate(rotate(a, b, cos, sin), -1).astype(x.dtype)


def eager(x: Any, cos: Any, sin: Any) -> Any:
    a, b = halves(x)
    return x * torch.cat((cos, cos), -1) + torch.cat((-b, a), -1) * torch.cat((sin, sin), -1)


@stridewise.kernel("rope", dtypes=NUMPY_DTYPES)
def honest_fused(x: Any, cos: Any, sin: Any) -> Any:
    """Works in float32 or better, and rounds once at the store."""
    return fused(x, cos, sin)


@stridewise.kernel("rope", dtypes=TORCH_DTYPES, arrays="torch")
def honest_hugging_face(x: Any, cos: Any, sin: Any) -> Any:
    """`x * cos + rotate_half(x) * sin`, with each step in the data's dtype."""
    return eager(x, cos, sin)


@stridewise.kernel("rope", dtypes=NUMPY_DTYPES, layouts="contiguous")
def honest_flat_grid(x: Any, cos: Any, sin: Any) -> Any:
    """A thread for each pair, which works out its offsets in flat memory from its index."""
    length, half = cos.shape
    row, column = np.divmod(np.arange(x.size // 2), half)
    first = row * 2 * half + column
    angle = row % length * half + column
    flat, out = x.reshape(-1), np.empty(x.size, x.dtype)
    out[first], out[first + half] = rotate(
        flat[first], flat[first + half], cos.reshape(-1)[angle], sin.reshape(-1)[angle]
    )
    return out.reshape(x.shape)


@stridewise.kernel("rope", dtypes=TORCH_DTYPES, arrays="torch")
def honest_complex_float64(x: Any, cos: Any, sin: Any) -> Any:
    """A product of complex numbers, as in Meta's Llama, in float64."""
    a, b = halves(x.double())
    turned = torch.complex(a, b) * torch.complex(cos.double(), sin.double())
    return torch.cat((turned.real, turned.imag), -1).to(x.dtype)


@stridewise.kernel("rope", dtypes=NUMPY_DTYPES)
def faulty_interleaved_pairs(x: Any, cos: Any, sin: Any) -> Any:
    """Pairs neighbours, as GPT-J does, rather than the two halves."""
    out = np.empty(x.shape, x.dtype)
    out[..., 0::2], out[..., 1::2] = rotate(x[..., 0::2], x[..., 1::2], cos, sin)
    return out


@stridewise.kernel("rope", dtypes=NUMPY_DTYPES)
def faulty_first_half_overwritten(x: Any, cos: Any, sin: Any) -> Any:
    """Rotates a buffer in place, so the second half reads the first half's new values."""
    out, cos, sin = widen(x), widen(cos), widen(sin)
    a, b = halves(out)
    a[...] = a * cos - b * sin
    b[...] = b * cos + a * sin
    return out.astype(x.dtype)


@stridewise.kernel("rope", dtypes=NUMPY_DTYPES, layouts="contiguous")
def faulty_position_within_block(x: Any, cos: Any, sin: Any) -> Any:
    """Leaves the block's offset out of the tables' index, so positions start again at 64."""
    out = np.empty(x.shape, x.dtype)
    for at in range(0, len(cos), BLOCK):
        block = x[..., at : at + BLOCK, :]
        rows = block.shape[-2]
        out[..., at : at + BLOCK, :] = fused(block, cos[:rows], sin[:rows])
    return out


@stridewise.kernel("rope", dtypes=NUMPY_DTYPES, layouts="contiguous")
def faulty_one_block_of_pairs(x: Any, cos: Any, sin: Any) -> Any:
    """Has 64 threads for a row and no loop, so the pairs after those stay unrotated."""
    out = x.copy()
    a, b = (part[..., :BLOCK] for part in halves(out))
    a[...], b[...] = rotate(a, b, cos[:, :BLOCK], sin[:, :BLOCK])
    return out


@stridewise.kernel("rope", dtypes=TORCH_DTYPES, arrays="torch")
def faulty_sin_with_cos_strides(x: Any, cos: Any, sin: Any) -> Any:
    """Takes one pair of strides for both tables."""
    return eager(x, cos, sin.as_strided(sin.shape, cos.stride()))


@stridewise.kernel("rope", dtypes=["float32", "float64"])
def faulty_tables_in_half(x: Any, cos: Any, sin: Any) -> Any:
    """Keeps the tables in float16, whatever the data's dtype."""
    return fused(x, cos.astype(np.float16), sin.astype(np.float16))
