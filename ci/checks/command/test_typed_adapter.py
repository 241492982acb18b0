"""<stridewise/adapter.h> makes a target of typed functions, and says when they do not match."""

from command import ROOT
from compiled import ADAPTERS, CompiledTest

QUICKLY = {"flags": ["--no-sanitizers"]}
STRICT = ("-O0", "-std=c++17", "-Wall", "-Wextra", "-Wshadow", "-pedantic", "-Werror")

EACH_KIND = """
cat tensors=(int32[2],int32[0],int32[3]) dim=0
constant_pad_nd self=int32[2] pad=[1,2] value=7
constant_pad_nd self=int32[2] pad=[1,0] value=true
constant_pad_nd self=int32[2] pad=[0,1] value=-3.0
slice_copy self=int32[5] step=2
slice_copy self=int32[5] start=1 end=4
slice_copy self=int32[5] step=0
flip self=int32[4] dims=[0]
unbind_copy self=int32[3]
copy_ self=int32[3] src=int32[3]
"""

ADAPTER = """
#include <stridewise/adapter.h>
using namespace stridewise::typed;
const StridewiseTarget* stridewise_target() { return Adapter("mine")%s.declare(); }
"""

# Each function would end the process if it were called.
MISMATCHES = {
    "flip self=int8[2] dims=[0]": ("Input, Output", "must take 2 arguments (self, dims), not 1"),
    "repeat self=int8[2] repeats=[2]": ("Input, int64_t, Output", "2 cannot take 'repeats'"),
    "slice_copy self=int8[2]": ("Input, int64_t, int64_t, int64_t, int64_t, Output", "optional"),
    "t_copy self=int8[2]": ("InputOf<float>, Output", "1 cannot take 'self'"),
    "unbind_copy self=int8[2]": ("Input, int64_t, Output", "3 cannot take 'out'"),
    "view_copy self=int8[2] size=[2]": ("InPlace, Ints", "does not work in place"),
    "copy_ self=int8[2] src=int8[2]": ("Input, Input, bool, Output", "must take an InPlace"),
}


class TypedAdapter(CompiledTest):
    def test_each_kind_of_parameter_and_answer_reaches_the_kernel(self):
        for compiler, options in [("g++", ()), ("clang++-19", ("-DRETURNS",))]:
            source = ADAPTERS / "every_parameter.cpp"
            target = self.compile(source, *STRICT, *options, compiler=compiler, **QUICKLY)
            run = self.replay("", EACH_KIND, target=target)
            self.assert_status(run, 0, "10 cases judged")

    def test_a_function_that_does_not_match_its_operator_is_pointed_out(self):
        functions = "".join(
            f'.op("{case.split()[0]}", []({parameters}) {{ std::abort(); }})'
            for case, (parameters, _) in MISMATCHES.items()
        )
        target = self.compile(self.write("wrong.cpp", ADAPTER % functions), "-O0", **QUICKLY)
        for case, (_, sentence) in MISMATCHES.items():
            run = self.replay("", case, target=target)
            self.assert_status(run, 3, sentence)
            self.assertEqual(run.findings, [])

    def test_a_type_that_no_argument_has_does_not_compile(self):
        source = self.write("wrong.cpp", ADAPTER % '.op("flip", [](Input, int, Output) {})')
        done = self.try_to_compile(source, "-fsyntax-only", **QUICKLY)
        self.assertIn("an operator's function takes Input, InPlace", done.stderr)

    def test_outs_and_returned_results_cannot_share_a_target(self):
        functions = (
            '.op("t_copy", [](Input, Output) {}).op("flip", [](Input, Ints) { return accepted(); })'
        )
        target = self.compile(self.write("mixed.cpp", ADAPTER % functions), "-O0", **QUICKLY)
        self.assert_status(self.gate("", target=target, op="flip"), 3, "make two targets")

    def test_its_names_do_not_clash_with_the_kernel_library(self):
        names = "Input InPlace Output Ints Doubles Number Returned Answer Adapter Extents Scalar"
        source = "#include <stridewise/stridewise.h>\nusing namespace stridewise;" + ADAPTER % ""
        source += "".join(f"{name}* a_{name};" for name in names.split())
        include = f"-I{ROOT}/lib/include"
        self.compile(self.write("both.cpp", source), "-std=c++20", "-O0", include, **QUICKLY)
