"""Imports a user's file, and finds the kernels and operators in it."""

import importlib
import importlib.util
import inspect
import sys
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from ._kernel import Kernel
from ._operator import Operator

_LISTS = (list, tuple, set, dict)


@dataclass
class Loaded:
    kernels: list[Kernel[..., Any]]
    all_kernels: list[Kernel[..., Any]]  # with those that are only other modules'
    operators: list[Operator[..., Any]]


def is_loading() -> bool:
    return Kernel.made is not None


def import_place(file: Path) -> tuple[Path, str]:
    """The folder from which Python would import a file, and the name of its module."""
    folder, names = file.absolute().parent, [file.stem] if file.stem != "__init__" else []
    while (folder / "__init__.py").is_file():
        folder, names = folder.parent, [folder.name, *names]
    return folder, ".".join(names)


def _import(file: Path) -> ModuleType:
    folder, name = import_place(file)
    sys.path.insert(0, str(folder))
    if name != file.stem and "." not in file.stem:
        return importlib.import_module(name)
    spec = importlib.util.spec_from_file_location(name, file.absolute())
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(name, module)
    spec.loader.exec_module(module)
    return module


def _is_from(kernel: Kernel[..., Any], file: Path) -> bool:
    code = getattr(inspect.unwrap(kernel.function), "__code__", None)
    places = [kernel.file, *([code.co_filename] if code else [])]
    return any(Path(place).resolve() == file.resolve() for place in places)


def load(file: Path) -> Loaded:
    """A kernel counts if the file makes it or its function, or holds it by name or in a list."""
    made = Loaded([], [], [])
    Kernel.made, Operator.made, sys.argv = made.all_kernels, made.operators, [str(file)]
    try:
        values = list(vars(_import(file)).values())
    finally:
        Kernel.made = Operator.made = None
    lists = [it.values() if isinstance(it, dict) else it for it in values if isinstance(it, _LISTS)]
    held = {id(value) for each in [values, *lists] for value in each}
    made.kernels = [it for it in made.all_kernels if id(it) in held or _is_from(it, file)]
    return made
