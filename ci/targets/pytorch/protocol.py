"""The server's side of the protocol in docs/runners.md, for a target that returns its results."""

import os
import select
import signal
import struct
import sys
import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

PROTOCOL_VERSION = 1
TARGET_VERSION = 2
PREFILL = b"\xa5"
ACCEPTED, REFUSED, UNSUPPORTED = range(3)
WIDE_SIZES, TAKES_STRIDES, RETURNS_RESULTS = 16, 32, 512
NO_TENSOR = -1  # the dtype of a None in a list of tensors
DTYPE_NAMES = {
    0: "uint8",
    1: "int8",
    2: "int16",
    3: "int32",
    4: "int64",
    5: "float16",
    6: "float32",
    7: "float64",
    8: "complex32",
    9: "complex64",
    10: "complex128",
    11: "bool",
    15: "bfloat16",
    23: "float8_e5m2",
    24: "float8_e4m3fn",
    25: "float8_e5m2fnuz",
    26: "float8_e4m3fnuz",
    27: "uint16",
    28: "uint32",
    29: "uint64",
}

# How a session says that it has read a request to open another.
_ASKED_TO_OPEN = 111


@dataclass
class Tensor:
    buffer: int  # -1 for null data
    offset_bytes: int
    dtype: int
    element_bytes: int
    capacity: int
    dynamic: int
    sizes: list[int]
    strides: list[int]
    dim_order: list[int]


@dataclass
class Call:
    op: str
    buffers: list[bytearray]
    arguments: dict[str, Any]
    outs: list[Tensor]
    room_bytes: int  # for the elements of the results


@dataclass
class Result:
    dtype: int
    sizes: Sequence[int]
    strides: Sequence[int]
    elements: bytes  # in row-major order


@dataclass
class Reply:
    answer: int
    message: str = ""
    results: Sequence[Result] = ()


def _words(*words: int) -> bytes:
    return struct.pack(f"<{len(words)}q", *words)


def _list(words: Sequence[int]) -> bytes:
    return _words(len(words), *words)


def _string(contents: str | bytes | bytearray) -> bytes:
    data = contents.encode() if isinstance(contents, str) else contents
    return _words(len(data)) + data


def _table(rows: Iterable[bytes]) -> bytes:
    listed = list(rows)
    return _words(len(listed)) + b"".join(listed)


def declaration(name: str, promises: int, operators: Iterable[str]) -> bytes:
    """It takes every dtype, layout and rank, with no restrictions, and has one variant."""
    return b"".join(
        [
            b"SW-DECL\n" + _words(PROTOCOL_VERSION, TARGET_VERSION) + _string(name),
            _words(promises, 0, 0, 0, 0, 0),
            _table(_string(each) + _string("") for each in operators),
            _table([]) + _table([]) + _list([]),
        ]
    )


def _done(call: Call, reply: Reply) -> bytes:
    return b"".join(
        [
            b"SW-DONE\n" + _words(reply.answer) + _string(reply.message[:255]) + _string(""),
            _words(0, -1, 0) + _table([]),
            _table(_words(number) + _string(data) for number, data in enumerate(call.buffers)),
            _table(
                _words(each.dtype)
                + _list(each.sizes)
                + _list(each.strides)
                + _string(each.elements)
                for each in reply.results
            ),
        ]
    )


class Server:
    """Takes over standard input and output, so make it before anything can print."""

    def __init__(self) -> None:
        self.requests, self.replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def read(self, count: int) -> bytes:
        data = self.requests.read(count)
        if len(data) < count:
            os._exit(0)  # the suite has gone
        return data

    def send(self, reply: bytes) -> None:
        self.replies.write(reply)
        self.replies.flush()

    def words(self, count: int) -> list[int]:
        return list(struct.unpack(f"<{count}q", self.read(8 * count)))

    def word(self) -> int:
        return int.from_bytes(self.read(8), "little", signed=True)

    def text(self) -> str:
        return self.read(self.word()).decode()

    def buffer(self) -> bytearray:
        size, _padding, _alignment, _remainder, _unit, given = self.words(6)
        return bytearray(self.read(given)).ljust(size, PREFILL)

    def tensor(self) -> Tensor:
        buffer, offset, dtype, width, capacity, dynamic = self.words(6)
        sizes, strides, order = (self.words(self.word()) for _ in range(3))
        return Tensor(buffer, offset, dtype, width, capacity, dynamic, sizes, strides, order)

    def argument(self, buffers: list[bytearray], tensors: list[Tensor]) -> Any:
        match kind := self.word():
            case 0:
                return None
            case 1 | 2:
                return (int if kind == 1 else bool)(self.word())
            case 3:
                return struct.unpack("<d", self.read(8))[0]
            case 4:
                buffer, offset, count = self.words(3)
                return list(struct.unpack_from(f"<{count}q", buffers[buffer], offset))
            case 5 | 6:
                first, count = self.words(2)
                return tensors[first] if kind == 5 else tensors[first : first + count]
            case 7:
                return [real for (real,) in struct.iter_unpack("<d", self.read(8 * self.word()))]
        return self.text()

    def call(self) -> Call:
        op, (_variant, _placement, room_bytes) = self.text(), self.words(3)
        buffers = [self.buffer() for _ in range(self.word())]
        tensors = [self.tensor() for _ in range(self.word())]
        out_count, _out_is_list, count = self.words(3)
        arguments = {self.text(): self.argument(buffers, tensors) for _ in range(count)}
        return Call(op, buffers, arguments, tensors[len(tensors) - out_count :], room_bytes)

    def session(self, declared: bytes, answer: Callable[[Call], Reply]) -> NoReturn:
        try:
            self.send(declared)
            while self.read(8) == b"SW-CALL\n":
                call = self.call()
                self.send(_done(call, answer(call)))
            self.word()
            os._exit(_ASKED_TO_OPEN)
        except Exception:
            traceback.print_exc()
            os._exit(1)

    def run_session(self, declared: bytes, answer: Callable[[Call], Reply]) -> int:
        """Returns its exit status. One that hangs does not see the suite go, so this does."""
        ended, held_by_session = os.pipe()
        if (session := os.fork()) == 0:
            self.session(declared, answer)
        os.close(held_by_session)
        watch = select.poll()
        watch.register(self.requests, select.POLLRDHUP)
        watch.register(ended, select.POLLIN)
        if self.requests.fileno() in dict(watch.poll()):
            os.kill(session, signal.SIGKILL)
            os._exit(0)
        os.close(ended)
        return os.waitstatus_to_exitcode(os.waitpid(session, 0)[1])

    def serve(self, declared: bytes, answer: Callable[[Call], Reply]) -> NoReturn:
        """Each session is a fork, so a death or a fresh start does not cost the imports again."""
        status = 0
        while True:
            if status != _ASKED_TO_OPEN and not self.read(16).startswith(b"SW-OPEN\n"):
                sys.exit("the server's input is no request of the suite's")
            if (status := self.run_session(declared, answer)) != _ASKED_TO_OPEN:
                self.send(b"SW-DIED\n" + _words(max(-status, 0), max(status, 0), -1, 0, 0, 0))
