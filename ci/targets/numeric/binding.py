"""Calls the kernels of numeric.so on PyTorch's tensors, through the structures of target.h."""

import ctypes
import os
import shutil
import tempfile
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int32, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import torch

DTYPE_CODES = {
    torch.int32: 3,
    torch.int64: 4,
    torch.float16: 5,
    torch.float32: 6,
    torch.float64: 7,
    torch.bool: 11,
    torch.bfloat16: 15,
}
NONE, INT, BOOL, DOUBLE, INTS, TENSOR, TENSORS, DOUBLES, STRING = range(9)


class CTensor(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p),
        ("dtype", c_int32),
        ("element_bytes", c_size_t),
        ("rank", c_size_t),
        ("sizes", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("dim_order", POINTER(c_int64)),
        ("dim_order_count", c_size_t),
        ("capacity", c_int64),
        ("dynamic", c_bool),
        ("reserved", c_void_p * 4),
    ]


class CArgument(ctypes.Structure):
    _fields_ = [
        ("kind", c_int32),
        ("name", c_char_p),
        ("integer", c_int64),
        ("real", c_double),
        ("count", c_size_t),
        ("ints", POINTER(c_int64)),
        ("tensors", POINTER(CTensor)),
        ("reals", POINTER(c_double)),
        ("text", c_char_p),
        ("reserved", c_void_p * 4),
    ]


class CCall(ctypes.Structure):
    _fields_ = [
        ("op", c_char_p),
        ("arguments", POINTER(CArgument)),
        ("argument_count", c_size_t),
        ("outs", POINTER(CTensor)),
        ("out_count", c_size_t),
        ("out_is_list", c_bool),
        ("variant", c_size_t),
        ("path", c_char_p),
        ("message", ctypes.c_char * 256),
        ("take_result", c_void_p),
        ("caller", c_void_p),
        ("reserved", c_void_p * 8),
    ]


class CTarget(ctypes.Structure):
    """The fields of StridewiseTarget as far as `dtypes`."""

    _fields_ = [
        ("version", ctypes.c_uint32),
        ("name", c_char_p),
        ("operators", POINTER(c_char_p)),
        ("call", ctypes.CFUNCTYPE(c_int32, POINTER(CCall))),
        ("promises", ctypes.c_uint32),
        ("dtypes", ctypes.c_uint64),
    ]


def overload_of(op: str) -> Any:
    name, _, overload = op.partition(".")
    return getattr(getattr(torch.ops.aten, name), overload or "default")


def c_array(element: Any, values: Any) -> Any:
    return (element * len(values))(*values)


def c_tensor(tensor: torch.Tensor) -> CTensor:
    rank = tensor.dim()
    layout = [c_array(c_int64, each) for each in (tensor.shape, tensor.stride(), range(rank))]
    code = DTYPE_CODES[tensor.dtype]
    return CTensor(tensor.data_ptr(), code, tensor.itemsize, rank, *layout, rank, tensor.numel())


def c_argument(value: Any) -> CArgument:
    match value:
        case None:
            return CArgument(NONE)
        case bool():
            return CArgument(BOOL, integer=value)
        case int():
            return CArgument(INT, integer=value)
        case float():
            return CArgument(DOUBLE, real=value)
        case str():
            return CArgument(STRING, text=value.encode())
        case list():
            return CArgument(INTS, count=len(value), ints=c_array(c_int64, value))
    return CArgument(TENSOR, count=1, tensors=ctypes.pointer(c_tensor(value)))


class Call:
    """A call on contiguous tensors, with all of its schema's arguments, and PyTorch's results."""

    def __init__(self, op: str, arguments: list[Any]) -> None:
        overload = overload_of(op)
        names = [each.name for each in overload._schema.arguments]
        count = sum(not each.kwarg_only for each in overload._schema.arguments)
        keywords = dict(zip(names[count:], arguments[count:], strict=True))
        results = overload(*arguments[:count], **keywords)
        self.arguments = arguments  # keeps their data alive
        self.expected = list(results) if isinstance(results, tuple) else [results]
        self.outs = [torch.empty(each.shape, dtype=each.dtype) for each in self.expected]
        self.c_call = CCall(
            op.encode(),
            c_array(CArgument, [c_argument(each) for each in arguments]),
            len(arguments),
            c_array(CTensor, [c_tensor(each) for each in self.outs]),
            len(self.outs),
        )


class Kernel:
    """One kernel of the library, and the dtypes of the data that it takes."""

    def __init__(self, library: Path, name: str) -> None:
        # The library chooses its kernel when it is loaded, so each kernel needs its own copy.
        os.environ["STRIDEWISE_NUMERIC"] = name
        with tempfile.TemporaryDirectory() as folder:
            declare = ctypes.CDLL(
                str(shutil.copy(library, f"{folder}/{name}.so"))
            ).stridewise_target
        declare.restype = POINTER(CTarget)
        self.name = name
        self.target = declare().contents
        declared = [each for each, code in DTYPE_CODES.items() if self.target.dtypes >> code & 1]
        # Beside floating dtypes, int64 and bool are only those of indices and masks.
        self.dtypes = [each for each in declared if each.is_floating_point] or declared

    def run(self, call: Call) -> list[torch.Tensor]:
        """The kernel's results, which the next run of the same call overwrites."""
        if self.target.call(call.c_call) != 0:
            raise RuntimeError(f"{self.name} refused a call: {call.c_call.message.decode()}")
        return call.outs
