"""report.json reads back whole, from this release and from earlier ones."""

import json

from reported import RELEASED, ReportTest


class ReportJson(ReportTest):
    def test_every_key_of_a_finding_reads_back(self):
        report = self.made_up_report(2)
        finding, other = report["findings"]
        second = {"family": "timeout", "mixed_with": ["bool", "unknown"], "log": "said"}
        second |= {"dtypes": ["float32"], "variants": ["neon"], "case": finding["case"]}
        finding["symptoms"].append(other["symptoms"][0] | second)
        finding |= {"dtypes": ["float32", "int8", "int16"], "variants": ["avx2", "neon"]}
        self.assertEqual(self.present(report).findings, [finding, other])

    def test_every_key_of_the_run_and_its_operators_reads_back(self):
        report = self.made_up_report(1)
        [finding] = report["findings"]
        built = {"address": True, "undefined": False, "coverage": True, "plain_libraries": ["a.so"]}
        run = {"fail_on": "high", "notices": ["mind this"], "held_back": {finding["title"]: 7}}
        run["instrumentation"] = built | {"memory": True}
        operator = {"declined_valid": True, "unrestricted": 3, "unrestricted_case": finding["case"]}
        report["operators"][0] |= operator
        again = self.present(report | run).report
        self.assertEqual({key: again[key] for key in run}, run)
        self.assertEqual({key: again["operators"][0][key] for key in operator}, operator)

    def test_a_released_report_opens_whole_and_gains_severities_and_titles(self):
        old = json.loads((RELEASED / "report.json").read_text())
        run = self.judge("merge", RELEASED)
        self.assert_status(run, 1, "sanitizers: not known")
        self.assertEqual(
            [(each["severity"], each["title"].split(": ")[1]) for each in run.findings],
            [
                ("critical", "makes a stray memory access on a call that breaks dims.duplicate"),
                ("critical", "stray memory access when the dtype is not float32"),
                ("critical", "wrong values when a tensor is channels-last"),
                ("high", "crash when a tensor is empty"),
                ("medium", "refuses a valid call when dims is negative"),
            ],
        )
        for key in old.keys() - {"findings", "operators"}:
            self.assertEqual(run.report[key], old[key], key)
        self.assertLessEqual(old["operators"][0].items(), run.report["operators"][0].items())
        now = {each["id"]: each for each in run.findings}
        for before in old["findings"]:
            after, symptoms = now[before["id"]], before.pop("symptoms")
            kept = [{key: each[key] for key in symptoms[0]} for each in after["symptoms"]]
            self.assertCountEqual(kept, symptoms)
            self.assertIn(f"'{after['case']}'", after["replay"])
            if len(symptoms) == 1:
                self.assertLessEqual(before.items(), after.items())

    def test_a_released_reports_stray_write_is_critical_even_on_an_invalid_call(self):
        report = json.loads((RELEASED / "report.json").read_text())
        [finding] = [each for each in report["findings"] if len(each["symptoms"]) == 2]
        finding |= {"stack": ["frame"], "variant": "v", "replay": "replay --variant v --seed 1 -"}
        finding["symptoms"][1] |= {"kind": "side-effect", "message": "wrote outside its result, at"}
        [read] = self.present(report | {"findings": [finding]}).findings
        self.assertEqual((read["severity"], read["replay"]), ("critical", "replay --seed 1 -"))
        self.assertEqual((read["stack"], read["symptoms"][1]["log"]), ([], "frame"))

    def test_deep_nesting_is_refused_but_brackets_in_text_are_not_nesting(self):
        report = self.made_up_report(1)
        report["findings"][0]["log"] = '\\"' + "[" * 100
        self.assert_status(self.present(report), 1)
        sound = json.dumps(report)
        for opening, closing in (("[", "]"), ('{"a":', "}")):
            deep = opening * 1_000_000 + "1" + closing * 1_000_000
            for text in (deep, sound.replace('"scene": {', f'"scene": {{"deep": {deep}, ')):
                (self.folder / "deep.json").write_text(text)
                self.assert_status(self.run_command("merge", "deep.json"), 2, "32 levels deep")
