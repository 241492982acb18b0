"""The verbs of `corpus` change what they are asked to, and keep regressions and comments."""

import json
import os
import shlex
import subprocess

from command import INSTRUMENTED, PLAIN, CommandTest
from reported import INCLUDE

A = "permute_copy self=float32[2,3] dims=[1,0]"
A_RESPELT = "permute_copy dims=[1, 0] self=Float32[2,3] out=float32[3,2]"
B = "repeat self=int8[2] repeats=[3]"
C = "flip self=int8[2] dims=[0]"

# It stands in for somebody who saves the corpus while its cases run.
EDITING_TARGET = r"""
#include <stridewise/target.h>
#include <fstream>
static StridewiseAnswer call(StridewiseCall* call) {
  std::ofstream("c/a.cases", std::ios::app) << "# typed meanwhile\n";
  return stridewise_refuse(call, "busy");
}
const StridewiseTarget* stridewise_target() {
  static const char* const operators[] = {"permute_copy", nullptr};
  static StridewiseTarget target{};
  target.version = STRIDEWISE_TARGET_VERSION;
  target.name = "editor";
  target.operators = operators;
  target.call = call;
  return &target;
}
"""


def permutes(sizes):
    return "".join(f"permute_copy self=float32[{size},3] dims=[1,0]\n" for size in sizes)


class CorpusTest(CommandTest):
    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def corpus(self, *words, **options):
        return self.run_command("corpus", *words, **options)


class Add(CorpusTest):
    def test_cases_come_from_words_files_and_standard_input_once_each(self):
        self.write("c/deep/old.cases", A)
        self.write("new.cases", f"{A_RESPELT}\n{B}\n{B}\n")
        run = self.corpus("add", "--to", "c", "new.cases", "-", *C.split(), stdin=B)
        self.assert_status(run, 0, "added 2 of 5 cases")
        self.assertEqual(self.read("c/added.cases"), f"{B}\n{C}\n")

    def test_comments_come_along_even_with_a_case_that_is_there(self):
        self.write("c.cases", f"{A}\r\n{B}")
        self.write("new.cases", f"# above\n{A}\n{B}\n{C} # beside\n\n# last\n")
        for _ in range(2):
            self.assert_status(self.corpus("add", "--to", "c.cases", "new.cases"), 0)
            self.assertEqual(
                self.read("c.cases").split("\r\n"),
                [A, B, "", "# above", A, f"{C}  # beside", "", "# last", ""],
            )

    def test_an_artifact_becomes_a_protected_case(self):
        self.write("c/fuzzed.cases", f"{A}\n")
        self.write("found/crash-0a1b", A)
        self.write("found/7f3e", f"{B}\n")
        self.write("found/notes.txt", "not cases")
        for _ in range(2):
            self.assert_status(self.corpus("add", "--to", "c", "found"), 0)
            self.assertEqual(self.read("c/added.cases"), f"{B}\n{A}  # from crash-0a1b\n")

    def test_bad_input_adds_nothing(self):
        self.write("c.cases", f"{A}\n")
        self.write("crash-1", "\0\1")
        self.write("crash-2", "")
        for words, status, message in [
            (("--to", "c.cases", B, "crash-1"), 2, "crash-1:1:1: expected UTF-8"),
            (("--to", "c.cases", f"{B}\nrepeat self=int8[2]"), 2, "<argument>:2:20: expected"),
            (("--to", "c.cases", B, "absent"), 2, "absent: no such file"),
            (("--to", "c.cases", "crash-2"), 3, "found no cases"),
            (("--to", "crash-2", B), 2, "a folder or a .cases file"),
        ]:
            self.assert_status(self.corpus("add", *words), status, message)
            self.assertEqual(self.read("c.cases"), f"{A}\n")


