"""Turns a PyTorch function into an operator file, by tracing it on tensors with symbolic sizes."""

import contextlib
import functools
import itertools
import linecache
import math
import sys
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

import numpy as np
import torch
from torch.fx.experimental.proxy_tensor import make_fx
from torch.nn.attention import SDPBackend, sdpa_kernel

from ._operator import Shape, Signature
from ._steps import NotTraceable, StepWriter, decompositions

MOST_BRANCHES = 16

# A trace takes equal sizes for one size, and 0 and 1 for special. A function may halve a size.
_PRIMES = [5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61]
_LEADING = 3
_SMALL = 8


def _value_of(size: str, sizes: dict[str, int]) -> int:
    return sum(
        math.prod(sizes[word] if word in sizes else int(word) for word in term.split("*"))
        for term in size.replace(" ", "").split("+")
    )


def _dtype_of(shape: Shape, data: torch.dtype) -> torch.dtype:
    dtype = getattr(torch, shape.dtype, None) if shape.dtype else data
    if not isinstance(dtype, torch.dtype):
        raise NotTraceable(f"{shape.dtype!r} is no dtype")
    return dtype


def _sizes_of(shape: Shape, sizes: dict[str, int], leading: list[int]) -> list[int]:
    return (leading if shape.has_leading else []) + [_value_of(each, sizes) for each in shape.sizes]


def _without_data(sizes: list[int], dtype: torch.dtype) -> torch.Tensor:
    """A contiguous tensor that takes no memory, and of which only the shape may be read."""
    strides = [math.prod(sizes[dim + 1 :]) * dtype.itemsize for dim in range(len(sizes))]
    one = np.zeros(1, f"i{dtype.itemsize}")
    return torch.from_numpy(np.lib.stride_tricks.as_strided(one, sizes, strides)).view(dtype)


def _keeping_symbols(plain: Callable[..., Any], symbolic: Callable[[Any], Any]) -> Any:
    def call(value: Any, *more: Any) -> Any:
        is_symbol = isinstance(value, torch.SymInt | torch.SymFloat)
        return symbolic(value) if is_symbol else plain(value, *more)

    return call


@contextlib.contextmanager
def _with_sizes_as_numbers(function: Callable[..., Any]) -> Iterator[None]:
    """sqrt(), float() and int() would fix a size at the value that it has in the trace."""
    names = getattr(function, "__globals__", {})
    stand_ins = {
        "float": _keeping_symbols(float, torch.sym_float),
        "int": _keeping_symbols(int, torch.sym_int),
    }
    with contextlib.ExitStack() as stack:
        for module in (math, np):
            root = _keeping_symbols(module.sqrt, lambda size: size**0.5)
            stand_ins |= {name: root for name, value in names.items() if value is module.sqrt}
            stack.enter_context(mock.patch.object(module, "sqrt", root))
        before = {name: names[name] for name in stand_ins if name in names}
        names.update(stand_ins)
        try:
            yield
        finally:
            for name in stand_ins:
                del names[name]
            names.update(before)


def _without_branches_on_sizes() -> Any:
    """A threshold may lie beyond the sizes of every trace. Asserts, and PyTorch's own, pass."""
    plain = torch.SymBool.__bool__

    def truth(condition: Any) -> Any:
        frame, relation = sys._getframe(1), condition.node.expr
        line = linecache.getline(frame.f_code.co_filename, frame.f_lineno).lstrip()
        is_theirs = frame.f_globals.get("__name__", "").partition(".")[0] != "torch"
        is_threshold = relation.is_Relational and relation.rel_op not in ("==", "!=")
        if is_theirs and is_threshold and not line.startswith("assert"):
            raise NotTraceable(f"its steps depend on a size, at `{line.strip()}`")
        return plain(condition)

    return mock.patch.object(torch.SymBool, "__bool__", truth)


def _calls_in(graph: torch.fx.Graph) -> list[Any]:
    return [node.target for node in graph.nodes if node.op == "call_function"]


