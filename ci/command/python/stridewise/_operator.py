"""Declares a PyTorch function to be the definition of an operator."""

import functools
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

_SIZE = r"\w+(?:\s*[*+]\s*\w+)*"
_SHAPE = re.compile(
    rf"(?P<dtype>\w*)\s*\[\s*(?P<leading>\.\.\.\s*,?)?(?P<sizes>(?:\s*{_SIZE}\s*,?)*+)\s*\]"
    rf"(?:\s*below\s+(?P<below>{_SIZE}))?"
)
_RANGE = re.compile(r"-?\d+ (to -?\d+|or more)")


@dataclass
class Shape:
    dtype: str  # empty for that of the data
    has_leading: bool
    sizes: list[str]
    below: str | None

    def names(self) -> list[str]:
        return re.findall(r"\b[^\W\d]\w*", " ".join([*self.sizes, self.below or ""]))


@dataclass
class Signature:
    """What the keywords of `operator` say of a function's parameters and of their sizes."""

    name: str
    parameters: list[str]
    shapes: dict[str, Shape]
    values: dict[str, list[Any]]  # that are listed, or that a range holds
    lines: list[str]  # the same, as in an operator file

    def size_names(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.shapes.values() for name in each.names()))

    def type_of(self, parameter: str) -> str:
        if parameter in self.shapes:
            return "Tensor"
        kinds = {type(value) for value in self.values.get(parameter, [0])}
        return "bool" if kinds == {bool} else "float" if float in kinds else "int"


def _values_in(name: str, given: Any) -> tuple[list[Any], str]:
    """Returns enough of them to trace with, and their text."""
    if isinstance(given, range) and given.step == 1 and given:
        given = f"{given[0]} to {given[-1]}"
    if isinstance(given, str) and _RANGE.fullmatch(given):
        first, _, last = given.split()
        return list(range(int(first), 2**31 if last == "more" else int(last) + 1)[:100]), given
    values = list(given) if isinstance(given, list | tuple | range) else [given]
    if not values or not all(type(value) in (bool, int, float) for value in values):
        raise ValueError(
            f'{name} takes a shape such as "[..., 2*n]", or a list of numbers, not {given!r}'
        )
    return values, ", ".join(map(repr, values))


def _signature_of(function: Callable[..., Any], declared: dict[str, Any]) -> Signature:
    parameters = inspect.signature(function).parameters
    signature = Signature(function.__name__, list(parameters), {}, {}, [])
    if not signature.name.isidentifier():
        raise ValueError("an operator is named after its function, so that needs a name")
    for name in parameters:
        text = declared.get(name)
        if isinstance(text, str) and (shape := _SHAPE.fullmatch(text := " ".join(text.split()))):
            sizes = [size.strip() for size in shape["sizes"].split(",") if size.strip()]
            signature.shapes[name] = Shape(
                shape["dtype"], bool(shape["leading"]), sizes, shape["below"]
            )
            signature.lines.append(f"{name}: {text}")
    sizes = signature.size_names()
    defaults = {
        name: each.default
        for name, each in parameters.items()
        if each.default is not each.empty and name not in sizes
    }
    for name, given in (defaults | declared).items():
        if name not in signature.shapes:
            signature.values[name], text = _values_in(name, given)
            signature.lines.append(f"{name}: {text}")
        if name not in parameters and name not in sizes:
            raise ValueError(f"{name} is no parameter of {signature.name}, nor a size in a shape")
    for name in parameters:
        if name not in signature.shapes and name not in signature.values and name not in sizes:
            raise ValueError(f'{name} needs a shape or values, as {name}="[n]" or {name}=[1, 2]')
    return signature


class Operator(Generic[Arguments, Returned]):
    """A function under `operator`, which can still be called as before."""

    # While a file is being loaded, this gains each operator that is made.
    made: "list[Operator[..., Any]] | None" = None

    def __init__(self, function: Callable[Arguments, Returned], declared: dict[str, Any]) -> None:
        functools.update_wrapper(self, function, updated=())
        self.function = function
        self.signature = _signature_of(function, declared)
        self.name = self.signature.name
        if Operator.made is not None:
            Operator.made.append(self)
        else:
            _ = self.text  # so that a mistake is raised where it was made

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        return self.function(*args, **kwargs)

    def __repr__(self) -> str:
        return f"<operator {self.name}>"

    @functools.cached_property
    def text(self) -> str:
        """The operator file that tracing the function gives."""
        from ._tracing import traced

        return traced(self.function, self.signature)


def operator(
    **declared: Any,
) -> Callable[[Callable[Arguments, Returned]], Operator[Arguments, Returned]]:
    """Defines an operator by a function in plain PyTorch, and names it after the function.

    Each keyword gives a tensor its shape, as x="[..., n]", or a number or a size its values, as
    eps=[1e-6, 1e-5]. docs/own-operators.md has the rest.
    """
    return lambda function: Operator(function, declared)
