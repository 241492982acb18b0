"""Shards share out a run exactly, and merge gives a verdict only on all of one run."""

import json
import shutil
import subprocess

from command import INSTRUMENTED, PLAIN, ROOT, CommandTest

CASE = "permute_copy self=float32[2,3] dims=[1,0]"
GATE = ("gate", "--op", "permute_copy", "--no-corpus", "--cases", 300, "--seed", 1)
INCLUDE = ROOT / "oracles/target/include"

# It notes in the file "sizes" each size that it is asked for.
ECHOING_TARGET = r"""
#include <stdio.h>
#include <stridewise/target.h>
static StridewiseAnswer call(StridewiseCall* call) {
  FILE* sizes = fopen("sizes", "a");
  fprintf(sizes, "%d\n", (int)call->arguments[0].ints[0]);
  fclose(sizes);
  return STRIDEWISE_ACCEPTED;
}
const StridewiseTarget* stridewise_target(void) {
  static const char* const operators[] = {"_empty_dim_order", NULL};
  static const StridewiseTarget target = {
      .version = STRIDEWISE_TARGET_VERSION, .name = "echo", .operators = operators, .call = call};
  return &target;
}
"""
BOTH = ("--op", "permute_copy", "--op", "repeat")


class ShardTest(CommandTest):
    def shard(self, index, *words, count=3, target=PLAIN, folder=None, **options):
        return self.run_command(
            *(*words, "--target", target, "--shard", f"{index}/{count}"),
            *("--report", folder or f"shards/{index}"),
            **options,
        )

    def shards(self, *words, **options):
        return [self.shard(index, *words, **options) for index in (1, 2, 3)]

    def merge(self, *paths):
        return self.judge("merge", *(paths or ["shards"]))

    def write_cases(self, count):
        lines = (f"permute_copy self=int8[{size}] dims=[0]\n" for size in range(1, count + 1))
        (self.folder / "a.cases").write_text("".join(lines))


class Sharing(ShardTest):
    def test_three_shards_cover_exactly_the_cases_of_one_whole_run(self):
        drawn = self.run_command("generate", "--count", 2001, "--seed", 1, *BOTH).out
        (self.folder / "a.cases").write_text(drawn)
        words = ("gate", "--corpus", "a.cases", "--cases", 10**9, "--seed", 1)
        words += ("--stage", "survey", "--stage", "replay", "--stage", "enumeration")
        whole = self.judge(*words, "--target", PLAIN, "--jobs", 1)
        for run in self.shards(*words, "--jobs", 2):
            self.assert_status(run, 0, "/3 alone")
        merged = self.merge()
        self.assert_status(merged, 0, "enumerated to the end: 2/2")
        # Besides the counts by stage, these hold how many cases reached each rule and class.
        for key in ("cases", "operators", "variants", "not_sent", "target_build", "commit"):
            self.assertEqual(merged.report[key], whole.report[key], key)
        for each in merged.report["merged"]:
            self.assertAlmostEqual(each["cases"], whole.report["cases"] / 3, delta=100)

    def test_each_stored_case_goes_to_one_shard(self):
        source = self.folder / "echo.c"
        source.write_text(ECHOING_TARGET)
        subprocess.run(
            ["gcc", "-shared", "-fPIC", "-I", INCLUDE, source, "-o", self.folder / "echo.so"],
            check=True,
        )
        lines = (f"_empty_dim_order size=[{size}]\n" for size in range(100))
        (self.folder / "a.cases").write_text("".join(lines))
        seen = []
        for index in (1, 2, 3):
            self.assert_status(self.shard(index, "replay", "a.cases", target="echo.so"), 0)
            seen += set((self.folder / "sizes").read_text().split())
            (self.folder / "sizes").unlink()
        self.assertEqual(sorted(map(int, seen)), list(range(100)))

    def test_shards_with_one_seed_search_different_cases(self):
        for words in (("fuzz",), ("gate", "--stage", "properties")):
            self.shards(*words, "--no-corpus", "--cases", 300, "--seed", 1, "--jobs", 1)
            reports = [json.loads(path.read_text()) for path in self.folder.glob("shards/*/*.json")]
            self.assertEqual(len({str(each["operators"]) for each in reports}), 3)

    def test_a_shard_with_no_share_of_a_corpus_is_not_inconclusive(self):
        self.write_cases(1)
        self.assertEqual([run.status for run in self.shards("replay", "a.cases")], [0, 0, 0])
        self.assertEqual(self.merge().report["cases"], 1)

    def test_what_no_other_shard_could_make_up_for_is_inconclusive_at_once(self):
        self.write_cases(0)
        self.assert_status(self.shard(2, "replay", "a.cases"), 3, "it had no cases")
        self.assert_status(self.shard(2, *GATE, faults="support_nothing"), 3, "judged nothing")

    def test_what_no_shard_reached_makes_the_merge_inconclusive(self):
        self.shards(*GATE, faults="dodge_invalid")
        self.assert_status(self.merge(), 3, "no judged case broke dims.length")

    def test_a_bad_shard_is_bad_usage(self):
        for shard in ("0/3", "4/3", "1", "1/", "-1/3", "1/3x", "1/99999999999999999999"):
            self.assert_status(self.run_command("gate", f"--shard={shard}"), 2, "such as 1/3")
        run = self.shard(1, "gate", "--baseline", "known.toml", "--update-baseline")
        self.assert_status(run, 2, "--update-baseline")


