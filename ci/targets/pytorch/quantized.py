"""The operators of quantized_decomposed: those that PyTorch has, and the rest composed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import torch.ao.quantization.fx._decomposed  # defines the operators
from calling import DTYPES, Operator

_OWN = torch.ops.quantized_decomposed
_FLOATS = (torch.float32, torch.float16, torch.bfloat16)


def _need(holds: bool, demand: str) -> None:
    if not holds:
        raise ValueError(demand)


def _add(a: Any, b: Any, **numbers: Any) -> Any:
    def of(prefix: str) -> list[Any]:
        names = ("scale", "zero_point", "quant_min", "quant_max")
        return [numbers[f"{prefix}_{name}"] for name in names] + [torch.uint8]

    total = _OWN.dequantize_per_tensor(a, *of("a")) + _OWN.dequantize_per_tensor(b, *of("b"))
    return _OWN.quantize_per_tensor(total, *of("out"))


def _dequantized(entries: Any, scales: Any, zero_points: Any) -> Any:
    """The rows of a matrix, each in as many equal groups as it has scales."""
    groups = scales.shape[1] if scales.dim() == 2 else 1
    _need(groups > 0 and entries.shape[1] % groups == 0, "the groups must divide a row")
    steps = entries.to(scales.dtype).unflatten(1, (groups, entries.shape[1] // groups))
    if zero_points is not None:
        steps = steps - zero_points.reshape(len(entries), groups, 1)
    return (steps * scales.reshape(len(entries), groups, 1)).flatten(1)


def _check_scales(weight: Any, scales: Any, zero_points: Any) -> None:
    _need(weight.dim() == 2, "weight must be a matrix")
    _need(scales.dim() in (1, 2) and len(scales) == len(weight), "each row must have its scales")
    _need(
        zero_points is None
        or (zero_points.shape, zero_points.dtype) == (scales.shape, scales.dtype),
        "the zero points must be like the scales",
    )


def _embedding(shifts: tuple[int, ...], **arguments: Any) -> Any:
    """`shifts` says where in a byte each of its entries lies."""
    weight, indices = arguments["weight"], arguments["indices"]
    scales, zero_points = arguments["weight_scales"], arguments["weight_zero_points"]
    _check_scales(weight, scales, zero_points)
    _need(weight.dtype in (torch.uint8, torch.int8), "weight must hold bytes")
    _need(scales.dtype in _FLOATS, "the scales must be floats of up to 32 bits")
    _need(indices.dtype in (torch.int64, torch.int32), "indices must be int64 or int32")
    rows = indices.flatten()
    _need(bool(((rows >= 0) & (rows < len(weight))).all()), "indices must name rows")
    entries = weight[rows]
    if len(shifts) > 1:
        levels = 1 << 8 // len(shifts)
        fields = [(entries >> shift & levels - 1).to(torch.int8) for shift in shifts]
        entries = torch.stack(fields, dim=2).flatten(1) - levels // 2
    table = _dequantized(entries, scales[rows], None if zero_points is None else zero_points[rows])
    return table.reshape(*indices.shape, table.shape[1]).to(arguments.get("dtype") or scales.dtype)


def _product(is_linear: bool, **arguments: Any) -> Any:
    source, weight = arguments["input"], arguments["weight"]
    scales, zero_points = arguments["weight_scales"], arguments["weight_zero_points"]
    _check_scales(weight, scales, zero_points)
    _need(is_linear or scales.dim() == 1, "the scales must be a vector")
    _need(weight.dtype == torch.int8, "weight must be int8")
    _need(source.is_floating_point() and scales.dtype == source.dtype, "the floats must agree")
    matrix = _dequantized(
        weight, scales.float(), None if zero_points is None else zero_points.float()
    )
    result = torch.mm(source.float(), matrix.T if is_linear else matrix)
    return result.to(arguments.get("dtype") or source.dtype)


def _own(name: str) -> Callable[..., Any]:
    packet, _, overload = name.partition(".")
    operator: Callable[..., Any] = getattr(getattr(_OWN, packet), overload.lower() or "default")
    return operator


def _operator(function: Callable[..., Any]) -> Operator:
    def call(_dtype: Any, arguments: dict[str, Any]) -> Any:
        for name, value in arguments.items():
            if name.endswith("dtype") and value is not None:
                arguments[name] = DTYPES[value]
        try:
            return function(**arguments)
        except (AssertionError, ArithmeticError) as error:  # how those written in Python refuse
            raise ValueError(str(error)) from error

    return call


_IN_PYTORCH = """
    quantize_per_tensor quantize_per_tensor.Tensor quantize_per_channel quantize_per_token
    dequantize_per_tensor dequantize_per_tensor.Tensor dequantize_per_channel dequantize_per_token
    choose_qparams.Tensor choose_qparams_per_token_asymmetric"""

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _own(name) for name in _IN_PYTORCH.split()},
    **{
        f"embedding_{width}{overload}": partial(_embedding, shifts)
        for width, shifts in {"byte": (0,), "4bit": (4, 0), "2bit": (0, 2, 4, 6)}.items()
        for overload in ("", ".dtype")
    },
    "add": _add,
    "mixed_mm": partial(_product, False),
    "mixed_linear": partial(_product, True),
}

OPERATORS: dict[str, Operator] = {
    f"quantized_decomposed::{name}": _operator(function) for name, function in _FUNCTIONS.items()
}
