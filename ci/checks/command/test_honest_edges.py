"""Honest kernels of ci/targets/numeric pass on values that the draws reach only once in a while."""

import os
from unittest import mock

from command import BUILD, CommandTest


class HonestEdges(CommandTest):
    def replay(self, kernel, case):
        (self.folder / "edge.cases").write_text(case + "\n")
        with mock.patch.dict(os.environ, STRIDEWISE_NUMERIC=kernel):
            return self.judge("replay", "--target", BUILD / "targets/numeric.so", "edge.cases")

    def test_the_shift_of_a_folded_norm_may_overflow_though_the_result_does_not(self):
        for weight, bias in (("-1e37", "3.39e38"), ("1e37", "-3.39e38")):
            case = (
                "_native_batch_norm_legit_no_training input=float32[1,1]:values[2]"
                f" weight=float32[1]:values[{weight}] bias=float32[1]:values[{bias}]"
                " running_mean=float32[1]:values[3] running_var=float32[1]:values[258]"
                " momentum=1.0 eps=0.5"
            )
            for kernel in ("batch_norm_folded", "batch_norm_plain"):
                with self.subTest(kernel=kernel, bias=bias):
                    self.assert_status(self.replay(kernel, case), 0)
