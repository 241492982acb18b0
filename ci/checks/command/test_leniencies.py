"""A leniency widens the bounds of the operators that it names, wherever it is declared."""

import os
import re
import tomllib
from unittest.mock import patch

from arithmetic import KNOWN, MANY_ONES, SUM, UPDATE, ArithmeticTest, sum_of

NARROW = "bfloat16_accumulator"
REASON = "The hardware has no wider type."

# In bfloat16 the term is 0.96875, and the bound that allows for that is far from vacuous.
ROUNDED_SUM = sum_of(0.97)
ROUNDED_MEAN = ROUNDED_SUM.replace(SUM, "mean.dim")


def baseline_with(operator, allows):
    return f"""format = 1

[[leniency]]
operators = ["{operator}"]
allows = "{allows}"  # until the next chip
reason = "{REASON}"
"""


def declared(operator, allows):
    return patch.dict(os.environ, LENIENT=operator, ALLOWS=allows, REASON=REASON)


class Leniencies(ArithmeticTest):
    def setUp(self):
        super().setUp()
        self.baseline = self.folder / "known.toml"

    def check_only_the_sum_may_be_narrow(self, *words, target=None):
        run = self.replay(NARROW, ROUNDED_SUM, *words, target=target)
        notice = f'judged with the leniency "bfloat16": {SUM}; {REASON}'
        self.assert_status(run, 0, f"note: {notice}")
        self.assertIn(notice, run.report["notices"])

        run = self.replay(NARROW, f"{ROUNDED_SUM}\n{ROUNDED_MEAN}", *words, target=target)
        finding = self.only_finding(run)
        self.assertEqual((finding["operator"], finding["kind"]), ("mean.dim", "imprecise"))

        run = self.replay(f"{NARROW},drop_last_term", ROUNDED_SUM, *words, target=target)
        self.assertEqual(self.only_finding(run)["kind"], "wrong-values")

    def test_without_one_a_narrow_sum_fails_and_there_is_no_notice(self):
        for target in (self.library, self.server):
            run = self.replay(NARROW, ROUNDED_SUM, target=target)
            self.assertEqual(self.only_finding(run)["kind"], "imprecise")
            self.assertNotIn("leniency", run.out)

    def test_an_adapter_declares_one(self):
        with declared(SUM, "bfloat16"):
            self.check_only_the_sum_may_be_narrow()
            self.assert_status(self.check_laws(NARROW), 0)

    def test_a_server_passes_on_what_its_adapter_declares(self):
        with declared(SUM, "bfloat16"):
            self.check_only_the_sum_may_be_narrow("--runner", "env", target=self.server)

    def test_a_baseline_declares_one(self):
        self.baseline.write_text(baseline_with(SUM, "bfloat16"))
        self.check_only_the_sum_may_be_narrow(*KNOWN)
        self.check_only_the_sum_may_be_narrow(*KNOWN, target=self.server)

    def test_varying_lets_a_result_change_but_only_within_the_bound(self):
        with declared(SUM, "varying"):
            self.assert_status(self.check_laws("alternate_order"), 0, 'leniency "varying"')
            finding = self.only_finding(self.check_laws("alternate_order", op="mean.dim"))
            self.assertEqual(finding["title"], "mean.dim: gives other bits for the same call")
            finding = self.only_finding(self.replay(NARROW, MANY_ONES))
            self.assertIn("bfloat16 accumulator", finding["message"])

    def test_a_mistake_in_one_is_pointed_out_and_nothing_is_judged(self):
        for operator, allows, problem in [
            (SUM, "float8", "expected one of own-dtype, float32, float16, bfloat16"),
            ("expp", "bfloat16", "unknown operator 'expp'; did you mean 'exp'?"),
            ("*", "bfloat16", "it must name each operator"),
            ("flip", "bfloat16", "flip does no arithmetic"),
        ]:
            message = f'in the leniency "{allows}": {problem}'
            with self.subTest(problem):
                self.baseline.write_text(baseline_with(operator, allows))
                words = ("replay", "--target", self.library, *KNOWN, "-")
                run = self.run_command(*words, stdin=ROUNDED_SUM)
                self.assert_status(run, 2, f"known.toml:3: {message}")
                for target in (self.library, self.server):
                    with declared(operator, allows):
                        run = self.replay("", ROUNDED_SUM, target=target)
                    self.assert_status(run, 3, f"the target's declaration is wrong: {message}")
                    self.assertEqual(run.report["cases"], 0)

    def test_one_needs_a_reason(self):
        self.baseline.write_text(re.sub(r"reason = .*", "", baseline_with(SUM, "bfloat16")))
        run = self.run_command("replay", "--target", self.library, *KNOWN, "-", stdin=ROUNDED_SUM)
        self.assert_status(run, 2, "it needs a reason")

    def test_an_update_keeps_one_as_it_was_written_while_findings_come_and_go(self):
        written = baseline_with(SUM, "bfloat16")
        self.baseline.write_text(written)
        for faults, operators in [(NARROW, ["mean.dim"]), ("", [])]:
            self.assert_status(self.replay(faults, f"{ROUNDED_SUM}\n{ROUNDED_MEAN}", *UPDATE), 0)
            text = self.baseline.read_text()
            self.assertIn(written, text)
            entries = tomllib.loads(text).get("finding", [])
            self.assertEqual([each["case"].split()[0] for each in entries], operators)
