"""The self-test finds a sample of the planted faults, and says so when it misses one."""

import json
import re
import shutil
import subprocess

from command import BUILD, COMMAND, PLAIN, ROOT, CommandTest

# One of each kind, most of them needing two conditions at once.
SAMPLE = [
    "permute_channels_last_3d",
    "slice_scatter_same_order",
    "cat_checks_two",
    "roll_far_negative",
    "narrow_empty_unchecked",
    "flip_refuses_scalar",
    "repeat_wrapped_size",
    "permute_byte_mask",
    "empty_layout_at_old_sizes",
    "pad_value_one_past",
    "permute_byte_tile_edge",
    "cat_overlap_with_first",
    "permute_order_by_sum",
    "view_drops_block_tail",
]

TABLE = re.findall(
    r'^FAULT\((\w+), "(\S+)", "(\S+)", (\d)',
    (ROOT / "ci/targets/planted/faults.inc").read_text(),
    re.MULTILINE,
)


class SelfTest(CommandTest):
    def test_a_sample_of_every_kind_is_found_and_shrunk(self):
        # The budget is far more than it takes, so that a slow machine misses nothing.
        run = self.judge("selftest", "--gate-only", "--seed", 1, "--budget", "5m", *SAMPLE)
        self.assert_status(run, 0, f"found {len(SAMPLE)} of {len(SAMPLE)}")
        planted = {each["name"]: each for each in run.report["planted"]}
        self.assertEqual({each["kind"] for each in planted.values()}, {row[2] for row in TABLE})
        self.assertNotIn(None, [each["found_seconds"] for each in planted.values()])
        self.assertEqual(planted["permute_byte_tile_edge"]["shrunk_elements"], 17 * 16)
        self.assertLessEqual(planted["repeat_wrapped_size"]["shrunk_elements"], 8)

    def test_a_miss_fails_and_has_no_time(self):
        # Beside this copy of the command, kernels with no fault stand in for the planted ones.
        shutil.copy(COMMAND, self.folder)
        (self.folder / "targets").mkdir()
        shutil.copy(PLAIN, self.folder / "targets/planted.so")
        words = ["selftest", "--gate-only", "--budget=1s", "--report=.", "cat_checks_two"]
        done = subprocess.run(
            ["./stridewise", *words], cwd=self.folder, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, 1, done.stdout + done.stderr)
        self.assertIn("MISSED", done.stdout)
        report = json.loads((self.folder / "report.json").read_text())
        self.assertIsNone(report["planted"][0]["found_seconds"])

    def test_a_third_of_the_faults_need_two_conditions(self):
        self.assertGreaterEqual(len(TABLE), 40)
        self.assertGreaterEqual(3 * sum(row[3] == "2" for row in TABLE), len(TABLE))

    def test_an_engine_that_cannot_reach_a_fault_has_no_time(self):
        run = self.judge("selftest", "--seed", 1, "--budget", "1s", "cat_17_tensors")
        engines = run.report["planted"][0]["engines"]
        self.assertEqual(
            list(engines), ["survey", "enumeration", "properties", "limits", "fuzzing"]
        )
        self.assertIsNotNone(engines["survey"])
        self.assertIsNone(engines["enumeration"])

    def test_the_list_has_every_fault(self):
        lines = self.run_command("selftest", "--list").out.splitlines()
        self.assertEqual([line.split()[0] for line in lines], [row[0] for row in TABLE])

    def test_a_mistyped_fault_is_bad_usage(self):
        run = self.run_command("selftest", "cat_17_tensor")
        self.assert_status(run, 2, "did you mean 'cat_17_tensors'")
        self.assert_status(self.run_command("selftest", "--op", "gather"), 2, "no fault")

    def test_with_no_fault_the_planted_kernels_pass(self):
        run = self.judge(
            *("gate", "--target", BUILD / "targets/planted.so", "--no-corpus"),
            *("--stage", "survey", "--seed", 1),
        )
        self.assert_status(run, 0, "verdict: pass")
        self.assertEqual(
            {each["name"] for each in run.report["operators"]}, {row[1] for row in TABLE}
        )


class Depth(CommandTest):
    def test_fail_fast_stops_at_a_new_finding_but_not_at_a_known_one(self):
        run = self.gate("ignore_order,accept_duplicate", "--fail-fast", "--jobs", 1)
        self.only_finding(run)
        self.assertIn("stopped at its first new finding", run.out)
        self.gate("ignore_order", "--baseline", "known.toml", "--update-baseline")
        self.assert_status(self.gate("ignore_order", "--baseline", "known.toml", "--fail-fast"), 0)

    def test_an_exhaustive_enumeration_finishes_its_deep_scope_whatever_the_budget(self):
        run = self.judge(
            "gate", "--op", "stack", "--stage", "enumeration", "--exhaustive", "--cases", 1
        )
        self.assert_status(run, 0, "enumerated to the end: 1/1")
        self.assertEqual(
            run.report["operators"][0]["enumeration"],
            {"max_rank": 4, "max_size": 3, "finished": True},
        )
        self.assertGreater(run.report["cases"], 15_000)
