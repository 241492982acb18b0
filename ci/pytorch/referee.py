"""Decides whether PyTorch's answer is the spec's."""

import subprocess
from dataclasses import dataclass, field
from typing import Literal

from question import Answer, Array, Question

Kind = Literal["accepted", "refused", "crashed", "sizes", "dtype", "layout", "values"]


@dataclass
class Difference:
    kind: Kind  # what PyTorch did, or what it has otherwise
    message: str
    sizes: list[list[int]] = field(default_factory=list)  # PyTorch's, if they are at issue


def _layout(array: Array) -> list[int]:
    return [] if 0 in array.sizes else [dim for dim in array.order or [] if array.sizes[dim] > 1]


class Referee:
    """Holds a pytorch_feed process, which knows which bytes are right for a conversion."""

    def __init__(self, feed: str) -> None:
        self._process = subprocess.Popen(
            [feed, "referee"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def close(self) -> None:
        self._process.communicate()

    def _first_wrong(self, case: str, place: int, data: bytes) -> str:
        assert self._process.stdin and self._process.stdout
        print(case, place, data.hex(), sep="\n", file=self._process.stdin, flush=True)
        line: str = self._process.stdout.readline()
        if not line:
            raise RuntimeError(f"pytorch_feed died on: {case}")
        return line.strip()

    def difference(self, question: Question, answer: Answer) -> Difference | None:
        if answer.verdict == "crashed":
            return Difference("crashed", f"PyTorch died of {answer.message}")
        if answer.verdict == "refused":
            if question.expect != "accept":
                return None
            return Difference("refused", f"the spec accepts, and PyTorch says: {answer.message}")

        ours = [result.sizes for result in question.results]
        theirs = [result.sizes for result in answer.results]
        if question.expect == "refuse":
            message = f"PyTorch returns sizes {theirs}, and the spec refuses: {question.rule}"
            return Difference("accepted", message, theirs)
        if ours != theirs:
            message = f"the sizes are {theirs} in PyTorch, and {ours} in the spec"
            return Difference("sizes", message, theirs)
        if answer.result_dtype != question.result_dtype and question.results:
            return Difference("dtype", f"PyTorch promotes to {answer.result_dtype}")
        for place, (wanted, got) in enumerate(zip(question.results, answer.results, strict=True)):
            if got.dtype != wanted.dtype:
                return Difference("dtype", f"PyTorch's result is {got.dtype}")
            if wanted.order is not None and _layout(got) != _layout(wanted):
                return Difference("layout", f"PyTorch's result is in order {got.order}")
            if got.data != wanted.data and (
                wrong := self._first_wrong(question.case, place, got.data or b"")
            ):
                return Difference("values", wrong)
        return None