class Format(CorpusTest):
    def test_it_gives_one_form_and_keeps_each_comment_in_its_place(self):
        typed = "\ufeff  # café \r\n\r\nrepeat  repeats=[ 3 ] self=INT8[2]\t#why # not\r# end"
        self.write("c/a.cases", typed)
        self.assert_status(self.corpus("format", "--check", "c"), 1, "would format c/a.cases")
        self.assertEqual(self.read("c/a.cases"), typed)
        self.assert_status(self.corpus("format", "c"), 0)
        self.assertEqual(self.read("c/a.cases"), f"# café\n\n{B}  #why # not\n# end\n")
        self.assert_status(self.corpus("format", "--check", "c"), 0)

    def test_a_link_and_the_permissions_outlast_a_rewrite(self):
        self.write("real.cases", f" {A}")
        (self.folder / "real.cases").chmod(0o640)
        (self.folder / "link.cases").symlink_to("real.cases")
        self.assert_status(self.corpus("format", "link.cases"), 0)
        self.assertEqual(self.read("real.cases"), f"{A}\n")
        self.assertEqual((self.folder / "link.cases").stat().st_mode & 0o777, 0o640)

    def test_a_link_to_a_file_that_is_yet_to_be_stays_a_link(self):
        (self.folder / "link.cases").symlink_to("real.cases")
        self.assert_status(self.corpus("add", "--to", "link.cases", A), 0)
        self.assertEqual(self.read("real.cases"), f"{A}\n")

    def test_a_file_keeps_its_owner(self):
        if os.geteuid() != 0:
            self.skipTest("only root can rewrite another's file")
        self.write("a.cases", f" {A}")
        os.chown(self.folder / "a.cases", 1234, 5678)
        self.assert_status(self.corpus("format", "a.cases"), 0, "formatted")
        status = (self.folder / "a.cases").stat()
        self.assertEqual((status.st_uid, status.st_gid), (1234, 5678))

    def test_what_is_no_regular_file_is_never_replaced(self):
        pipe = self.folder / "pipe.cases"
        os.mkfifo(pipe)
        with subprocess.Popen(["timeout", "60", "tee", pipe], stdin=subprocess.DEVNULL):
            self.assert_status(self.corpus("add", "--to", pipe, A), 2, "can be rewritten")
        self.assertTrue(pipe.is_fifo())

    def test_one_bad_line_keeps_every_file_as_it_is(self):
        self.write("c/a.cases", f" {A}\n{A}\n")
        self.write("c/b.cases", "repeat\n")
        for words in (("format",), ("dedupe",), ("minimize", "--target", PLAIN), ("stats",)):
            self.assert_status(self.corpus(*words, "c"), 2, "c/b.cases:1:7: expected")
            self.assertEqual(self.read("c/a.cases"), f" {A}\n{A}\n")

    def test_an_empty_folder_is_inconclusive(self):
        for words in (("format",), ("dedupe",), ("minimize", "--target", PLAIN), ("stats",)):
            self.assert_status(self.corpus(*words, "."), 3, "found no")


class Dedupe(CorpusTest):
    def test_the_copy_that_stays_is_the_regression_or_the_commented_one(self):
        self.write("c/a.cases", f"{A_RESPELT}\r\n{B}\r\n {C}\r\n{C}\r\n{B} # why\r\n# and\r\n{B}")
        self.write("c/regressions/one.cases", f"{A}\n{A}\n")
        self.write("c/regressions/two.cases", f"{A}\n")
        self.assert_status(self.corpus("dedupe", "c"), 0, "removed 4 of 9 cases")
        self.assertEqual(self.read("c/a.cases"), f" {C}\r\n{B} # why\r\n# and\r\n{B}")
        self.assertEqual(self.read("c/regressions/one.cases"), f"{A}\n")
        self.assertEqual(self.read("c/regressions/two.cases"), f"{A}\n")

    def test_a_file_with_two_names_is_no_duplicate_of_itself(self):
        self.write("c/a.cases", f"{A}\n")
        (self.folder / "c/link.cases").symlink_to("a.cases")
        self.assert_status(self.corpus("dedupe", "c", "./c/a.cases"), 0, "removed 0 of 1 case\n")


