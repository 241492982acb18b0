"""Every format tells the verdict and the findings, and repeats others' words as text."""

import html
import os
import re
import subprocess
from unittest import mock

from command import BUILD, INSTRUMENTED, PLAIN
from reported import FILES, INCLUDE, NOISE, SCRAMBLED, ReportTest

PLANTED = BUILD / "targets/planted.so"


def planting(bug):
    return mock.patch.dict(os.environ, {"STRIDEWISE_PLANTED": bug} if bug else {})


def location_of(result):
    place = result["locations"][0]["physicalLocation"]
    return place["artifactLocation"]["uri"], place["region"]["startLine"]


class Formats(ReportTest):
    def assert_verdict(self, title, failures, errors, levels):
        self.assertEqual(sorted(os.listdir(self.folder / "report")), FILES)
        self.assertIn(f"<h1>{title}</h1>", self.text_of("report.html"))
        self.assertIn(title, self.text_of("summary.md").splitlines()[0])
        junit = self.junit()
        self.assertEqual((junit.get("failures"), junit.get("errors")), (f"{failures}", f"{errors}"))
        names = [(each.get("classname"), each.get("name")) for each in junit.iter("testcase")]
        self.assertEqual(len(set(names)), int(junit.get("tests")))
        sarif = self.sarif()
        self.assertEqual([each["level"] for each in sarif["results"]], levels)
        # GitHub rejects a run that is marked as failed, and warns of any line hash but its own.
        [invocation] = sarif["invocations"]
        self.assertTrue(invocation["executionSuccessful"])
        self.assertNotIn(
            "error", [each["level"] for each in invocation["toolExecutionNotifications"]]
        )
        self.assertNotIn("primaryLocationLineHash", self.text_of("report.sarif"))
        for rule, result in zip(sarif["tool"]["driver"]["rules"], sarif["results"], strict=True):
            self.assertEqual(rule["id"], result["ruleId"])
            for part in ("shortDescription", "fullDescription", "help"):
                self.assertTrue(rule[part]["text"])
            self.assertTrue(all(location_of(result)))

    def test_a_new_finding_fails_every_format_and_gives_its_case_and_stack(self):
        finding = self.only_finding(self.replay("read_past_end", SCRAMBLED, target=INSTRUMENTED))
        self.assert_verdict("Failed", 1, 0, ["error"])
        for text in (
            self.junit().find(".//failure").text,
            self.sarif()["results"][0]["message"]["text"],
            self.text_of("summary.md"),
            html.unescape(self.text_of("report.html")),
        ):
            for part in (finding["case"], finding["replay"], finding["stack"][0]):
                self.assertIn(part, text)

    def test_known_and_fixed_findings_fail_no_format(self):
        self.run_with_baseline()
        self.assert_verdict("Passed", 0, 0, [])
        self.assertIn("being rewritten", self.junit().find(".//skipped").get("message"))
        [fixed] = [each for each in self.junit().iter("testcase") if "crash" in each.get("name")]
        self.assertEqual(len(fixed), 0)
        self.assertIn(f"### Fixed\n\n- `{fixed.get('name')}`", self.text_of("summary.md"))

    def test_a_finding_below_fail_on_is_shown_and_fails_no_format(self):
        lesser = "permute_copy self=float32[2,3] dims=[-1,0]"
        run = self.replay("refuse_negative", lesser, "--fail-on", "high")
        self.assert_status(run, 0, "1 new finding below --fail-on high does not fail the run.")
        self.assert_verdict("Passed", 0, 0, ["note"])
        self.assertIn(f"new: {run.findings[0]['title']}\n", run.out)
        for name in FILES[:2] + FILES[3:]:
            self.assertIn("medium, which does not fail the run", self.text_of(name))

        both = f"{lesser}\n{SCRAMBLED}"
        self.assert_status(self.replay("refuse_negative,ignore_order", both, "--fail-on=high"), 1)
        self.assert_verdict("Failed", 1, 0, ["error", "note"])

    def test_an_inconclusive_run_is_green_in_no_format(self):
        self.run_inconclusive()
        self.assert_verdict("Inconclusive", 0, 1, ["error"])
        self.assert_status(self.gate("wrong_version"), 3)
        self.assert_verdict("Inconclusive", 0, 1, ["error"])
        for name in FILES:
            self.assertIn("interface version 99", self.text_of(name))

    def test_noise_stays_text(self):
        self.run_noisy()
        self.assert_verdict("Failed", 1, 0, ["error"])
        for name in FILES[:2] + FILES[3:]:
            self.assertNotRegex(self.text_of(name), "[\0-\t\v-\x1f\ufffe\u202e]")
        self.assertIn(NOISE, self.junit().find(".//failure").get("message"))
        self.assertIn("理由 <img src=x>", self.junit().find(".//skipped").get("message"))
        self.assertIn("[link] (x) {{0}}", self.sarif()["results"][0]["message"]["text"])
        self.assertNotRegex(self.text_of("report.html"), "<img|<u>|<b>#|<i>`")

    def test_a_finding_is_placed_in_the_file_that_its_target_names(self):
        self.run_noisy()
        self.assertEqual(
            location_of(self.sarif()["results"][0]), ("src/caf%C3%A9%20%3Cb%3E%231.cpp", 12)
        )
        self.assertEqual(self.junit().find(".//*[failure]").get("file"), "src/café <b>#1.cpp")

    def test_without_one_it_is_placed_at_its_stored_case_or_else_at_the_target(self):
        (self.folder / "my.cases").write_text(f"\n{SCRAMBLED}\n")
        self.judge("replay", "--target", PLAIN, "my.cases", faults="ignore_order")
        self.assertEqual(location_of(self.sarif()["results"][0]), ("my.cases", 2))
        self.replay("ignore_order", SCRAMBLED)
        self.assertEqual(location_of(self.sarif()["results"][0]), ("faulty", 1))


