"""Judges tensor kernels that are written in Python, or called from it. See docs/python.md."""

from ._check import check
from ._kernel import Kernel, kernel
from ._operator import Operator, operator

__all__ = ["Kernel", "Operator", "check", "kernel", "operator"]
