"""The operators that make or convert a tensor, and the random ones."""

from typing import Any

from calling import DTYPES, Operator, aten


def _making(name: str) -> Operator:
    operator = aten(name)

    def call(_dtype: Any, arguments: dict[str, Any]) -> Any:
        if arguments.get("dtype") is not None:
            arguments["dtype"] = DTYPES[arguments["dtype"]]
        return operator(**arguments)

    return call


_MAKING = """
    _to_copy view_as_real_copy zeros ones full full_like scalar_tensor fill.Scalar fill.Tensor
    arange arange.start_step rand randn native_dropout"""

OPERATORS: dict[str, Operator] = {f"aten::{name}": _making(name) for name in _MAKING.split()}
