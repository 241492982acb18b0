"""Findings on large cases, views and in-place operators."""

import subprocess

from command import ROOT, CommandTest

# It copies one-dimensional tensors, and from FROM elements on it skips the last. It notes in the
# file "large" a byte for each byte of an element of such a call, and pauses for each.
TARGET = r"""
#include <stdio.h>
#include <string.h>
#include <stridewise/target.h>
#include <unistd.h>
static StridewiseAnswer call(StridewiseCall* call) {
  const int in_place = call->out_count == 0;
  const StridewiseTensor* from = call->arguments[in_place].tensors;
  const StridewiseTensor* to = in_place ? call->arguments[0].tensors : call->outs;
  if (from->rank != 1 || to->rank != 1 || from->dtype != to->dtype ||
      from->sizes[0] != to->sizes[0]) return STRIDEWISE_UNSUPPORTED;
  int64_t count = from->sizes[0];
  const int64_t width = from->element_bytes;
  if (count >= FROM) {
    FILE* large = fopen("large", "a");
    fprintf(large, "%*s", (int)width, "");
    fclose(large);
    usleep(PAUSE * width);
    --count;
  }
  for (int64_t i = 0; i < count; ++i) {
    memmove((char*)to->data + i * to->strides[0] * width,
            (char*)from->data + i * (STRIDE) * width, width);
  }
  return STRIDEWISE_ACCEPTED;
}
const StridewiseTarget* stridewise_target(void) {
  static const char* const operators[] = {OPERATOR, NULL};
  static const StridewiseTarget target = {
      .version = STRIDEWISE_TARGET_VERSION, .name = "copier", .operators = operators, .call = call,
      .promises = STRIDEWISE_TAKES_STRIDES | STRIDEWISE_VALID_CALLS_ONLY};
  return &target;
}
"""


class UnusualFindings(CommandTest):
    def build(self, op="t_copy", skips_from=2**40, pause=0, stride="from->strides[0]"):
        (self.folder / "copier.c").write_text(TARGET)
        macros = {"OPERATOR": f'"{op}"', "FROM": skips_from, "PAUSE": pause, "STRIDE": stride}
        words = [f"-D{name}={value}" for name, value in macros.items()]
        words += ["-I", ROOT / "oracles/target/include", "copier.c", "-o", "copier.so"]
        subprocess.run(["gcc", "-O1", "-shared", "-fPIC", *words], cwd=self.folder, check=True)

    def page_for(self, case):
        self.only_finding(self.replay("", case, target="copier.so"))
        return (self.folder / "report/report.html").read_text()

    def test_a_slow_large_case_is_run_only_a_few_times_more(self):
        self.build(skips_from=2**21, pause=500_000)
        case = f"t_copy self=float32[{2**21}]:values[1]"
        run = self.replay("", case, "--timeout", "5s", target="copier.so")
        finding = self.only_finding(run)
        # The stage makes one call at each placement, and triage about four.
        self.assertLessEqual(len((self.folder / "large").read_text()) / 4, 8)
        self.assertTrue(finding["symptoms"][0]["partly_measured"])
        self.assertNotIn("complex128", finding["dtypes"])
        self.assertIn("too large to try", run.out)

    def test_a_large_finding_stands_for_larger_failures_of_its_kind(self):
        self.build(skips_from=2**18)
        cases = f"t_copy self=int8[{2**18}]:values[1]\nt_copy self=int16[{2**21}]:values[1]\n"
        self.assertEqual(self.only_finding(self.replay("", cases, target="copier.so"))["hits"], 2)

    def test_the_picture_of_a_view_names_its_logical_elements(self):
        self.build(stride="(from->strides[0] == 3 && count == 4 ? 0 : from->strides[0])")
        page = self.page_for("t_copy self=float32[4]:strides[3]:start[2]")
        self.assertIn("out[3] holds self[0], expected self[3]", page)
        self.assertIn('out[0] holds self[0]"', page)
        self.assertIn("std::system(replay)", page)

    def test_the_picture_of_an_in_place_call_shows_what_was_not_written(self):
        self.build("copy_", skips_from=3)
        page = self.page_for("copy_ self=float32[3] src=float32[3]")
        self.assertIn("self[2] holds what it held before the call, expected src[2]", page)
        self.assertIn("std::system(replay)", page)

    def test_the_test_calls_a_target_directly_only_by_a_name_that_it_knows(self):
        for op, is_direct in (("t_copy", True), ("aten::t_copy.out", False)):
            self.build(op, skips_from=3)
            self.assertEqual("std::system" not in self.page_for("t_copy self=int8[3]"), is_direct)
