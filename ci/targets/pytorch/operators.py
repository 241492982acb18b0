"""Makes one of the suite's calls in PyTorch."""

import math
import warnings
from typing import Any

import arithmetic
import indexing
import making
import movement
import quantized
import sampling
import torch
import window
from calling import DTYPES, Operator
from stridewise import _protocol as protocol
from stridewise._protocol import Call, Reply
from stridewise._torch_arrays import result_of

torch.set_num_threads(1)  # a pool of threads would not survive a fork
warnings.simplefilter("ignore")

# Many kernels first make their input contiguous, and a stride of 0 lets that be vast.
_MOST_ELEMENTS = 2**25

OPERATORS: dict[str, Operator] = {
    **arithmetic.OPERATORS,
    **making.OPERATORS,
    **indexing.OPERATORS,
    **movement.OPERATORS,
    **window.OPERATORS,
    **quantized.OPERATORS,
    **sampling.OPERATORS,
}

DECLARATION = protocol.declaration(
    f"PyTorch {torch.__version__}",
    protocol.WIDE_SIZES | protocol.TAKES_STRIDES | protocol.RETURNS_RESULTS,
    OPERATORS,
)


def _value(argument: Any, storages: list[Any]) -> Any:
    if isinstance(argument, list):
        return [_value(entry, storages) for entry in argument]
    if not isinstance(argument, protocol.Tensor):
        return argument
    if argument.dtype == protocol.NO_TENSOR:
        return None
    dtype = DTYPES[argument.dtype]
    if argument.buffer < 0 or storages[argument.buffer] is None:
        return torch.empty_strided(argument.sizes, argument.strides, dtype=dtype)
    start = argument.offset_bytes // argument.element_bytes
    tensor = torch.empty(0, dtype=dtype)
    return tensor.set_(storages[argument.buffer], start, argument.sizes, argument.strides)


def _is_vast(argument: Any) -> bool:
    if isinstance(argument, list):
        return any(map(_is_vast, argument))
    return isinstance(argument, protocol.Tensor) and math.prod(argument.sizes) > _MOST_ELEMENTS


def answer(call: Call) -> Reply:
    if _is_vast(list(call.arguments.values())):
        return Reply(protocol.UNSUPPORTED, f"an input has over {_MOST_ELEMENTS} elements")
    buffers = [bytearray(each.contents) for each in call.buffers]
    storages = [
        torch.frombuffer(data, dtype=torch.uint8).untyped_storage() if data else None
        for data in buffers
    ]
    dtype = DTYPES[call.outs[0].dtype] if call.outs else None
    try:
        arguments = {name: _value(value, storages) for name, value in call.arguments.items()}
        returned = OPERATORS[call.op](dtype, arguments)
    except (RuntimeError, IndexError, ValueError, TypeError, MemoryError) as error:
        return Reply(
            protocol.REFUSED,
            str(error).partition("\n")[0],
            changed=list(enumerate(map(bytes, buffers))),
        )
    tensors = returned if isinstance(returned, list | tuple) else [returned]
    results, room_bytes = [], call.room_bytes
    for tensor in tensors:
        results.append(result_of(tensor, room_bytes))
        room_bytes -= len(results[-1].elements)
    return Reply(protocol.ACCEPTED, results=results, changed=list(enumerate(map(bytes, buffers))))
