"""Writes the nodes of a traced graph as the steps of an operator file."""

import functools
import math
import operator
from typing import Any

import torch
from torch._decomp import core_aten_decompositions
from torch.fx import Graph, Node

from ._command import ask
from ._operator import Signature

_INFIXES = {"add": "+", "sub": "-", "mul": "*", "div": "/", "pow": "**"}
_ON_NUMBERS: dict[Any, str] = {
    operator.add: "{} + {}",
    operator.sub: "{} - {}",
    operator.mul: "{} * {}",
    operator.truediv: "{} / {}",
    operator.floordiv: "{} // {}",
    operator.mod: "{} % {}",
    operator.pow: "pow({}, {})",
    operator.neg: "-{}",
    operator.getitem: "{}[{}]",
    math.floor: "floor({})",
    math.ceil: "ceil({})",
    math.trunc: "trunc({})",
    torch.sym_float: "1.0 * {}",
    torch.sym_int: "trunc({})",
    torch.sym_min: "minimum({}, {})",
    torch.sym_max: "maximum({}, {})",
    torch.ops.aten.sym_size.int: "shape({})[{}]",
    torch.ops.aten.sym_numel.default: "count(shape({}))",
}
_OTHER_NAMES = {"_unsafe_view": "view", "silu": "silu"}
_NO_MATTER = {"device", "layout", "pin_memory", "memory_format", "non_blocking"}
_MOST_CONSTANTS = 64


class NotTraceable(Exception):
    """The message says why, of the function."""


@functools.cache
def _step_names() -> dict[str, str]:
    """By ATen's name, the one to write."""
    names = dict(_OTHER_NAMES)
    for each in ask("list", "--json"):
        if each["is_step"]:
            base = each["name"].partition(".")[0]
            names[base] = names[base.removesuffix("_copy")] = base
    return names


def _base_of(target: Any) -> str:
    return str(getattr(target, "overloadpacket", target).__name__)


@functools.cache
def decompositions() -> dict[Any, Any]:
    """Of the operators that are no steps."""
    table = core_aten_decompositions()
    return {key: table[key] for key in list(table.keys()) if _base_of(key) not in _step_names()}


class StepWriter:
    """The graph is one of 16-bit `data`, with one dimension of size `leading` for `...`."""

    def __init__(
        self,
        graph: Graph,
        signature: Signature,
        inputs: list[str],
        marked: dict[str, float],
        data: torch.dtype | None,
        leading: int,
        widens_only: bool,
        prefix: str,
    ) -> None:
        self.module = graph.owning_module
        self.signature = signature
        self.marked = {value: name for name, value in marked.items()}
        self.data = data
        self.leading = leading
        self.widens_only = widens_only
        self.prefix = prefix
        self.lines: list[str] = []
        self.names: dict[Node, str] = {}
        self.inputs = dict(zip(graph.find_nodes(op="placeholder"), inputs, strict=True))

        results = list(graph.output_node().args[0])
        written = [node for node in graph.nodes if self.writes(node)]
        self.in_place = bool(written)
        if [self.inputs.get(node.args[0]) for node in written] not in (
            [],
            signature.parameters[:1],
        ):
            raise NotTraceable("it may write to its first argument, and to no other")
        if written and len(results) > 1:
            raise NotTraceable("it writes to its first argument, and so may return only that")
        results = [written[0].args[1]] if written else results
        if not results or not all(isinstance(each, Node) for each in results):
            raise NotTraceable("it must return a tensor, or a tuple of tensors")
        self.results = [self.with_leading_dims(each) for each in results]

    @staticmethod
    def writes(node: Node) -> bool:
        return bool(getattr(getattr(node.target, "_schema", None), "is_mutable", False))

    def named(self, step: str) -> str:
        name = f"{self.prefix}{len(self.lines)}"
        self.lines.append(f"{name} = {step}")
        return name

    def with_leading_dims(self, node: Any) -> str:
        name = self.text_of(node)
        sizes = getattr(node.meta["val"], "shape", None)
        if sizes is None:
            raise NotTraceable("it must return a tensor, or a tuple of tensors")
        has_leading = any(shape.has_leading for shape in self.signature.shapes.values())
        is_leading = [
            has_leading and isinstance(size, torch.SymInt) and int(size) == self.leading
            for size in sizes
        ]
        if not any(is_leading):
            return name
        entries = ("..." if it else f"shape({name})[{dim}]" for dim, it in enumerate(is_leading))
        return self.named(f"view({name}, [{', '.join(entries)}])")

    def text_of(self, value: Any) -> str:
        if isinstance(value, Node):
            if value not in self.names:
                self.names[value] = self.name_for(value)
            return self.names[value]
        if isinstance(value, list | tuple):
            return f"[{', '.join(map(self.text_of, value))}]"
        if isinstance(value, torch.dtype):
            return "dtype" if value == self.data else str(value).removeprefix("torch.")
        if isinstance(value, str):
            return f'"{value}"'
        if isinstance(value, complex):
            raise NotTraceable("it has a complex number")
        return self.marked.get(value, repr(value))

    def name_for(self, node: Node) -> str:
        if node.op == "get_attr":
            return self.constant(getattr(self.module, str(node.target)))
        if node.op != "placeholder":
            return self.named(self.step_of(node))
        name = self.inputs[node]
        shape = self.signature.shapes.get(name)
        if shape is None or not shape.has_leading:
            return str(name)
        return self.named(f"view({name}, [{', '.join(['count([...])', *shape.sizes])}])")

    def constant(self, tensor: torch.Tensor) -> str:
        if not 0 < tensor.numel() <= _MOST_CONSTANTS:
            raise NotTraceable("it holds a tensor that is no argument; make that a parameter")
        dtype = self.text_of(tensor.dtype)
        entries = [
            self.named(f"full([1], {self.text_of(value)}, dtype={dtype})")
            for value in tensor.flatten().tolist()
        ]
        return self.named(f"view(cat([{', '.join(entries)}]), {list(tensor.shape)})")

    def step_of(self, node: Node) -> str:
        base = _base_of(node.target)
        if node.target not in _ON_NUMBERS and base not in _step_names():
            raise NotTraceable(f"the suite has no step {base!r}; docs/own-operators.md lists them")
        operands = [self.text_of(each) for each in node.args]
        if node.target in _ON_NUMBERS:
            return _ON_NUMBERS[node.target].format(*operands)
        keywords = {
            name: self.text_of(value)
            for name, value in node.kwargs.items()
            if name not in _NO_MATTER and (value is not None or name == "rounding_mode")
        }
        if base == "_to_copy":
            dtype = keywords.get("dtype")
            if dtype == "float32" and self.widens_only:
                return f"widen({operands[0]})"
            return f"to({operands[0]}, {dtype})" if dtype else operands[0]
        if base in _INFIXES and len(operands) == 2 and not keywords and operands[0][0] != "-":
            return f" {_INFIXES[base]} ".join(operands)
        operands += [f"{name}={text}" for name, text in keywords.items()]
        return f"{_step_names()[base].removesuffix('_copy')}({', '.join(operands)})"
