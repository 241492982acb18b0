"""The tensors of a call as NumPy arrays, and its results back."""

import contextlib
import functools
import importlib.util
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _guard
from ._protocol import DTYPE_CODES, DTYPE_NAMES, Buffer, Failure, Result, Tensor

_MEMORY_FORMATS = ("contiguous_format", "preserve_format", "channels_last", "channels_last_3d")


@functools.cache
def numpy_dtypes() -> dict[str, np.dtype]:
    """bfloat16 and float8 are among them if ml_dtypes is installed."""
    has_more = importlib.util.find_spec("ml_dtypes") is not None
    modules = [np, importlib.import_module("ml_dtypes")] if has_more else [np]
    return {
        name: np.dtype(getattr(module, name))
        for module in modules
        for name in DTYPE_CODES
        if hasattr(module, name) and name != "complex32"
    }


def no_array(value: Any, wanted: str) -> Failure:
    found = "None" if value is None else f"a {type(value).__module__}.{type(value).__name__}"
    message = f"returned {found.replace('builtins.', '')}, expected {wanted}"
    return Failure("wrong-shape", message, "returns no array")


def foreign_dtype(dtype: Any) -> Failure:
    return Failure("wrong-shape", f"returned the dtype {dtype}", "returns a wrong dtype")


class NumpyArrays:
    """A storage is the memory of one of a call's buffers, of whatever type suits the library."""

    def __init__(self) -> None:
        self.dtypes: dict[int, Any] = {
            DTYPE_CODES[name]: dtype for name, dtype in numpy_dtypes().items()
        }
        self.codes = {dtype: code for code, dtype in self.dtypes.items()}

    def dtype(self, code: int) -> Any:
        if code not in self.dtypes:
            raise NotImplementedError(f"NumPy has no {DTYPE_NAMES[code]} here")
        return self.dtypes[code]

    def memory_format(self, code: int) -> Any:
        return _MEMORY_FORMATS[code]

    def begin_call(self, at_start: int) -> None:
        _guard.begin_call(at_start)

    def storage(self, buffer: Buffer, name: str) -> Any:
        storage = _guard.storage(len(buffer.contents), buffer.alignment, buffer.remainder, name)
        storage.data[:] = buffer.contents
        return storage

    def contents(self, storage: Any) -> bytes:
        return bytes(storage.data)

    def array(self, tensor: Tensor, storage: Any) -> Any:
        """`storage` is None for a tensor with no elements."""
        dtype = self.dtype(tensor.dtype)
        if storage is None:
            return np.empty(tensor.sizes, dtype)
        strides = [stride * tensor.element_bytes for stride in tensor.strides]
        return np.ndarray(tensor.sizes, dtype, storage, tensor.offset_bytes, strides)

    def layout(self, array: Any) -> Any:
        return array.shape, array.strides, array.dtype

    def during_call(self) -> contextlib.AbstractContextManager[Any]:
        return contextlib.nullcontext()

    def finish(self, outputs: Sequence[Any]) -> None:
        """Waits for the kernel's work on its `outputs`, and looks for stray writes."""
        _guard.check_fences()

    def is_broken(self) -> bool:
        """Whether an error has left the process unfit for another call."""
        return False

    def lies_in(self, result: Any, storage: Any) -> bool:
        return isinstance(result, np.ndarray) and bool(np.may_share_memory(result, storage))

    def result(self, value: Any, room_bytes: int) -> Result:
        if not isinstance(value, np.ndarray | np.generic):
            raise no_array(value, "a NumPy array")
        if value.dtype not in self.codes:
            raise foreign_dtype(value.dtype)
        strides = () if value.flags.c_contiguous else [it // value.itemsize for it in value.strides]
        elements = value.tobytes() if value.nbytes <= room_bytes else b""
        return Result(self.codes[value.dtype], value.shape, strides, elements)
