"""Declares a function to be a kernel of an operator."""

import collections
import functools
import inspect
import os
import traceback
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, Literal, ParamSpec, TypeVar

from ._operator import Operator

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

_made_alike: collections.Counter[tuple[str, int, str]] = collections.Counter()


def _importing_file() -> str | None:
    """The file whose top level is running, unless that is a program such as pytest."""
    frames = (frame for frame, _ in traceback.walk_stack(inspect.currentframe()))
    file = next((it.f_code.co_filename for it in frames if it.f_code.co_name == "<module>"), "")
    return file if file.endswith(".py") and not file.endswith("__main__.py") else None


class Kernel(Generic[Arguments, Returned]):
    """A function under `kernel`, which can still be called as before."""

    # While a file is being loaded to be judged, this gains each kernel that is made.
    made: "list[Kernel[..., Any]] | None" = None

    def __init__(
        self,
        function: Callable[Arguments, Returned],
        operator: str | Operator[..., Any],
        *,
        dtypes: Sequence[str] | None,
        arrays: str,
        device: str,
        layouts: str,
        mixed_dtypes: bool,
        checks_arguments: bool,
        unless: Callable[..., Any] | None,
        leniencies: Sequence[str],
        compiles: bool,
        name: str,
        place: inspect.Traceback,
    ) -> None:
        functools.update_wrapper(self, function, updated=())
        self.function = function
        self.operator = operator
        self.dtypes = dtypes
        self.arrays = arrays
        self.device = device
        self.layouts = layouts
        self.mixed_dtypes = mixed_dtypes
        self.checks_arguments = checks_arguments
        self.unless = unless
        self.leniencies = leniencies
        self.compiles = compiles
        self.name = name
        self.file = place.filename
        self.line = place.lineno
        self.importing_file = _importing_file() or self.file
        self.ordinal = _made_alike[self.file, self.line, name]  # among those of one factory
        _made_alike[self.file, self.line, name] += 1
        if Kernel.made is not None:
            Kernel.made.append(self)

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        return self.function(*args, **kwargs)

    @property
    def identity(self) -> list[Any]:
        """It is the same in each interpreter that imports the kernel's file."""
        return [os.path.realpath(self.file), self.line, self.name, self.ordinal]

    @property
    def is_on_accelerator(self) -> bool:
        return self.device.partition(":")[0] != "cpu"

    def __repr__(self) -> str:
        return f"<kernel {self.name} of {self.operator_name}>"

    @property
    def operator_name(self) -> str:
        return self.operator if isinstance(self.operator, str) else self.operator.name


def _dtype_name(dtype: Any) -> str:
    """Takes "float32", numpy.float32, a numpy.dtype or torch.float32."""
    return str(getattr(dtype, "__name__", dtype)).removeprefix("torch.")


def _listed(values: Any) -> list[Any]:
    is_one = isinstance(values, str | type) or not isinstance(values, Iterable)
    return [values] if is_one else list(values)


def kernel(
    operator: str | Operator[..., Any],
    *,
    dtypes: Iterable[Any] | None = None,
    arrays: Literal["numpy", "torch"] = "numpy",
    device: str = "cpu",
    layouts: Literal["strided", "dense", "contiguous"] = "strided",
    mixed_dtypes: bool = False,
    checks_arguments: bool = False,
    unless: Callable[..., Any] | None = None,
    leniencies: Iterable[str] = (),
    compiles: bool | None = None,
    name: str | None = None,
) -> Callable[[Callable[Arguments, Returned]], Kernel[Arguments, Returned]]:
    """Declares a function that takes the operator's arguments, and returns its result or a tuple.

    `operator` is a name from `stridewise list`, or a function under `stridewise.operator`.
    docs/python.md explains the options.
    """
    if not isinstance(operator, str | Operator):
        raise TypeError('kernel() takes an operator first, as in @stridewise.kernel("_softmax")')
    if arrays not in ("numpy", "torch"):
        raise ValueError(f'arrays is "numpy" or "torch", not {arrays!r}')
    if layouts not in ("strided", "dense", "contiguous"):
        raise ValueError(f'layouts is "strided", "dense" or "contiguous", not {layouts!r}')
    if device != "cpu" and arrays != "torch":
        raise ValueError(f'device={device!r} needs arrays="torch"')
    names = None if dtypes is None else [_dtype_name(each) for each in _listed(dtypes)]
    if names == []:
        raise ValueError("dtypes is empty")
    frame = inspect.currentframe()
    assert frame is not None and frame.f_back is not None
    place = inspect.getframeinfo(frame.f_back, context=0)

    def declare(function: Callable[Arguments, Returned]) -> Kernel[Arguments, Returned]:
        own_name = getattr(function, "__name__", "")
        return Kernel(
            function,
            operator,
            dtypes=names,
            arrays=arrays,
            device=str(device),
            layouts=layouts,
            mixed_dtypes=mixed_dtypes,
            checks_arguments=checks_arguments,
            unless=unless,
            leniencies=_listed(leniencies),
            compiles=device != "cpu" if compiles is None else compiles,
            name=name or (own_name if own_name.isidentifier() else "kernel"),
            place=place,
        )

    return declare
