"""Puts one question to PyTorch, in this process."""

import ctypes
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from question import Answer, Array, Question

VERSION: str = torch.__version__

_ATEN = torch.ops.aten
_INTEGER_OF_WIDTH = {1: torch.uint8, 2: torch.int16, 4: torch.int32, 8: torch.int64}

# Where the overload that a case means is not the one that ATen calls "default".
_OVERLOADS = {
    "empty": "memory_format",
    "select_copy": "int",
    "slice_copy": "Tensor",
    "split_copy": "Tensor",
    "transpose_copy": "int",
    "unbind_copy": "int",
}

torch.set_num_threads(1)  # a pool of threads would not survive a fork
warnings.simplefilter("ignore")


def _tensor(array: Array) -> Any:
    dtype = getattr(torch, array.dtype)
    strides, stride = [0] * len(array.sizes), 1
    for dim in reversed(array.order or []):
        strides[dim] = stride
        stride *= max(array.sizes[dim], 1)
    if not array.data:
        return torch.empty_strided(array.sizes, strides, dtype=dtype)
    # The clone is there for its alignment.
    storage = torch.frombuffer(bytearray(array.data), dtype=dtype).clone()
    return storage.as_strided(array.sizes, strides)


def _value(argument: Any) -> Any:
    if isinstance(argument, Array):
        return _tensor(argument)
    if isinstance(argument, list):
        return [_value(entry) for entry in argument]
    return getattr(torch, argument) if isinstance(argument, str) else argument


def _name(dtype: Any) -> str:
    return str(dtype).removeprefix("torch.")


def _array(tensor: Any, expected: Array | None) -> Array:
    """Reads no data that will not be compared: a result of other sizes may be vast, or unmapped."""
    sizes = list(tensor.shape)
    order = sorted(range(len(sizes)), key=tensor.stride().__getitem__, reverse=True)
    data = None
    if expected is not None and expected.data is not None and sizes == expected.sizes:
        dense = tensor.contiguous()
        data = ctypes.string_at(dense.data_ptr(), dense.nbytes) if dense.numel() else b""
    return Array(_name(tensor.dtype), sizes, order, data)


@cache
def _operator(name: str) -> Callable[..., Any]:
    packet, _, overload = name.partition(".")
    operator: Callable[..., Any] = getattr(
        getattr(_ATEN, packet), overload or _OVERLOADS.get(name, "default")
    )
    return operator


def _empty_in_order(sizes: list[int], order: list[int] | None, dtype: Any) -> Any:
    order = list(range(len(sizes))) if order is None else order
    return _ATEN.empty_permuted.default(sizes, order, dtype=dtype)


def _call_on_integers(name: str, arguments: dict[str, Any]) -> Any:
    """To move data is the same for every layout, and for every dtype of one width."""
    source = arguments["self"].clone(memory_format=torch.contiguous_format)
    stand_in = _INTEGER_OF_WIDTH.get(source.dtype.itemsize, source.dtype)
    return _operator(name)(**arguments | {"self": source.view(stand_in)}).view(source.dtype)


def _call(question: Question) -> tuple[Any, str]:
    """The results, and their dtype before any conversion to the out's."""
    name, out_dtype = question.operator, getattr(torch, question.out_dtype)
    # Passing them by name checks the specs' names too.
    arguments = {key: _value(value) for key, value in question.arguments.items()}
    if name == "empty":
        return _operator(name)(**arguments, dtype=out_dtype), question.result_dtype
    if name == "_empty_dim_order":
        result = _empty_in_order(arguments["size"], arguments["dim_order"], out_dtype)
        return result, question.result_dtype
    if name in ("_to_dim_order_copy", "_clone_dim_order"):
        source, order = arguments["self"], arguments["dim_order"]
        order = question.arguments["self"].order if order is None else order
        out = _empty_in_order(list(source.shape), order, out_dtype)
        return out.copy_(source, arguments["non_blocking"]), _name(source.dtype)
    if name in ("cat", "stack"):
        promoted = _name(_operator(name)(**arguments).dtype)
        return _operator(f"{name}.out")(**arguments, out=torch.empty(0, dtype=out_dtype)), promoted
    if question.plain:
        return _call_on_integers(name, arguments), question.out_dtype
    try:
        return _operator(name)(**arguments), question.out_dtype
    except NotImplementedError:  # no CPU kernel for this dtype
        if "value" in arguments or "src" in arguments:
            raise
        return _call_on_integers(name, arguments), question.out_dtype


def ask(question: Question) -> Answer:
    try:
        results, result_dtype = _call(question)
    except (RuntimeError, IndexError, ValueError, TypeError, MemoryError) as error:
        return Answer("refused", str(error).partition("\n")[0])
    tensors = results if isinstance(results, list | tuple) else [results]
    expected = iter(question.results)
    arrays = [_array(tensor, next(expected, None)) for tensor in tensors]
    return Answer("accepted", result_dtype=result_dtype, results=arrays)
