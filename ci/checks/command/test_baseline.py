"""Known findings pass, new ones fail, fixed ones are reported, and what people wrote is kept."""

import tomllib

from command import CommandTest

CASE = "permute_copy self=int8[] dims=[]"
CHANNELS_LAST = "permute_copy: wrong values when a tensor is channels-last"
NEGATIVE = "permute_copy: refuses a valid call when dims is negative"


class Baseline(CommandTest):
    def setUp(self):
        super().setUp()
        self.path = self.folder / "known.toml"

    def gate_with_baseline(self, faults, *words, **options):
        return self.gate(faults, "--baseline", self.path, *words, **options)

    def test_a_finding_goes_from_new_to_known_to_fixed_to_gone(self):
        both = "ignore_channels_last,refuse_negative"
        self.assert_status(self.gate_with_baseline(both, "--update-baseline"), 0)
        text = self.path.read_text().replace('reason = ""', 'reason = "für später"  # why')
        self.path.write_text("# reviewed\n" + text)

        run = self.gate_with_baseline(both, seed=2)
        self.assert_status(run, 0)
        self.assertEqual(run.ids("known"), [NEGATIVE, CHANNELS_LAST])

        run = self.gate_with_baseline("refuse_negative,abort_on_empty")
        self.assert_status(run, 1)
        self.assertEqual(run.ids("fixed"), [CHANNELS_LAST])
        self.assertEqual(run.ids(), ["permute_copy: crash when a tensor is empty"])

        self.gate_with_baseline("refuse_negative,abort_on_empty", "--update-baseline")
        text = self.path.read_text()
        self.assertTrue(text.startswith("# reviewed\n"))
        self.assertEqual(
            [(entry["id"], entry["reason"]) for entry in tomllib.loads(text)["finding"]],
            [(NEGATIVE, "für später"), ("permute_copy: crash when a tensor is empty", "")],
        )

    def test_a_known_finding_does_not_swallow_a_wider_bug(self):
        self.gate_with_baseline("ignore_channels_last", "--update-baseline")
        run = self.gate_with_baseline("ignore_order")
        self.assertEqual(run.ids(), ["permute_copy: wrong values when a tensor is not contiguous"])
        self.assertEqual(run.ids("fixed"), [])

    def test_a_known_finding_with_no_traits_does_not_swallow_one_with_traits(self):
        self.gate_with_baseline("abort_on_rank_4", "--update-baseline")
        run = self.gate_with_baseline("abort_on_rank_4,abort_on_empty")
        self.assertEqual(run.ids(), ["permute_copy: crash when a tensor is empty"])

    def test_an_entry_of_an_operator_that_did_not_run_is_left_alone(self):
        self.gate_with_baseline("refuse_negative", "--update-baseline")
        before = self.path.read_text()
        self.assertEqual(self.gate_with_baseline("", "--update-baseline", op="repeat").findings, [])
        self.assertEqual(self.path.read_text(), before)

    def test_an_entry_whose_case_is_unsupported_is_not_fixed(self):
        self.gate_with_baseline("refuse_negative", "--update-baseline")
        self.assertEqual(self.gate_with_baseline("support_nothing").findings, [])

    def test_a_typed_entry_needs_only_its_case(self):
        entry = "[[finding]]\r\ncase = 'permute_copy self=Int8[2, 3] dims=[-1, 0]'\r\n"
        self.path.write_bytes(b"\xef\xbb\xbf" + entry.encode())
        self.assertEqual(self.gate_with_baseline("refuse_negative").ids("known"), [NEGATIVE])

    def test_a_restriction_permits_refusal_and_never_wrong_values(self):
        self.path.write_text(
            '[[restriction]]\noperators = ["permute_copy"]\n'
            'when = "dims < 0 or layout != contiguous"\nreason = "by design"\n'
        )
        self.assert_status(self.gate_with_baseline("refuse_negative"), 0)
        self.assert_status(self.gate_with_baseline("ignore_order"), 1, "wrong values")

    def test_a_refusal_that_a_restriction_allows_is_not_fixed_until_the_call_is_taken(self):
        self.gate_with_baseline("refuse_negative", "--update-baseline")
        restriction = '[[restriction]]\noperators = "*"\nwhen = "dims < 0"\nreason = "ours"\n'
        before = self.path.read_text() + restriction
        self.path.write_text(before)
        run = self.gate_with_baseline("refuse_negative", "--update-baseline")
        self.assert_status(run, 0, "is still refused, as a restriction allows")
        self.assertEqual(self.path.read_text(), before)
        self.assertEqual(self.gate_with_baseline("").ids("fixed"), [NEGATIVE])

    def test_a_bad_baseline_is_refused_with_its_line_and_kept(self):
        for text, message in [
            ("[[finding]\n", "known.toml:1:"),
            ("format = 2\n", "known.toml:1: this release reads baselines of format 1"),
            ('format = "1"\n', "write the number without quotes"),
            ("\n[[findings]]\n", "known.toml:2: unknown key 'findings'; did you mean 'finding'?"),
            ("[[finding]]\ncase = 'repeat'\n", "known.toml:2: in the case: expected the argument"),
            (f"[[finding]]\nid = 'mine'\ncase = '{CASE}'\n", "known.toml:2: 'mine' is no id"),
            ("[[restriction]]\noperators = '*'\nwhen = 'rnak > 4'\n", "did you mean 'rank'?"),
        ]:
            self.path.write_text(text)
            run = self.run_command("gate", "--baseline", self.path, "--update-baseline")
            self.assert_status(run, 2, message)
            self.assertEqual(self.path.read_text(), text)
        self.assert_status(self.run_command("gate", "--baseline", "absent.toml"), 2, "absent.toml")

    def test_saved_findings_replay_and_are_saved_once(self):
        self.gate("ignore_order", "--save", "saved")
        saved = (self.folder / "saved/findings.cases").read_text()
        self.assert_status(self.replay("ignore_order", saved, "--save", "saved"), 1)
        self.assertEqual((self.folder / "saved/findings.cases").read_text(), saved)
        self.assert_status(self.replay("", saved), 0)
