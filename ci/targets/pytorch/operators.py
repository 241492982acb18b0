"""Makes one of the suite's calls in PyTorch."""

import ctypes
import math
import warnings
from collections.abc import Callable
from typing import Any

import protocol
import torch
from protocol import Call, Reply, Result

torch.set_num_threads(1)  # a pool of threads would not survive a fork
warnings.simplefilter("ignore")

_ATEN = torch.ops.aten
_DTYPES = {code: getattr(torch, name) for code, name in protocol.DTYPE_NAMES.items()}
_CODES = {dtype: code for code, dtype in _DTYPES.items()}
_INTEGER_OF_WIDTH = {1: torch.uint8, 2: torch.int16, 4: torch.int32, 8: torch.int64}

# It takes the dtype that the call wants of its result, and the arguments by name, which checks the
# specs' names too.
Operator = Callable[[Any, dict[str, Any]], Any]


def _aten(name: str) -> Any:
    packet, _, overload = name.partition(".")
    return getattr(getattr(_ATEN, packet), overload or "default")


def _functional(name: str) -> Operator:
    operator = _aten(name)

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


def _check_as_callers_do(arguments: dict[str, Any]) -> None:
    """The checks of torch.batch_norm and torch.group_norm, on which their inner operators rely."""
    source, *others = (each for each in arguments.values() if torch.is_tensor(each))
    if source.dim() < 2 or any(each.shape != source.shape[1:2] for each in others):
        raise ValueError("each tensor beside input must have one element for each channel")
    counts = {"N": source.shape[0], "C": source.shape[1], "HxW": math.prod(source.shape[2:])}
    if any(arguments.get(name, count) != count for name, count in counts.items()):
        raise ValueError("N, C and HxW must be those of input")


def _computing(name: str) -> Operator:
    operator = _aten(name)

    def call(_dtype: Any, arguments: dict[str, Any]) -> Any:
        if arguments.get("dtype") is not None:
            arguments["dtype"] = _DTYPES[arguments["dtype"]]
        if "batch_norm" in name or "group_norm" in name:
            _check_as_callers_do(arguments)
        torch.backends.mkldnn.enabled = name != "gelu"  # that one is checked in PyTorch's own code
        return operator(**arguments)

    return call


def _in_place(name: str) -> Operator:
    operator = _aten(name)

    def call(_dtype: Any, arguments: dict[str, Any]) -> Any:
        operator(**arguments)
        return []

    return call


def _empty(dtype: Any, arguments: dict[str, Any]) -> Any:
    return _ATEN.empty.memory_format(**arguments, dtype=dtype)


def _empty_dim_order(dtype: Any, arguments: dict[str, Any]) -> Any:
    size, order = arguments["size"], arguments["dim_order"]
    order = list(range(len(size))) if order is None else order
    return _ATEN.empty_permuted.default(size, order, dtype=dtype)


def _dim_order_copy(dtype: Any, arguments: dict[str, Any]) -> Any:
    source, order = arguments["self"], arguments["dim_order"]
    if order is None:
        out = torch.empty_like(source, dtype=dtype)
    else:
        out = _ATEN.empty_permuted.default(source.shape, order, dtype=dtype)
    return out.copy_(source, arguments["non_blocking"])


_FUNCTIONAL = """
    as_strided_copy cat clone constant_pad_nd copy diagonal_copy expand_copy flip gather
    index_select narrow_copy permute_copy pixel_shuffle pixel_unshuffle reflection_pad1d
    reflection_pad2d reflection_pad3d repeat replication_pad1d replication_pad2d replication_pad3d
    roll select_copy.int select_scatter slice_copy.Tensor slice_scatter split_copy.Tensor
    split_with_sizes_copy squeeze_copy.dim squeeze_copy.dims stack t_copy transpose_copy.int
    unbind_copy.int unfold_copy unsqueeze_copy view_copy"""