class _Tracer:
    def __init__(self, function: Callable[..., Any], signature: Signature) -> None:
        self.function = function
        self.signature = signature
        self.has_stand_ins = False
        self.names = signature.size_names()
        self.inputs = [
            name for name in signature.parameters if name in signature.shapes or name in self.names
        ]
        self.numbers = [name for name in signature.parameters if name not in self.inputs]
        if len(self.names) >= len(_PRIMES):
            raise NotTraceable(f"it has more than {len(_PRIMES) - 1} sizes")

    def call(self, inputs: Any, numbers: dict[str, Any]) -> tuple[Any, ...]:
        results = self.function(**dict(zip(self.inputs, inputs, strict=True)), **numbers)
        if results is None:
            return ()
        return tuple(results) if isinstance(results, tuple | list) else (results,)

    def graph(self, numbers: dict[str, Any], data: torch.dtype, is_large: bool) -> torch.fx.Graph:
        primes = [16 * prime for prime in _PRIMES[1:]] if is_large else _PRIMES
        sizes = {name: 8 * prime for name, prime in zip(self.names, primes, strict=False)}
        if is_large and math.prod(sizes.values()) > 2**48:
            sizes = {name: size // 16 for name, size in sizes.items()}
        inputs = [
            _without_data(_sizes_of(shape, sizes, [_LEADING]), _dtype_of(shape, data))
            if (shape := self.signature.shapes.get(name))
            else sizes[name]
            for name in self.inputs
        ]
        trace = functools.partial(
            make_fx, decomposition_table=decompositions(), tracing_mode="symbolic"
        )

        def call(*given: Any) -> tuple[Any, ...]:
            with contextlib.ExitStack() as stack:
                stack.enter_context(_without_branches_on_sizes())
                if self.has_stand_ins:
                    stack.enter_context(_with_sizes_as_numbers(self.function))
                return self.call(given, numbers)

        with sdpa_kernel(SDPBackend.MATH), torch.no_grad():
            module = trace(call)(*inputs)
            if any(StepWriter.writes(node) for node in module.graph.nodes):
                module = trace(torch.func.functionalize(module))(*inputs)
        graph: torch.fx.Graph = module.graph
        return graph

    @functools.cached_property
    def widens_only(self) -> bool:
        """Whether float32 comes in only where PyTorch itself widens a 16-bit dtype."""
        numbers = {name: self.signature.values[name][0] for name in self.numbers}
        return not any(
            node.target is torch.ops.aten._to_copy.default
            and node.kwargs.get("dtype") == torch.float32
            for node in self.graph(numbers, torch.float64, False).nodes
        )

    def steps(self, numbers: dict[str, Any], is_large: bool, prefix: str) -> StepWriter:
        """A float that `numbers` lacks gets a value of its own, by which its uses are told."""
        marked = {
            name: (self.signature.values[name][0] or 1) * (1.01 + math.pi * (i + 1 + is_large) / 97)
            for i, name in enumerate(self.numbers)
            if name not in numbers
        }
        data = torch.float16 if is_large else torch.bfloat16
        graph = self.graph(numbers | marked, data, is_large)
        has_data = any(not shape.dtype for shape in self.signature.shapes.values())
        return StepWriter(
            graph,
            self.signature,
            self.inputs,
            marked,
            data if has_data else None,
            _LEADING,
            self.widens_only,
            prefix,
        )

    def branch(self, numbers: dict[str, Any], prefix: str) -> StepWriter | None:
        """Nothing if the steps differ with the sizes, the dtype, or a float that is left open."""
        small, large = (self.steps(numbers, is_large, prefix) for is_large in (False, True))
        if (small.lines, small.results) != (large.lines, large.results):
            return None
        # A function may branch on a float, as with `if cap > 0`.
        lists = {name: self.signature.values[name] for name in self.numbers if name not in numbers}
        for turn in range(max(map(len, lists.values()), default=0)):
            listed = {name: values[turn % len(values)] for name, values in lists.items()}
            graph = self.graph(numbers | listed, torch.bfloat16, False)
            if _calls_in(graph) != _calls_in(small.module.graph):
                return None
        return small

    def branches(self, fixed: list[str]) -> dict[tuple[Any, ...], StepWriter] | None:
        """One for each combination of the values of `fixed`."""
        lists = [self.signature.values[name] for name in fixed]
        if math.prod(map(len, lists)) > MOST_BRANCHES:
            raise NotTraceable(
                f"each combination of {', '.join(fixed)} takes a trace, and there are more than "
                f"{MOST_BRANCHES}"
            )
        found = {}
        for i, values in enumerate(itertools.product(*lists)):
            numbers = dict(zip(fixed, values, strict=True))
            if (branch := self.branch(numbers, f"_{i}_" if fixed else "_")) is None:
                return None
            found[values] = branch
        return found

    def check_leading_dims(self) -> None:
        """The trace has one dimension for `...`, so that must be all the same to the function."""
        shapes = self.signature.shapes
        if not any(shape.has_leading for shape in shapes.values()):
            return
        sizes = dict.fromkeys(self.names, _SMALL if len(self.names) <= 5 else 2)
        numbers = {name: self.signature.values[name][0] for name in self.numbers}

        def results(leading: list[int]) -> list[torch.Tensor]:
            chance = torch.Generator().manual_seed(0)
            inputs = [
                (2 * torch.rand(_sizes_of(shape, sizes, leading), generator=chance)).to(
                    _dtype_of(shape, torch.float32)
                )
                if (shape := shapes.get(name))
                else sizes[name]
                for name in self.inputs
            ]
            return [each.flatten() for each in self.call(inputs, numbers) or inputs[:1]]  # type: ignore[union-attr]

        flat = results([6])
        try:
            torch.testing.assert_close(results([2, 3]), flat, equal_nan=True, rtol=1e-3, atol=1e-3)
        except (AssertionError, RuntimeError, ValueError, IndexError) as error:
            raise NotTraceable(
                "it does not take `...` for any number of batch dimensions; count dims from the "
                "end, or name each size"
            ) from error

    def text(self) -> str:
        signature = self.signature
        fixed = [name for name in self.numbers if signature.type_of(name) != "float"]
        branches = None
        with contextlib.suppress(TypeError):  # NumPy takes no symbolic size
            branches = self.branches(fixed)
        if branches is None:
            self.has_stand_ins = True
            branches = self.branches(fixed)
        if branches is None and fixed != self.numbers:
            branches = self.branches(fixed := self.numbers)
        if branches is None:
            raise NotTraceable(
                "its steps depend on a size, as they do with range(), `if` or math.log(); or on "
                "the dtype, as with finfo(), or with half() in the place of to(x.dtype)"
            )
        self.check_leading_dims()
        first, *others = branches.values()
        if any(
            (len(it.results), it.in_place) != (len(first.results), first.in_place) for it in others
        ):
            raise NotTraceable("the count of its results depends on its arguments")

        def result(place: int) -> str:
            if not fixed:
                return first.results[place]
            choices = (
                f"{it.results[place]} if "
                + " * ".join(
                    f"({name} == {value!r})" for name, value in zip(fixed, key, strict=True)
                )
                for key, it in branches.items()
            )
            return " else ".join([*choices, "none"])

        types = [signature.type_of(name) for name in signature.parameters]
        returned = ", ".join(["Tensor"] * len(first.results))
        if first.in_place:
            types[0] = returned = "Tensor(a!)"
        parameters = ", ".join(map(" ".join, zip(types, signature.parameters, strict=True)))
        lines = [
            f"operator {signature.name}({parameters}) -> "
            + (f"({returned})" if len(first.results) > 1 else returned),
            *signature.lines,
            *(line for each in branches.values() for line in each.lines),
            "return " + ", ".join(map(result, range(len(first.results)))),
        ]
        return "\n  ".join(lines) + "\n"


def traced(function: Callable[..., Any], signature: Signature) -> str:
    try:
        return _Tracer(function, signature).text()
    except NotTraceable as error:
        message = f"{signature.name} cannot be an operator: {error}"
        raise ValueError(message) from error.__cause__
    except torch.fx.experimental.symbolic_shapes.GuardOnDataDependentSymNode:
        message = f"{signature.name} cannot be an operator: what it does depends on the data"
        raise ValueError(message) from None
    except AssertionError as error:
        if "FakeTensor" not in str(error):
            raise
        why = "it uses a tensor from outside; make that a parameter"
        raise ValueError(f"{signature.name} cannot be an operator: {why}") from None
