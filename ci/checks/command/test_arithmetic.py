"""Operators that compute are judged by a bound, and a finding says how a result left it."""

import json
import re

from arithmetic import KNOWN, MANY_ONES, SUM, UPDATE, ArithmeticTest, sum_of

# Its error may be far larger than its result, so its bound would pass a 0.
CANCELLING = sum_of(1e30, 1, -1e30)


class Arithmetic(ArithmeticTest):
    def test_honest_kernels_pass(self):
        self.assert_status(self.replay("", MANY_ONES), 0, "1 case judged")
        for op in (SUM, "mean.dim", "exp"):
            with self.subTest(op):
                run = self.check_laws("", op=op)
                self.assert_status(run, 0, "150 cases judged")
                self.assertGreater(run.report["elements"]["compared"], 150)

    def test_a_narrow_accumulator_is_imprecise_and_the_message_says_how_and_why(self):
        finding = self.only_finding(self.replay("bfloat16_accumulator", MANY_ONES))
        self.assertEqual((finding["kind"], finding["severity"]), ("imprecise", "high"))
        self.assertEqual(finding["title"], f"{SUM}: is imprecise through a narrower type")
        count = int(re.search(r"self=float32\[(\d+)\]:values\[1\] ", finding["case"])[1])
        self.assertRegex(
            finding["message"],
            rf"^out\[\] holds 256, expected {count}, which is {count - 256} away, or \S+ ULPs; "
            "it matches a bfloat16 accumulator; 1 of 1 elements differ$",
        )

    def test_an_accumulator_that_takes_its_terms_unrounded_is_named_too(self):
        finding = self.only_finding(self.replay("bfloat16_accumulator", sum_of(2, 263)))
        self.assertEqual(finding["kind"], "imprecise")
        self.assertIn("it matches a bfloat16 accumulator", finding["message"])

    def test_a_lost_term_is_a_wrong_value_and_the_message_names_the_term(self):
        finding = self.only_finding(self.replay("drop_last_term", sum_of(1, 2, 4)))
        self.assertEqual((finding["kind"], finding["severity"]), ("wrong-values", "critical"))
        self.assertIn("holds 0, expected 1, which is 1 away", finding["message"])
        self.assertIn("it matches a result that leaves out the last term", finding["message"])

    def test_a_card_plots_each_error_and_marks_those_outside_the_bound(self):
        for fault, case, shown in [
            ("bfloat16_accumulator", MANY_ONES, 1),
            ("spoil_fifth", "exp self=float32[5]:values[1]", 5),
        ]:
            with self.subTest(fault):
                self.only_finding(self.replay(fault, case))
                page = (self.folder / "report/report.html").read_text()
                [plot] = re.findall(r'<figure class="errors">.*?</figure>', page, re.S)
                self.assertIn(f"1 of the {shown} shown is outside.</figcaption>", plot)
                marks = re.findall(r'<circle(?: class="(\w+)")?', plot)
                self.assertEqual(marks, [""] * (shown - 1) + ["wrong"])

    def test_the_report_counts_the_elements_that_were_compared_and_the_vacuous_ones(self):
        run = self.replay("", "\n".join([CANCELLING, MANY_ONES, "exp self=float32[3]"]))
        self.assert_status(run, 0, "5 compared, of which 20.0% had a vacuous bound")
        self.assertEqual(run.report["elements"], {"compared": 5, "vacuous": 1})
        elements = {each["name"]: each.get("elements") for each in run.report["operators"]}
        self.assertEqual(elements[SUM], {"float32": {"compared": 2, "vacuous": 1}})
        self.assertEqual(elements["exp"], {"float32": {"compared": 3, "vacuous": 0}})

    def test_the_elements_of_a_promoted_call_count_with_the_dtype_of_its_result(self):
        for first, second, result in [
            ("int32", "int32", "float32"),
            ("float16", "float32", "float32"),
            ("int32", "complex64", "complex64"),
            ("float32", "complex64", "complex64"),
            ("complex64", "int32", "complex64"),
        ]:
            case = f"div.Tensor self={first}[3]:values[6] other={second}[3]:values[2]"
            with self.subTest(case):
                run = self.judge("replay", "-", stdin=case)
                self.assert_status(run, 0)
                elements = {each["name"]: each.get("elements") for each in run.report["operators"]}
                self.assertEqual(list(elements["div.Tensor"]), [result])

    def test_explain_gives_a_close_bound_or_the_one_right_value(self):
        case = "exp self=float32[3]:values[1,nan,-inf]"
        [out] = json.loads(self.run_command("explain", "--json", case).out)["outs"]
        low, high = out["low"][0], out["high"][0]
        self.assertTrue(2.71827 < low < 2.718281828 < high < 2.71829, out)
        self.assertEqual((out["low"][1:], out["high"][1:]), (["nan", 0], ["nan", 0]))

        run = self.run_command("explain", case)
        self.assert_status(run, 0, "out[1] = nan\n    out[2] = 0\n")
        ends = re.search(r"out\[0\] = (\S+) to (\S+)", run.out).groups()
        for printed, end in zip(ends, (low, high), strict=True):
            self.assertAlmostEqual(float(printed), end, delta=2**-23)

    def test_a_run_in_which_no_bound_could_fail_does_not_pass(self):
        run = self.replay("", CANCELLING)
        self.assert_status(run, 3, "gap: no bound could have failed")
        self.assertEqual(run.report["elements"], {"compared": 1, "vacuous": 1})

    def test_vacuous_bounds_in_one_operator_are_a_gap_though_another_is_judged_well(self):
        # Drawn sums then have one element each, so the stored ones outnumber them.
        (self.folder / "known.toml").write_text(
            f'format = 1\n[[restriction]]\noperators = ["{SUM}"]\nwhen = "self.rank > 1"\n'
        )

        def gate_with_sums_around(size):
            cases = (sum_of(size, term, -size) for term in range(1, 501))
            (self.folder / "sums.cases").write_text("\n".join(cases))
            return self.judge(
                *("gate", "--target", self.library, "--op", SUM, "--op", "exp", *KNOWN),
                *("--corpus", "sums.cases", "--stage", "replay", "--stage", "properties"),
                *("--cases", 40, "--seed", 1, "--jobs", 1),
            )

        self.assert_status(gate_with_sums_around(1), 0)
        run = gate_with_sums_around(1e30)
        self.assert_status(run, 3)
        [gap] = run.report["gaps"]
        self.assertRegex(gap, rf"^{SUM}: in float32, the bound could have failed on only \d+ of 5")

    def test_a_result_that_changes_within_the_bound_is_a_finding(self):
        finding = self.only_finding(self.check_laws("alternate_order"))
        self.assertEqual(finding["kind"], "imprecise")
        self.assertEqual(finding["title"], f"{SUM}: gives other bits for the same call")
        self.assertIn("both results are within the bound", finding["message"])
        again = self.replay("alternate_order", finding["case"])
        self.assertEqual(again.ids(), [finding["id"]])

    def test_a_known_bug_on_a_nan_hides_no_bug_on_ordinary_inputs(self):
        # The known bug is in the first element, and the other comes after it.
        case = "exp self=float32[5]:values[nan,1,1,1,1]"
        self.assert_status(self.replay("lose_nan", case, *UPDATE), 0, "1 finding added")
        known = ["exp: wrong values on a NaN or an infinity"]
        run = self.check_laws("lose_nan", *KNOWN, op="exp")
        self.assert_status(run, 0)
        self.assertEqual(run.ids("known"), known)

        both = "lose_nan,spoil_fifth"
        for run in (self.replay(both, case, *KNOWN), self.check_laws(both, *KNOWN, op="exp")):
            self.assert_status(run, 1)
            self.assertEqual(run.ids("known"), known)
            [new] = [each for each in run.findings if each["status"] == "new"]
            self.assertEqual(new["title"], "exp: gives wrong values")
            self.assertIn("out[4] holds", new["message"])

    def test_a_known_slight_error_hides_no_gross_one_on_the_same_inputs(self):
        case = "exp self=float32[5]:values[1]"
        self.assert_status(self.replay("slightly_high", case, *UPDATE), 0)
        self.assertIn('"on ordinary inputs, slightly"', (self.folder / "known.toml").read_text())
        self.assert_status(self.replay("slightly_high", case, *KNOWN), 0)
        self.assert_status(
            self.replay("slightly_high,spoil_fifth", case, *KNOWN), 1, "out[4] holds"
        )

    def test_a_sum_that_vanishes_is_wrong_and_not_merely_imprecise(self):
        case = f"{SUM} self=float32[9000]:values[1] dim=[0] dtype=none"
        self.assertEqual(
            self.only_finding(self.replay("lose_long_rows", case))["kind"], "wrong-values"
        )

    def test_a_scalar_that_the_dtype_cannot_hold_still_has_a_result(self):
        for case, shown in [
            ("div.Scalar self=float16[1]:values[1024] other=65536", "0.015625"),
            ("add.Scalar self=uint8[1]:values[3] other=-1", "2"),
        ]:
            self.assert_status(self.run_command("explain", case), 0, f"out[0] = {shown}\n")

    def test_a_case_whose_bounds_would_take_too_long_is_refused(self):
        for case in ("mm self=float32[700,700] mat2=float32[700,700]", "any self=bool[9000000]"):
            self.assert_status(self.run_command("explain", case), 2, "--max-case-mib raises")
