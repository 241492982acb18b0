"""A bug that is known, to the baseline or to the run itself, hides no other."""

import subprocess
import tomllib

from command import INSTRUMENTED, CommandTest, environment

KNOWN = ("--baseline", "known.toml")


class BehindABaseline(CommandTest):
    def accept(self, faults, **options):
        run = self.gate(faults, *KNOWN, "--update-baseline", **options)
        self.assert_status(run, 0)
        return tomllib.loads((self.folder / "known.toml").read_text())["finding"]

    def new_behind(self, known, added, **options):
        """The findings that are new once `added` is on, where `known` alone passes."""
        self.accept(known, **options)
        self.assert_status(self.gate(known, *KNOWN, seed=2, **options), 0)
        run = self.gate(f"{known},{added}", *KNOWN, **options)
        self.assert_status(run, 1)
        return [each for each in run.findings if each["status"] == "new"]

    def test_an_entry_says_how_far_it_reaches(self):
        (entry,) = self.accept("wrong_complex128,two_variants")
        del entry["id"], entry["case"]
        self.assertEqual(
            entry,
            {
                "kind": "wrong-values",
                "severity": "critical",
                "calls": "valid",
                "dtypes": ["complex128"],
                "variants": ["first", "second"],
                "reason": "",
            },
        )

    def test_one_dtype_does_not_excuse_another(self):
        (new,) = self.new_behind("wrong_complex128", "wrong_int8")
        self.assertIn("self=int8[1]", new["case"])

    def test_one_variant_does_not_excuse_another(self):
        (new,) = self.new_behind("wrong_in_first_variant,two_variants", "second_variant")
        self.assertEqual(new["variant"], "second")
        case = "permute_copy self=float32[2] dims=[0]"
        run = self.replay("wrong_in_first_variant,second_variant", case, *KNOWN)
        self.assert_status(run, 1, "--variant second")

    def test_one_rank_does_not_excuse_another(self):
        (new,) = self.new_behind("wrong_at_rank_2", "wrong_at_rank_3")
        self.assertIn("self=float32[1,1,1]", new["case"])

    def test_an_accepted_invalid_call_does_not_excuse_an_overflow_under_its_rule(self):
        new = self.new_behind("accept_long_list", "long_list_overflows")
        self.assertEqual([each["severity"] for each in new], ["critical"])

    def test_a_milder_symptom_under_the_same_rule_is_excused(self):
        self.accept("long_list_aborts")
        run = self.gate("accept_long_list", *KNOWN)
        self.assert_status(run, 0)
        self.assertEqual({each["kind"] for each in run.findings}, {"accepted-invalid"})

    def test_an_extreme_integer_does_not_excuse_an_ordinary_large_size(self):
        (new,) = self.new_behind("accept_extreme", "overflow_if_long")
        self.assertEqual(new["title"], "permute_copy: writes out of bounds when a size is large")

    def test_an_abort_does_not_excuse_one_with_another_message(self):
        (new,) = self.new_behind("abort_on_size_3", "abort_on_size_5")
        self.assertEqual(new["cause"].split(": ", 1)[1], "odd tile in rank: N")

    def test_an_overflow_does_not_excuse_one_at_another_place(self):
        (new,) = self.new_behind("overflow_on_size_3", "overflow_on_size_5", target=INSTRUMENTED)
        self.assertIn("self=float32[5]", new["case"])

    def test_a_read_does_not_excuse_a_write_on_the_same_calls(self):
        self.accept("read_past_end")
        self.assert_status(self.gate("extra_byte", *KNOWN), 1, "new: permute_copy: writes out")

    def test_ignoring_the_inputs_order_does_not_excuse_a_bug_in_the_outs(self):
        (new,) = self.new_behind("ignore_order", "wrong_if_out_reordered")
        self.assertRegex(new["case"], r"self=float32\[1,1\] .* out=float32\[1,1\]:order")

    def test_a_class_of_input_in_which_every_case_fails_is_noted(self):
        self.accept("abort_on_rank_4")
        self.assert_status(
            self.gate("abort_on_rank_4", *KNOWN), 0, "case of channels-last-4d failed"
        )

    def test_a_fixed_entry_excuses_nothing(self):
        self.accept("wrong_at_rank_2")
        run = self.gate("swap_far_bools", *KNOWN)
        self.assertEqual((len(run.ids("fixed")), len(run.ids("new"))), (1, 1))

    def test_a_flaky_entry_excuses_only_about_its_rate(self):
        (new,) = self.new_behind("rarely_wrong", "often_wrong", cases=20000)
        self.assertTrue(new["flaky"])

    def test_a_common_hang_hides_no_overflow_and_what_is_held_back_is_said(self):
        self.accept("hang_on_small", cases=1000)
        run = self.gate("hang_on_small,overflow_on_3x3", *KNOWN, cases=8000)
        self.assertEqual(run.ids(), ["permute_copy: stray memory access"])
        self.assertRegex(run.out, r"not judged: \d+ cases, held back .* permute_copy: hangs")
        self.assertIn("enumerated to the end: 0/1", run.out)


class WithinOneRun(CommandTest):
    def test_aborts_are_told_apart_by_their_message(self):
        run = self.gate("abort_on_size_3,abort_on_size_5")
        self.assertCountEqual(
            [each["log"].split(":")[0] for each in run.findings],
            ["no kernel for size", "odd tile in rank"],
        )

    def test_sanitizer_reports_are_told_apart_by_their_place(self):
        run = self.gate("overflow_on_size_3,overflow_on_size_5", target=INSTRUMENTED)
        self.assertEqual(len({each["cause"] for each in run.findings}), 2, run.out)
        self.assertEqual(len(set(run.ids())), 2)

    def test_one_place_is_one_cause_in_two_operators(self):
        run = self.gate("overflow_on_size_3", "--op", "repeat", target=INSTRUMENTED)
        self.assertEqual(len({each["cause"] for each in run.findings}), 1, run.out)
        self.assertIn("in 2 operators: narrow_faults.cpp:", run.out)

    def test_a_title_names_each_dtype_that_fails(self):
        finding = self.only_finding(self.gate("wrong_int8,wrong_complex128"))
        self.assertEqual(
            finding["title"], "permute_copy: gives wrong values, in int8 and complex128"
        )

    def test_a_hang_and_a_crash_on_different_extreme_integers_both_show_and_replay(self):
        faults = "hang_on_extreme,exit_on_extreme"
        for seed in (1, 2):
            run = self.gate(faults, op="repeat", seed=seed)
            self.assertEqual({each["kind"] for each in run.findings}, {"timeout", "crash"})
        for finding in run.findings:
            done = subprocess.run(
                finding["replay"], shell=True, env=environment(faults), capture_output=True
            )
            self.assertEqual(done.returncode, 1, finding["replay"])

    def test_an_exhaustive_enumeration_with_cases_held_back_is_a_gap(self):
        words = ("--stage", "enumeration", "--exhaustive", *KNOWN, "--update-baseline")
        self.assert_status(self.gate("exit_on_rank_4", *words), 3, "it is not exhaustive")

    def test_fail_on_lets_only_lesser_findings_pass(self):
        for faults, level, status in [
            ("accept_long_list", "medium", 0),
            ("accept_long_list", "low", 1),
            ("refuse_negative", "high", 0),
            ("abort_on_empty", "high", 1),
            ("abort_on_empty", "critical", 0),
            ("accept_long_list,wrong_int8", "critical", 1),
        ]:
            with self.subTest(faults=faults, level=level):
                run = self.gate(faults, "--fail-on", level, "--fail-fast")
                self.assert_status(run, status, "new: ")
