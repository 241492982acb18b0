"""Makes one of the suite's calls of a kernel, and looks at what only Python can see of it."""

import dis
import inspect
import os
import traceback
from collections.abc import Callable, Sequence
from typing import Any

from ._arrays import NumpyArrays
from ._command import PACKAGE
from ._kernel import Kernel
from ._protocol import ACCEPTED, NO_TENSOR, UNSUPPORTED, Call, Failure, Reply, Tensor


def positional_count(function: Callable[..., Any], what: str, schema: dict[str, Any]) -> int:
    """How many of the schema's arguments go by position, where the rest go by name."""
    names = [each["name"] for each in schema["parameters"]]
    try:
        signature = inspect.signature(function)
    except ValueError:
        return len(names)  # an extension's function
    own = list(signature.parameters)
    is_reordered = set(names) <= set(own) and own[: len(names)] != names
    for count in range(0 if is_reordered else len(names), -1, -1):
        try:
            signature.bind(*names[:count], **dict.fromkeys(names[count:]))
        except TypeError:
            continue
        return count
    raise ValueError(f"{what} must take the arguments of {schema['name']}: {', '.join(names)}")


def _arrays_for(kernel: Kernel[..., Any]) -> NumpyArrays:
    if kernel.arrays == "numpy":
        return NumpyArrays()
    from ._device_arrays import arrays_on
    from ._torch_arrays import TorchArrays

    return TorchArrays() if kernel.device == "cpu" else arrays_on(kernel.device)


def _listed(returned: Any) -> Sequence[Any]:
    return returned if isinstance(returned, tuple | list) else [returned]


def _is_meant(error: BaseException) -> bool:
    """Whether the user's own code has a `raise` of it. PyTorch raises the same for a dtype."""
    last = error.__traceback__
    assert last is not None
    while last.tb_next:
        last = last.tb_next
    frame = last.tb_frame
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    step = dis.opname[frame.f_code.co_code[last.tb_lasti]]
    return step == "RAISE_VARARGS" and package not in ("numpy", "torch", "triton")


class _Inputs:
    def __init__(self, call: Call, arrays: NumpyArrays) -> None:
        self.call = call
        self.arrays = arrays
        self.storages: dict[int, tuple[str, Any]] = {}
        self.layouts: list[tuple[str, Any, Any]] = []

    def array(self, name: str, tensor: Tensor) -> Any:
        if tensor.dtype == NO_TENSOR:
            return None
        storage = None
        if 0 not in tensor.sizes:
            if tensor.buffer not in self.storages:
                storage = self.arrays.storage(self.call.buffers[tensor.buffer], name)
                self.storages[tensor.buffer] = name, storage
            storage = self.storages[tensor.buffer][1]
        array = self.arrays.array(tensor, storage)
        self.layouts.append((name, array, self.arrays.layout(array)))
        return array

    def argument(self, name: str, role: str, value: Any) -> Any:
        if isinstance(value, Tensor):
            return self.array(name, value)
        if isinstance(value, list) and value and isinstance(value[0], Tensor):
            return [self.array(f"{name}.{place}", each) for place, each in enumerate(value)]
        if not role or value is None:
            return value
        if role == "bools":
            return [bool(each) for each in value]
        return self.arrays.dtype(value) if role == "dtype" else self.arrays.memory_format(value)

    def check_layouts(self) -> None:
        for name, array, layout in self.layouts:
            if self.arrays.layout(array) != layout:
                effect = "changes the sizes or layout of an input"
                raise Failure("side-effect", f"changed the sizes or layout of {name}", effect)

    def check_is_apart(self, result: Any) -> None:
        for name, storage in self.storages.values():
            if self.arrays.lies_in(result, storage):
                message = f"returned a result that shares memory with its input {name}"
                raise Failure("side-effect", message, "returns an alias of an input")

    def changed(self) -> list[tuple[int, bytes]]:
        return [
            (number, contents)
            for number, (_, storage) in self.storages.items()
            if (contents := self.arrays.contents(storage)) != self.call.buffers[number].contents
        ]


class Caller:
    def __init__(self, kernel: Kernel[..., Any], name: str, schema: dict[str, Any]) -> None:
        """Raises ValueError if the kernel cannot take the schema's arguments."""
        self.kernel = kernel
        self.name = name
        self.in_place = schema["in_place"]
        self.parameters = [(each["name"], each["role"]) for each in schema["parameters"]]
        self.positional = positional_count(kernel.function, name, schema)
        self.positional_in_unless = (
            positional_count(kernel.unless, f"the `unless` of {name}", schema)
            if kernel.unless
            else 0
        )
        self.arrays: NumpyArrays | None = None  # a device is touched only in a session

    def set_up(self) -> NumpyArrays:
        self.arrays = self.arrays or _arrays_for(self.kernel)
        return self.arrays

    def _apply(self, function: Callable[..., Any], positional: int, arguments: list[Any]) -> Any:
        if positional == len(arguments):
            return function(*arguments)
        names = (name for name, _ in self.parameters[positional:])
        keywords = dict(zip(names, arguments[positional:], strict=True))
        return function(*arguments[:positional], **keywords)

    def _failure_from(self, error: BaseException, is_broken: bool) -> Failure:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [
            it for it in report.stack if os.path.dirname(it.filename) != str(PACKAGE)
        ]
        own = [it for it in report.stack if it.filename == self.kernel.file] or report.stack
        place = f"{os.path.basename(own[-1].filename)}:{own[-1].lineno}: " if own else ""
        kind = type(error).__name__
        first_line = str(error).strip().partition("\n")[0]
        refuses = self.kernel.checks_arguments and not is_broken and isinstance(error, Exception)
        return Failure(
            "refused-valid" if refuses else "crash",
            f"{place}{kind}{': ' if first_line else ''}{first_line}",
            "makes a device error" if is_broken else f"raises {kind}",
            "".join(report.format()).rstrip(),
            ends_session=is_broken,
        )

    def _run(self, inputs: _Inputs) -> Any:
        call, kernel = inputs.call, self.kernel
        arguments = [
            inputs.argument(name, role, call.arguments[name]) for name, role in self.parameters
        ]
        if kernel.unless and self._apply(kernel.unless, self.positional_in_unless, arguments):
            return Reply(UNSUPPORTED, f"the `unless` of {self.name} holds")
        with inputs.arrays.during_call():
            returned = self._apply(kernel.function, self.positional, arguments)
        inputs.arrays.finish(arguments[:1] if self.in_place else _listed(returned))
        return returned

    def answer(self, call: Call) -> Reply:
        """Raises Failure."""
        arrays = self.set_up()
        arrays.begin_call(call.at_start)
        inputs = _Inputs(call, arrays)
        try:
            returned = self._run(inputs)
        except Failure:
            raise
        except BaseException as error:
            is_broken = arrays.is_broken()
            if isinstance(error, NotImplementedError) and _is_meant(error) and not is_broken:
                why = f": {error}" if str(error) else ""
                return Reply(UNSUPPORTED, f"{self.name} raised NotImplementedError{why}")
            raise self._failure_from(error, is_broken) from None
        if isinstance(returned, Reply):
            return returned
        inputs.check_layouts()
        results, room_bytes = [], call.room_bytes
        for value in () if self.in_place else _listed(returned):
            inputs.check_is_apart(value)
            results.append(arrays.result(value, room_bytes))
            room_bytes -= len(results[-1].elements)
        return Reply(ACCEPTED, "", results, inputs.changed())
