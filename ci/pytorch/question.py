"""A call with its spec's answer, as pytorch_feed prints it, and what PyTorch made of the call."""

import json
import struct
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass
class Array:
    """An input, with its data in storage order, or a result, with its data in row-major order."""

    dtype: str
    sizes: list[int]
    order: list[int] | None
    data: bytes | None


@dataclass
class Question:
    case: str
    operator: str
    arguments: dict[str, Any]
    expect: Literal["accept", "refuse", "either"]
    rule: str
    result_dtype: str  # before it is converted to the out's
    out_dtype: str
    results: list[Array]
    plain: bool = False  # whether to give PyTorch self as a contiguous tensor of integers


@dataclass
class Answer:
    verdict: Literal["accepted", "refused", "crashed"]
    message: str = ""
    result_dtype: str = ""
    results: list[Array] = field(default_factory=list)


def _decode(entry: dict[str, Any]) -> Any:
    if "float_bits" in entry:
        return struct.unpack("<d", struct.pack("<Q", entry["float_bits"]))[0]
    if "case" in entry:
        entry["arguments"] = dict(entry["arguments"])
        return Question(**entry)
    data = entry.pop("data")
    return Array(**entry, data=None if data is None else bytes.fromhex(data))


_DECODER = json.JSONDecoder(object_hook=_decode)


def parse_question(line: str) -> Question:
    question: Question = _DECODER.decode(line)
    return question
