"""One server for the suite: a process that starts sessions, in which the kernels run."""

import faulthandler
import functools
import json
import os
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np

from . import _guard
from ._calling import Caller
from ._command import PACKAGE
from ._protocol import RETURNS_RESULTS, Server, declaration

_STACK_BYTES = 64 << 20

# The suite has the kernels' declarations already.
_DECLARED = declaration("python", RETURNS_RESULTS, ["clone"])


def run_session(server: Server, callers: Sequence[Caller], faults_fd: int, lasts: bool) -> NoReturn:
    """It runs on a thread of its own, which OpenMP gives a new pool, since a fork has none."""

    def run() -> None:
        try:
            warnings.simplefilter("ignore")
            np.seterr(all="ignore")
            _guard.install(faults_fd)
            server.session(_DECLARED, lambda call: callers[call.variant].answer(call), lasts)
        except BaseException:
            traceback.print_exc()

    threading.stack_size(_STACK_BYTES)
    thread = threading.Thread(target=run)
    thread.start()
    thread.join()
    os._exit(1)


def _start_interpreter(verb: str, fds: list[int], recipe: dict[str, Any]) -> NoReturn:
    for fd in fds:
        os.set_inheritable(fd, True)
    order = json.dumps(recipe | {"fds": fds, "path": [str(each) for each in sys.path]})
    os.execv(sys.executable, [sys.executable, str(PACKAGE / "_boot.py"), verb, order])


def serve(streams: list[int], callers: Sequence[Caller], recipe: dict[str, Any] | None) -> NoReturn:
    """For a process that has just been forked, maybe from pytest. It never returns there.

    With a `recipe` each session is a new interpreter, which loads the kernels by it. If they
    are on a device, whose every error ends a session, the server is the new interpreter instead.
    """
    try:
        os.setsid()
        faulthandler.disable()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGALRM, signal.SIGCHLD):
            signal.signal(number, signal.SIG_DFL)
        requests, replies, output = streams
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        for own in (1, 2):
            os.dup2(output, own)
        sys.stdout = sys.stderr = os.fdopen(output, "w", 1, errors="backslashreplace")
        server = Server(requests, replies)
        faults, faults_fd = os.pipe2(os.O_NONBLOCK)
        if recipe and recipe["has_device"]:
            _start_interpreter("server", [requests, replies, faults_fd, faults], recipe)
        server.serve(
            functools.partial(_start_interpreter, "session", [requests, replies, faults_fd], recipe)
            if recipe
            else functools.partial(run_session, server, callers, faults_fd, False),
            functools.partial(_guard.death, faults),
        )
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)