class Minimize(CorpusTest):
    def minimize(self, *words, target=INSTRUMENTED, **options):
        return self.corpus("minimize", "--target", target, *words, **options)

    def stats(self):
        return json.loads(self.corpus("stats", "--json", "c").out)["all"]

    def test_it_keeps_every_rule_and_class_and_is_then_done(self):
        words = ("generate", "--op", "repeat", "--op", "permute_copy", "--count", 1500, "--seed", 1)
        self.write("c/a.cases", self.run_command(*words).out)
        before = self.stats()
        self.assert_status(self.minimize("c", target=PLAIN), 0, "no coverage counters")
        after = self.stats()
        self.assertLess(after["cases"], before["cases"] / 3)
        for key in ("rules_reached", "classes_reached"):
            self.assertEqual(after[key], before[key])
        self.assert_status(self.minimize("c", target=PLAIN), 0, "removed 0 of")

    def test_a_case_stays_for_the_edges_that_only_it_reaches(self):
        kept = []
        for target in (PLAIN, INSTRUMENTED):
            self.write("c/a.cases", permutes(range(2, 60)))
            self.assert_status(self.minimize("c", target=target), 0)
            kept.append(self.stats()["cases"])
        self.assertLess(kept[0], kept[1])
        self.assertLess(kept[1], 40)

    def test_it_will_not_guess_the_target(self):
        self.write("c/a.cases", permutes(range(2, 60)))
        self.assert_status(self.corpus("minimize", "c"), 2, "--target is required")
        self.assertEqual(self.read("c/a.cases"), permutes(range(2, 60)))

    def test_the_command_that_it_prints_puts_back_what_every_run_removed(self):
        self.write("c/a.cases", "")
        for sizes in (range(2, 30), range(20, 60)):
            self.write("c/a.cases", self.read("c/a.cases") + permutes(sizes))
            run = self.minimize("c", target=PLAIN)
            self.assert_status(run, 0, "the removed cases are in c/a.cases.removed")
        left = self.read("c/a.cases").count("\n")
        self.assertLess(left, 20)
        self.assertEqual(self.judge("replay", "--target", PLAIN, "c").report["cases"], left)
        by_wildcard = self.minimize("c/a.cases", "c/a.cases.removed", target=PLAIN)
        self.assert_status(by_wildcard, 0, f"removed 0 of {left} cases")

        way_back = shlex.split(run.out.split("to put them back: ")[1])
        self.assert_status(self.run_command(*way_back[1:]), 0)
        self.assertCountEqual(
            self.read("c/a.cases").splitlines(), permutes(range(2, 60)).splitlines()
        )

    def test_nothing_is_removed_unless_it_can_be_kept(self):
        for name in ("a", "b"):
            self.write(f"c/{name}.cases", permutes(range(2, 30)))
        self.write("c/b.cases.removed", "my notes")
        self.assert_status(self.minimize("c", target=PLAIN), 2, "c/b.cases.removed:1")
        self.assertEqual(self.read("c/b.cases.removed"), "my notes")
        self.assertEqual(
            self.read("c/a.cases") + self.read("c/b.cases"), permutes(range(2, 30)) * 2
        )

    def test_an_edit_during_the_run_is_not_overwritten(self):
        self.write("c/a.cases", permutes(range(2, 30)))
        self.write("editor.cpp", EDITING_TARGET)
        build = ["g++", "-shared", "-fPIC", "-I", INCLUDE, "editor.cpp", "-o", "editor.so"]
        subprocess.run(build, cwd=self.folder, check=True)
        self.assert_status(self.minimize("c", target="editor.so"), 2, "changed while the command")
        self.assertIn("# typed meanwhile", self.read("c/a.cases"))

    def test_regressions_and_comments_stay(self):
        same = f"{A}\n" * 3
        self.write("c/a.cases", f"# alone\n\n{same}{A} # beside\n# above\n{same}")
        for name in ("regressions/a.cases", "findings.cases"):
            self.write(f"c/{name}", same)
        self.assert_status(self.minimize("c"), 0, "removed 5 of 13 cases")
        self.assertEqual(self.read("c/a.cases"), f"# alone\n\n{A} # beside\n# above\n{A}\n")

    def test_what_fails_or_cannot_be_judged_stays(self):
        empty = "permute_copy self=float32[0,3] dims=[1,0]\n"
        for faults, failing in [("abort_on_empty", empty), ("read_past_end", f"{B}\n")]:
            self.write("c/a.cases", failing * 2 + f"{C}\n" * 2)
            run = self.minimize("c", faults=faults)
            self.assert_status(run, 0, "removed 0 of 4 cases\nkept 2 cases that failed\nkept 2")


class Stats(CorpusTest):
    def test_it_counts_by_operator(self):
        self.write("a.cases", f"{A}\n{A_RESPELT}\n{A.replace('[1,0]', '[1,1]')} # twice\n{B}\n")
        stats = json.loads(self.corpus("stats", "--json", "a.cases").out)
        self.assertEqual(set(stats), {"permute_copy", "repeat", "all"})
        expected = {"cases": 3, "valid": 2, "duplicates": 1, "protected": 1, "rules_reached": 1}
        self.assertLessEqual(expected.items(), stats["permute_copy"].items())
        self.assertRegex(self.corpus("stats", "a.cases").out, r"\nall +4 +3 +1 +1 ")
