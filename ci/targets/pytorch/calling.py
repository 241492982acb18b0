"""What the families of operators share in making a call."""

from collections.abc import Callable
from typing import Any

import torch
from stridewise._torch_arrays import DTYPES as DTYPES

# It takes the dtype that the call wants of its result, and the arguments by name, which checks the
# specs' names too.
Operator = Callable[[Any, dict[str, Any]], Any]


def aten(name: str) -> Any:
    packet, _, overload = name.partition(".")
    return getattr(getattr(torch.ops.aten, packet), overload or "default")


def with_nans_kept(result: Any, move_as_int16: Callable[[], Any]) -> Any:
    """Some kernels move 16-bit floats through float32, which changes the bits of a NaN."""
    if result.dtype not in (torch.float16, torch.bfloat16) or result.numel() == 0:
        return result
    moved = move_as_int16()
    is_nan = result.isnan() & moved.view(result.dtype).isnan()
    return torch.where(is_nan, moved, result.view(moved.dtype)).view(result.dtype)