class Findings(ShardTest):
    def test_a_finding_of_several_shards_is_reported_once(self):
        faults = "ignore_order,refuse_negative"
        whole = self.judge(*GATE, "--target", PLAIN, faults=faults)
        self.shards(*GATE, faults=faults)
        merged = self.merge()
        self.assert_status(merged, 1, "2 new")
        self.assertEqual(merged.ids(), whole.ids())

    def test_merging_one_whole_run_gives_each_of_its_reports_again(self):
        faults = "ignore_order,read_past_end,refuse_negative"
        self.shard(1, *GATE, count=1, target=INSTRUMENTED, faults=faults)
        merged = self.merge().report
        del merged["merged"]
        self.assertEqual(merged, json.loads((self.folder / "shards/1/report.json").read_text()))
        for path in (self.folder / "shards/1").iterdir():
            if path.name != "report.json":
                again = (self.folder / "report" / path.name).read_text()
                self.assertEqual(again.replace(" Merged from 1 shard.", ""), path.read_text())

    def test_a_finding_is_fixed_only_if_no_shard_met_it(self):
        title = "permute_copy: refuses a valid call when dims is negative"
        (self.folder / "known.toml").write_text(f"[[finding]]\nid = '{title}'\ncase = '{CASE}'\n")
        (self.folder / "a.cases").write_text(CASE.replace("[1,0]", "[-1,0]"))
        words = ("replay", "a.cases", "--baseline", "known.toml")
        runs = self.shards(*words, faults="refuse_negative")
        self.assertEqual(sum("1 fixed" in run.out for run in runs), 2)
        self.assert_status(self.merge(), 0, "(findings: 1 known)")
        self.shards(*words)
        self.assertEqual(self.merge().ids("fixed"), [title])


class Incomplete(ShardTest):
    def setUp(self):
        super().setUp()
        self.write_cases(9)
        self.shards("replay", "a.cases")

    def test_a_missing_shard_is_inconclusive(self):
        self.assert_status(self.merge("shards/3", "shards/1/report.json", "shards/2"), 0)
        self.assert_status(self.merge("shards/1", "shards/3"), 3, "shard 2/3 is missing")
        self.assert_status(self.merge("shards", "absent"), 3, "no report in absent")
        self.assert_status(self.merge("absent"), 3, "no report of any shard")

    def test_a_doubled_shard_is_inconclusive_and_counted_once(self):
        shutil.copytree(self.folder / "shards/2", self.folder / "shards/again")
        merged = self.merge()
        self.assert_status(merged, 3, "is doubled")
        self.assertEqual(merged.report["cases"], 9)

    def test_a_shard_of_another_run_is_left_out_with_the_difference(self):
        (self.folder / "known.toml").write_text("format = 1\n")
        (self.folder / "b.cases").write_text(f"{CASE}\n" * 9)
        for words, options, difference in [
            (("a.cases",), {"target": INSTRUMENTED}, "another build of the target"),
            (("a.cases",), {"count": 4}, "another number of shards ('4', not '3')"),
            (("b.cases",), {}, "another --corpus"),
            (("a.cases", "--baseline", "known.toml"), {}, "another --baseline"),
            (("a.cases", "--op", "permute_copy"), {}, "another --op"),
            (("a.cases", "--seed", 5), {}, "another --seed"),
        ]:
            self.shard(1, "replay", *words, **options)
            self.assert_status(self.merge(), 3, f"1/report.json is left out: it had {difference}")

    def test_paths_and_the_number_of_workers_may_differ(self):
        shutil.copy(PLAIN, self.folder / "copy.so")
        shutil.copy(self.folder / "a.cases", self.folder / "copy.cases")
        self.shard(1, "replay", "copy.cases", "--jobs", 3, target="copy.so")
        self.assert_status(self.merge(), 0)

    def test_a_shard_that_could_not_run_says_why_in_the_merge(self):
        self.shard(2, "replay", "a.cases", faults="no_operators")
        self.assert_status(self.merge(), 3, "shard 2/3: the target declares no operators")

    def test_a_damaged_report_is_bad_input(self):
        path = self.folder / "shards/2/report.json"
        sound = path.read_text()
        for text in (sound[:200], "[]", sound.replace('"index": 2', '"index": 7')):
            path.write_text(text)
            self.assert_status(
                self.run_command("merge", "shards"), 2, "2/report.json: is no report"
            )

    def test_a_merge_can_be_repeated_and_overwrites_no_shard(self):
        for _ in range(2):
            self.assert_status(self.merge("."), 0)
        self.assert_status(self.run_command("merge", "."), 0, "which is a merged report")
        self.assert_status(self.run_command("merge", "shards", "--report", "shards/1"), 2)
        self.assert_status(self.merge(), 0)
