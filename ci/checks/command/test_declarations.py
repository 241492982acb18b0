"""Kernels that check by assertion, or not at all; and cases that cost more than their storage."""

from compiled import ADAPTERS, CompiledTest

ONE = "t_copy self=float32[1]\n"
INVALID = "t_copy self=float32[1,1,1]\n"


class Declarations(CompiledTest):
    def build(self, fault):
        options = (f"-DFAULT={fault}", "-fstack-protector-all")
        source = ADAPTERS / "asserting.c"
        return self.compile(source, *options, compiler="gcc", flags=["--no-sanitizers"])

    def test_an_abort_is_a_refusal_unless_it_is_for_a_smashed_stack(self):
        self.assert_status(self.replay("", ONE + INVALID, target=self.build(0)), 0)
        finding = self.only_finding(self.replay("", INVALID, target=self.build(1)))
        self.assertEqual((finding["kind"], finding["severity"]), ("memory-error", "critical"))

    def test_valid_only_sends_no_invalid_call(self):
        run = self.replay("", ONE + INVALID, "--valid-only", target=self.build(1))
        self.assert_status(run, 0, "takes valid calls only")

    def test_a_stored_sequence_runs_in_the_variant_that_it_names(self):
        target = self.build(2)
        self.assert_status(self.replay("", "# sequence\n" + 2 * ONE, target=target), 0)
        named = "# sequence: t_copy, with --variant b\n" + 2 * ONE
        self.assert_status(self.replay("", named, target=target), 1)

    def test_a_view_counts_by_the_elements_that_it_steps_through(self):
        view = "uint8[40000,40000,40000]:strides[1,1,1]:values[1]"
        run = self.run_command("explain", f"narrow_copy self={view} dim=0 start=0 length=0")
        self.assert_status(run, 2, "--max-case-mib")

    def test_a_target_that_refuses_nothing_is_told_of_the_declarations(self):
        text = (ADAPTERS / "returning.cpp").read_text()
        source = self.write("unchecked.cpp", text.replace("STRIDEWISE_VALID_CALLS_ONLY", "0"))
        target = self.compile(source, f"-I{ADAPTERS}")
        run = self.gate("", "--stage", "survey", "--fail-fast", target=target, op="flip")
        self.assert_status(run, 1, "pass --valid-only")
