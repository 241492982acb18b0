"""Four honest kernels for `causal_attention`, and six with one bug each."""

import math
from typing import Any

import numpy as np
import stridewise
import torch

NUMPY_DTYPES = ["float16", "float32", "float64"]
TORCH_DTYPES = ["float16", "bfloat16", "float32", "float64"]
QUERY_BLOCK = 64
KEY_BLOCK = 32


def widen(x: Any) -> Any:
    return x.astype(np.promote_types(x.dtype, np.float32))


def dots(q: Any, k: Any) -> Any:
    return widen(q) @ widen(k).swapaxes(-1, -2)


def scaled_dots(q: Any, k: Any) -> Any:
    return dots(q, k) / math.sqrt(q.shape[-1])


def causal(scores: Any, diagonal: int = 0) -> Any:
    """Hides each column that is more than `diagonal` past its row."""
    rows, columns = scores.shape[-2:]
    return np.where(np.tri(rows, columns, diagonal, dtype=bool), scores, -np.inf)


def attend(scores: Any, v: Any) -> Any:
    e = np.exp(scores - scores.max(-1, keepdims=True))
    return ((e / e.sum(-1, keepdims=True)) @ v.astype(scores.dtype)).astype(v.dtype)


def flash(q: Any, k: Any, v: Any, keys: int, *, rescale_output: bool = True) -> Any:
    """An online softmax over the first `keys` keys, which skips fully masked blocks."""
    out = np.empty(q.shape, q.dtype)
    for row in range(0, q.shape[2], QUERY_BLOCK):
        queries = widen(q[:, :, row : row + QUERY_BLOCK])
        acc = np.zeros_like(queries)
        total = np.zeros_like(queries[..., :1])
        top = np.full_like(total, -np.inf)
        for column in range(0, min(row + QUERY_BLOCK, keys), KEY_BLOCK):
            block = slice(column, column + KEY_BLOCK)
            scores = causal(scaled_dots(queries, k[:, :, block]), row - column)
            new_top = np.maximum(top, scores.max(-1, keepdims=True))
            # A row whose scores are all -inf so far must not take -inf from -inf.
            shift = np.where(new_top == -np.inf, 0, new_top)
            p, correction = np.exp(scores - shift), np.exp(top - shift)
            total = total * correction + p.sum(-1, keepdims=True)
            if rescale_output:
                acc *= correction
            acc += widen(p.astype(v.dtype)) @ widen(v[:, :, block])
            top = new_top
        out[:, :, row : row + QUERY_BLOCK] = acc / total
    return out


@stridewise.kernel("causal_attention", dtypes=NUMPY_DTYPES)
def honest_flash(q: Any, k: Any, v: Any) -> Any:
    """Flash attention, with wide sums and the probabilities rounded to the data's dtype."""
    return flash(q, k, v, k.shape[2])


@stridewise.kernel("causal_attention", dtypes=TORCH_DTYPES, arrays="torch", layouts="contiguous")
def honest_flash_exp2(q: Any, k: Any, v: Any) -> Any:
    """Flash attention in base 2, with log2(e) folded into the scale, as in Triton's tutorial."""
    batch, heads, length, depth = q.shape
    dtype, wide = q.dtype, torch.promote_types(q.dtype, torch.float32)
    q, k, v = (x.reshape(batch * heads, length, depth).to(wide) for x in (q, k, v))
    scale = math.log2(math.e) / math.sqrt(depth)
    positions = torch.arange(length)
    out = torch.empty(q.shape, dtype=dtype)
    for row in range(0, length, QUERY_BLOCK):
        rows = slice(row, row + QUERY_BLOCK)
        acc = torch.zeros_like(q[:, rows])
        total = torch.zeros_like(acc[..., :1])
        top = torch.full_like(total, -math.inf)
        # The tiles are square, so only the one on the diagonal needs a mask.
        for column in range(0, row + 1, QUERY_BLOCK):
            columns = slice(column, column + QUERY_BLOCK)
            scores = (q[:, rows] @ k[:, columns].mT) * scale
            if column == row:
                scores = scores.masked_fill(positions[rows, None] < positions[columns], -math.inf)
            new_top = torch.maximum(top, scores.amax(-1, keepdim=True))
            shift = new_top.masked_fill(new_top == -math.inf, 0)
            p, correction = torch.exp2(scores - shift), torch.exp2(top - shift)
            total = total * correction + p.sum(-1, keepdim=True)
            acc = acc * correction + p.to(dtype).to(wide) @ v[:, columns]
            top = new_top
        out[:, rows] = acc * total.reciprocal()
    return out.reshape(batch, heads, length, depth)


@stridewise.kernel("causal_attention", dtypes=TORCH_DTYPES, arrays="torch", layouts="dense")
def honest_sdpa(q: Any, k: Any, v: Any) -> Any:
    """PyTorch's own, with the backend that it picks."""
    if q.numel() == 0:
        return q.new_empty(q.shape)
    return torch.nn.functional.scaled_dot_product_attention(q, k, v, is_causal=True)


@stridewise.kernel("causal_attention", dtypes=NUMPY_DTYPES)
def honest_float64(q: Any, k: Any, v: Any) -> Any:
    """The textbook formula on the whole matrix of scores, in float64."""
    return attend(causal(scaled_dots(q.astype(np.float64), k.astype(np.float64))), v)


@stridewise.kernel("causal_attention", dtypes=NUMPY_DTYPES)
def faulty_sees_next_row(q: Any, k: Any, v: Any) -> Any:
    """Has its mask off by one, so a row also sees the row after it."""
    return attend(causal(scaled_dots(q, k), 1), v)


@stridewise.kernel("causal_attention", dtypes=NUMPY_DTYPES)
def faulty_missing_rescale(q: Any, k: Any, v: Any) -> Any:
    """Rescales the sum but not the output when a later block of 32 keys raises the maximum."""
    return flash(q, k, v, k.shape[2], rescale_output=False)


@stridewise.kernel("causal_attention", dtypes=NUMPY_DTYPES)
def faulty_last_keys_dropped(q: Any, k: Any, v: Any) -> Any:
    """Rounds the count of key blocks down, so past 32 keys a partial block is never seen."""
    return flash(q, k, v, max(k.shape[2] // KEY_BLOCK, 1) * KEY_BLOCK)


@stridewise.kernel("causal_attention", dtypes=NUMPY_DTYPES)
def faulty_scale_of_padded_depth(q: Any, k: Any, v: Any) -> Any:
    """Takes the scale from the depth padded to a power of two."""
    padded = 1 << (q.shape[-1] - 1).bit_length()
    return attend(causal(dots(q, k) / math.sqrt(padded)), v)


@stridewise.kernel("causal_attention", dtypes=NUMPY_DTYPES)
def faulty_finite_mask(q: Any, k: Any, v: Any) -> Any:
    """Masks by adding -10000, as BERT did, so a later key with a large score leaks in."""
    scores = scaled_dots(q, k)
    return attend(scores - 10000 * (1 - np.tri(q.shape[2], dtype=scores.dtype)), v)


@stridewise.kernel("causal_attention", dtypes=["bfloat16"], arrays="torch")
def faulty_scores_in_half(q: Any, k: Any, v: Any) -> Any:
    """Rounds the scores to bfloat16 before the softmax."""
    scores = (q.float() @ k.float().mT / math.sqrt(q.shape[-1])).to(q.dtype).float()
    hidden = torch.ones(scores.shape[-2:], dtype=torch.bool).triu(1)
    return (scores.masked_fill(hidden, -math.inf).softmax(-1) @ v.float()).to(q.dtype)
