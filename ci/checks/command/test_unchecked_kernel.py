"""A kernel with no checks, which returns its result and takes views, needs only a short adapter."""

import shutil
import subprocess

from command import BUILD, COMMAND
from compiled import ADAPTERS, CompiledTest

SOUND_STEP = "at * x.strides[dim]"


class UncheckedKernel(CompiledTest):
    def build_with(self, step, **choices):
        kernel = (ADAPTERS / "arrays.h").read_text()
        self.assertIn(SOUND_STEP, kernel)
        self.write("arrays.h", kernel.replace(SOUND_STEP, step))
        shutil.copy(ADAPTERS / "returning.cpp", self.folder)
        return self.compile("returning.cpp", "-O0", **choices)

    def gate_with(self, step):
        target = self.build_with(step)
        return self.judge("gate", "--target", target, "--no-corpus", "--cases", 2000, "--seed", 1)

    def test_it_is_judged_with_no_noise(self):
        self.assertLess(len((ADAPTERS / "returning.cpp").read_text().splitlines()), 20)
        run = self.gate_with(SOUND_STEP)
        self.assert_status(run, 0)
        self.assertEqual([run.report[key] for key in ("findings", "gaps", "notices")], [[]] * 3)
        self.assertGreaterEqual(run.report["cases"], 2000)
        self.assertTrue(run.report["instrumentation"]["coverage"])

    def test_a_bug_that_only_a_view_shows_is_found(self):
        # No dense tensor has a stride of 0.
        run = self.gate_with("at * (x.strides[dim] == 0 ? 1 : x.strides[dim])")
        self.assert_status(run, 1)
        for finding in run.findings:
            self.assertIn(":strides[", finding["case"])

    def test_the_flags_for_gcc_give_it_the_sanitizers(self):
        target = self.build_with("x.strides.data()[rank]", compiler="g++", flags=["--gcc"])
        run = self.replay("", "flip self=float32[2] dims=[0]", target=target)
        self.assert_status(run, 1, "AddressSanitizer: heap-buffer-overflow")

    def test_the_flags_serve_a_suite_under_a_path_with_spaces(self):
        home = self.folder / "my tools"
        shutil.copytree(BUILD / "include", home / "include")
        shutil.copy(COMMAND, home)
        self.write("empty.c", "#include <stridewise/target.h>\n")
        script = "'my tools/stridewise' flags >flags && clang-19 @flags empty.c -o empty.so"
        done = subprocess.run(script, shell=True, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("@FILE", done.stderr)
