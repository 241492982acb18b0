"""The gate outlives whatever a target does, and tells its bugs apart."""

import json
import signal
import subprocess
from pathlib import Path

from command import COMMAND, INSTRUMENTED, PLAIN, CommandTest, environment

BEHIND = "permute_copy: wrong values when a tensor is not contiguous"
SIX_BUGS = "ignore_order,accept_duplicate,extra_byte_if_narrow,refuse_negative,abort_on_empty,hang"


class Survival(CommandTest):
    def test_each_way_not_to_return_is_named_and_hides_no_other_bug(self):
        for fault, kind, message in [
            ("exit", "crash", "exited with status 0"),
            ("throw", "crash", "threw an exception: no dimension \\x1b[31m<0>"),
            ("null_pointer", "crash", "SIGSEGV"),
            ("kill", "crash", "SIGKILL"),
            ("stack_overflow", "crash", "SIGSEGV"),
            ("hang", "timeout", "no answer"),
            ("sleep", "timeout", "no answer"),
            ("flood", "timeout", "no answer"),
        ]:
            with self.subTest(fault):
                run = self.gate(f"{fault},ignore_order")
                self.assertEqual(len(run.findings), 2, run.out)
                self.assertIn(BEHIND, run.ids())
                (finding,) = (each for each in run.findings if each["id"] != BEHIND)
                self.assertEqual(finding["kind"], kind)
                self.assertIn(message, finding["message"])
                self.assertIn("self=float32[] ", finding["case"])
                self.assertLess(len(run.out + run.err), 5000)

    def test_undefined_behavior_counts_even_in_a_target_built_to_recover(self):
        finding = self.only_finding(self.gate("signed_overflow", target=INSTRUMENTED))
        self.assertEqual(finding["kind"], "undefined-behavior")

    def test_runaway_memory_is_stopped(self):
        limits = ("--memory-mib", 200, "--max-case-mib", 1, "--timeout", "60s")
        run = self.replay("memory_hog", "permute_copy self=float32[] dims=[]", *limits)
        self.assertIn("more memory", self.only_finding(run)["message"])

    def test_an_abort_with_a_lock_held_is_not_taken_for_a_hang(self):
        run = self.gate("hold_lock,abort_on_empty")
        self.assertEqual(run.ids(), ["permute_copy: crash when a tensor is empty"])

    def test_a_talkative_target_passes_quietly(self):
        run = self.gate("chatter")
        self.assert_status(run, 0)
        self.assertNotIn("runs", run.out + run.err)

    def test_a_failure_that_does_not_recur_is_kept_as_flaky(self):
        finding = self.only_finding(self.gate("flaky"))
        self.assertEqual((finding["id"], finding["flaky"]), ("permute_copy: flaky crash", True))

    def test_a_death_that_no_trait_describes_is_one_finding_and_skips_little_else(self):
        run = self.gate("exit_on_rank_4,refuse_negative", cases=20000)
        self.assertEqual(
            run.ids(),
            ["permute_copy: crash", "permute_copy: refuses a valid call when dims is negative"],
        )
        stages = run.report["operators"][0]["stages"].values()
        self.assertLess(sum(counts["skipped"] for counts in stages), 10000)

    def test_six_bugs_in_one_operator_are_the_same_six_findings_on_five_seeds(self):
        for seed in range(1, 6):
            self.assertEqual(
                self.gate(SIX_BUGS, cases=20000, seed=seed).ids(),
                [
                    "permute_copy: crash when a tensor is empty",
                    "permute_copy: does not finish when a tensor has rank 0",
                    "permute_copy: mishandles a call that breaks dims.duplicate",
                    "permute_copy: refuses a valid call when dims is negative",
                    "permute_copy: stray memory access when the dtype is not float32",
                    BEHIND,
                ],
                f"seed {seed}",
            )

    def test_an_interrupt_writes_the_report_and_leaves_no_process(self):
        words = [
            "gate",
            "--no-corpus",
            "--target",
            PLAIN,
            "--budget",
            "1h",
            "--report",
            self.folder,
        ]
        with subprocess.Popen(
            [COMMAND, *words], env=environment(), stdout=subprocess.PIPE, stderr=subprocess.PIPE
        ) as gate:
            self.assertIn(b"survey", gate.stderr.readline())
            gate.send_signal(signal.SIGINT)
            gate.communicate(timeout=60)
        self.assertEqual(gate.returncode, 3)
        report = json.loads((self.folder / "report.json").read_text())
        self.assertEqual(report["gaps"], ["the run was interrupted"])
        self.assertGreater(report["cases"], 0)
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            try:
                self.assertNotIn(bytes(self.folder), path.read_bytes())
            except OSError:
                continue
