"""Baselines of the first release keep their meaning, and an update loses nothing that is in one."""

import tomllib

from command import ROOT, CommandTest

# What the first release wrote for FAULTS, with reasons and comments added.
RELEASED = (ROOT / "ci/checks/command/data/released_baseline.toml").read_text()
FAULTS = "accept_long_list,accept_extreme,wrong_complex128,abort_on_empty,refuse_negative"
KNOWN = ("--baseline", "known.toml")
UPDATE = (*KNOWN, "--update-baseline")


class BaselineTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.path = self.folder / "known.toml"

    def entries(self):
        return tomllib.loads(self.path.read_text()).get("finding", [])


class Released(BaselineTest):
    def setUp(self):
        super().setUp()
        self.path.write_text(RELEASED)

    def test_it_excuses_what_it_did_in_every_dtype_and_the_gate_says_so(self):
        run = self.gate(f"{FAULTS},wrong_int8", *KNOWN)
        self.assert_status(run, 0, "5 findings with no dtypes, variants or rate recorded")
        self.assertNotIn("", [each["reason"] for each in run.findings])

    def test_it_excuses_no_worse_symptom_and_not_the_other_side(self):
        for added, title in [
            ("long_list_overflows", "breaks dims.length"),
            ("long_list_aborts", "aborts on a call that breaks dims.length"),
            ("overflow_if_long", "when a size is large"),
        ]:
            with self.subTest(added):
                run = self.gate(f"{FAULTS},{added}", *KNOWN)
                self.assert_status(run, 1)
                self.assertIn(title, run.findings[0]["title"])

    def test_an_update_writes_each_extent_and_keeps_every_line(self):
        for line_end in ("\n", "\r\n"):
            self.path.write_bytes(RELEASED.replace("\n", line_end).encode())
            self.assert_status(self.gate(FAULTS, *UPDATE), 0)
            lines = self.path.read_bytes().decode().split(line_end)
            kept = iter(lines)
            self.assertTrue(all(line in kept for line in RELEASED.splitlines()), lines)
            self.assertTrue(all("dtypes" in entry and entry["reason"] for entry in self.entries()))
        updated = self.path.read_bytes()
        self.assertNotIn("rate recorded", self.gate(FAULTS, *UPDATE).out)
        self.assertEqual(self.path.read_bytes(), updated)
        self.assert_status(self.gate(f"{FAULTS},wrong_int8", *KNOWN), 1, "self=int8[1]")

    def test_an_entry_that_passes_stays_if_it_may_be_of_a_variant_that_is_absent(self):
        self.assert_status(self.gate("one_variant", *UPDATE), 0, "if it is fixed, delete it")
        self.assertEqual(self.path.read_text(), RELEASED)
        self.gate("", *UPDATE)
        self.assertEqual(self.entries(), [])


class Updates(BaselineTest):
    def test_an_entry_of_a_variant_that_this_machine_lacks_stays(self):
        self.gate("second_variant", *UPDATE)
        before = self.path.read_text()
        run = self.gate("one_variant", *UPDATE)
        self.assert_status(run, 0, "that the target lacks here, and stays: second")
        self.assertEqual((self.path.read_text(), run.findings), (before, []))
        self.gate("two_variants", *UPDATE)
        self.assertEqual(self.entries(), [])

    def test_an_update_narrows_an_entry_and_never_widens_one(self):
        self.gate("wrong_int8,wrong_complex128", *UPDATE)
        self.path.write_text(self.path.read_text().replace('reason = ""', 'reason = "first"'))
        self.assert_status(self.gate("wrong_complex128", *KNOWN), 0, "(findings: 1 known)")
        self.gate("wrong_complex128", *UPDATE)
        self.assertEqual([each["dtypes"] for each in self.entries()], [["complex128"]])
        self.gate("wrong_int8,wrong_complex128", *UPDATE)
        self.assertEqual(
            [(each["dtypes"], each["reason"]) for each in self.entries()],
            [(["complex128"], "first"), (["int8", "complex128"], "")],
        )

    def test_an_update_to_a_milder_symptom_leaves_the_gate_green(self):
        self.gate("long_list_aborts", *UPDATE)
        self.gate("accept_long_list", *UPDATE)
        self.assertEqual([sorted(each.keys() & {"says"}) for each in self.entries()], [[]])
        self.assert_status(self.gate("accept_long_list", *KNOWN), 0)

    def test_comments_inside_a_list_outlast_its_narrowing(self):
        self.gate("wrong_int8,wrong_complex128", *UPDATE)
        text = self.path.read_text().replace('["int8", ', '[\n"int8",  # it\'s new\n')
        self.path.write_text(text)
        self.gate("wrong_int8", *UPDATE)
        self.assertIn('dtypes = ["int8"]\n# it\'s new\n', self.path.read_text())

    def test_a_mistaken_extent_or_a_key_nested_too_deeply_is_refused(self):
        entry = "[[finding]]\ncase = 'flip self=int8[2] dims=[0]'\n"
        for text, message in [
            (entry + "dtypes = ['int88']", "known.toml:3: unknown dtype 'int88'; did you mean"),
            (entry + "variants = []", "'variants' must be a list of one or more names"),
            (entry + "severity = 'severe'", "expected one of: critical, high, medium, low"),
            (entry + "max_rank = 0", "'max_rank' must be a whole number from 1 to 16"),
            ("\n" + "a." * 100_000 + "a = 1", "known.toml:2: keys are nested too deeply"),
            ("[" + '"#".' * 100_000 + "a]", "keys are nested too deeply"),
            ("a = " + "[" * 100_000, "exceeded maximum nested value depth"),
        ]:
            self.path.write_text(text)
            self.assert_status(self.run_command("gate", *KNOWN), 2, message)

    def test_dots_in_a_reason_or_a_comment_are_no_nesting(self):
        dots = "." * 200
        self.path.write_text(
            f"# it's {dots}\n[[restriction]]\noperators = '*'\nwhen = 'rank > 5'\n"
            f'reason = """a \\""" {dots}\n{dots}""""\n'
        )
        self.assert_status(self.gate("", *KNOWN), 0)