class Page(ReportTest):
    def panel(self, role):
        [cells] = re.findall(f'data-role="{role}".*', self.text_of("report.html"))
        return re.findall(r"<i([^>]*)>([^<]*)</i>", cells)

    def test_the_picture_shows_where_each_element_came_from(self):
        self.replay("ignore_order", SCRAMBLED)
        self.assertEqual([label for _, label in self.panel("Expected")], list("0123"))
        actual = self.panel("Actual")
        self.assertEqual([label for _, label in actual], list("0213"))
        self.assertEqual(["wrong" in tag for tag, _ in actual], [False, True, True, False])

    def test_a_merged_page_has_the_same_picture_and_test_and_a_shard_says_that_it_is_one(self):
        self.replay("ignore_order", SCRAMBLED)
        whole = self.panel("Actual"), self.googletests()
        for shard in ("1", "2"):
            self.replay("ignore_order", SCRAMBLED, "--shard", f"{shard}/2")
            self.assertIn(f"shard {shard}/2 alone", self.text_of("summary.md"))
            (self.folder / "report").rename(self.folder / shard)
        self.assert_status(self.judge("merge", "1", "2"), 1)
        self.assertEqual((self.panel("Actual"), self.googletests()), whole)

    def test_the_picture_of_a_large_result_holds_its_first_wrong_element(self):
        with planting("view_drops_block_tail"):
            run = self.replay("", "view_copy self=float32[16385] size=[16385]", target=PLANTED)
        first_wrong = self.only_finding(run)["message"].split()[0]
        [tag] = [tag for tag, _ in self.panel("Actual") if "wrong" in tag]
        self.assertIn(f'"unwritten wrong" title="{first_wrong} ', tag)

    def test_the_map_tells_judged_from_refused_failed_and_never_reached(self):
        cases = (
            "permute_copy self=int8[3] dims=[0]\npermute_copy self=int8[3] dims=[]\n"
            "permute_copy self=int16[2,2]:order[1,0] dims=[0,1]"
        )
        self.replay("ignore_order", cases)
        squares = re.findall(r'"(\w+)" title="permute_copy, (\S+):', self.text_of("report.html"))
        styles = {name: style for style, name in squares}
        self.assertEqual(
            [styles[name] for name in ("int8", "no-dims", "bool")],
            ["judged", "refused", "unreached"],
        )


class GoogleTests(ReportTest):
    """One program holds the tests of many findings, since each would take seconds to compile."""

    def test_each_fails_with_its_bug_and_passes_without(self):
        reordered = "int8[3,2]:order[1,0]:dynamic"
        bugs = [
            ("permute_ignores_order", SCRAMBLED),
            ("permute_checks_sum", "permute_copy self=float32[1,1,1] dims=[1,1,1]"),
            ("repeat_stale_strides", f"repeat self=int8[2,3] repeats=[1,1] out={reordered}"),
            ("copy_bits_of_equal_width", "copy self=int32[2] src=float32[2]"),
            ("pad_negative_zero", "constant_pad_nd self=float32[1] pad=[1,0] value=-0.0"),
            ("index_dtype_by_width", "index_select self=int8[1] dim=0 index=int64[1] out=uint8[1]"),
            ("roll_empty_remainder", "roll self=float32[0] shifts=[1] dims=[0]"),
        ]
        sources = []
        for bug, case in bugs:
            with planting(bug):
                self.assert_status(self.replay("", case, target=PLANTED), 1)
            sources.append(self.googletests()[0])
        self.assertEqual(["std::system" in each for each in sources], [False] * 6 + [True])
        self.run_noisy()
        noisy = self.googletests()[-1]
        (self.folder / "pasted.cpp").write_text("".join([*sources, noisy]))
        self.tool(
            *("clang++-19", "-std=c++14", "-Wall", "-Wextra", "-Werror", "-I", INCLUDE),
            *("-fsanitize=address,undefined,fuzzer-no-link", "pasted.cpp", PLANTED),
            *("-lgtest", "-lgtest_main", "-o", "pasted"),
        )

        def outcome(source, bug):
            name = ".".join(re.search(r"TEST\((\w+), (\w+)\)", source).groups())
            with planting(bug):
                words = ["./pasted", f"--gtest_filter={name}"]
                done = subprocess.run(words, cwd=self.folder, capture_output=True)
            return done.stdout.decode(errors="replace")

        for (bug, _), source in zip(bugs, sources, strict=True):
            with self.subTest(bug):
                self.assertIn("[  FAILED  ] 1 test", outcome(source, bug), source)
                self.assertIn("[  PASSED  ] 1 test", outcome(source, None), source)
        self.assertIn("verdict: fail", outcome(noisy, None))
