"""The places where the specs depart from PyTorch on purpose. docs/pytorch.md lists them too."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from question import Question
from referee import Difference

_INT64_MAX = 2**63 - 1
_LEAST_SYMINT = -(2**62)  # PyTorch keeps pointers in the integers below this


@dataclass(frozen=True)
class Departure:
    name: str
    reason: str
    covers: Callable[[Question, Difference], bool]
    # It counts only if PyTorch agrees once self is contiguous, and an integer of the same width.
    agrees_when_plain: bool = False


def _negative_repeat(question: Question, difference: Difference) -> bool:
    if question.rule != "repeats.negative" or difference.kind != "accepted":
        return False
    sizes, repeats = question.arguments["self"].sizes, question.arguments["repeats"]
    tile = [1] * (len(repeats) - len(sizes)) + sizes
    return all(
        repeat >= 0 or size * repeat == 0 or size * repeat < -_INT64_MAX
        for size, repeat in zip(tile, repeats, strict=True)
    )


def _pixel_layout(question: Question, difference: Difference) -> bool:
    return (
        question.operator in ("pixel_shuffle", "pixel_unshuffle")
        and len(question.arguments["self"].sizes) == 5
        and "Unsupported memory format" in difference.message
    )


def _empty_unshuffle(question: Question, difference: Difference) -> bool:
    return (
        question.operator == "pixel_unshuffle"
        and difference.kind == "sizes"
        and difference.sizes == [question.arguments["self"].sizes]
        and 0 in difference.sizes[0]
    )


def _factor_overflow(question: Question, difference: Difference) -> bool:
    factor: int = question.arguments.get("upscale_factor", 0)
    return difference.kind == "refused" and factor**2 > _INT64_MAX


def _step_overflow(question: Question, difference: Difference) -> bool:
    if "step" not in question.arguments:
        return False
    step: int = question.arguments["step"]
    sizes: list[int] = [max(size, 1) for size in question.arguments["self"].sizes]
    if difference.kind == "refused":
        return step * math.prod(sizes) > _INT64_MAX
    return (difference.kind == "sizes" or question.rule == "src.sizes") and (
        step + max(sizes, default=1) > _INT64_MAX
    )


def _sum_overflow(question: Question, difference: Difference) -> bool:
    return (
        question.rule == "split_sizes.sum"
        and difference.kind == "accepted"
        and sum(question.arguments["split_sizes"]) > _INT64_MAX
    )


def _reserved_integer(question: Question, difference: Difference) -> bool:
    lists = [value for value in question.arguments.values() if isinstance(value, list)]
    return (
        difference.kind == "refused"
        and "SymInt" in difference.message
        and any(isinstance(n, int) and n < _LEAST_SYMINT for entries in lists for n in entries)
    )


def _negative_result(question: Question, difference: Difference) -> bool:
    return (
        question.operator in ("reflection_pad2d", "reflection_pad3d")
        and question.rule == "padding.crop"
        and difference.kind == "accepted"
        and any(size < 0 for size in difference.sizes[0])
    )


def _quieted_nan(question: Question, difference: Difference) -> bool:
    return (
        question.operator == "gather"
        and question.out_dtype in ("float16", "bfloat16")
        and difference.kind == "values"
        and "is nan in PyTorch, and nan" in difference.message
    )


DEPARTURES = [
    Departure(
        "negative-repeat",
        "PyTorch lets a negative repeat pass when its product with the size is 0, or wraps",
        _negative_repeat,
    ),
    Departure(
        "pixel-layout",
        "PyTorch refuses to shuffle or unshuffle a channels-last tensor of rank 5",
        _pixel_layout,
        agrees_when_plain=True,
    ),
    Departure(
        "empty-unshuffle",
        "PyTorch's pixel_unshuffle returns an empty tensor with its sizes unchanged",
        _empty_unshuffle,
    ),
    Departure(
        "factor-overflow",
        "PyTorch refuses an upscale_factor whose square passes int64, even with nothing to shuffle",
        _factor_overflow,
    ),
    Departure(
        "step-overflow",
        "PyTorch lets a step wrap in int64, when it adds a size to it or multiplies it by a stride",
        _step_overflow,
    ),
    Departure(
        "sum-overflow",
        "PyTorch accepts split_sizes whose sum wraps in int64 to the size of the dimension",
        _sum_overflow,
    ),
    Departure(
        "reserved-integer",
        "PyTorch cannot hold a list entry below -2^62",
        _reserved_integer,
    ),
    Departure(
        "negative-result",
        "PyTorch's reflection pads can return an empty tensor that has a negative size",
        _negative_result,
    ),
    Departure(
        "quieted-nan",
        "PyTorch's gather changes the bits of a 16-bit NaN, where the spec moves them as they are",
        _quieted_nan,
        agrees_when_plain=True,
    ),
]


def departure_for(question: Question, difference: Difference) -> Departure | None:
    return next((each for each in DEPARTURES if each.covers(question, difference)), None)
