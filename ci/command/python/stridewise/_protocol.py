"""The server's side of the protocol in docs/runners.md, for a target that returns its results."""

import os
import select
import signal
import struct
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
DTYPE_CODES = {name: code for code, name in DTYPE_NAMES.items()}

# A session ends with one of these once it has read a request to open another, or has said itself
# that it ends.
_ASKED_TO_OPEN = 111
_HAS_REPLIED = 112

_MOST_TEXT_BYTES = 8000


@dataclass(slots=True)
class Buffer:
    contents: bytes
    alignment: int
    remainder: int


@dataclass(slots=True)
class Tensor:
    buffer: int  # -1 for null data
    offset_bytes: int
    dtype: int
    element_bytes: int
    sizes: tuple[int, ...]
    strides: tuple[int, ...]
    dim_order: tuple[int, ...]


@dataclass(slots=True)
class Call:
    op: str
    variant: int
    at_start: int
    room_bytes: int  # for the elements of the results
    buffers: list[Buffer]
    arguments: dict[str, Any]
    outs: list[Tensor]


@dataclass(slots=True)
class Result:
    dtype: int
    sizes: Sequence[int]
    strides: Sequence[int]
    elements: bytes  # in row-major order


@dataclass(slots=True)
class Reply:
    answer: int
    message: str = ""
    results: Sequence[Result] = ()
    changed: Sequence[tuple[int, bytes]] = ()  # buffers, by their numbers

    def encoded(self) -> bytes:
        parts = [b"SW-DONE\n", _words(self.answer), _string(self.message[:255])]
        parts.append(_words(0, 0, -1, 0, 0, len(self.changed)))
        for number, contents in self.changed:
            parts += (_words(number, len(contents)), contents)
        parts.append(_words(len(self.results)))
        for it in self.results:
            head = (it.dtype, len(it.sizes), *it.sizes, len(it.strides), *it.strides)
            parts += (_words(*head, len(it.elements)), it.elements)
        return b"".join(parts)


@dataclass
class Failure(Exception):
    """What went wrong with a call, where only the server can see it."""

    kind: str
    message: str
    effect: str
    log: str = ""
    ends_session: bool = False

    def encoded(self) -> bytes:
        texts = (self.kind, self.message[:600], self.effect, self.log[-_MOST_TEXT_BYTES:])
        return b"".join([b"SW-FAIL\n", *map(_string, texts), _words(self.ends_session)])


def _words(*words: int) -> bytes:
    return struct.pack(f"<{len(words)}q", *words)


def _string(text: str) -> bytes:
    data = text.encode(errors="backslashreplace")
    return _words(len(data)) + data


def declaration(name: str, promises: int, operators: Iterable[str]) -> bytes:
    """It takes every dtype, layout and rank, with no restrictions, and has one variant."""
    rows = [_string(each) + _string("") for each in operators]
    head = b"SW-DECL\n" + _words(PROTOCOL_VERSION, TARGET_VERSION) + _string(name)
    return b"".join([head, _words(promises, 0, 0, 0, 0, 0, len(rows)), *rows, _words(0, 0, 0)])


def plain_death(status: int) -> bytes:
    return b"SW-DIED\n" + _words(max(-status, 0), max(status, 0), -1, 0, 0, 0)


