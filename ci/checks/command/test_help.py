"""The command helps: examples, suggestions for mistypings, its version, and what it lacks."""

import os
import re
import shutil
import subprocess
from unittest import mock

from command import COMMAND, INSTRUMENTED, PLAIN, CommandTest

CASE = "permute_copy self=float32[2,3] dims=[1,0]"


class Help(CommandTest):
    def test_every_help_has_an_example_with_only_flags_that_exist(self):
        pending, seen = [()], 0
        while pending:
            verb = pending.pop()
            seen += 1
            text, example = self.run_command(*verb, "--help").out.split("Example:\n")
            self.assertIn(" ".join(("stridewise", *verb)), example)
            verbs = re.findall(r"^  (\w+) ", text.partition("Subcommands:")[2], re.MULTILINE)
            pending += [(*verb, each) for each in verbs]
            for flag in [] if verbs else re.findall(r" (--[\w-]+)", example):
                self.assertIn(flag, text, verb)
        self.assertGreater(seen, 15)

    def test_a_mistyping_gets_a_suggestion(self):
        for words, meant in [
            (("gate", "--sede", 5), "--seed"),
            (("gate", "-seed", 5), "--seed"),
            (("gate", "--no_corpus"), "--no-corpus"),
            (("gate", "--bugdet=5s"), "--budget"),
            (("replay", "--hlep"), "--help"),
            (("--verison",), "--version"),
            (("corpus", "format", "--chek", "."), "--check"),
            (("corpus", "minimise", "."), "minimize"),
            (("gate", "--stage", "propertis"), "properties"),
            (("list", "--op", "slice"), "slice_copy"),
            (("list", "--op", "aten::slice_cpy"), "slice_copy"),
            (("explain", "torch.ops.aten.permute_copy.default self=int8[]"), "permute_copy"),
            (("explain", CASE.replace("dims", "dim")), "dims"),
        ]:
            self.assert_status(self.run_command(*words), 2, f"did you mean '{meant}'?")

    def test_a_runtimes_name_is_taken(self):
        self.assert_status(self.run_command("explain", f"aten::{CASE}"), 0, "must be accepted")

    def test_a_count_of_one_is_not_plural(self):
        run = self.replay(
            "refuse_all",
            f"{CASE}\nflip self=int8[2] dims=[0]",
            *("--baseline", "known.toml", "--update-baseline", "--save", "saved"),
        )
        self.assert_status(run, 3, "1 case judged")
        self.assertNotRegex(run.out + run.err, r"\b1 (stored )?(cases|findings|that are)")

    def test_a_report_names_the_suite_and_the_build_of_the_target(self):
        report = self.replay("", CASE).report
        version = f"stridewise {report['version']} (commit {report['commit']})\n"
        self.assertEqual(self.run_command("--version").out, version)
        (self.folder / "other.so").write_bytes(PLAIN.read_bytes() + b"\0")
        other = self.replay("", CASE, target="other.so").report
        self.assertNotEqual(other["target_build"], report["target_build"])


class Installation(CommandTest):
    def test_a_command_that_was_parted_from_its_files_says_so(self):
        shutil.copy(COMMAND, self.folder)
        done = subprocess.run(
            ["./stridewise", "init", "mine"], cwd=self.folder, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, 3)
        self.assertIn("templates is missing", done.stderr)

    def test_a_missing_symbolizer_is_pointed_out(self):
        def stack():
            run = self.replay("read_past_end", CASE, target=INSTRUMENTED)
            return "\n".join(self.only_finding(run)["stack"])

        self.assertIn("target.cpp:", stack())
        with mock.patch.dict(os.environ, PATH=str(self.folder)):
            self.assertIn("if llvm-symbolizer were on the PATH", stack())
