"""Failures that need earlier calls, from the first sighting to the stored reproducer."""

import json
import os
import subprocess
from unittest import mock

from command import BUILD, PLAIN, CommandTest, environment

RARE = BUILD / "targets/rare.so"
FIRST = "split_with_sizes_copy self=float32[4,2] split_sizes=[2,2] dim=0"
SECOND = "split_with_sizes_copy self=float32[4,3] split_sizes=[2,2] dim=0"
PAIR = f"{FIRST}\n{SECOND}\n"
SPLIT_ID = "split_with_sizes_copy: fails after earlier calls"
KNOWN = ("--baseline", "known.toml")


class SequenceTest(CommandTest):
    def plant(self, fault):
        self.enterContext(mock.patch.dict(os.environ, STRIDEWISE_FAULT=fault))

    def search(self, *words):
        stage = ("--stage", "properties", "--cases", 1500, "--seed", 1, "--jobs", 1)
        return self.judge("gate", "--no-corpus", "--target", RARE, *stage, *words)

    def replay_pair(self, *words):
        return self.replay("", PAIR, *words, target=RARE)

    def status_of(self, line, faults=""):
        return subprocess.run(
            ["sh", "-c", line], env=environment(faults), capture_output=True, check=False
        ).returncode


class Finding(SequenceTest):
    def test_a_bug_of_state_is_one_finding_whose_replay_line_fails(self):
        for fault in ("index_select_keeps_length", "repeat_compiles_strides"):
            with self.subTest(fault):
                self.plant(fault)
                finding = self.only_finding(self.search())
                self.assertFalse(finding["flaky"])
                self.assertEqual(finding["sequence"][1:], [finding["case"]])
                self.assertEqual(self.status_of(finding["replay"]), 1)
                self.assert_status(self.replay("", finding["case"], target=RARE), 0)

    def test_a_count_of_calls_is_a_sequence_too(self):
        finding = self.only_finding(self.gate("abort_on_call_500", "--stage", "survey"))
        self.assertEqual(set(finding["sequence"]), {finding["case"]})
        self.assertLess(len(finding["replay"]), 1000)
        self.assertEqual(self.status_of(finding["replay"], "abort_on_call_500"), 1)
        self.assertEqual(self.status_of(finding["replay"]), 0)

    def test_every_report_shows_the_earlier_call_and_so_does_a_merged_one(self):
        self.plant("split_caches_sizes")
        run = self.replay_pair("--jobs", 4)
        finding = self.only_finding(run)
        self.assertEqual(self.status_of(finding["replay"]), 1)
        line = "after    " + finding["sequence"][0]
        self.assertIn(line, run.out)
        self.assert_status(self.run_command("merge", "report", "--report", "merged"), 1, line)
        merged = self.folder / "merged"
        for name in ("summary.md", "junit.xml", "report.sarif"):
            self.assertIn(line, (merged / name).read_text(), name)
        page = (merged / "report.html").read_text()
        self.assertIn(f'earlier"><pre>{finding["sequence"][0]}', page)
        self.assertIn("std::system(replay)", page)
        (again,) = json.loads((merged / "report.json").read_text())["findings"]
        self.assertEqual(again["sequence"], finding["sequence"])

    def test_a_baseline_knows_a_sequence_until_it_passes(self):
        self.plant("split_caches_sizes")
        self.assert_status(self.replay_pair(*KNOWN, "--update-baseline"), 0, "1 finding added")
        run = self.search(*KNOWN)
        self.assert_status(run, 0)
        self.assertEqual((run.ids("known"), run.report["notices"]), ([SPLIT_ID], []))
        self.plant("")
        self.assertEqual(self.replay_pair(*KNOWN).ids("fixed"), [SPLIT_ID])
        self.assert_status(self.replay_pair(*KNOWN, "--update-baseline"), 0, "1 taken out")
        self.assertNotIn("after", (self.folder / "known.toml").read_text())

    def test_an_entry_for_a_sequence_excuses_no_call_that_fails_alone(self):
        self.gate("abort_on_call_500", "--stage", "survey", *KNOWN, "--update-baseline")
        run = self.gate("abort_on_call_500,abort_on_size_3", "--stage", "survey", *KNOWN)
        self.assertEqual((len(run.ids("known")), run.ids()), (1, ["permute_copy: crash"]))


class Storing(SequenceTest):
    def test_a_saved_sequence_starts_in_a_new_process(self):
        self.plant("split_caches_sizes")
        first, _ = self.only_finding(self.replay_pair("--save", "saved"))["sequence"]
        self.assert_status(self.replay_pair("--save", "saved"), 1, "added 0 cases")
        # After these, the first call of the sequence would be the one to fail.
        last = (self.folder / "saved/findings.cases").read_text().splitlines()[2]
        (self.folder / "saved/earlier.cases").write_text(last)
        run = self.judge("replay", "--target", RARE, "--jobs", 1, "saved")
        self.assertEqual(self.only_finding(run)["sequence"][0], first)
        self.assertEqual(run.findings[0]["origin"], "saved/findings.cases:3")

    def test_no_verb_of_the_corpus_tears_a_sequence(self):
        sequence = f"# sequence\n{SECOND}\n{FIRST}\n{FIRST}\n{SECOND}\n"
        for text in (PAIR, sequence, sequence, FIRST.replace("4,2", "4,5")):
            self.assert_status(self.run_command("corpus", "add", "--to", "c", "-", stdin=text), 0)
        file = self.folder / "c/added.cases"
        self.assertEqual(file.read_text().count("# sequence"), 1)
        for verb in (("format",), ("dedupe",), ("minimize", "--target", RARE)):
            self.assertIn(sequence + "\n", file.read_text())
            self.assert_status(self.run_command("corpus", *verb, "c"), 0)
        self.assertIn(sequence, file.read_text())

    def test_stored_cases_are_shown_as_they_were_written(self):
        stored = [
            "permute_copy dims=[1,0]  self=int16[7,9]",
            "permute_copy self=int8[3,5] dims=[0,1]",
        ]
        (self.folder / "a.cases").write_text("".join(f"{each}  # noted\n" for each in stored))
        run = self.judge("replay", "--target", PLAIN, "a.cases", faults="wrong_at_rank_2")
        self.assertEqual(
            self.only_finding(run)["stored"],
            [{"case": each, "origin": f"a.cases:{line}"} for line, each in enumerate(stored, 1)],
        )
        self.assertIn(stored[1], run.out)
        self.assert_status(self.run_command("merge", "report", "--report", "merged"), 1, stored[0])
        for file in (self.folder / "merged").iterdir():
            self.assertIn(stored[0], file.read_text(), file.name)
