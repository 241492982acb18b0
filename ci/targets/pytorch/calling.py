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
