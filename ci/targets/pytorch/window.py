"""Convolution and pooling."""

from typing import Any

import torch
from calling import Operator, aten


def _convolution(_dtype: Any, arguments: dict[str, Any]) -> Any:
    """Some backends size their result before they check the arguments that its size comes from."""
    lists = [arguments[name] for name in ("stride", "dilation", "output_padding", "padding")]
    if any(entry >= 2**31 for each in lists for entry in each):
        raise ValueError("the arguments must fit int32")
    if arguments["transposed"]:
        for axis in range(arguments["input"].dim() - 2):
            stride, dilation, added, _ = (each[axis if len(each) > 1 else 0] for each in lists)
            if added >= max(stride, dilation):
                raise ValueError("output_padding must be less than stride or dilation")
    # PyTorch's own kernels are the ones that are checked, since they are the same on every machine.
    torch.backends.mkldnn.enabled = False
    torch.backends.nnpack.set_flags(False)
    return aten("convolution")(**arguments)


def _check_large_enough(gradient: Any, arguments: dict[str, Any]) -> None:
    """A transposed convolution's result may be too large to make, only to compare its sizes."""
    lists = [arguments[name] for name in ("stride", "dilation", "padding")]
    for dim in range(2, arguments["input"].dim()):
        stride, dilation, padding = (each[dim - 2 if len(each) > 1 else 0] for each in lists)
        windows, taps = arguments["input"].shape[dim], arguments["weight"].shape[dim]
        if (windows - 1) * stride + (taps - 1) * dilation - 2 * padding >= gradient.shape[dim]:
            raise ValueError("grad_output must be like the convolution's result")


def _convolution_backward(dtype: Any, arguments: dict[str, Any]) -> Any:
    """Autograd calls it only after the convolution, with a gradient like that one's result."""
    gradient, bias_sizes = arguments.pop("grad_output"), arguments.pop("bias_sizes")
    mask = [bool(flag) for flag in arguments.pop("output_mask")]
    if arguments["transposed"]:
        _check_large_enough(gradient, arguments)
    result = _convolution(dtype, {**arguments, "bias": None})
    if gradient.shape != result.shape or gradient.dtype != result.dtype:
        raise ValueError("grad_output must be like the convolution's result")
    if result.numel() > 0 and not result.is_floating_point():
        raise ValueError("only floating-point tensors have gradients")
    if bias_sizes is None and result.numel() == 0:
        bias_sizes = [result.shape[1]]
    # With sizes of 1, PyTorch may take one layout for another here, so it is given the plainest.
    for name in ("input", "weight"):
        arguments[name] = arguments[name].clone(memory_format=torch.contiguous_format)
    gradients = aten("convolution_backward")(
        gradient, bias_sizes=bias_sizes, output_mask=mask, **arguments
    )
    # Some backends give a gradient that was not asked for, and others give None.
    return [
        each if flag else result.new_empty(0) for each, flag in zip(gradients, mask, strict=True)
    ]


def _adaptive_avg_pool(_dtype: Any, arguments: dict[str, Any]) -> Any:
    if min(arguments["output_size"], default=0) < 0:  # as torch.adaptive_avg_pool2d checks
        raise ValueError("output_size must not be negative")
    return aten("_adaptive_avg_pool2d")(**arguments)


def _max_pooling(name: str, arguments: dict[str, Any]) -> Any:
    taps, steps = arguments["kernel_size"], arguments["dilation"]
    if any((taps[axis] - 1) * steps[axis] >= 2**31 - 1 for axis in (0, -1)):
        raise ValueError("a window's extent must fit int32")
    return aten(name)(**arguments)


def _max_pool_backward(_dtype: Any, arguments: dict[str, Any]) -> Any:
    """Autograd calls it only with the indices that the pooling gave."""
    source, indices = arguments["self"], arguments["indices"]
    if (
        source.dim() < 2
        or indices.dtype != torch.int64
        or indices.shape != arguments["grad_output"].shape
    ):
        raise ValueError("indices must be like those of the pooling")
    if indices.numel() > 0 and (indices.min() < 0 or indices.max() >= source.shape[-2:].numel()):
        raise ValueError("indices must be places in a plane of self")
    return _max_pooling("max_pool2d_with_indices_backward", arguments)


OPERATORS: dict[str, Operator] = {
    "aten::convolution": _convolution,
    "aten::convolution_backward": _convolution_backward,
    "aten::max_pool2d_with_indices_backward": _max_pool_backward,
    "aten::max_pool2d_with_indices": lambda _, given: _max_pooling(
        "max_pool2d_with_indices", given
    ),
    "aten::avg_pool2d": lambda _, given: aten("avg_pool2d")(**given),
    "aten::_adaptive_avg_pool2d": _adaptive_avg_pool,
}
