"""The gate fails on each wrong kernel with one finding of the right kind, and on no other."""

import subprocess

from command import INSTRUMENTED, PLAIN, CommandTest, environment

SMALL = "permute_copy self=float32[2,3] dims=[1,0]"


class WrongKernels(CommandTest):
    def test_a_sound_target_passes_having_reached_every_rule_and_class(self):
        for target in (PLAIN, INSTRUMENTED):
            run = self.gate("", target=target, op="repeat")
            self.assert_status(run, 0, "verdict: pass")
            (operator,) = run.report["operators"]
            self.assertNotIn(0, [*operator["rules"].values(), *operator["classes"].values()])
            for counts in operator["stages"].values():
                self.assertGreater(counts["accepted"], 0)

    def test_ignoring_the_dim_order_is_wrong_values_with_the_elements_named(self):
        finding = self.only_finding(self.gate("ignore_order"))
        self.assertEqual(
            finding["id"], "permute_copy: wrong values when a tensor is not contiguous"
        )
        self.assertEqual(finding["kind"], "wrong-values")
        self.assertIn("self=float32[2,2]:order[1,0]", finding["case"])
        self.assertRegex(
            finding["message"],
            r"^out\[\d,\d\] holds self\[\d,\d\], expected self\[\d,\d\]; 2 of 4 elements differ$",
        )

    def test_truncating_a_size_is_accepting_an_invalid_call(self):
        finding = self.only_finding(self.gate("truncate_size", op="repeat"))
        self.assertEqual(finding["id"], "repeat: mishandles extreme integers")
        self.assertEqual(finding["kind"], "accepted-invalid")

    def test_accepting_a_duplicate_dim_is_keyed_by_its_rule(self):
        finding = self.only_finding(self.gate("accept_duplicate"))
        self.assertEqual(
            finding["id"], "permute_copy: mishandles a call that breaks dims.duplicate"
        )
        kinds = [symptom["kind"] for symptom in finding["symptoms"]]
        self.assertEqual((kinds[0], kinds[-1]), ("memory-error", "accepted-invalid"))

    def test_stray_accesses_are_memory_errors_with_or_without_sanitizers(self):
        for target in (PLAIN, INSTRUMENTED):
            for fault in ("extra_byte", "read_past_end", "read_before_start"):
                with self.subTest(fault=fault, target=target.name):
                    run = self.replay(fault, SMALL, target=target)
                    finding = self.only_finding(run)
                    self.assertEqual(finding["kind"], "memory-error")
                    self.assertIn("target.cpp", finding["stack"][0])

    def test_one_byte_too_many_is_one_finding_wherever_it_lands(self):
        self.assertEqual(self.gate("extra_byte").ids(), ["permute_copy: stray memory access"])

    def test_a_write_into_spare_capacity_is_seen(self):
        case = SMALL + " out=float32[9,1]:dynamic"
        self.assertIn(
            "stray memory access", self.only_finding(self.replay("extra_byte", case))["id"]
        )

    def test_reading_a_size_at_rank_0_is_a_memory_error(self):
        finding = self.only_finding(self.gate("read_missing_size", target=INSTRUMENTED))
        self.assertEqual(
            finding["id"], "permute_copy: stray memory access when a tensor has rank 0"
        )

    def test_declared_padding_may_be_read(self):
        for target in (PLAIN, INSTRUMENTED):
            self.assert_status(
                self.replay("read_past_end,declare_padding", SMALL, target=target), 0
            )

    def test_subtler_faults_have_their_kinds(self):
        for fault, kind, identity in [
            ("abort_on_empty", "crash", "crash when a tensor is empty"),
            ("refuse_negative", "refused-valid", "refuses a valid call when dims is negative"),
            ("change_input", "side-effect", "side effect"),
            ("resize_then_refuse", "side-effect", "mishandles a call that breaks out.dtype"),
            ("stale_strides", "wrong-shape", "wrong shape when an out is resized"),
            ("quiet_nan", "wrong-values", "wrong values"),
            ("swap_far_bools", "wrong-values", "wrong values when the dtype is not float32"),
            ("ignore_channels_last", "wrong-values", "wrong values when a tensor is channels-last"),
        ]:
            with self.subTest(fault):
                finding = self.only_finding(self.gate(fault))
                self.assertEqual(finding["id"], f"permute_copy: {identity}")
                self.assertEqual(finding["kind"], kind)

    def test_each_stage_finds_a_bug_by_itself(self):
        for stage in ("enumeration", "properties", "fuzzing"):
            finding = self.only_finding(self.gate("ignore_order", "--stage", stage))
            self.assertEqual(finding["stage"], stage)

    def test_the_printed_command_replays_the_finding_in_its_variant(self):
        finding = self.only_finding(self.gate("second_variant"))
        self.assertEqual(finding["variant"], "second")
        for command, status in [
            (finding["replay"], 1),
            (finding["replay"].replace("--variant second", "--variant first"), 0),
        ]:
            done = subprocess.run(
                command, shell=True, env=environment("second_variant"), capture_output=True
            )
            self.assertEqual(done.returncode, status, done.stderr)

    def test_a_large_result_is_sampled_and_shrunk(self):
        case = "permute_copy self=uint8[700,900]:order[1,0] dims=[0,1]"
        run = self.run_command("shrink", "--target", PLAIN, case, faults="ignore_order")
        self.assertEqual(
            run.out, "permute_copy self=float32[2,2]:order[1,0] dims=[0,1] out=float32[2,2]\n"
        )
