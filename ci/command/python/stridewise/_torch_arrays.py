"""The tensors of a call as PyTorch's, and its results back."""

import contextlib
import ctypes
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from . import _guard
from ._arrays import NumpyArrays, foreign_dtype, no_array
from ._protocol import DTYPE_NAMES, Buffer, Result, Tensor

DTYPES = {code: getattr(torch, name) for code, name in DTYPE_NAMES.items()}
CODES = {dtype: code for code, dtype in DTYPES.items()}

_MADE = "a tensor that it made"
_ALIGNMENT = 64  # as PyTorch's own allocator gives
_LEAVE_UNSET = {torch.empty, torch.empty_like, torch.empty_strided, torch.Tensor.new_empty}
_MAKE_ZEROS = {torch.zeros, torch.zeros_like, torch.Tensor.new_zeros}


def view_in(
    storage: torch.Tensor, offset_bytes: int, dtype: torch.dtype, sizes: Any, strides: Any
) -> torch.Tensor:
    """`storage` is a tensor of bytes."""
    start = (int(storage.storage_offset()) + offset_bytes) // dtype.itemsize
    tensor = torch.empty(0, dtype=dtype, device=storage.device)
    return tensor.set_(storage.untyped_storage(), start, sizes, strides)


def result_of(tensor: torch.Tensor, room_bytes: int) -> Result:
    elements = b""
    if min(tensor.shape, default=1) > 0 and tensor.nbytes <= room_bytes:
        dense = tensor.detach().resolve_conj().resolve_neg().cpu().contiguous()
        elements = ctypes.string_at(dense.data_ptr(), dense.nbytes)
    return Result(CODES[tensor.dtype], tensor.shape, tensor.stride(), elements)


class _GuardedTensors(TorchFunctionMode):  # type: ignore[misc, unused-ignore]
    """Moves the tensors that a kernel makes for its results into guarded memory."""

    def __init__(self, arrays: "TorchArrays") -> None:
        super().__init__()
        self.arrays = arrays

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        made = func(*args, **(kwargs or {}))
        if torch.compiler.is_compiling() or not (func in _LEAVE_UNSET or func in _MAKE_ZEROS):
            return made
        if type(made) is not torch.Tensor or made.layout != torch.strided or made.requires_grad:
            return made
        if made.numel() == 0 or made.device != self.arrays.device or "out" in (kwargs or {}):
            return made
        return self.arrays.guarded(made, func in _MAKE_ZEROS)


class TorchArrays(NumpyArrays):
    def __init__(self, device: str = "cpu") -> None:
        super().__init__()
        self.device = torch.empty(0, device=device).device

    def dtype(self, code: int) -> Any:
        return DTYPES[code]

    def memory_format(self, code: int) -> Any:
        return getattr(torch, super().memory_format(code))

    def filled(self, size: int, alignment: int, remainder: int, name: str) -> torch.Tensor:
        return torch.from_numpy(_guard.storage(size, alignment, remainder, name))

    def guarded(self, made: torch.Tensor, is_zeros: bool) -> torch.Tensor:
        """What the kernel gets in the place of a tensor that it has just made."""
        storage = self.filled(made.untyped_storage().nbytes(), _ALIGNMENT, 0, _MADE)
        moved = view_in(storage, 0, made.dtype, made.shape, made.stride())
        return moved.zero_() if is_zeros else moved

    def storage(self, buffer: Buffer, name: str) -> Any:
        return torch.from_numpy(super().storage(buffer, name))

    def contents(self, storage: Any) -> bytes:
        return bytes(storage.cpu().numpy().data)

    def array(self, tensor: Tensor, storage: Any) -> Any:
        dtype = DTYPES[tensor.dtype]
        if storage is None:
            return torch.empty_strided(
                tensor.sizes, tensor.strides, dtype=dtype, device=self.device
            )
        return view_in(storage, tensor.offset_bytes, dtype, tensor.sizes, tensor.strides)

    def layout(self, array: Any) -> Any:
        return array.shape, array.stride(), array.data_ptr()

    def during_call(self) -> contextlib.AbstractContextManager[Any]:
        return _GuardedTensors(self)

    def lies_in(self, result: Any, storage: Any) -> bool:
        if not isinstance(result, torch.Tensor) or result.numel() == 0:
            return False
        return bool(0 <= result.data_ptr() - storage.data_ptr() < storage.numel())

    def result(self, value: Any, room_bytes: int) -> Result:
        if not isinstance(value, torch.Tensor):
            raise no_array(value, "a PyTorch tensor")
        if value.dtype not in CODES:
            raise foreign_dtype(value.dtype)
        return result_of(value, room_bytes)
