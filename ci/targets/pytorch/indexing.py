"""The operators that read or write through indices and masks, and those that find positions."""

from typing import Any

import torch
from calling import Operator, aten, with_nans_kept

_INTEGER_OF_WIDTH = {1: torch.uint8, 2: torch.int16, 4: torch.int32, 8: torch.int64}


def _check_as_callers_do(arguments: dict[str, Any]) -> None:
    """The checks of a subscript and of torch.repeat_interleave's contract."""
    if isinstance(indices := arguments.get("indices"), list):
        if all(each is None for each in indices):
            raise IndexError("no index")
        masks = [
            each for each in indices if each is not None and each.dtype in (torch.bool, torch.uint8)
        ]
        if len(indices) + sum(each.dim() - 1 for each in masks) > arguments["self"].dim():
            raise IndexError("too many indices")
    if "repeats" in arguments and (count := arguments["repeats"].numel()) > 0:
        repeats = arguments["repeats"].reshape(count).tolist()
        if min(repeats) < 0 or arguments["output_size"] not in (None, sum(repeats)):
            raise ValueError("repeats must not be negative, and must add up to output_size")


def _as_integers(arguments: dict[str, Any]) -> dict[str, Any]:
    """To move data, or add integers, is the same for all dtypes of one width."""
    dtype = arguments["self"].dtype
    stand_in = _INTEGER_OF_WIDTH.get(dtype.itemsize, dtype)
    data = {
        name: arguments[name] for name in ("self", "src", "source", "values") if name in arguments
    }
    if any(each.dtype != dtype for each in data.values()):
        raise TypeError("the data must have one dtype")
    changed = {name: each.view(stand_in) for name, each in data.items()}
    if "value" in arguments:
        torch.full([2], arguments["value"], dtype=dtype.to_real())  # it checks the range
        changed["value"] = torch.full([2], arguments["value"], dtype=dtype).view(stand_in)[0].item()
    return arguments | changed


def _none_of_nothing(arguments: dict[str, Any]) -> Any:
    """topk goes through every row of an empty tensor, and there may be 2^47 of them."""
    sizes = list(arguments["self"].shape)
    few = arguments["self"].new_empty([min(size, 1) for size in sizes])
    results = aten("topk")(**arguments | {"self": few})
    sizes[arguments["dim"]] = 0
    return [each.new_empty_strided(sizes, [0] * len(sizes)) for each in results]


def _indexing(name: str) -> Operator:
    operator = aten(name)

    def call(_dtype: Any, arguments: dict[str, Any]) -> Any:
        _check_as_callers_do(arguments)
        if name == "topk" and arguments["k"] == 0 and 0 in arguments["self"].shape:
            return _none_of_nothing(arguments)
        try:
            result = operator(**arguments)
        except NotImplementedError:  # there is no CPU kernel for the dtype
            if name in _FINDING.split() or name == "embedding":
                raise
            result = operator(**_as_integers(arguments)).view(arguments["self"].dtype)
        if name.startswith("scatter.") and arguments["index"].numel() > 0:
            result = with_nans_kept(result, lambda: operator(**_as_integers(arguments)))
        return [] if name.endswith("_") else result

    return call


_MOVING = """
    embedding index.Tensor index_put index_put_ masked_scatter masked_select scatter.src
    scatter.value scatter_add"""
_FINDING = "nonzero repeat_interleave.Tensor topk"

OPERATORS: dict[str, Operator] = {
    f"aten::{name}": _indexing(name) for name in f"{_MOVING} {_FINDING}".split()
}
