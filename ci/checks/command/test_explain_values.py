"""`explain --json` gives the values of a result when the case gives those of its inputs."""

import json

from command import CommandTest


class ExplainValues(CommandTest):
    def outs(self, case):
        run = self.run_command("explain", "--json", case)
        self.assert_status(run, 0)
        return json.loads(run.out)["outs"]

    def test_each_element_has_its_value_in_row_major_order(self):
        most = 2**64 - 1
        for case, dtype, values in [
            ("t_copy self=int8[2,2]:order[1,0]:values[1,2,3,-4]", "int8", [1, 3, 2, -4]),
            ("t_copy self=int8[2]:strides[3]:start[1]:values[5,6]", "int8", [5, 6]),
            (f"t_copy self=uint64[2]:values[{most},{most - 1}]", "uint64", [most, most - 1]),
            (
                "t_copy self=float16[4]:values[nan,inf,-inf,-0.0]",
                "float16",
                ["nan", "inf", "-inf", -0.0],
            ),
            ("t_copy self=float32[1]:values[0x3f800001]", "float32", [1 + 2**-23]),
            ("constant_pad_nd self=int8[1]:values[1] pad=[1,0] value=7", "int8", [7, 1]),
            (
                "copy_ self=int8[3]:values[0] src=float32[3]:values[-2.5,nan,300]",
                "int8",
                [-2, None, None],
            ),
            ("copy self=complex64[1]:values[0] src=int8[]:values[3]", "complex64", [[3.0, 0.0]]),
            (
                "copy self=float8_e4m3fn[2]:values[0] src=int16[2]:values[2,999]",
                "float8_e4m3fn",
                [2.0, None],
            ),
            ("empty size=[2]", "float32", [None, None]),
        ]:
            (out,) = self.outs(case)
            # As text, since -0.0 equals 0.
            self.assertEqual(
                repr((out["dtype"], out["low"], out["high"])), repr((dtype, values, values)), case
            )

    def test_each_out_of_a_list_has_its_own(self):
        outs = self.outs("unbind_copy self=bool[2]:values[1,0]")
        self.assertEqual([out["low"] for out in outs], [[1], [0]])

    def test_there_are_none_unless_every_input_has_values(self):
        outs = self.outs("copy self=int8[1]:values[1] src=int8[1]")
        self.assertEqual(outs, [{"sizes": [1], "sources": [1]}])

    def test_the_result_of_an_operator_that_works_in_place_is_self(self):
        run = self.run_command("explain", "copy_ self=int8[2] src=int16[]")
        self.assert_status(run, 0, "self is int8[2]\n    self[0] = src[]\n    self[1] = src[]\n")
