"""Exit statuses, messages, and the verbs that need no faulty target."""

import json
import os
from unittest import mock

from command import PLAIN, ROOT, CommandTest

CASE = "permute_copy self=float32[2,3] dims=[1,0]"


class JudgingNothing(CommandTest):
    def test_an_empty_corpus_is_inconclusive(self):
        (self.folder / "empty").mkdir()
        (self.folder / "comments.cases").write_text("# nothing\n\n")
        for words in (
            ("replay", "empty"),
            ("replay", "comments.cases"),
            ("replay", "-"),
            ("gate", "--corpus", "empty", "--op", "repeat", "--cases", 100),
            ("gate", "--stage", "replay", "--no-corpus"),
        ):
            run = self.judge(*words, "--target", PLAIN)
            self.assert_status(run, 3, "the replay stage judged nothing")
            self.assertEqual(run.report["verdict"], "inconclusive")

    def test_a_target_that_does_nothing_does_not_pass(self):
        self.assert_status(self.gate("refuse_all"), 1, "refuses a valid call")
        self.assert_status(self.gate("refuse_all,restrict_all"), 3, "no call with any elements")
        self.assert_status(self.gate("support_nothing"), 3, "judged nothing")
        self.assert_status(self.gate("no_operators"), 3, "declares no operators")
        self.assert_status(self.gate("", op="flip"), 3, "does not declare the operator flip")
        self.assert_status(self.replay("", "flip self=int8[2] dims=[0]"), 3, "does not take any")

    def test_what_is_called_unsupported_is_not_reached(self):
        self.assert_status(self.gate("dodge_invalid"), 3, "no judged case broke dims.length")
        self.assert_status(self.gate("idle_variant"), 3, "variant second: no call with any")

    def test_stored_cases_that_are_not_sent_are_counted_with_the_reason(self):
        run = self.replay("", f"{CASE}\nflip self=int8[2] dims=[0]")
        self.assert_status(run, 3, "not judged: 1 stored case, since the target does not declare")

    def test_settings_that_would_hide_a_report_are_refused(self):
        with mock.patch.dict(os.environ, ASAN_OPTIONS="halt_on_error=0"):
            self.assert_status(self.run_command("gate"), 2, "ASAN_OPTIONS")

    def test_an_old_report_does_not_outlive_a_failed_start(self):
        self.replay("", CASE)
        self.assert_status(self.run_command("gate", "--target", "absent", "--report", "report"), 2)
        self.assertFalse((self.folder / "report/report.json").exists())

    def test_a_declared_path_that_is_never_taken_is_a_gap(self):
        self.assert_status(self.gate("unreached_path", "--op", "repeat"), 3, "took never_taken")

    def test_a_tiny_budget_still_reaches_everything(self):
        run = self.judge("gate", "--no-corpus", "--target", PLAIN, "--budget", "1ms")
        self.assert_status(run, 0)


class BadInput(CommandTest):
    def test_bad_usage_exits_2_and_names_the_cause(self):
        for words, message in [
            (("gate", "--op", "permute"), "unknown operator 'permute'; did you mean"),
            (("gate", "--stage", "fuzzz"), "unknown stage 'fuzzz'"),
            (("gate", "--budget", "0"), "--budget"),
            (("gate", "--budget", "1s", "--cases", 5), "excludes"),
            (("gate", "--seed", "-1"), "--seed"),
            (("gate", "--jobs", 0), "--jobs"),
            (("gate", "--update-baseline"), "--baseline"),
            (("gate", "--target", "absent.so"), "absent.so"),
            (("gate", "--variant", "avx9"), "no variant 'avx9'"),
            (("gaet",), "did you mean 'gate'?"),
            (("replay", "absent"), "absent: no such file"),
            (("explain", "repeat self=int8[2]"), "expected the argument 'repeats='"),
        ]:
            self.assert_status(self.run_command(*words), 2, message)

    def test_a_malformed_line_is_named_before_anything_runs(self):
        for contents, message in [
            (f"{CASE}\n\nrepeat self=int8[2 repeats=[1]\n".encode(), "a.cases:3:20: expected ','"),
            (CASE.encode("utf-16"), "UTF-16"),
            (b"x" * 10_000_000, "a.cases:1:65537: a line may have at most 64 KiB"),
            (b"repeat self=int8[1] repeats=[999999999]", "a.cases:1:1: the tensors of a case"),
        ]:
            (self.folder / "a.cases").write_bytes(contents)
            self.assert_status(self.run_command("replay", "a.cases"), 2, message)

    def test_any_line_ends_and_a_bom_give_the_same_cases(self):
        for end in ("\n", "\r\n", "\r"):
            text = "\ufeff# caf\xe9" + end + CASE + end + end + CASE
            (self.folder / "a.cases").write_bytes(text.encode())
            self.assertEqual(self.judge("replay", ".").report["cases"], 2)


class Verbs(CommandTest):
    def test_explain_gives_the_recorded_answers(self):
        lines = (ROOT / "oracles/tests/answers.jsonl").read_text().splitlines()
        answers = [json.loads(line) for line in lines]
        cases = "\n".join(answer["case"] for answer in answers)
        run = self.run_command("explain", "--json", "-", stdin=cases)
        explained = [json.loads(line) for line in run.out.splitlines()]
        for each in explained:
            self.assertEqual(each.pop("rule", None) is None, each["expect"] == "accept")
            for out in each.get("outs", []):
                for key in ("dtype", "low", "high"):  # test_explain_values checks these
                    out.pop(key, None)
        self.assertEqual(explained, answers)

    def test_explain_says_why_even_of_a_case_without_quotes(self):
        self.assert_status(self.run_command("explain", CASE), 0, "out[2,1] = self[1,2]")
        words = CASE.replace("[1,0]", "[1,1]").split()
        self.assert_status(self.run_command("explain", *words), 0, "dims.duplicate: dims names no")

    def test_generated_cases_have_views_on_request(self):
        words = ("generate", "--count", 100, "--seed", 1)
        self.assertNotIn(":strides", self.run_command(*words).out)
        self.assertIn(":strides", self.run_command(*words, "--views").out)

    def test_generated_cases_follow_the_seed_and_replay(self):
        first, again, other = (
            self.run_command("generate", "--count", 300, "--seed", seed).out for seed in (1, 1, 2)
        )
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)
        run = self.judge("replay", "-", stdin=first)
        self.assert_status(run, 0)
        self.assertEqual(run.report["cases"], 300)

    def test_list_gives_signatures_and_rules(self):
        self.assertIn("cat tensors dim=0", self.run_command("list").out.splitlines())
        self.assert_status(self.run_command("list", "--op", "repeat"), 0, "repeats.negative")

    def test_fuzz_grows_a_corpus_of_cases_even_without_instrumentation(self):
        run = self.judge(
            "fuzz", "--target", PLAIN, "--cases", 2000, "--seed", 1, "--corpus", "grown"
        )
        self.assert_status(run, 0)
        self.assertGreater(self.judge("replay", "grown").report["cases"], 20)