class Server:
    def __init__(self, requests_fd: int, replies_fd: int) -> None:
        self.requests = os.fdopen(requests_fd, "rb")
        self.replies = os.fdopen(replies_fd, "wb")

    @staticmethod
    def on_standard_streams() -> "Server":
        """Takes over standard input and output, so make it before anything can print."""
        server = Server(os.dup(0), os.dup(1))
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        return server

    def _read(self, count: int) -> bytes:
        data = self.requests.read(count)
        if len(data) < count:
            os._exit(0)  # the suite has gone
        return data

    def _send(self, reply: bytes) -> None:
        self.replies.write(reply)
        self.replies.flush()

    def _words(self, count: int) -> tuple[int, ...]:
        return struct.unpack(f"<{count}q", self._read(8 * count))

    def _word(self) -> int:
        return int.from_bytes(self._read(8), "little", signed=True)

    def _text(self) -> str:
        return self._read(self._word()).decode()

    def _buffer(self) -> Buffer:
        size, _padding, alignment, remainder, _unit, given = self._words(6)
        return Buffer(self._read(given).ljust(size, PREFILL), alignment, remainder)

    def _tensor(self) -> Tensor:
        buffer, offset, dtype, width, _capacity, _dynamic, rank = self._words(7)
        rest = self._words(2 * rank + 2)
        order = self._words(rest[-1])
        return Tensor(buffer, offset, dtype, width, rest[:rank], rest[rank + 1 : -1], order)

    def _argument(self, buffers: list[Buffer], tensors: list[Tensor]) -> Any:
        match kind := self._word():
            case 0:
                return None
            case 1 | 2:
                return (int if kind == 1 else bool)(self._word())
            case 3:
                return struct.unpack("<d", self._read(8))[0]
            case 4:
                buffer, offset, count = self._words(3)
                return list(struct.unpack_from(f"<{count}q", buffers[buffer].contents, offset))
            case 5 | 6:
                first, count = self._words(2)
                return tensors[first] if kind == 5 else tensors[first : first + count]
            case 7:
                return [real for (real,) in struct.iter_unpack("<d", self._read(8 * self._word()))]
        return self._text()

    def _call(self) -> Call:
        op, (variant, at_start, room_bytes, count) = self._text(), self._words(4)
        buffers = [self._buffer() for _ in range(count)]
        tensors = [self._tensor() for _ in range(self._word())]
        out_count, _out_is_list, count = self._words(3)
        arguments = {self._text(): self._argument(buffers, tensors) for _ in range(count)}
        outs = tensors[len(tensors) - out_count :]
        return Call(op, variant, at_start, room_bytes, buffers, arguments, outs)

    def session(
        self, declared: bytes, answer: Callable[[Call], Reply], lasts: bool = False
    ) -> NoReturn:
        """Serves calls in this process. One that `lasts` stands in for its successors too."""
        try:
            while True:
                self._send(declared)
                while self._read(8) == b"SW-CALL\n":
                    try:
                        self._send(answer(self._call()).encoded())
                    except Failure as failure:
                        self._send(failure.encoded())
                        if failure.ends_session:
                            os._exit(_HAS_REPLIED)
                self._word()
                if not lasts:
                    os._exit(_ASKED_TO_OPEN)
        except BaseException:
            traceback.print_exc()
            os._exit(1)

    def _status_of(self, begin: Callable[[], NoReturn]) -> int:
        """A session that hangs does not see the suite go, so this does."""
        ended, held_by_session = os.pipe()
        os.set_inheritable(held_by_session, True)
        if (session := os.fork()) == 0:
            begin()
        os.close(held_by_session)
        watch = select.poll()
        watch.register(self.requests, select.POLLRDHUP)
        watch.register(ended, select.POLLIN)
        if self.requests.fileno() in dict(watch.poll()):
            os.kill(session, signal.SIGKILL)
            os._exit(0)
        os.close(ended)
        return os.waitstatus_to_exitcode(os.waitpid(session, 0)[1])

    def serve(
        self, begin: Callable[[], NoReturn], death: Callable[[int], bytes] = plain_death
    ) -> NoReturn:
        """Runs `begin` in a fork for each session, so that a fresh start costs no imports."""
        status = 0
        while True:
            if status != _ASKED_TO_OPEN and not self._read(16).startswith(b"SW-OPEN\n"):
                raise SystemExit("the server's input is no request of the suite's")
            if (status := self._status_of(begin)) not in (_ASKED_TO_OPEN, _HAS_REPLIED):
                self._send(death(status))
