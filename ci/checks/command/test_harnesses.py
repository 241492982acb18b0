"""Each libFuzzer harness runs under the engine and replays without it."""

import json
import os
import subprocess

from command import BUILD, ROOT, CommandTest

# An honest kernel and a faulty one.
KERNEL_OF_FAMILY = {
    "unary": ("exp_polynomial", "exp_low_degree"),
    "binary": ("add_fma", "div_mode_floor_truncates"),
    "comparison": ("lt_plain", "lt_negates_ge"),
    "reduction": ("sum_pairwise", "sum_narrow_accumulator"),
    "along_dim": ("softmax_online", "softmax_without_max"),
    "norm": ("layer_norm_welford", "layer_norm_raw_moments"),
    "matmul": ("mm_blocked", "mm_loses_tail"),
    "convolution": ("conv_im2col", "conv_bias_within_group"),
    "pooling": ("avg_pool_divides", "avg_pool_loses_override"),
    "quantize": ("quantize_divides", "quantize_clamps_to_dtype"),
    "qparams": ("qparams_in_double", "qparams_leave_out_zero"),
    "quantized_embedding": ("embedding_4bit_unpacks", "embedding_4bit_zero_point_per_row"),
    "resampling": ("bilinear_separable", "bilinear_extrapolates"),
    "grid_sampling": ("grid_weighted_sum", "grid_truncates"),
    "distance": ("cdist_sequential", "cdist_root_of_negative"),
    "fourier": ("fft_in_double", "fft_odd_has_nyquist"),
    "plain_copies": ("tril_selects", "tril_multiplies"),
    "constants": ("full_converts", "full_zero_by_memset"),
    "arange": ("arange_multiplies", "arange_accumulates"),
    "random": ("randn_box_muller", "randn_repeats_pair"),
    "indexing": ("embedding_copies", "embedding_zeroes_padding"),
    "scattering": ("scatter_first_wins", "scatter_src_shaped_as_index"),
    "masking": ("masked_select_scans", "masked_select_cycles_self"),
    "positions": ("nonzero_scans", "nonzero_tests_bits"),
    "ranking": ("topk_last_tie", "topk_repeats_index"),
}


class Harnesses(CommandTest):
    def run_harness(self, name, *words):
        return subprocess.run(
            [BUILD / f"fuzzers/fuzz_{name}", *map(str, words)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            errors="replace",
        )

    def fuzz(self, name, runs, *folders):
        grown = self.folder / name
        grown.mkdir()
        done = self.run_harness(name, grown, *folders, f"-runs={runs}", "-seed=1")
        self.assertEqual(done.returncode, 0, done.stderr[-3000:])
        self.assertIn(f"Done {runs} runs", done.stderr)
        self.assertEqual(self.run_harness(name, "--replay", grown).returncode, 0)
        return grown

    def test_each_operator_has_seeds_and_a_harness_whose_inputs_are_its_cases(self):
        listing = self.run_command("list", "--json").out.splitlines()
        operators = [json.loads(line) for line in listing]
        self.assertGreaterEqual(len(operators), 234)
        for each in operators:
            name, stem = each["name"], each["family"]
            self.assertTrue(each["rules"] and each["classes"], name)
            if stem == "composed":
                continue
            self.assertTrue(each["seeds"], name)
            if not each["own_harness"]:
                self.assertTrue((BUILD / f"targets/fuzz_{stem}").exists(), stem)
                continue
            with self.subTest(name):
                seeds = ROOT / f"corpus/seeds/{stem}.cases"
                self.assertEqual(self.run_harness(stem, "--replay", seeds).returncode, 0)
                inputs = [path.read_text() for path in self.fuzz(stem, 200).iterdir()]
                self.assertGreater(sum(text.startswith(f"{name} ") for text in inputs), 10)

    def test_the_harness_of_each_family_passes_an_honest_kernel_and_finds_a_fault(self):
        for family, kernels in KERNEL_OF_FAMILY.items():
            for kernel, is_faulty in zip(kernels, (False, True), strict=True):
                with self.subTest(kernel):
                    done = subprocess.run(
                        [BUILD / f"targets/fuzz_{family}", "-runs=2000", "-seed=1"],
                        cwd=self.folder,
                        env={
                            **os.environ,
                            "ASAN_OPTIONS": "symbolize=0",
                            "STRIDEWISE_NUMERIC": kernel,
                        },
                        capture_output=True,
                        text=True,
                        errors="replace",
                    )
                    self.assertEqual(done.returncode != 0, is_faulty, done.stderr[-2000:])
                    words = r"stridewise: [a-z-]+: " if is_faulty else "Done 2000 runs"
                    self.assertRegex(done.stderr, words)

    def test_the_other_harnesses_find_nothing_in_a_short_run(self):
        self.fuzz("dim_order", 20000)
        self.fuzz("tensor_lifetime", 10000)
        self.fuzz("case_parser", 3000, ROOT / "corpus/seeds")

    def test_replaying_nothing_is_no_pass(self):
        other = ROOT / "corpus/seeds/flip.cases"
        self.assertEqual(self.run_harness("repeat", "--replay", other).returncode, 3)
        self.assertEqual(self.run_harness("repeat", "--replay", "absent").returncode, 2)

    def test_libfuzzer_minimises_a_crash_to_a_shorter_case_with_the_same_fault(self):
        def run_planted(*words, **settings):
            return subprocess.run(
                [BUILD / "targets/fuzz_planted", *words],
                cwd=self.folder,
                env={**os.environ, "ASAN_OPTIONS": "symbolize=0", **settings},
                capture_output=True,
                text=True,
                errors="replace",
            )

        fault = {"STRIDEWISE_PLANTED": "permute_ignores_order"}
        crash = "permute_copy self=float32[2,13,4,5]:order[0,2,3,1] dims=[3,1,0,2]"
        crash += " out=float32[5,13,2,4]\n"
        (self.folder / "crash").write_text(crash)
        flags = ("-minimize_crash=1", "-runs=3000", "-seed=1", "-exact_artifact_path=least")
        done = run_planted(*flags, "crash", **fault)
        self.assertEqual(done.returncode, 0, done.stderr[-3000:])
        self.assertLess(len((self.folder / "least").read_text()), len(crash))
        self.assertIn("wrong-values", run_planted("least", **fault).stderr)
        self.assertEqual(run_planted("--replay", "least").returncode, 0)
