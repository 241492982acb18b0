"""The operators that resample images, the distances between rows, and the Fourier transforms."""

from typing import Any

import torch
from calling import Operator, aten, with_nans_kept

_TURNED = {"scales_h": "scales_w", "scales_w": "scales_h"}


def _plain(name: str) -> Operator:
    return lambda _dtype, arguments: aten(name)(**arguments)


def _widened(operator: Operator) -> Operator:
    """Where no kernel for a CPU takes 16-bit data in float32: the float32 one, rounded once."""

    def call(dtype: Any, arguments: dict[str, Any]) -> Any:
        tensors = {name: each for name, each in arguments.items() if torch.is_tensor(each)}
        dtypes = {each.dtype for each in tensors.values()}
        if dtypes not in ({torch.float16}, {torch.bfloat16}):
            return operator(dtype, arguments)
        wide = {name: each.float() for name, each in tensors.items()}
        return operator(dtype, arguments | wide).to(dtypes.pop())

    return call


def _sizes_of_empty_batch(images: Any, arguments: dict[str, Any]) -> list[int] | None:
    """The result's height and width, if the batch is empty and the sizes are valid."""
    sizes, factors = arguments["output_size"], arguments.get("scale_factors")
    if images.dim() != 4 or len(images) > 0 or 0 in images.shape[1:]:
        return None
    if sizes is None and factors is not None and len(factors) == 2:
        sizes = [size * factor for size, factor in zip(images.shape[2:], factors, strict=True)]
    elif sizes is None or factors is not None or len(sizes) != 2:
        return None
    return [int(size) for size in sizes] if all(1 <= size < 2**63 for size in sizes) else None


def _resizing(name: str) -> Operator:
    def call(_dtype: Any, arguments: dict[str, Any]) -> Any:
        images = next(iter(arguments.values()))
        sizes = _sizes_of_empty_batch(images, arguments)
        if sizes is None or max(*sizes, *images.shape) < 2**16:
            return aten(name)(**arguments)
        # The kernels would work out the weights of every row and column, for minutes.
        aten("upsample_nearest2d")(images[:, :1, :1, :1], [1, 1])  # it checks the dtype
        return images.new_empty([*images.shape[:2], *sizes])

    return call


def _nearest(dtype: Any, arguments: dict[str, Any]) -> Any:
    resize = _resizing("upsample_nearest2d.vec")

    def move_as_int16() -> Any:
        bits = arguments["input"].view(torch.int16).float()  # there is no kernel for int16
        return resize(dtype, arguments | {"input": bits}).short()

    return with_nans_kept(resize(dtype, arguments), move_as_int16)


def _filtering(name: str) -> Operator:
    """Steers round two faults that, in the baseline, would excuse any wrong value of the operator.

    The kernels that go axis by axis give all the rows of a result of one column the first one's
    weights, and those for uint8 mistake the layout of an image or a result that has a size of 1.
    """
    resize = _resizing(name)

    def by_planes(dtype: Any, arguments: dict[str, Any]) -> Any:
        key, images = next(iter(arguments.items()))
        factors = zip(images.shape[2:], arguments.get("scale_factors") or [], strict=False)
        sizes = arguments["output_size"] or [size * factor for size, factor in factors]
        is_thin = any(size < 2 for size in [*images.shape[1:], *sizes])
        if images.dtype != torch.uint8 or not is_thin or images.numel() == 0:
            return resize(dtype, arguments)
        planes = images.flatten(0, 1)[:, None].clone(memory_format=torch.contiguous_format)
        return resize(dtype, arguments | {key: planes})[:, 0].unflatten(0, images.shape[:2])

    def call(dtype: Any, arguments: dict[str, Any]) -> Any:
        key, images = next(iter(arguments.items()))
        if images.dim() != 4 or (key == "input" and images.dtype != torch.uint8):
            return resize(dtype, arguments)
        result = by_planes(dtype, arguments)
        if result.shape[3] > 1:
            return result
        turned = {
            _TURNED.get(name, name): each[::-1] if isinstance(each, list) else each
            for name, each in arguments.items()
        }
        return by_planes(dtype, turned | {key: images.mT}).mT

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
    "aten::upsample_nearest2d.vec": _nearest,
    "aten::upsample_bilinear2d.vec": _filtering("upsample_bilinear2d.vec"),
    "aten::_upsample_bilinear2d_aa": _widened(_filtering("_upsample_bilinear2d_aa")),
    "aten::grid_sampler_2d": _widened(_grid_sampler),
    "aten::_cdist_forward": _widened(_plain("_cdist_forward")),
    "aten::_pdist_forward": _widened(_plain("pdist")),  # which checks, and then calls it
    "aten::_fft_r2c": _transform("_fft_r2c"),
    "aten::_fft_c2r": _transform("_fft_c2r"),
}
