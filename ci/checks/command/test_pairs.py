"""A baseline that accepts one fault must not hide a second one in the same operator.

The faults are those of ci/targets/paired. What is said of them here comes from their source, and
never from what the gate reports.
"""

import random
import re
import tomllib
from dataclasses import dataclass
from itertools import permutations

from command import BUILD, ROOT, CommandTest

TARGET = BUILD / "targets/paired.so"
PAIRS = 240
CASES = 3000

# Low: an invalid call is accepted, and nothing else goes wrong.
# Medium: a valid call is refused, an invalid one crashes or hangs, or harmless undefined behavior.
# High: a valid call crashes or hangs.
# Critical: a memory error on any call; wrong values, wrong shape or a side effect on a valid one.
LOW, MEDIUM, HIGH, CRITICAL = range(4)

FLOAT8 = {"float8_e5m2", "float8_e4m3fn", "float8_e5m2fnuz", "float8_e4m3fnuz"}
WIDTH = {
    1: frozenset({"bool", "int8", "uint8", *FLOAT8}),
    2: frozenset({"int16", "uint16", "float16", "bfloat16"}),
    4: frozenset({"int32", "uint32", "float32", "complex32"}),
    8: frozenset({"int64", "uint64", "float64", "complex64"}),
    16: frozenset({"complex128"}),
}
EVERY_DTYPE = frozenset().union(*WIDTH.values())
SCALAR, TILED = frozenset({"scalar"}), frozenset({"tiled"})


@dataclass(frozen=True)
class Fault:
    """The worst that a fault does, and the dtypes of self and the variants in which it shows."""

    severity: int
    dtypes: frozenset = EVERY_DTYPE
    variants: frozenset = SCALAR | TILED


FAULTS = {
    "bfloat16_refused": Fault(MEDIUM, frozenset({"bfloat16"})),
    "null_data_refused": Fault(MEDIUM),
    "dtypes_compared_by_width": Fault(LOW, EVERY_DTYPE - WIDTH[16]),
    "out_dtype_unchecked": Fault(CRITICAL, variants=TILED),  # writes past a narrower out
    "out_order_refused": Fault(MEDIUM, variants=TILED),
    "empty_out_not_resized": Fault(CRITICAL),
    "null_data_copied": Fault(MEDIUM),
    "complex128_aborts": Fault(HIGH, WIDTH[16]),
    "sorted_dims_copied_flat": Fault(CRITICAL),
    "long_dims_accepted": Fault(LOW),
    "short_dims_read": Fault(CRITICAL),
    "dim_negated": Fault(MEDIUM),
    "dim_narrowed": Fault(LOW),
    "lowest_dim_refused": Fault(MEDIUM),
    "dim_wrapped_in_loop": Fault(MEDIUM),  # hangs on a huge negative dim
    "dim_range_asserted": Fault(MEDIUM),
    "repeats_compared_unwrapped": Fault(CRITICAL),  # reads past self if it repeats a long dim
    "repeated_dim_throws": Fault(MEDIUM),
    "static_out_resized": Fault(LOW),
    "capacity_unchecked": Fault(CRITICAL),
    "unfit_out_aborts": Fault(MEDIUM),
    "shrinking_asserted": Fault(HIGH),
    "stale_strides": Fault(CRITICAL),
    "rank_0_asserted": Fault(HIGH, variants=SCALAR),
    "rank_7_throws": Fault(HIGH, variants=SCALAR),
    "input_order_ignored": Fault(CRITICAL, variants=SCALAR),
    "last_chunk_short": Fault(CRITICAL, variants=SCALAR),
    "complex128_half_copied": Fault(CRITICAL, WIDTH[16], SCALAR),
    "int64_through_double": Fault(CRITICAL, frozenset({"int64"}), SCALAR),
    "misaligned_load": Fault(MEDIUM, WIDTH[4], SCALAR),
    "alignment_asserted": Fault(HIGH, EVERY_DTYPE - WIDTH[1], TILED),
    "out_order_ignored": Fault(CRITICAL, variants=TILED),
    "rank_9_overflows_stack": Fault(CRITICAL, variants=TILED),
    "input_transposed_in_place": Fault(CRITICAL, variants=TILED),
    "tile_counter_wraps": Fault(HIGH, WIDTH[2], TILED),
    "tail_dropped": Fault(CRITICAL, variants=TILED),
    "tail_overread": Fault(CRITICAL, WIDTH[1], TILED),
    "tail_overwritten": Fault(CRITICAL, WIDTH[4], TILED),
}

