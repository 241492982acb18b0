"""A pass has compared something, and a failure is the target's own."""

import signal
import subprocess
import time

from command import COMMAND, INSTRUMENTED, PLAIN, ROOT, CommandTest, environment

SMALL = "permute_copy self=float32[2,3] dims=[1,0]"
KNOWN = ("--baseline", "known.toml")


class APassHasComparedSomething(CommandTest):
    def test_a_changed_floating_point_mode_is_a_side_effect(self):
        for fault, message in [("rounding_left_set", "left"), ("rounding_at_load", "was loaded")]:
            finding = self.only_finding(self.replay(fault, SMALL))
            self.assertEqual(finding["title"], "permute_copy: changes the floating-point mode")
            self.assertIn(message, finding["message"])

    def test_a_replay_whose_valid_cases_are_all_refused_is_inconclusive(self):
        run = self.replay("refuse_all,restrict_all", SMALL)
        self.assert_status(run, 3, "no value was compared")
        not_sent = "permute_copy self=float32[2]:offset[1] dims=[0]\n" + SMALL.replace("1,0", "0,0")
        self.assert_status(self.replay("", not_sent), 3, "no value was compared")

    def test_a_replay_of_an_invalid_case_that_is_refused_passes(self):
        self.assert_status(self.replay("", "permute_copy self=float32[2,3] dims=[0,0]"), 0)

    def test_an_unsupported_case_needs_a_restriction(self):
        self.assert_status(self.gate("unsupported_rank_3"), 3, "no restriction covers")
        (self.folder / "known.toml").write_text(
            "[[restriction]]\noperators = '*'\nwhen = 'self.rank == 3'\n"
        )
        self.assert_status(self.gate("unsupported_rank_3", *KNOWN), 0)

    def test_an_operator_of_the_baseline_or_of_ones_own_corpus_must_be_declared(self):
        entry = "[[finding]]\ncase = 'flip self=int8[2] dims=[0]'\nreason = 'kept'\n"
        (self.folder / "known.toml").write_text(entry)
        run = self.replay("", SMALL, *KNOWN, "--update-baseline")
        self.assert_status(run, 3, "flip: the target does not declare it, but line 1")
        self.assertEqual((self.folder / "known.toml").read_text(), entry)
        self.assert_status(self.replay("", SMALL, *KNOWN, "--op", "permute_copy"), 0)
        self.assert_status(self.replay("", f"{SMALL}\nflip self=int8[2] dims=[0]"), 3, "<stdin>:2")
        self.assert_status(self.judge("replay", "--target", PLAIN, ROOT / "corpus/seeds"), 0)

    def test_a_call_with_more_results_than_a_case_can_hold_is_refused_as_input(self):
        case = "split_copy self=int8[2000] split_size=1"
        self.assert_status(self.run_command("explain", case), 2, "at most 1024 outs")
        self.assert_status(self.run_command("replay", "-", stdin=case), 2, "at most 1024 outs")

    def test_every_element_of_a_large_result_is_compared(self):
        # Its rows are so short that the comparison has to list them in several parts.
        case = "permute_copy self=uint8[2,2200000] dims=[1,0]"
        words = ("replay", "--target", PLAIN, "--baseline", self.folder / "known.toml", "-")
        entry = f"[[finding]]\ndtypes = 'uint8'\nkind = 'wrong-values'\ncase = '{case}'\n"
        (self.folder / "known.toml").write_text(entry)
        run = self.judge(*words, faults="wrong_in_the_middle", stdin=SMALL)
        self.assertIn("1 of 4400000 elements differ", run.findings[0]["message"])

    def test_a_report_says_whether_the_target_had_sanitizers_and_coverage(self):
        for target, has in ((INSTRUMENTED, True), (PLAIN, False)):
            said = self.replay("", SMALL, target=target).report["instrumentation"]
            self.assertEqual([said[key] for key in ("address", "undefined", "coverage")], [has] * 3)


