"""Four honest kernels for `kv_cache_update`, and six with one bug each."""

from typing import Any

import numpy as np
import stridewise
import torch

NUMPY_DTYPES = ["float16", "float32", "float64"]
TORCH_DTYPES = ["float16", "bfloat16", "float32", "float64"]
PAGE = 16


def scatter_flat(cache: Any, update: Any, start: int, head_stride: int) -> None:
    """A thread for each element of the update, which finds its place in flat memory."""
    length, depth = update.shape[2:]
    head, within = np.divmod(np.arange(update.size), length * depth)
    cache.reshape(-1)[head * head_stride + start * depth + within] = update.flatten()


@stridewise.kernel("kv_cache_update", dtypes=NUMPY_DTYPES)
def honest_slice(cache: Any, update: Any, start: int) -> None:
    """Assigns to a slice, as Meta's Llama does."""
    cache[:, :, start : start + update.shape[2]] = update


@stridewise.kernel("kv_cache_update", dtypes=TORCH_DTYPES, arrays="torch")
def honest_hugging_face(cache: Any, update: Any, start: int) -> None:
    """As StaticCache, with `index_copy_` at a tensor of positions."""
    # `index_copy_` refuses a source that overlaps the cache, hence the clone.
    cache.index_copy_(2, torch.arange(start, start + update.shape[2]), update.clone())


@stridewise.kernel("kv_cache_update", dtypes=NUMPY_DTYPES, layouts="contiguous")
def honest_flat_grid(cache: Any, update: Any, start: int) -> None:
    """Scatters into flat memory, as a CUDA kernel does."""
    capacity, depth = cache.shape[2:]
    scatter_flat(cache, update, start, capacity * depth)


@stridewise.kernel("kv_cache_update", dtypes=TORCH_DTYPES, arrays="torch")
def honest_paged(cache: Any, update: Any, start: int) -> None:
    """Fills one page of the cache at a time, of which the first and last may be partial."""
    # An early page must not overwrite the source of a later one, if the two share a storage.
    update = update.clone()
    end = start + update.shape[2]
    for page in range(start - start % PAGE, end, PAGE):
        low, high = max(page, start), min(page + PAGE, end)
        cache[:, :, low:high].copy_(update[:, :, low - start : high - start])


@stridewise.kernel("kv_cache_update", dtypes=NUMPY_DTYPES)
def faulty_last_slot_skipped(cache: Any, update: Any, start: int) -> None:
    """Has its bounds check off by one, so the cache's last position is never written."""
    end = min(start + update.shape[2], cache.shape[2] - 1)
    cache[:, :, start:end] = update[:, :, : end - start]


@stridewise.kernel("kv_cache_update", dtypes=NUMPY_DTYPES, layouts="contiguous")
def faulty_head_stride_of_update(cache: Any, update: Any, start: int) -> None:
    """Steps between the cache's heads by the update's length rather than the capacity."""
    length, depth = update.shape[2:]
    scatter_flat(cache, update, start, length * depth)


@stridewise.kernel("kv_cache_update", dtypes=NUMPY_DTYPES)
def faulty_tail_store_unmasked(cache: Any, update: Any, start: int) -> None:
    """Masks its stores by the capacity alone, so a last block's padding zeroes later rows."""
    padded = np.pad(update, ((0, 0), (0, 0), (0, -update.shape[2] % PAGE), (0, 0)))
    target = cache[:, :, start : start + padded.shape[2]]
    target[...] = padded[:, :, : target.shape[2]]


@stridewise.kernel("kv_cache_update", dtypes=NUMPY_DTYPES)
def faulty_page_wraps(cache: Any, update: Any, start: int) -> None:
    """Looks up one page for each 16 rows, so rows that cross its end wrap to its beginning."""
    rows = np.arange(update.shape[2])
    page = start // PAGE + rows // PAGE
    cache[:, :, page * PAGE + (start + rows) % PAGE] = update


@stridewise.kernel("kv_cache_update", dtypes=TORCH_DTYPES, arrays="torch")
def faulty_writes_to_a_copy(cache: Any, update: Any, start: int) -> None:
    """Merges batch and heads with `flatten`, which copies for some strides and loses the write."""
    cache.flatten(0, 1)[:, start : start + update.shape[2]] = update.flatten(0, 1).clone()


@stridewise.kernel("kv_cache_update", dtypes=TORCH_DTYPES, arrays="torch")
def faulty_adds_to_old_rows(cache: Any, update: Any, start: int) -> None:
    """Adds the update, which is right only while the rows still hold zeros."""
    cache.index_add_(2, torch.arange(start, start + update.shape[2]), update.clone())
