"""A target that is linked with the server is judged as the same target is when it is loaded."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path
from subprocess import DEVNULL

from command import BUILD, COMMAND, PLAIN, CommandTest, environment

SERVER = BUILD / "targets/faulty_server"
SCALAR = "permute_copy self=float32[] dims=[]"
MATRIX = "permute_copy self=float32[3,5]:order[1,0] dims=[1,0]"


def processes_with(word):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += [path.parent.name] * (os.fsencode(word) in path.read_bytes())
        except OSError:
            continue
    return found


def comes_true(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.05)
    return False


class Server(CommandTest):
    def test_a_sound_target_passes_every_stage_whatever_it_prints(self):
        run = self.gate("chatter", target=SERVER)
        self.assert_status(run, 0)
        self.assertGreater(run.report["cases"], 2000)
        self.assertNotIn("runs", run.out + run.err)

    def test_each_fault_gives_the_finding_that_it_gives_in_a_library(self):
        refused = "permute_copy self=float32[3,5] dims=[1,0] out=int8[15,1]:dynamic"
        for fault, case in [
            *((fault, MATRIX) for fault in ("ignore_order", "extra_byte", "change_input")),
            *((fault, MATRIX) for fault in ("read_past_end", "read_before_start")),
            *((fault, SCALAR) for fault in ("exit", "null_pointer", "kill", "stack_overflow")),
            ("second_variant", MATRIX),
            ("resize_then_refuse", refused),
            ("refuse_negative", "permute_copy self=float32[3,5] dims=[-1,0]"),
            ("abort_on_empty", "permute_copy self=float32[0,5] dims=[1,0]"),
        ]:
            with self.subTest(fault):
                served, loaded = (
                    self.only_finding(self.replay(fault, case, target=target))
                    for target in (SERVER, PLAIN)
                )
                for key in ("id", "case", "message", "severity", "variant"):
                    self.assertEqual(served[key], loaded[key])
                if fault != "stack_overflow":  # which of its lines faults depends on the stack
                    self.assertEqual(served["stack"][:1], loaded["stack"][:1])

    def test_declared_padding_may_be_read(self):
        run = self.replay("read_past_end,declare_padding", MATRIX, target=SERVER)
        self.assert_status(run, 0)

    def test_deaths_and_hangs_hide_no_other_bug_and_go_into_a_baseline(self):
        faults = "abort_on_empty,hang,ignore_order"
        known = ("--baseline", "known.toml")
        run = self.gate(faults, *known, "--update-baseline", target=SERVER)
        self.assertEqual(
            run.ids("known"),
            [
                "permute_copy: crash when a tensor is empty",
                "permute_copy: does not finish when a tensor has rank 0",
                "permute_copy: wrong values when a tensor is not contiguous",
            ],
        )
        run = self.gate(f"{faults},refuse_negative", *known, target=SERVER, seed=2)
        self.assertEqual(run.ids(), ["permute_copy: refuses a valid call when dims is negative"])

    def test_runaway_memory_is_stopped(self):
        limits = ("--memory-mib", 200, "--max-case-mib", 1, "--timeout", "60s")
        run = self.replay("memory_hog", SCALAR, *limits, target=SERVER)
        self.assertIn("more memory", self.only_finding(run)["message"])

    def test_one_server_outlives_many_workers(self):
        runner = "echo >>starts; env"
        faults = "abort_on_empty,exit,ignore_order,refuse_negative"
        run = self.gate(faults, "--runner", runner, "--jobs", 1, target=SERVER)
        self.assertEqual(len(run.findings), 4, run.out)
        self.assertLessEqual(len((self.folder / "starts").read_text()), 2)

    def test_a_runner_gets_a_path_that_is_not_on_this_side(self):
        (self.folder / "board").mkdir()
        shutil.copy(SERVER, self.folder / "board/kernels")
        words = ("--target", "./kernels", "--runner", "env -C board")
        run = self.judge("replay", *words, "-", faults="ignore_order", stdin=MATRIX)
        self.assertIn("--runner 'env -C board'", self.only_finding(run)["replay"])
        self.assertEqual(run.report["options"]["runner"], "env -C board")
        run = self.run_command("shrink", *words, MATRIX, faults="ignore_order")
        self.assert_status(run, 1, "self=float32[2,2]:order[1,0]")
        self.assert_status(self.run_command("fuzz", *words, "--no-corpus", "--cases", 500), 0)
        corpus = self.folder / "twice.cases"
        corpus.write_text(f"{MATRIX}\n{MATRIX.replace('3,5', '3,6')}\n")
        self.assert_status(self.run_command("corpus", "minimize", *words, corpus), 0)
        self.assertEqual(len(corpus.read_text().splitlines()), 1)

    def test_a_server_that_hangs_does_not_outlive_the_command_however_that_ends(self):
        target = shutil.copy(SERVER, self.folder / "stuck")
        (self.folder / "one.cases").write_text(SCALAR)
        words = [COMMAND, "replay", "one.cases", "--timeout=1h", "--jobs=1", "--target=./stuck"]
        for number in (signal.SIGINT, signal.SIGKILL):
            # `timeout` stays as the server's parent, and makes a process group of its own.
            runner = (
                f"--runner=cd {self.folder}; timeout 600 env -i STRIDEWISE_FAULTS=sleep $PWD/stuck"
            )
            with subprocess.Popen(
                [*words, runner], cwd=self.folder, env=environment(), stdout=DEVNULL, stderr=DEVNULL
            ) as gate:
                self.assertTrue(comes_true(lambda: len(processes_with(target)) >= 3))
                time.sleep(0.5)
                gate.send_signal(number)
            self.assertTrue(comes_true(lambda: not processes_with(target)))