class AFailureIsTheTargets(CommandTest):
    def test_a_slow_first_call_is_no_hang(self):
        self.assert_status(self.gate("slow_start"), 0)
        run = self.replay("slow_start", SMALL, "--timeout", "200ms")
        self.assert_status(run, 0, "1 case judged")

    def test_a_bug_behind_a_slow_first_call_is_shrunk_as_usual(self):
        run = self.replay("slow_start,wrong_at_rank_2", SMALL, "--timeout", "200ms")
        self.assertIn("self=float32[1,1]", self.only_finding(run)["case"])

    def test_a_call_that_is_slow_every_time_is_one(self):
        finding = self.only_finding(self.replay("always_slow", SMALL, "--timeout", "200ms"))
        self.assertEqual((finding["kind"], finding["flaky"]), ("timeout", False))

    def test_a_count_of_cases_ends_although_workers_die_while_they_read_the_seeds(self):
        run = self.gate(
            "scratch_of_first_call", "--stage", "fuzzing", target=INSTRUMENTED, cases=150
        )
        self.assertEqual(len(self.only_finding(run)["sequence"]), 2)
        self.assertEqual(run.report["gaps"], [])

    def test_shrinking_keeps_to_the_limit_on_a_case(self):
        case = "permute_copy self=int8[400000] dims=[0]"
        finding = self.only_finding(self.replay("wrong_if_long", case, "--max-case-mib", 1))
        self.assertIn("int8[", finding["case"])
        self.assert_status(self.replay("wrong_if_long", finding["case"], "--max-case-mib", 1), 1)

    def test_a_closed_or_full_standard_error_changes_no_verdict(self):
        for redirection in ("2>&-", "2>/dev/full"):
            line = f"echo '{SMALL}' | {COMMAND} replay --target {PLAIN} - {redirection}"
            for faults, status in (("", 0), ("wrong_at_rank_2", 1)):
                done = subprocess.run(
                    line, shell=True, env=environment(faults), capture_output=True
                )
                self.assertEqual(done.returncode, status, done.stdout)


class NothingIsLost(CommandTest):
    def test_a_minimized_corpus_still_compares_values_in_each_dtype(self):
        lines = ["permute_copy self=float32[2] dims=[0]", "permute_copy self=int8[0] dims=[0]"]
        lines.append("permute_copy self=int8[2] dims=[0]")
        (self.folder / "a.cases").write_text("\n".join(lines))
        self.assert_status(self.run_command("corpus", "minimize", "--target", PLAIN, "a.cases"), 0)
        self.assert_status(self.replay("wrong_int8", (self.folder / "a.cases").read_text()), 1)

    def test_a_killed_fuzzer_leaves_the_corpus_that_it_grew(self):
        grown = self.folder / "grown/fuzzed.cases"
        words = [COMMAND, "fuzz", "--target", INSTRUMENTED, "--no-corpus", "--budget", "1h"]
        with subprocess.Popen(
            [*words, "--jobs", "1", "--corpus", grown.parent],
            env={**environment(), "TMPDIR": str(self.folder)},
            stderr=subprocess.DEVNULL,
        ) as fuzzer:
            deadline = time.monotonic() + 60
            while not grown.exists() and time.monotonic() < deadline:
                time.sleep(0.05)
            fuzzer.send_signal(signal.SIGKILL)
        self.assert_status(self.judge("replay", "--target", PLAIN, grown), 0)

    def test_findings_are_printed_and_saved_when_the_report_cannot_be_written(self):
        line = (
            f"ulimit -f 2; echo '{SMALL}' | {COMMAND} replay --target {PLAIN} --report r --save s -"
        )
        done = subprocess.run(
            ["bash", "-c", line],
            cwd=self.folder,
            env=environment("wrong_at_rank_2"),
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn("new: permute_copy: gives wrong values", done.stdout)
        self.assertIn("float32[1,1]", (self.folder / "s/findings.cases").read_text())
