"""Servers as users build them: for this machine, for another, and with sanitizers."""

import os
import subprocess
from unittest.mock import patch

from command import BUILD, ROOT, CommandTest

SOURCE = ROOT / "ci/checks/command/served_target.c"
CASE = "clone self=float32[3,7]"
STRICT = ("-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Werror", "-g", "-O1")


class ServerBuilds(CommandTest):
    def build(self, *compiler):
        sources = (BUILD / "server/server.c", SOURCE, "-I", BUILD / "include", "-lm", "-pthread")
        words = [*compiler, *STRICT, *sources, "-o", "kernels"]
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    def plant(self, fault):
        self.enterContext(patch.dict(os.environ, FAULT=fault))

    def gate_with(self, fault, *words):
        self.plant(fault)
        return self.gate("", "--jobs", 1, *words, target="kernels", op="clone", cases=1500)

    def replay_with(self, fault, *words):
        self.plant(fault)
        return self.replay("", CASE, *words, target="kernels")

    def check_faults_are_shrunk_and_replay(self, *words):
        self.assert_status(self.gate_with("", *words), 0)
        finding = self.only_finding(self.gate_with("past_four", *words))
        self.assertEqual(finding["kind"], "wrong-values")
        self.assertIn("self=float32[5] ", finding["case"])
        for fault, status in (("past_four", 1), ("", 0)):
            self.plant(fault)
            done = subprocess.run(
                finding["replay"], shell=True, cwd=self.folder, capture_output=True
            )
            self.assertEqual(done.returncode, status, done.stdout + done.stderr)

        finding = self.only_finding(self.replay_with("read_past_end", *words))
        self.assertIn("past the end of self", finding["message"])
        self.assertRegex(finding["stack"][0], r"copy at served_target.c:\d+")
        for fault, message in (
            ("rounding", "left the"),
            ("rounding_on_load", "when it was loaded"),
        ):
            self.assertIn(message, self.only_finding(self.replay_with(fault, *words))["message"])

    def test_a_fault_in_a_native_server_is_shrunk_and_its_replay_line_works(self):
        self.build("gcc")
        self.check_faults_are_shrunk_and_replay()

    def test_a_fault_in_an_aarch64_server_is_shrunk_and_its_replay_line_works(self):
        self.build("aarch64-linux-gnu-gcc", "-static")
        self.check_faults_are_shrunk_and_replay("--runner", "qemu-aarch64")

    def test_results_that_are_returned_are_judged(self):
        self.build("gcc")
        self.assert_status(self.replay_with("returns"), 0)
        self.assertEqual(
            self.only_finding(self.replay_with("returns_late"))["kind"], "wrong-values"
        )

    def test_starting_is_not_charged_to_a_call(self):
        self.build("gcc")
        self.assert_status(self.replay_with("slow_start", "--timeout", "50ms", "--jobs", 1), 0)

    def test_a_sanitizers_report_is_read(self):
        for compiler, sanitizer, fault, message in [
            ("clang-19", "memory", "unset", "MemorySanitizer: use-of-uninitialized-value"),
            ("clang-19", "address", "heap_overflow", "heap-buffer-overflow, WRITE"),
            ("gcc", "address", "heap_overflow", "heap-buffer-overflow, WRITE"),
        ]:
            with self.subTest(compiler=compiler, sanitizer=sanitizer):
                self.build(compiler, f"-fsanitize={sanitizer}")
                self.assert_status(self.replay_with(""), 0, f"sanitizers: {sanitizer};")
                finding = self.only_finding(self.replay_with(fault))
                self.assertEqual(finding["kind"], "memory-error")
                self.assertIn(message, finding["message"])
