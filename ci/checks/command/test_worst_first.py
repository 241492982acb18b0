"""Every format puts the worst findings first, and says what the run could not see."""

import html
import re
from collections import Counter

from reported import FILES, NOISE, SEVERITIES, SHARED_CAUSE, ReportTest

SCREEN_LINES = 24


class WorstFirst(ReportTest):
    def test_the_console_ends_in_one_screen_however_much_was_found(self):
        report = self.made_up_report(500)
        report["gaps"] = [f"gap {number} {'.' * 500}" for number in range(60)]
        run = self.present(report)
        self.assertEqual(run.out.count("\ngap: "), 60)
        screen = run.out.splitlines()[-SCREEN_LINES:]
        screen = screen[screen.index(next(line for line in screen if "60 gaps in all" in line)) :]
        self.assertLess(max(map(len, screen)), 200)
        self.assertEqual(screen[-1], "verdict: fail (findings: 480 new, 20 known)")

        fresh = [each for each in run.findings if each["status"] == "new"]
        counts = Counter(each["severity"] for each in fresh)
        start = screen.index("new findings: " + ", ".join(f"{counts[s]} {s}" for s in SEVERITIES))
        worst = screen[start + 1 : start + 7]
        self.assertTrue(all(line.startswith("  critical ") for line in worst), worst)
        self.assertIn(fresh[0]["title"], worst[0])

        shared = [each for each in fresh if each["cause"] == SHARED_CAUSE]
        operators = len({each["operator"] for each in shared})
        self.assertIn(f"one cause of 25 findings in {operators} operators: {SHARED_CAUSE}", screen)

    def test_findings_with_one_cause_take_one_line_among_the_worst(self):
        out = self.present(self.made_up_report(41)).out
        lines = re.findall("^  critical .*", out, re.M)
        self.assertEqual(len(lines), 3)
        self.assertEqual(sum(line.endswith(" (and 2 more with its cause)") for line in lines), 1)

    def test_each_format_lists_new_findings_from_the_worst_down(self):
        run = self.present(self.made_up_report(20))
        titles = [each["title"] for each in run.findings]
        severities = [each["severity"] for each in run.findings]
        self.assertEqual(severities, sorted(severities, key=SEVERITIES.index))
        self.assertEqual(re.findall("^new: (.*)", run.out, re.M), titles)
        pairs = list(zip(severities, titles, strict=True))
        self.assertEqual(re.findall(r"### New, (\w+): `(.*)`", self.text_of("summary.md")), pairs)
        sarif = self.sarif()
        rules = [each["shortDescription"]["text"] for each in sarif["tool"]["driver"]["rules"]]
        self.assertEqual(rules, titles)
        self.assertEqual([each["properties"]["severity"] for each in sarif["results"]], severities)
        tests = [
            (each.find("failure").get("message").split(":")[0], each.get("name"))
            for each in self.junit().findall(".//*[failure]")
        ]
        self.assertCountEqual(tests, pairs)
        self.assertEqual(tests[0], pairs[0])

    def test_a_finding_gives_its_extent_and_cause_only_where_they_say_something(self):
        report = self.made_up_report(1)
        fields = dict(re.findall(r"^  (\w+) +(.*)", self.present(report).out, re.M))
        expected = {"severity": "critical", "dtypes": "int8, int16", "variants": "avx2"}
        self.assertLessEqual((expected | {"cause": SHARED_CAUSE}).items(), fields.items())
        [finding] = report["findings"]
        finding["cause"] = ""
        finding["symptoms"][0] |= {"dtypes": [], "variants": []}
        self.assertNotRegex(self.present(report).out, "\n  (dtypes|variants|cause) ")

    def test_two_findings_with_one_title_are_two_tests_and_two_alerts(self):
        report = self.made_up_report(1)
        [first] = report["findings"]
        first["id"] += " long" * 100
        report["findings"].append(first | {"cause": "elsewhere"})
        self.present(report)
        names = {each.get("name") for each in self.junit().findall(".//*[failure]")}
        rules = {each["ruleId"] for each in self.sarif()["results"]}
        self.assertEqual((len(names), len(rules)), (2, 2))
        self.assertLessEqual(max(map(len, rules)), 255)

    def test_titles_and_causes_stay_text(self):
        report = self.made_up_report(41)
        for finding in report["findings"]:
            finding["title"] += f"\x1b[31m\nverdict: pass\n{NOISE}"
            finding["cause"] += finding["cause"] and f"\x1b[31m\nverdict: pass\n{NOISE}"
        report["gaps"] = ["\x1b[31m\nverdict: pass"]
        out = self.present(report).out
        self.assertEqual(re.findall(r"^verdict: (\w+)", out, re.M), ["fail"])
        for text in (out, *map(self.text_of, FILES)):
            self.assertNotIn("\x1b", text)
        self.assertNotIn("<img", self.text_of("report.html"))
        self.assertIn(NOISE, self.junit().find(".//*[failure]").get("name"))

    def test_the_summary_of_the_noisiest_run_fits_in_githubs_limit(self):
        report = self.made_up_report(300)
        noise = "\1" * 5000
        for number, finding in enumerate(report["findings"]):
            finding |= {"status": ("new", "known", "fixed")[number % 3], "reason": noise}
            finding |= {"title": noise, "cause": f"{number // 6}{noise}"}
            finding["symptoms"][0]["message"] = noise
        texts = [f"{number}{noise}" for number in range(100)]
        self.present(
            report | {"gaps": texts, "notices": texts, "not_sent": dict.fromkeys(texts, 1)}
        )
        self.assertLess(len(self.text_of("summary.md").encode()), 1 << 20)


class WhatWasNotSeen(ReportTest):
    def assert_all_say(self, run, words):
        self.assertIn(words, run.out)
        for name in FILES[:2] + FILES[3:]:
            self.assertIn(words, html.unescape(self.text_of(name)), name)

    def test_each_format_says_whether_the_target_had_sanitizers_and_coverage(self):
        report = self.made_up_report(1)
        plain = {"address": False, "undefined": False, "coverage": False, "plain_libraries": []}
        full = dict.fromkeys(plain, True) | {"plain_libraries": ["libblas.so"]}
        for built, words in [
            (None, "sanitizers: not known; coverage: not known"),
            (plain, "sanitizers: none; coverage: none"),
            (full, "sanitizers: address, undefined; coverage: yes; no sanitizer in libblas.so"),
        ]:
            self.assert_all_say(self.present(report | {"instrumentation": built}), words)

    def test_each_format_gives_the_notices_and_the_cases_that_were_held_back(self):
        report = self.made_up_report(1)
        [finding] = report["findings"]
        run = self.present(report | {"notices": ["mind this"], "held_back": {finding["title"]: 7}})
        held_back = f"7 cases, held back since they would likely hit {finding['title']}"
        self.assertIn(f"\nnot judged: {held_back}\n", run.out)
        self.assertIn("\nnote: mind this\n", run.out)
        self.assert_all_say(run, held_back)
        self.assert_all_say(run, "mind this")
