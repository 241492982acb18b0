"""The release script's verdict, with stand-ins for its parts, and the mutants that it samples."""

import json
import os
import shutil
import subprocess
import sys
from unittest import mock

from command import ROOT, CommandTest

sys.path.append(str(ROOT / "ci/checks/power"))
from mutants import Mutant, excuses, library_files, mutants_of
from score import Outcome, Score
from trial import TESTED, complaint_of_tests, operators_nearest

STAND_INS = {
    "ci/checks/power/coverage": "echo enumerated to the end: 2/3; echo noise; echo all lines",
    "ci/checks/pytorch": "echo a disagreement; exit 1",
    "ci/bench/footprint/measure": "echo no compiler >&2; exit 3",
    "ci/checks/power/mutate": "true",
    "ci/checks/oss-fuzz": "echo run >>build/runs; wc -l <build/runs; exit ${STATUS:-0}",
    "ci/checks/machines/fmt": "echo edited | tee new.cpp",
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
        self.commit()

    def commit(self):
        identity = "-c user.name=test -c user.email=test@example.invalid"
        for words in ("init -q", "add -A", f"{identity} commit -qm parts"):
            subprocess.run(["git", *words.split()], cwd=self.folder, check=True)

    def release(self, *parts):
        return subprocess.run([self.folder / "ci/release", *parts], capture_output=True, text=True)

    def test_a_pass_names_its_commit_and_says_that_parts_were_left_out(self):
        done = self.release("coverage")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, r"(?s)2/3; all lines.*commit [0-9a-f]{40}.*not for a release")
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

    def runs_after(self, *words):
        self.release(*words, "oss-fuzz")
        return len((self.folder / "build/runs").read_text().split())

    def test_a_resumed_run_keeps_the_passes_of_its_commit_and_runs_the_rest(self):
        self.assertEqual(self.runs_after(), 1)
        done = self.release("--resume", "oss-fuzz", "coverage")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, r"(?s)all lines.*oss-fuzz +\| pass .*\| 1 \|")
        self.assertEqual(self.runs_after(), 2)

    def test_a_resumed_run_does_not_hide_a_failure_that_would_not_come_again(self):
        with mock.patch.dict(os.environ, STATUS="1"):
            self.release("oss-fuzz")
        self.assertEqual(self.release("--resume", "oss-fuzz").returncode, 1)

    def test_a_resumed_run_tries_an_inconclusive_part_again(self):
        with mock.patch.dict(os.environ, STATUS="3"):
            self.assertEqual(self.release("oss-fuzz").returncode, 3)
        self.assertEqual(self.release("--resume", "oss-fuzz").returncode, 0)

    def test_a_resumed_run_keeps_no_pass_of_another_tree(self):
        self.assertEqual(self.runs_after(), 1)
        (self.folder / "new.cpp").touch()
        self.assertEqual([self.runs_after("--resume") for _ in range(2)], [2, 3])
        self.commit()
        self.assertEqual(self.runs_after("--resume"), 4)

    def test_a_pass_is_not_kept_if_the_tree_changed_under_it(self):
        for _ in range(2):
            self.assertEqual(self.release("--resume", "fmt").returncode, 3)
            (self.folder / "new.cpp").unlink()

    def test_an_unknown_part_is_bad_usage(self):
        self.assertEqual(self.release("covrage").returncode, 2)


class Mutants(CommandTest):
    def changed_lines(self, line):
        (self.folder / "one.cpp").write_text(line)
        return {mutant.after for mutant in mutants_of(self.folder, "one.cpp")}

    def test_each_listed_excuse_is_for_a_mutant_of_the_library(self):
        listed = excuses(ROOT)
        self.assertTrue(listed)
        for (file, after), (_, why) in listed.items():
            possible = {each.after for each in mutants_of(ROOT, file)}
            self.assertTrue(after in possible, f"equivalent.toml is out of date: {file}: {after}")
            self.assertTrue(why)

    def test_each_file_of_the_kernels_has_its_operators(self):
        for file in library_files(ROOT):
            if file.startswith("lib/ops/") and file.endswith(".cpp"):
                self.assertTrue(operators_nearest(file), file)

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

    def test_a_mistake_in_the_options_is_refused_at_once(self):
        (self.folder / "log").write_text('{"a": 1}')
        for words in ("lib/ops/ca", "--count=0", "--jobs=0", f"--survivors-of={self.folder}/log"):
            done = subprocess.run(["ci/checks/power/mutate", words], cwd=ROOT, capture_output=True)
            self.assertEqual(done.returncode, 2, done.stderr)

    def test_comments_and_messages_are_left_alone(self):
        self.assertEqual(self.changed_lines('refuse("a < b");  // n - 1'), set())


class TestRound(CommandTest):
    def complaint_of(self, body):
        test = self.folder / "api_test"
        test.write_text(f"#!/bin/sh\n{body}\n")
        test.chmod(0o755)
        return complaint_of_tests([test], TESTED)

    def test_a_test_that_fails_or_traps_kills(self):
        self.assertIsNone(self.complaint_of("echo '[ RUN  ] A.b'"))
        for end in ("echo '[ FAILED ] A.b'; echo '[ RUN ] A.c'; exit 1", "kill -ILL $$"):
            self.assertEqual(self.complaint_of(f"echo '[ RUN  ] A.b'; {end}"), "api_test: A.b")

    def test_a_program_that_ran_no_test_or_was_killed_gives_no_verdict(self):
        for body in ("true", "exit 1", "echo '[ RUN  ] A.b'; kill -9 $$"):
            self.assertRaises(RuntimeError, self.complaint_of, body)


class MutationScore(CommandTest):
    PLAIN = Mutant("one.cpp", 1, "comparison", "a < b", "a <= b")
    LISTED = Mutant("one.cpp", 2, "comparison", "c < d", "c <= d")
    KILLS = [Outcome(PLAIN, killed_by="crash")] * 19

    def status_of(self, *outcomes):
        score = Score({self.LISTED.key: ("equivalent", "c is never d")}, self.folder / "log")
        for outcome in outcomes:
            score.add(outcome)
        return score.conclude()

    def test_the_goal_is_for_the_mutants_that_are_not_listed(self):
        survivor = Outcome(self.PLAIN)
        self.assertEqual(self.status_of(*self.KILLS, survivor, Outcome(self.LISTED)), 0)
        self.assertEqual(self.status_of(*self.KILLS[1:], survivor), 1)

    def test_a_listed_mutant_that_dies_fails_the_run(self):
        self.assertEqual(self.status_of(*self.KILLS, Outcome(self.LISTED, killed_by="crash")), 1)

    def test_a_gate_that_could_not_run_or_nothing_to_count_is_inconclusive(self):
        self.assertEqual(self.status_of(*self.KILLS, Outcome(self.PLAIN, trouble="no memory")), 3)
        self.assertEqual(self.status_of(Outcome(self.LISTED)), 3)
