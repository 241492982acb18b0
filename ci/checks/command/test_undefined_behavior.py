"""A harmless UBSan report is a finding, and hides nothing that comes after it in the call."""

import os
from unittest import mock

from compiled import ADAPTERS, CompiledTest

CASE = "t_copy self=float32[2,3]"
BASELINE = ("--baseline", "known.toml")


class UndefinedBehavior(CompiledTest):
    def build(self, *options, overflows=1, compiler="clang++-19", **choices):
        source = ADAPTERS / "harmless_report.cpp"
        self.compile(source, f"-DOVERFLOWS={overflows}", *options, compiler=compiler, **choices)

    def run_gate(self, *words, seed=1):
        return self.gate("", *words, target="target.so", op="t_copy", cases=600, seed=seed)

    def kinds(self, run, status="new"):
        return sorted(each["kind"] for each in run.findings if each["status"] == status)

    def test_a_report_in_every_call_is_one_small_finding_that_replays(self):
        self.build()
        run = self.run_gate()
        finding = self.only_finding(run)
        self.assertEqual((finding["kind"], finding["flaky"]), ("undefined-behavior", False))
        self.assertIn("runtime error: signed integer overflow", finding["message"])
        self.assertEqual(finding["cause"], "harmless_report.cpp:15")
        self.assertRegex(finding["case"], r"self=float32\[1?\] ")
        self.assertEqual(
            [run.report[key] for key in ("held_back", "gaps", "notices")], [{}, [], []]
        )
        self.assertGreaterEqual(finding["hits"], 600)
        again = self.replay("", finding["case"], target="target.so")
        self.assertEqual(again.ids(), run.ids())

    def test_a_wrong_value_behind_it_is_found(self):
        for choices in [{}, {"compiler": "g++", "flags": ["--gcc"]}]:
            self.build("-DWRONG", **choices)
            self.assertEqual(self.kinds(self.run_gate()), ["undefined-behavior", "wrong-values"])

    def test_its_entry_in_a_baseline_excuses_nothing_else(self):
        self.build()
        self.assert_status(self.run_gate(*BASELINE, "--update-baseline"), 0)
        self.assert_status(self.run_gate(*BASELINE, seed=2), 0, "1 known")
        for bug, kind in [
            ("WRONG", "wrong-values"),
            ("OVERRUN", "memory-error"),
            ("SECOND_REPORT", "undefined-behavior"),
        ]:
            self.build(f"-D{bug}")
            run = self.run_gate(*BASELINE)
            self.assert_status(run, 1)
            self.assertEqual(self.kinds(run), [kind], run.out)
            self.assertEqual(self.kinds(run, "known"), ["undefined-behavior"])

    def test_a_loop_reports_once(self):
        self.build(overflows=1_000_000)
        finding = self.only_finding(self.replay("", CASE, target="target.so"))
        self.assertEqual([each["kind"] for each in finding["symptoms"]], ["undefined-behavior"])

    def test_a_call_that_cannot_go_on_says_how_to_let_it(self):
        def message():
            finding = self.only_finding(self.replay("", CASE, target="target.so"))
            self.assertEqual(finding["cause"], "harmless_report.cpp:15")
            return finding["message"]

        self.build("-DWRONG", "-fno-sanitize-recover=all")
        self.assertIn("build without -fno-sanitize-recover", message())
        self.build("-DWRONG")
        with mock.patch.dict(os.environ, UBSAN_OPTIONS="halt_on_error=1"):
            self.assertIn("take halt_on_error out of UBSAN_OPTIONS", message())
