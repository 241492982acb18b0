"""Makes NumPy allocate through guard.c, which fills arrays and puts them against guard pages."""

import ctypes
import os

import numpy as np

from ._command import HOME
from ._protocol import PREFILL, Failure, plain_death

_SET_HANDLER = 304  # the place of PyDataMem_SetHandler in NumPy's C API
_M_PERTURB = -6
_CAPSULE_NAME = b"mem_handler"

_library = ctypes.PyDLL(str(HOME / "libguard.so"))
_library.stridewise_stray_write.restype = ctypes.c_char_p

begin_call = _library.stridewise_begin_call


def _python_function(name: str, returns: type, *takes: type) -> "ctypes._FuncPointer":
    return ctypes.PYFUNCTYPE(returns, *takes)((name, ctypes.pythonapi))


def install(faults_fd: int) -> None:
    """It holds for the calling thread. What other libraries allocate is at least filled."""
    from numpy._core.multiarray import _ARRAY_API

    pointer, anything, text = ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p
    table = _python_function("PyCapsule_GetPointer", pointer, anything, text)(_ARRAY_API, None)
    allocator = ctypes.addressof(ctypes.c_char.in_dll(_library, "stridewise_allocator"))
    new_capsule = _python_function("PyCapsule_New", anything, pointer, text, pointer)
    entry = ctypes.cast(table, ctypes.POINTER(pointer))[_SET_HANDLER]
    _library.stridewise_report_faults(faults_fd)
    ctypes.PYFUNCTYPE(anything, anything)(entry)(new_capsule(allocator, _CAPSULE_NAME, None))
    ctypes.CDLL(None).mallopt(_M_PERTURB, PREFILL[0] ^ 0xFF)


def storage(size: int, alignment: int, remainder: int, name: str) -> np.ndarray:
    _library.stridewise_place_next(alignment, remainder, name.encode())
    return np.empty(size, np.uint8)


def stray_write(place: str) -> Failure:
    return Failure("memory-error", f"wrote outside an array, at {place}", "writes out of bounds")


def check_fences() -> None:
    if place := _library.stridewise_stray_write():
        raise stray_write(place.decode())


def death(faults_fd: int, status: int) -> bytes:
    """The reply for a session that has ended. `faults_fd` does not block."""
    try:
        access, place, *_ = os.read(faults_fd, 4096).decode().splitlines()
    except BlockingIOError:
        return plain_death(status)
    effect = f"{access} out of bounds"
    return Failure("memory-error", f"hit a guard page at {place}", effect, "", True).encoded()
