"""The tensors of a call on a device, which has no guard pages: each storage lies between fences."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch

from . import _guard
from ._protocol import PREFILL, Buffer, Failure, Result
from ._torch_arrays import TorchArrays

_FENCE_BYTES = 4096

# A fence repeats one of these in 16 bits, which is the same kind of value in each float dtype of 16
# bits or more. A stray read then spoils a sum, or a maximum that passes NaN over.
_NAN_WORD = 0xFFF0
_LARGE_WORD = 0x7B70

# The storages of a call take so many words in turn, so that a copy from fence to fence shows.
_DISTINCT_WORDS = 15

# A fenced tensor is held until the call ends, and an autotuner makes large ones again and again.
_MOST_FENCED_BYTES = 128 << 20

# PyTorch keeps small and large blocks in separate pools.
_POOL_SEED_BYTES = (1, 2 << 20)


def _bytes_of(storage: torch.UntypedStorage) -> torch.Tensor:
    return torch.empty(0, dtype=torch.uint8, device=storage.device).set_(storage)


@dataclass
class _Fenced:
    name: str
    whole: torch.Tensor  # of bytes
    start: int
    end: int
    word: int

    def fences(self) -> tuple[torch.Tensor, torch.Tensor]:
        before, after = self.whole[: self.start], self.whole[self.end :]
        return before[-_FENCE_BYTES:], after[:_FENCE_BYTES]

    def check(self, before: np.ndarray, after: np.ndarray) -> None:
        """Takes what the fences now hold."""
        pattern = np.full(_FENCE_BYTES // 2 + 1, self.word, np.uint16).view(np.uint8)
        for fence, at, step, side in (
            (before, self.start, -1, "before the start"),
            (after, self.end, 1, "past the end"),
        ):
            is_written = (fence != pattern[at % 2 :][:_FENCE_BYTES])[::step]
            if is_written.any():
                distance = int(is_written.argmax()) + (step < 0)
                raise _guard.stray_write(f"byte {distance} {side} of {self.name}")


class DeviceArrays(TorchArrays):
    def __init__(self, device: str) -> None:
        super().__init__(device)
        self.fenced: list[_Fenced] = []
        self.fenced_bytes = 0
        self.first_word = _NAN_WORD

    def begin_call(self, at_start: int) -> None:
        super().begin_call(at_start)
        self.fenced, self.fenced_bytes = [], 0
        self.first_word = _LARGE_WORD if at_start else _NAN_WORD

    def _between_fences(self, size: int, remainder: int, name: str) -> torch.Tensor:
        """It is a storage of its own, so that a storage offset means what it does elsewhere."""
        start, word = _FENCE_BYTES + remainder, self.first_word + len(self.fenced) % _DISTINCT_WORDS
        count = (start + size + _FENCE_BYTES + 1) // 2
        signed = int(np.uint16(word).view(np.int16))
        whole = torch.full((count,), signed, dtype=torch.int16, device=self.device)
        self.fenced.append(_Fenced(name, whole.view(torch.uint8), start, start + size, word))
        return _bytes_of(whole.untyped_storage()[start : start + size])

    def filled(self, size: int, alignment: int, remainder: int, name: str) -> torch.Tensor:
        if self.fenced_bytes + size > _MOST_FENCED_BYTES:
            return torch.full((size,), PREFILL[0], dtype=torch.uint8, device=self.device)
        self.fenced_bytes += size + 2 * _FENCE_BYTES
        return self._between_fences(size, remainder, name).fill_(PREFILL[0])

    def storage(self, buffer: Buffer, name: str) -> Any:
        storage = self._between_fences(len(buffer.contents), buffer.remainder, name)
        return storage.copy_(torch.frombuffer(bytearray(buffer.contents), dtype=torch.uint8))

    def _synchronize(self) -> None:
        torch.get_device_module(self.device).synchronize()

    def finish(self, outputs: Sequence[Any]) -> None:
        storages = [
            _bytes_of(each.untyped_storage())
            for each in outputs
            if isinstance(each, torch.Tensor) and each.device == self.device and not each.is_sparse
        ]
        # This is what the caller's next step would read, on the current stream.
        on_return = [each.clone() for each in storages]
        self._synchronize()
        super().finish(outputs)
        if self.fenced:
            fences = torch.stack([fence for each in self.fenced for fence in each.fences()])
            pairs = fences.cpu().numpy().reshape(-1, 2, _FENCE_BYTES)
            for each, (before, after) in zip(self.fenced, pairs, strict=True):
                each.check(before, after)
        if not all(map(torch.equal, on_return, storages)):
            message = "returned while a stream that it had not waited for was writing its result"
            raise Failure("wrong-values", message, "returns before its result is ready")

    def is_broken(self) -> bool:
        try:
            self._synchronize()
        except RuntimeError:
            return True
        return False

    def result(self, value: Any, room_bytes: int) -> Result:
        if isinstance(value, torch.Tensor) and value.device != self.device:
            message = f"returned a tensor on {value.device}, expected one on {self.device}"
            raise Failure("wrong-shape", message, "returns a tensor on another device")
        return super().result(value, room_bytes)


class CudaArrays(DeviceArrays):
    """CUDA adds streams, graphs, and a cache of memory that still holds earlier results."""

    def __init__(self, device: str) -> None:
        super().__init__(device)
        for size in _POOL_SEED_BYTES:  # so that the first call, too, gets filled memory
            torch.full((size,), PREFILL[0], dtype=torch.uint8, device=self.device)

    def begin_call(self, at_start: int) -> None:
        super().begin_call(at_start)
        torch.cuda.set_device(self.device)  # Triton launches on the current one

    def _synchronize(self) -> None:
        torch.cuda.synchronize(self.device)

    def guarded(self, made: torch.Tensor, is_zeros: bool) -> torch.Tensor:
        if torch.cuda.is_current_stream_capturing():
            return made  # the fences would be written only when the graph runs
        moved = super().guarded(made, is_zeros)
        torch.cuda.current_stream().synchronize()  # another stream may be the first to write it
        return moved

    def _fill_cached_memory(self) -> None:
        """An extension's results come from there, and might else be right without being written."""
        if torch.cuda.get_allocator_backend() != "native":
            return
        for segment in torch.cuda.memory_snapshot():
            if segment["device"] != self.device.index or any(segment["segment_pool_id"]):
                continue
            for block in segment["blocks"]:
                if block["state"] != "inactive":
                    continue
                view = {"shape": (block["size"],), "typestr": "|u1", "version": 2}
                view["data"] = (block["address"], False)
                memory = SimpleNamespace(__cuda_array_interface__=view)
                torch.as_tensor(memory, device=self.device).fill_(PREFILL[0])

    def during_call(self) -> contextlib.AbstractContextManager[Any]:
        self._fill_cached_memory()
        self._synchronize()
        return super().during_call()


def arrays_on(device: str) -> DeviceArrays:
    return CudaArrays(device) if torch.device(device).type == "cuda" else DeviceArrays(device)