_COMPUTING = """
    _conj_physical abs acos acosh asin asinh atan atanh ceil clamp clamp.Tensor cos cosh elu erf exp
    expm1 floor gelu glu hardtanh leaky_relu log log10 log1p log2 logit neg reciprocal relu round
    rsqrt sigmoid sign sin sinh sqrt tan tanh trunc

    add.Tensor add.Scalar sub.Tensor sub.Scalar rsub.Scalar mul.Tensor mul.Scalar div.Tensor
    div.Scalar div.Tensor_mode div.Scalar_mode floor_divide fmod.Tensor fmod.Scalar remainder.Tensor
    remainder.Scalar pow.Tensor_Tensor pow.Tensor_Scalar pow.Scalar atan2 maximum minimum

    eq.Tensor eq.Scalar ne.Tensor ne.Scalar lt.Tensor lt.Scalar le.Tensor le.Scalar gt.Tensor
    gt.Scalar ge.Tensor ge.Scalar bitwise_and.Tensor bitwise_and.Scalar bitwise_or.Tensor
    bitwise_or.Scalar bitwise_xor.Tensor bitwise_xor.Scalar bitwise_left_shift.Tensor
    bitwise_left_shift.Tensor_Scalar bitwise_right_shift.Tensor bitwise_right_shift.Tensor_Scalar
    bitwise_not isinf isnan logical_not logical_and logical_or logical_xor masked_fill.Scalar
    where.self

    sum.dim_IntList prod prod.dim_int mean mean.dim var.dim var.correction var_mean.correction any
    any.dim any.dims max min amax amin max.dim min.dim argmax argmin cumsum

    _softmax _log_softmax native_layer_norm native_group_norm _native_batch_norm_legit
    _native_batch_norm_legit.no_stats _native_batch_norm_legit_no_training mm bmm addmm linear"""

OPERATORS: dict[str, Operator] = {
    **{f"aten::{name}": _computing(name) for name in _COMPUTING.split()},
    **{f"aten::{name}": _functional(name) for name in _FUNCTIONAL.split()},
    "aten::copy_": _in_place("copy_"),
    "aten::empty.memory_format": _empty,
    "_empty_dim_order": _empty_dim_order,
    "_clone_dim_order": _dim_order_copy,
    "_to_dim_order_copy": _dim_order_copy,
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
    dtype = _DTYPES[argument.dtype]
    if argument.buffer < 0 or storages[argument.buffer] is None:
        return torch.empty_strided(argument.sizes, argument.strides, dtype=dtype)
    start = argument.offset_bytes // argument.element_bytes
    tensor = torch.empty(0, dtype=dtype)
    return tensor.set_(storages[argument.buffer], start, argument.sizes, argument.strides)


def _result(tensor: Any, room_bytes: int) -> Result:
    elements = b""
    if min(tensor.shape, default=1) > 0 and tensor.nbytes <= room_bytes:
        dense = tensor.resolve_conj().contiguous()
        elements = ctypes.string_at(dense.data_ptr(), dense.nbytes)
    return Result(_CODES[tensor.dtype], tensor.shape, tensor.stride(), elements)


def answer(call: Call) -> Reply:
    storages = [
        torch.frombuffer(data, dtype=torch.uint8).untyped_storage() if data else None
        for data in call.buffers
    ]
    dtype = _DTYPES[call.outs[0].dtype] if call.outs else None
    try:
        arguments = {name: _value(value, storages) for name, value in call.arguments.items()}
        returned = OPERATORS[call.op](dtype, arguments)
    except (RuntimeError, IndexError, ValueError, TypeError, MemoryError) as error:
        return Reply(protocol.REFUSED, str(error).partition("\n")[0])
    tensors = returned if isinstance(returned, list | tuple) else [returned]
    results, room_bytes = [], call.room_bytes
    for tensor in tensors:
        results.append(_result(tensor, room_bytes))
        room_bytes -= len(results[-1].elements)
    return Reply(protocol.ACCEPTED, results=results)
