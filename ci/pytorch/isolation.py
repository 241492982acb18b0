"""Answers questions in a child process, so that a crash, a hang or a vast allocation costs one."""

import os
import pickle
import resource
import signal
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import IO, NoReturn

from question import Answer, Question

Ask = Callable[[Question], Answer]

SPARE_MEMORY_BYTES = 1 << 30
SECONDS_PER_CALL = 10.0
_OWN_FAULT = 70


def _serve(ask: Ask, questions: list[Question], log: IO[bytes]) -> NoReturn:
    try:
        mapped_bytes = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        _, hard = resource.getrlimit(resource.RLIMIT_AS)
        if hard == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (mapped_bytes + SPARE_MEMORY_BYTES, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        for question in questions:
            signal.setitimer(signal.ITIMER_REAL, SECONDS_PER_CALL)
            pickle.dump(ask(question), log)
            log.flush()
    except Exception:  # noqa: BLE001 - nothing may unwind into the parent's code
        traceback.print_exc()
        os._exit(_OWN_FAULT)
    os._exit(0)


def _answer_until_death(ask: Ask, questions: list[Question]) -> tuple[list[Answer], str]:
    """The answers that one child gave, and what ended it."""
    with tempfile.TemporaryFile() as log:
        child = os.fork()
        if child == 0:
            _serve(ask, questions, log)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status == _OWN_FAULT:
            raise RuntimeError("the process that calls PyTorch failed")
        length = os.fstat(log.fileno()).st_size
        log.seek(0)
        answers = []
        while log.tell() < length:
            answers.append(pickle.load(log))
    return answers, signal.Signals(-status).name if status < 0 else f"exit status {status}"


def answer_all(ask: Ask, questions: list[Question]) -> list[Answer]:
    answers: list[Answer] = []
    while len(answers) < len(questions):
        given, cause = _answer_until_death(ask, questions[len(answers) :])
        answers += given
        if len(answers) == len(questions):
            break
        # An earlier call may have spoilt the heap, so only a call that dies alone is blamed.
        if not given:
            answers.append(Answer("crashed", cause))
    return answers
