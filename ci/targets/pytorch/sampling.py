"""The operators that resample images, the distances between rows, and the Fourier transforms."""

from typing import Any

import torch
from calling import Operator, aten


def _plain(name: str) -> Operator:
    return lambda _dtype, arguments: aten(name)(**arguments)


def _widened(operator: Operator) -> Operator:
    """For an operator that has no 16-bit kernel on a CPU: the float32 one, rounded once."""

    def call(dtype: Any, arguments: dict[str, Any]) -> Any:
        tensors = {name: each for name, each in arguments.items() if torch.is_tensor(each)}
        dtypes = {each.dtype for each in tensors.values()}
        if dtypes not in ({torch.float16}, {torch.bfloat16}):
            return operator(dtype, arguments)
        wide = {name: each.float() for name, each in tensors.items()}
        return operator(dtype, arguments | wide).to(dtypes.pop())

    return call


def _grid_sampler(_dtype: Any, arguments: dict[str, Any]) -> Any:
    """With the checks of torch.nn.functional.grid_sample."""
    if not {arguments["interpolation_mode"], arguments["padding_mode"]} <= {0, 1, 2}:
        raise ValueError("no such mode")
    return aten("grid_sampler_2d")(**arguments)


def _transform(name: str) -> Operator:
    """With what the functions of torch.fft do to their arguments first."""

    def call(_dtype: Any, arguments: dict[str, Any]) -> Any:
        shape = arguments["self"].shape
        dims = arguments["dim"] = [range(len(shape))[dim] for dim in arguments["dim"]]
        if not dims or len(set(dims)) < len(dims) or any(shape[dim] == 0 for dim in dims):
            raise ValueError("dim must name some dimensions that are not empty, each once")
        if arguments["normalization"] not in (0, 1, 2):
            raise ValueError("no such normalization")
        length = arguments.get("last_dim_size")
        if length is not None and (length < 1 or shape[dims[-1]] != length // 2 + 1):
            raise ValueError("self must be one side of the spectrum")
        return aten(name)(**arguments)

    return call


OPERATORS: dict[str, Operator] = {
    "aten::upsample_nearest2d.vec": _plain("upsample_nearest2d.vec"),
    "aten::upsample_bilinear2d.vec": _plain("upsample_bilinear2d.vec"),
    "aten::_upsample_bilinear2d_aa": _widened(_plain("_upsample_bilinear2d_aa")),
    "aten::grid_sampler_2d": _grid_sampler,
    "aten::_cdist_forward": _widened(_plain("_cdist_forward")),
    "aten::_pdist_forward": _widened(_plain("pdist")),  # which checks, and then calls it
    "aten::_fft_r2c": _transform("_fft_r2c"),
    "aten::_fft_c2r": _transform("_fft_c2r"),
}
