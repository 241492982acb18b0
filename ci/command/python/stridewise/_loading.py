"""Imports a user's file, and finds the kernels and operators in it."""

import importlib
import importlib.util
import sys
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from ._kernel import Kernel
from ._operator import Operator


@dataclass
class Loaded:
    kernels: list[Kernel[..., Any]]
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


def load(file: Path) -> Loaded:
    """A kernel counts if the file makes it, or has a name for it."""
    made = Loaded([], [])
    Kernel.made, Operator.made, sys.argv = made.kernels, made.operators, [str(file)]
    try:
        named = {id(value) for value in vars(_import(file)).values()}
    finally:
        Kernel.made = Operator.made = None
    own = file.resolve()
    made.kernels = [it for it in made.kernels if id(it) in named or Path(it.file).resolve() == own]
    return made
