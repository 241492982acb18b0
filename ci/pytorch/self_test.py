"""Shows that the comparison can fail, by spoiling PyTorch's answers: `compare --self-test`."""

import io
import os
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from unittest import mock

import call_pytorch
import isolation
from comparison import AGREED, DISAGREED, INCONCLUSIVE, run
from departures import DEPARTURES
from question import Answer, Question

FEED = sys.argv[1]
TRANSPOSE = "permute_copy self=int32[2,3] dims=[1,0]"
EXAMPLE_OF = {
    "negative-repeat": "repeat self=int8[0] repeats=[-1]",
    "pixel-layout": "pixel_shuffle self=int8[1,2,4,2,2]:order[0,2,3,4,1] upscale_factor=2",
    "empty-unshuffle": "pixel_unshuffle self=int8[0,2,2] downscale_factor=2",
    "factor-overflow": "pixel_shuffle self=int8[0,0,0] upscale_factor=4294967296",
    "step-overflow": "slice_copy self=int8[2,2] step=9223372036854775807",
    "sum-overflow": f"split_with_sizes_copy self=int8[2] split_sizes={[2**63 - 1, 2**63 - 1, 4]}",
    "reserved-integer": "roll self=int8[2] shifts=[-9223372036854775807]",
    "negative-result": "reflection_pad2d self=int8[0,1,2,2] padding=[0,0,-3,0]",
    "quieted-nan": "gather self=float16[1,1024] dim=0 index=int64[1,1024]",
}


def compare(*cases: str, ask: isolation.Ask = call_pytorch.ask) -> tuple[int, str]:
    with tempfile.NamedTemporaryFile("w") as file, redirect_stdout(io.StringIO()) as report:
        print(*cases, sep="\n", file=file, flush=True)
        status = run(FEED, {"cases": ["files", file.name]}, ask)
    return status, report.getvalue()


def spoiled(spoil: Callable[[Answer], None]) -> isolation.Ask:
    def ask(question: Question) -> Answer:
        answer = call_pytorch.ask(question)
        if answer.results:
            spoil(answer)
        return answer

    return ask


def flip_last_bit(answer: Answer) -> None:
    data = bytearray(answer.results[0].data or b"")
    data[-1] ^= 1
    answer.results[0].data = bytes(data)


class Comparison(unittest.TestCase):
    def assert_fails(self, case: str, ask: isolation.Ask, words: str) -> None:
        status, report = compare(case, ask=ask)
        self.assertEqual(status, DISAGREED, report)
        self.assertIn(words, report)

    def test_true_answers_pass(self) -> None:
        self.assertEqual(compare(TRANSPOSE, "flip self=int8[2] dims=[1]")[0], AGREED)

    def test_one_wrong_bit_fails_in_a_copy_a_conversion_and_a_fill(self) -> None:
        self.assert_fails(TRANSPOSE, spoiled(flip_last_bit), "element [2,1]")
        self.assert_fails("copy self=float32[2] src=int8[2]", spoiled(flip_last_bit), "element [1]")
        pad = "constant_pad_nd self=float16[1] pad=[0,1] value=0.1"
        self.assert_fails(pad, spoiled(flip_last_bit), "element [1]")

    def test_wrong_sizes_layouts_and_dtypes_fail(self) -> None:
        self.assert_fails(TRANSPOSE, spoiled(lambda a: a.results[0].sizes.reverse()), "sizes are")
        layout = spoiled(lambda a: setattr(a.results[0], "order", [0, 1]))
        self.assert_fails("_empty_dim_order size=[2,3] dim_order=[1,0]", layout, "in order [0, 1]")
        promotion = spoiled(lambda a: setattr(a, "result_dtype", "int8"))
        self.assert_fails("cat tensors=(int8[1],uint8[1])", promotion, "promotes to int8")

    def test_a_wrong_verdict_fails_either_way(self) -> None:
        self.assert_fails(TRANSPOSE, lambda _: Answer("refused", "no"), "the spec accepts")
        self.assert_fails("flip self=int8[2] dims=[1]", lambda _: Answer("accepted"), "dims.range")

    def test_a_crash_or_a_hang_costs_only_its_own_case(self) -> None:
        def ask(question: Question) -> Answer:
            if question.operator == "clone":
                os.abort()
            if question.operator == "t_copy":
                time.sleep(60)
            return call_pytorch.ask(question)

        with mock.patch.object(isolation, "SECONDS_PER_CALL", 1.0):
            status, report = compare(
                TRANSPOSE, "clone self=int8[]", "t_copy self=int8[]", TRANSPOSE, ask=ask
            )
        self.assertEqual(status, DISAGREED)
        self.assertRegex(report, r"(?s)all +4 +4 +12 +0 +2\n.*SIGABRT.*SIGALRM")

    def test_a_vast_allocation_is_refused(self) -> None:
        def ask(question: Question) -> Answer:
            question.arguments["size"] = [1 << 31]
            return call_pytorch.ask(question)

        self.assert_fails("empty size=[1]", ask, "allocate")

    def test_cases_that_break_only_our_own_rules_compare_nothing(self) -> None:
        self.assertEqual(compare(f"{TRANSPOSE} out=int32[6]")[0], INCONCLUSIVE)

    def test_a_departure_does_not_cover_wrong_values(self) -> None:
        self.assert_fails(EXAMPLE_OF["pixel-layout"], spoiled(flip_last_bit), "element")

    def test_each_departure_is_documented_and_still_needed(self) -> None:
        page = (Path(__file__).resolve().parents[2] / "docs/pytorch.md").read_text()
        for departure in DEPARTURES:
            with self.subTest(departure.name):
                self.assertIn(f"`{departure.name}`", page)
                status, report = compare(EXAMPLE_OF[departure.name])
                self.assertEqual(status, AGREED)
                self.assertIn(f"1  {departure.name}: ", report)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
