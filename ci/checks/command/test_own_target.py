"""Targets as users build them: from `init`, in C, and wrongly."""

import subprocess

from command import ROOT, CommandTest

INCLUDE = ROOT / "oracles/target/include"

C_TARGET = """
#include <stridewise/target.h>
static StridewiseAnswer call(StridewiseCall* call) {
  const StridewiseArgument* size = &call->arguments[0];
  return stridewise_resize(call->outs, size->ints, size->count) ? STRIDEWISE_ACCEPTED
                                                                : stridewise_refuse(call, "no");
}
const StridewiseTarget* stridewise_target(void) {
  static const char* const operators[] = {"_empty_dim_order", NULL};
  static const StridewiseTarget target = {
      .version = STRIDEWISE_TARGET_VERSION, .name = "in_c", .operators = operators, .call = call};
  return &target;
}
"""


class OwnTarget(CommandTest):
    def tool(self, *words):
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def gate_on_c(self, source, *flags, compiler="gcc"):
        (self.folder / "target.c").write_text(source)
        strict = ("-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-fPIC", "-shared")
        self.tool(compiler, *strict, *flags, "-I", INCLUDE, "target.c", "-o", "target.so")
        return self.judge("gate", "--target", "target.so", "--cases", 3000, "--seed", 1)

    def test_the_sample_project_passes_and_fails_with_a_planted_bug(self):
        self.assert_status(self.run_command("init", "mine"), 0)
        adapter = self.folder / "mine/adapter.cpp"
        sound = adapter.read_text()
        self.assertLess(len(sound.splitlines()), 60)
        self.tool(
            "cmake", "-S", "mine", "-B", "build", "-GNinja", "-DCMAKE_CXX_COMPILER=clang++-19"
        )
        for source, status, text in [
            (sound, 0, "verdict: pass"),
            (sound.replace("dim < 0 || ", ""), 1, "dims.range"),
        ]:
            adapter.write_text(source)
            self.tool("cmake", "--build", "build")
            run = self.judge(
                "gate", "--target", "build/my_kernels.so", "--cases", 3000, "--seed", 1
            )
            self.assert_status(run, status, text)
        self.assert_status(self.run_command("init", "mine"), 2, "nothing was written")

    def test_a_target_in_c_is_judged(self):
        run = self.gate_on_c(C_TARGET)
        self.assertIn("_empty_dim_order: mishandles a call that breaks out.order", run.ids())

    def test_a_target_that_cannot_be_used_is_explained(self):
        for run, sentence in [
            (self.gate("wrong_version"), "declares interface version 99"),
            (self.gate_on_c("int other;"), "does not export stridewise_target()"),
            (self.gate_on_c(C_TARGET, "-fsanitize=address"), "clashes with the suite's"),
            (
                self.gate_on_c(C_TARGET, "-fsanitize=memory", compiler="clang-19"),
                "cannot share a process with ASan",
            ),
            (self.gate_on_c(C_TARGET.replace("_empty_dim", "empty_dim")), "did you mean"),
            (self.judge("gate", "--target", "target.c"), "could not be loaded"),
        ]:
            self.assert_status(run, 3, sentence)
