"""The release script's verdict, with stand-ins for its parts, and the mutants that it samples."""

import json
import runpy
import shutil
import subprocess

from command import ROOT, CommandTest

STAND_INS = {
    "ci/power/coverage": "echo all lines",
    "ci/pytorch/compare": "echo a disagreement; exit 1",
    "ci/bench/footprint/measure": "echo no compiler >&2; exit 3",
    "ci/power/mutate": "true",
}


class Verdict(CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / ".gitignore").write_text("/build/\n")
        for name, body in STAND_INS.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(f"#!/bin/sh\n{body}\n")
            (self.folder / name).chmod(0o755)
        shutil.copy(ROOT / "ci/release", self.folder / "ci/release")
        identity = "-c user.name=test -c user.email=test@example.invalid"
        for words in ("init -q", "add -A", f"{identity} commit -qm parts"):
            subprocess.run(["git", *words.split()], cwd=self.folder, check=True)

    def release(self, *parts):
        return subprocess.run([self.folder / "ci/release", *parts], capture_output=True, text=True)

    def test_a_pass_names_its_commit_and_says_that_parts_were_left_out(self):
        done = self.release("coverage")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, r"(?s)all lines.*commit [0-9a-f]{40}.*not for a release")
        self.assertFalse(
            json.loads((self.folder / "build/verdict/release.json").read_text())["whole"]
        )

    def test_a_part_that_is_missing_could_not_run_or_said_nothing_is_inconclusive(self):
        for part in ("gate", "footprint", "mutation"):
            self.assertEqual(self.release("coverage", part).returncode, 3, part)

    def test_a_failure_outweighs_the_rest(self):
        self.assertEqual(self.release().returncode, 1)

    def test_a_tree_with_changes_cannot_pass(self):
        (self.folder / "new.cpp").touch()
        self.assertEqual(self.release("coverage").returncode, 3)

    def test_an_unknown_part_is_bad_usage(self):
        self.assertEqual(self.release("covrage").returncode, 2)


class Mutants(CommandTest):
    def setUp(self):
        super().setUp()
        self.module = runpy.run_path(str(ROOT / "ci/power/mutants.py"), run_name=__name__)

    def changed_lines(self, line):
        (self.folder / "one.cpp").write_text(line)
        return {mutant.after for mutant in self.module["mutants_of"](self.folder, "one.cpp")}

    def test_each_listed_excuse_is_for_a_mutant_of_the_library(self):
        listed = self.module["excuses"](ROOT)
        self.assertTrue(listed)
        for (file, after), (_, why) in listed.items():
            possible = {each.after for each in self.module["mutants_of"](ROOT, file)}
            self.assertTrue(after in possible, f"equivalent.toml is out of date: {file}: {after}")
            self.assertTrue(why)

    def test_each_kind_of_change_is_made(self):
        self.assertEqual(
            self.changed_lines("if (at < size - 1) return;"),
            {
                "if (at <= size - 1) return;",
                "if (at < size) return;",
                "if (at < size + 1) return;",
                "if (false && at < size - 1) return;",
            },
        )
        self.assertEqual(
            self.changed_lines("int64_t left = end / step;"),
            {"int64_t left = step / end;", "int64_t left = static_cast<int32_t>(end / step);"},
        )

    def test_comments_and_messages_are_left_alone(self):
        self.assertEqual(self.changed_lines('refuse("a < b");  // n - 1'), set())
