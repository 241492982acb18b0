"""Faults that small, dense, single calls do not show: each is found with no corpus, and replays.

STRIDEWISE_SEEDS lists the seeds. STRIDEWISE_LARGE adds the faults past 2^31 elements.
"""

import ast
import os
import re
import subprocess

from command import BUILD, ROOT, CommandTest

TARGET = BUILD / "targets/rare.so"
SEEDS = os.environ.get("STRIDEWISE_SEEDS", "1").split()


def faults_of(kind):
    """The operator of each."""
    table = (ROOT / "ci/targets/rare/faults.inc").read_text()
    rows = re.finditer(r"^FAULT\((\w+),(.*?)\)$", table, re.MULTILINE | re.DOTALL)
    fields = {row[1]: ast.literal_eval(f"({row[2]})") for row in rows}
    return {fault: each[1] for fault, each in fields.items() if each[0] == kind}


class RareFaults(CommandTest):
    def tearDown(self):
        os.environ.pop("STRIDEWISE_FAULT", None)

    def hunt(self, seed, *words):
        return self.judge(
            *("gate", "--target", TARGET, "--no-corpus", "--cases", 60000, "--seed", seed, *words),
            timeout=1200,
        )

    def replay_status(self, finding):
        return subprocess.run(
            finding["replay"], shell=True, capture_output=True, cwd=self.folder, check=False
        ).returncode

    def assert_each_is_found(self, kind):
        faults = faults_of(kind)
        self.assertGreater(len(faults), 1)
        for fault, operator in faults.items():
            # The large cases of each other operator would take minutes.
            words = ["--large", "--op", operator] if kind == "large" else []
            for seed in SEEDS:
                with self.subTest(fault=fault, seed=seed):
                    os.environ["STRIDEWISE_FAULT"] = fault
                    run = self.hunt(seed, "--fail-fast", *words)
                    self.assertEqual(run.status, 1, run.out[-600:])
                    finding = run.findings[0]
                    print(
                        fault, seed, f"{run.report['seconds']:.1f} s", finding["case"], flush=True
                    )
                    self.assertEqual(self.replay_status(finding), 1, finding["replay"])
                    del os.environ["STRIDEWISE_FAULT"]
                    self.assertEqual(self.replay_status(finding), 0, finding["replay"])

    def test_the_kernels_pass_without_a_fault(self):
        self.assert_status(self.hunt(SEEDS[0]), 0)

    def test_a_limit_on_a_size_or_a_product_is_found(self):
        self.assert_each_is_found("limit")

    def test_a_fast_path_for_thousands_of_elements_is_found(self):
        self.assert_each_is_found("fast-path")

    def test_a_fault_on_views_is_found(self):
        self.assert_each_is_found("view")

    def test_a_fault_on_particular_values_is_found(self):
        self.assert_each_is_found("value")

    def test_state_kept_between_calls_is_found(self):
        self.assert_each_is_found("state")

    def test_an_offset_past_int32_is_found(self):
        if not os.environ.get("STRIDEWISE_LARGE"):
            self.skipTest("it takes minutes and 8 GiB; ci/release runs it")
        self.assert_each_is_found("large")