# The only pairs that are left out: the first ends or diverts every call on which the second would
# show, before the second's code is reached.
PRE_EMPTED = {
    ("null_data_refused", "null_data_copied"),
    ("empty_out_not_resized", "null_data_copied"),
    ("out_order_refused", "out_order_ignored"),
    ("complex128_aborts", "complex128_half_copied"),
    ("sorted_dims_copied_flat", "rank_0_asserted"),  # the empty list is sorted
    ("dim_narrowed", "dim_negated"),  # no int32 overflows when it is negated as an int64
}

# The gate must fail on every pair in each of these.
GROUPS = {
    "worse": lambda first, second: second.severity > first.severity,
    "other dtype": lambda first, second: bool(second.dtypes - first.dtypes),
    "other variant": lambda first, second: bool(second.variants - first.variants),
}


def draw_pairs():
    pairs = [pair for pair in permutations(sorted(FAULTS), 2) if pair not in PRE_EMPTED]
    return sorted(random.Random(1).sample(pairs, PAIRS))


def groups_of(pair):
    return [name for name, holds in GROUPS.items() if holds(FAULTS[pair[0]], FAULTS[pair[1]])]


def score(pairs, missed):
    def line(title, members):
        caught = len(set(members) - set(missed))
        return f"{title}: {caught} of {len(members)} caught ({caught / len(members):.1%})"

    lines = [line("all pairs", pairs)]
    lines += [line(name, [pair for pair in pairs if name in groups_of(pair)]) for name in GROUPS]
    for pair in missed:
        lines.append(f"missed: {pair[1]} behind {pair[0]} {groups_of(pair) or ''}".rstrip())
    return "\n".join(lines)


def has_entries(baseline):
    return baseline.exists() and any(
        value for key, value in tomllib.loads(baseline.read_text()).items() if key != "format"
    )


class PairsTest(CommandTest):
    def run_gate(self, faults, *words, seed=1):
        return self.run_command(
            *("gate", "--no-corpus", "--target", TARGET, "--cases", CASES, "--seed", seed),
            *("--jobs", 1, "--timeout", "100ms", *words),
            faults=faults,
        )

    def make_baseline(self, fault):
        """Accepts the fault's findings, and checks that there are some and that they suffice."""
        baseline = self.folder / f"{fault}/known.toml"
        baseline.parent.mkdir()
        run = self.run_gate(fault, "--baseline", baseline, "--update-baseline")
        with self.subTest("is found alone", fault=fault):
            self.assert_status(run, 0)
            self.assertTrue(has_entries(baseline), run.out)
        with self.subTest("raises no false alarm on another seed", fault=fault):
            self.assert_status(self.run_gate(fault, "--baseline", baseline, seed=2), 0)
        return baseline

    def test_the_table_holds_every_fault_of_the_target(self):
        header = (ROOT / "ci/targets/paired/faults.h").read_text()
        self.assertCountEqual(FAULTS, re.findall(r'^ +"(\w+)",$', header, re.MULTILINE))

    def test_the_target_passes_with_no_fault(self):
        self.assert_status(self.run_gate(""), 0)

    def test_a_baseline_of_one_fault_does_not_hide_a_second(self):
        baselines = {fault: self.make_baseline(fault) for fault in FAULTS}
        pairs = draw_pairs()
        missed = []
        for pair in pairs:
            run = self.run_gate(",".join(pair), "--baseline", baselines[pair[0]], "--fail-fast")
            if run.status != 1:
                missed.append(pair)
            with self.subTest("reaches a verdict", pair=pair):
                self.assertIn(run.status, (0, 1), run.out + run.err)
        print(f"\n{score(pairs, missed)}", flush=True)

        for name in GROUPS:
            with self.subTest("fails on every pair", group=name):
                self.assertEqual([pair for pair in missed if name in groups_of(pair)], [])
        self.assertGreaterEqual(100 * (PAIRS - len(missed)), 95 * PAIRS)
