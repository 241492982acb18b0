"""The operators that move data."""

from typing import Any

import torch
from calling import Operator, aten, with_nans_kept

_INTEGER_OF_WIDTH = {1: torch.uint8, 2: torch.int16, 4: torch.int32, 8: torch.int64}


def _functional(name: str) -> Operator:
    operator = aten(name)

    def call(_dtype: Any, arguments: dict[str, Any]) -> Any:
        try:
            return operator(**arguments)
        except NotImplementedError:
            # There is no CPU kernel for the dtype. To move data is the same for all of one width.
            if arguments.keys() & {"value", "src", "tensors"}:
                raise
            source = arguments["self"]
            stand_in = source.view(_INTEGER_OF_WIDTH.get(source.dtype.itemsize, source.dtype))
            return operator(**arguments | {"self": stand_in}).view(source.dtype)

    return call


def _gather(dtype: Any, arguments: dict[str, Any]) -> Any:
    gather, source, index = _functional("gather"), arguments["self"], arguments["index"]
    if index.dtype == torch.int32:  # the fast path for an expanded index is right only for int64
        arguments = arguments | {"index": index.contiguous()}
    return with_nans_kept(
        gather(dtype, arguments),
        lambda: gather(dtype, arguments | {"self": source.view(torch.int16)}),
    )


def _in_place(name: str) -> Operator:
    operator = aten(name)

    def call(_dtype: Any, arguments: dict[str, Any]) -> Any:
        operator(**arguments)
        return []

    return call


def _empty(dtype: Any, arguments: dict[str, Any]) -> Any:
    return torch.ops.aten.empty.memory_format(**arguments, dtype=dtype)


def _empty_dim_order(dtype: Any, arguments: dict[str, Any]) -> Any:
    size, order = arguments["size"], arguments["dim_order"]
    order = list(range(len(size))) if order is None else order
    return torch.ops.aten.empty_permuted.default(size, order, dtype=dtype)


def _dim_order_copy(dtype: Any, arguments: dict[str, Any]) -> Any:
    source, order = arguments["self"], arguments["dim_order"]
    if order is None:
        out = torch.empty_like(source, dtype=dtype)
    else:
        out = torch.ops.aten.empty_permuted.default(source.shape, order, dtype=dtype)
    return out.copy_(source, arguments["non_blocking"])


_FUNCTIONAL = """
    as_strided_copy cat clone constant_pad_nd copy diagonal_copy expand_copy flip
    index_select narrow_copy permute_copy pixel_shuffle pixel_unshuffle reflection_pad1d
    reflection_pad2d reflection_pad3d repeat replication_pad1d replication_pad2d replication_pad3d
    roll select_copy.int select_scatter slice_copy.Tensor slice_scatter split_copy.Tensor
    split_with_sizes_copy squeeze_copy.dim squeeze_copy.dims stack t_copy transpose_copy.int
    unbind_copy.int unfold_copy unsqueeze_copy view_copy

    alias_copy detach_copy lift_fresh_copy tril"""

OPERATORS: dict[str, Operator] = {
    **{f"aten::{name}": _functional(name) for name in _FUNCTIONAL.split()},
    "aten::gather": _gather,
    "aten::copy_": _in_place("copy_"),
    "aten::empty.memory_format": _empty,
    "_empty_dim_order": _empty_dim_order,
    "_clone_dim_order": _dim_order_copy,
    "_to_dim_order_copy": _dim_order_copy,
}
