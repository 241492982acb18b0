"""ONNX Runtime as a target: each of ATen's operators here is one ONNX operator.

An `unless` names the calls on which the two differ in meaning. Every other call must be right.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import stridewise
from graphs import longs, run, run_all

FLOATS = ["float32", "float64", "float16"]
SIGNED = ["int8", "int16", "int32", "int64"]
INTEGERS = [*SIGNED, "uint8", "uint16", "uint32", "uint64"]
NUMBERS = FLOATS + INTEGERS
WIDE = [*FLOATS, "int32", "int64"]
ALL = [*NUMBERS, "bool"]


def kernel(
    aten: str, onnx: str, dtypes: list[str], unless: Callable[..., Any] | None = None
) -> Callable[[Callable[..., Any]], Any]:
    return stridewise.kernel(aten, dtypes=dtypes, layouts="contiguous", unless=unless, name=onnx)


def plain(aten: str, onnx: str, dtypes: list[str]) -> None:
    """For an operator that takes only tensors."""
    kernel(aten, onnx, dtypes)(lambda *tensors: run(onnx, *tensors))


def is_scalar(tensor: Any, *_: Any) -> bool:
    """ONNX has no axis 0 at rank 0."""
    return bool(tensor.ndim == 0)


def divides_by_zero(self: Any, other: Any) -> bool:
    """PyTorch does not look at the divisor of an empty result."""
    return bool(other.dtype.kind != "f" and not other.all())


def is_not_float32(*values: Any) -> bool:
    """ONNX holds an attribute in float32."""
    return any(float(np.float32(value)) != value for value in values)


TRIGONOMETRIC = ["Acos", "Asin", "Atan", "Cos", "Sin", "Tan"]
for name in [*TRIGONOMETRIC, *(f"{each}h" for each in TRIGONOMETRIC)]:
    plain(name.lower(), name, FLOATS)
for name in ["Ceil", "Erf", "Exp", "Floor", "Log", "Reciprocal", "Round", "Sigmoid", "Sqrt"]:
    plain(name.lower(), name, FLOATS)
plain("abs", "Abs", NUMBERS)
plain("neg", "Neg", FLOATS + SIGNED)
plain("sign", "Sign", NUMBERS)
plain("relu", "Relu", FLOATS + SIGNED)
plain("isnan", "IsNaN", FLOATS)
plain("isinf", "IsInf", FLOATS)
plain("logical_not", "Not", ["bool"])
plain("bitwise_not", "BitwiseNot", INTEGERS)
plain("mul.Tensor", "Mul", NUMBERS)
plain("div.Tensor", "Div", FLOATS)
plain("pow.Tensor_Tensor", "Pow", FLOATS)
plain("maximum", "Max", NUMBERS)
plain("minimum", "Min", NUMBERS)
plain("eq.Tensor", "Equal", ALL)
plain("lt.Tensor", "Less", NUMBERS)
plain("le.Tensor", "LessOrEqual", NUMBERS)
plain("gt.Tensor", "Greater", NUMBERS)
plain("ge.Tensor", "GreaterOrEqual", NUMBERS)
for name in ("And", "Or", "Xor"):
    plain(f"logical_{name.lower()}", name, ["bool"])
    plain(f"bitwise_{name.lower()}.Tensor", f"Bitwise{name}", INTEGERS)
plain("where.self", "Where", ALL)
plain("mm", "MatMul", WIDE)


@kernel("bmm", "MatMul-batched", WIDE)
def bmm(self: Any, mat2: Any) -> Any:
    return run("MatMul", self, mat2)


@kernel("add.Tensor", "Add", NUMBERS, lambda self, other, alpha: alpha != 1)
def add(self: Any, other: Any, alpha: Any) -> Any:
    return run("Add", self, other)


@kernel("sub.Tensor", "Sub", NUMBERS, lambda self, other, alpha: alpha != 1)
def sub(self: Any, other: Any, alpha: Any) -> Any:
    return run("Sub", self, other)


@kernel("fmod.Tensor", "Mod-fmod", NUMBERS, divides_by_zero)
def fmod(self: Any, other: Any) -> Any:
    return run("Mod", self, other, fmod=1)


@kernel("remainder.Tensor", "Mod", INTEGERS, divides_by_zero)
def remainder(self: Any, other: Any) -> Any:
    return run("Mod", self, other)


@kernel("gelu", "Gelu", FLOATS)
def gelu(self: Any, approximate: str) -> Any:
    return run("Gelu", self, approximate=approximate)


@kernel("leaky_relu", "LeakyRelu", FLOATS, lambda self, slope: is_not_float32(slope))
def leaky_relu(self: Any, negative_slope: Any) -> Any:
    return run("LeakyRelu", self, alpha=float(negative_slope))


@kernel("_softmax", "Softmax", FLOATS, is_scalar)
def softmax(self: Any, dim: int, half_to_float: bool) -> Any:
    return run("Softmax", self, axis=dim)


@kernel("_log_softmax", "LogSoftmax", FLOATS, is_scalar)
def log_softmax(self: Any, dim: int, half_to_float: bool) -> Any:
    return run("LogSoftmax", self, axis=dim)


def reduced(op: str, self: Any, dim: list[int] | None, keepdim: bool) -> Any:
    return run(op, self, longs(dim) if dim else None, keepdims=int(keepdim))


def changes_dtype(self: Any, *arguments: Any) -> bool:
    return is_scalar(self) or (arguments[-1] is not None and arguments[-1] != self.dtype)


@kernel("sum.dim_IntList", "ReduceSum", [*FLOATS, "int64"], changes_dtype)
def sum_(self: Any, dim: Any, keepdim: bool, dtype: Any) -> Any:
    return reduced("ReduceSum", self, dim, keepdim)


# ONNX leaves the mean of nothing undefined.
@kernel("mean.dim", "ReduceMean", FLOATS, lambda *them: changes_dtype(*them) or them[0].size == 0)
def mean(self: Any, dim: Any, keepdim: bool, dtype: Any) -> Any:
    return reduced("ReduceMean", self, dim, keepdim)


@kernel("amax", "ReduceMax", WIDE, is_scalar)
def amax(self: Any, dim: Any, keepdim: bool) -> Any:
    return reduced("ReduceMax", self, dim, keepdim)


@kernel("amin", "ReduceMin", WIDE, is_scalar)
def amin(self: Any, dim: Any, keepdim: bool) -> Any:
    return reduced("ReduceMin", self, dim, keepdim)


@kernel("argmax", "ArgMax", WIDE, lambda self, dim, keepdim: dim is None or is_scalar(self))
def argmax(self: Any, dim: int, keepdim: bool) -> Any:
    return run("ArgMax", self, axis=dim, keepdims=int(keepdim))


@kernel("cumsum", "CumSum", [*FLOATS, "int64"], changes_dtype)
def cumsum(self: Any, dim: int, dtype: Any) -> Any:
    return run("CumSum", self, longs(dim))


@kernel("permute_copy", "Transpose", ALL, is_scalar)
def permute(self: Any, dims: list[int]) -> Any:
    return run("Transpose", self, perm=[dim % self.ndim for dim in dims])


@kernel("view_copy", "Reshape", ALL, lambda self, size: 0 in size and -1 in size)
def view(self: Any, size: list[int]) -> Any:
    return run("Reshape", self, longs(size), allowzero=1)


@kernel("unsqueeze_copy", "Unsqueeze", ALL)
def unsqueeze(self: Any, dim: int) -> Any:
    return run("Unsqueeze", self, longs([dim]))


@kernel("expand_copy", "Expand", ALL)
def expand(self: Any, size: list[int], implicit: bool) -> Any:
    return run("Expand", self, longs([1 if each == -1 else each for each in size]))


@kernel("repeat", "Tile", ALL, lambda self, repeats: len(repeats) != self.ndim)
def repeat(self: Any, repeats: list[int]) -> Any:
    return run("Tile", self, longs(repeats))


@kernel("slice_copy", "Slice", ALL)
def slice_(self: Any, dim: int, start: int | None, end: int | None, step: int) -> Any:
    end = np.iinfo(np.int64).max if end is None else end
    return run("Slice", self, *(longs([each]) for each in (start or 0, end, dim, step)))


# PyTorch passes over a tensor of sizes [0].
@kernel("cat", "Concat", ALL, lambda tensors, dim: any(each.shape == (0,) for each in tensors))
def cat(tensors: list[Any], dim: int) -> Any:
    return run("Concat", *tensors, axis=dim)


@kernel("split_with_sizes_copy", "Split", ALL, lambda self, sizes, dim: not sizes)
def split(self: Any, split_sizes: list[int], dim: int) -> Any:
    return run_all("Split", [self, longs(split_sizes)], len(split_sizes), axis=dim)


@kernel("index_select", "Gather", ALL, lambda self, dim, index: is_scalar(self) or is_scalar(index))
def index_select(self: Any, dim: int, index: Any) -> Any:
    return run("Gather", self, index, axis=dim)


@kernel("gather", "GatherElements", ALL, lambda self, dim, index, _: 0 in (self.ndim, index.ndim))
def gather(self: Any, dim: int, index: Any, sparse_grad: bool) -> Any:
    return run("GatherElements", self, index, axis=dim)


@kernel("tril", "Trilu", ALL)
def tril(self: Any, diagonal: int) -> Any:
    return run("Trilu", self, longs(diagonal), upper=0)


@kernel("nonzero", "NonZero", ALL, is_scalar)
def nonzero(self: Any) -> Any:
    return run("NonZero", self).T


@kernel("pixel_shuffle", "DepthToSpace", ALL, lambda self, factor: self.ndim != 4)
def pixel_shuffle(self: Any, upscale_factor: int) -> Any:
    return run("DepthToSpace", self, blocksize=upscale_factor, mode="CRD")
