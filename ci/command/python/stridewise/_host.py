"""Holds kernels for the command, and starts servers for them when it asks.

They talk in lines of JSON over a socket. The host offers its operators and kernels, and is told the
kernels' schemas. From then on the command sends three pipes, and gets the id of a server on them.
"""

import collections
import contextlib
import functools
import json
import os
import resource
import signal
import socket
import sys
import traceback
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from ._kernel import Kernel
from ._loading import load
from ._operator import Operator
from ._protocol import DTYPE_CODES, Server

_TIMEOUT_SECONDS = 2
_COMPILING_TIMEOUT_SECONDS = 30
_COMPILER_OR_DRIVER_BYTES = 4 << 30


def _distinct_names(kernels: Sequence[Kernel[..., Any]]) -> list[str]:
    uses: collections.Counter[str] = collections.Counter()
    names = []
    for each in kernels:
        uses[each.name] += 1
        names.append(each.name if uses[each.name] == 1 else f"{each.name}-{uses[each.name]}")
    return names


def _dtypes_of(kernel: Kernel[..., Any]) -> Sequence[str]:
    from ._arrays import numpy_dtypes

    held = list(DTYPE_CODES if kernel.arrays == "torch" else numpy_dtypes())
    for name in kernel.dtypes or ():
        if name in DTYPE_CODES and name not in held:
            raise ValueError(
                f'{kernel.name}: NumPy has no {name}; install ml_dtypes, or pass arrays="torch"'
            )
    return kernel.dtypes or held


def _check_device(kernel: Kernel[..., Any]) -> None:
    if kernel.arrays != "torch":
        return
    import torch  # here, and not again in each session

    from . import _device_arrays  # noqa: F401

    try:
        module, index = torch.get_device_module(kernel.device), torch.device(kernel.device).index
        is_there = module.is_available() and (index or 0) < module.device_count()
    except RuntimeError:
        is_there = False
    if not is_there:
        raise ValueError(f"{kernel.name}: PyTorch has no device {kernel.device!r} on this machine")


def _description(kernel: Kernel[..., Any], name: str) -> dict[str, Any]:
    _check_device(kernel)
    return {
        "name": name,
        "operator": kernel.operator_name,
        "source": f"{os.path.relpath(kernel.file)}:{kernel.line}",
        "dtypes": _dtypes_of(kernel),
        "names_dtypes": kernel.dtypes is not None,
        "layouts": kernel.layouts,
        "mixed_dtypes": bool(kernel.mixed_dtypes),
        "checks_arguments": bool(kernel.checks_arguments),
        "leniencies": kernel.leniencies,
    }


def _callers(kernels: Sequence[Kernel[..., Any]], schemas: list[Any]) -> list[Any]:
    from ._calling import Caller

    return list(map(Caller, kernels, _distinct_names(kernels), schemas))


def _send(connection: socket.socket, message: dict[str, Any]) -> None:
    connection.sendall(json.dumps(message).encode() + b"\n")


def _start_servers(connection: socket.socket, callers: list[Any], recipe: Any) -> None:
    from ._serving import serve

    servers = []
    try:
        while streams := socket.recv_fds(connection, 1, 3)[1]:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # of threads that a fork leaves behind
                server = os.fork()
            if server == 0:
                connection.close()
                serve(streams, callers, recipe)
            servers.append(server)
            for fd in streams:
                os.close(fd)
            _send(connection, {"pid": server})
    finally:
        for server in servers:  # none is reaped sooner, so that its id stays its own
            with contextlib.suppress(ProcessLookupError, ChildProcessError):
                os.kill(server, signal.SIGKILL)
                os.waitpid(server, 0)


def host(
    connection: socket.socket,
    file: str,
    kernels: Sequence[Kernel[..., Any]],
    operators: Iterable[Operator[..., Any]],
) -> None:
    """Returns when the command has ended. Raises ValueError for a declaration that is wrong."""
    compiles = any(each.compiles for each in kernels)
    # A device's driver does not work in a fork, once anything has so much as asked for the device.
    can_fork = not compiles and not any(each.is_on_accelerator for each in kernels)
    texts = dict.fromkeys(each.text for each in operators)
    descriptions = list(map(_description, kernels, _distinct_names(kernels)))
    own_bytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss << 10
    offer = {
        "operators": "\n".join(texts),
        "kernels": descriptions,
        "timeout_seconds": _COMPILING_TIMEOUT_SECONDS if compiles else _TIMEOUT_SECONDS,
        "idle_bytes": own_bytes + (0 if can_fork else _COMPILER_OR_DRIVER_BYTES),
    }
    with contextlib.suppress(ConnectionError):
        _send(connection, offer)
        if line := connection.makefile().readline():
            schemas = json.loads(line)
            callers = _callers(kernels, schemas)
            places = [each.identity for each in kernels]
            recipe = {
                "file": os.path.abspath(file),
                "places": places,
                "schemas": schemas,
                "has_device": any(each.device != "cpu" for each in kernels),
            }
            _send(connection, {})
            _start_servers(connection, callers, None if can_fork else recipe)


def _host_file(file: str) -> None:
    connection = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    try:
        loaded = load(Path(file))
    except BaseException as error:
        report = traceback.TracebackException.from_exception(error)
        own = os.path.abspath(file)
        first = next((i for i, it in enumerate(report.stack) if it.filename == own), None)
        report.stack[:] = [] if first is None else report.stack[first:]
        print("".join(report.format()), end="", file=sys.stderr, flush=True)
        return _send(connection, {"error": f"{sys.executable} could not import it"})
    try:
        host(connection, file, loaded.kernels, loaded.operators)
    except (ValueError, ImportError) as error:
        _send(connection, {"error": f"{error}"})


def _run_loaded_session(recipe: dict[str, Any], server: Server) -> NoReturn:
    from ._serving import run_session

    found = {tuple(it.identity): it for it in load(Path(recipe["file"])).all_kernels}
    if lacking := [place[2] for place in recipe["places"] if tuple(place) not in found]:
        sys.exit(f"importing {recipe['file']} does not make the kernel {lacking[0]}")
    kernels = [found[tuple(place)] for place in recipe["places"]]
    callers = _callers(kernels, recipe["schemas"])
    for each in callers:
        each.set_up()  # a device takes long to start, which is no part of the first call
    run_session(server, callers, recipe["fds"][2], True)


def _serve_on_device(recipe: dict[str, Any], server: Server) -> NoReturn:
    """Imports PyTorch once. Only the sessions load the file, since that may touch the device."""
    from . import _device_arrays, _guard, _serving  # noqa: F401

    server.serve(
        functools.partial(_run_loaded_session, recipe, server),
        functools.partial(_guard.death, recipe["fds"][3]),
    )


def main(verb: str, argument: str) -> None:
    if verb == "host":
        return _host_file(argument)
    recipe = json.loads(argument)
    sys.path[:] = recipe["path"]
    run = _serve_on_device if verb == "server" else _run_loaded_session
    run(recipe, Server(*recipe["fds"][:2]))
