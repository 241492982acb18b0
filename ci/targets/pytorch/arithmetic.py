"""The elementwise operators, reductions, norms and matrix products."""

import math
from typing import Any

import torch
from calling import DTYPES, Operator, aten


def _check_as_callers_do(arguments: dict[str, Any]) -> None:
    """The checks of torch.batch_norm and torch.group_norm, on which their inner operators rely."""
    source, *others = (each for each in arguments.values() if torch.is_tensor(each))
    if source.dim() < 2 or any(each.shape != source.shape[1:2] for each in others):
        raise ValueError("each tensor beside input must have one element for each channel")
    counts = {"N": source.shape[0], "C": source.shape[1], "HxW": math.prod(source.shape[2:])}
    if any(arguments.get(name, count) != count for name, count in counts.items()):
        raise ValueError("N, C and HxW must be those of input")


def _computing(name: str) -> Operator:
    operator = aten(name)

    def call(_dtype: Any, arguments: dict[str, Any]) -> Any:
        if arguments.get("dtype") is not None:
            arguments["dtype"] = DTYPES[arguments["dtype"]]
        if "batch_norm" in name or "group_norm" in name:
            _check_as_callers_do(arguments)
        torch.backends.mkldnn.enabled = name != "gelu"  # that one is checked in PyTorch's own code
        return operator(**arguments)

    return call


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

OPERATORS: dict[str, Operator] = {f"aten::{name}": _computing(name) for name in _COMPUTING.split()}
