"""An operator file gives an operator that is judged like any other, or an error with its place."""

import json

from compiled import ADAPTERS, CompiledTest

SCALED = """# Each row, weighed.
operator scaled(Tensor x, Tensor weight, float bias) -> Tensor
  x: [rows, n]
  weight: [n]
  bias: 0.5, 2
  return x * weight + bias
"""
CALL = "scaled x=float32[1,2]:values[3,4] weight=float32[2]:values[2,-1] bias=0.5"
HEAD = "operator f(Tensor x) -> Tensor\n"

MISTAKES = {
    "": "defines no operator",
    "x: [n]": "own.ops:1:1",
    HEAD + "x: [n]": "no 'return'",
    HEAD + "return x": "'x' needs a shape",
    HEAD + "x: [n\nreturn x": "own.ops:2:",
    HEAD + "x: [n]\nreturn y": "own.ops:3:",
    HEAD + "x: [n]\nreturn sort(x)": "'sort'",
    HEAD + "x: [n]\nreturn x.T": "own.ops:3:",
    HEAD + "x: [a + b]\nreturn x": "does not follow from the sizes",
    HEAD + "x: [n]\nreturn sum(x, 3)": "own.ops:",
    HEAD + "x: [n]\nreturn " + "(" * 100000: "own.ops:3:",
    "operator f(Tensor x) -> (Tensor, Tensor)\nx: [n]\nreturn x * 2, widen(x)": "name its dtype",
    "operator f(Tensor x, int k) -> Tensor\nx: [n]\nreturn x": "'k' needs values",
}


class OperatorFiles(CompiledTest):
    def explained(self, text, case):
        (self.folder / "own.ops").write_bytes(text if isinstance(text, bytes) else text.encode())
        run = self.run_command("explain", "--json", "--operators", "own.ops", case)
        self.assert_status(run, 0)
        return json.loads(run.out)

    def test_the_bound_is_tight_around_the_result(self):
        out = self.explained(SCALED, CALL)["outs"][0]
        for low, exact, high in zip(out["low"], [6.5, -3.5], out["high"], strict=True):
            self.assertTrue(exact - 1e-5 < low <= exact <= high < exact + 1e-5, out)

    def test_sizes_with_one_name_must_be_equal(self):
        case = "scaled x=float32[1,2] weight=float32[3] bias=2 out=float32[1,2]"
        self.assertEqual(self.explained(SCALED, case)["expect"], "refuse")

    def test_a_file_as_editors_save_it_means_the_same(self):
        clean = self.explained(SCALED, CALL)
        for text in [
            "\ufeff" + SCALED,
            SCALED.replace("\n", "\r\n"),
            SCALED.replace("\n", "\r"),
            SCALED.replace("  ", "\t").replace("\n", " \n\n"),
            SCALED.rstrip(),
            SCALED.replace("weighed", "weighed \xb5").encode("latin-1"),
        ]:
            self.assertEqual(self.explained(text, CALL), clean)
        (self.folder / "own.ops").write_text(SCALED, encoding="utf-16")
        self.assert_status(self.run_command("list", "--operators", "own.ops"), 2, "UTF-16")

    def test_a_mistake_is_named_with_its_place(self):
        for text, message in MISTAKES.items():
            with self.subTest(text[:80]):
                run = self.run_command("list", "--operators", self.write("own.ops", text))
                self.assert_status(run, 2, message)

    def test_an_unknown_operator_points_to_the_manual(self):
        run = self.run_command("explain", "rotary x=float32[2]")
        self.assert_status(run, 2, "own-operators.md")
        self.assertNotIn("did you mean", run.err)

    def test_a_kernel_in_cpp_is_judged_by_it(self):
        own = ("--operators", self.write("own.ops", SCALED), "--valid-only")
        source = ADAPTERS / "own_operator.cpp"
        target = self.compile(source, "-O0", flags=["--no-sanitizers"])
        self.assert_status(self.gate("", *own, target=target, op="scaled"), 0)
        target = self.compile(source, "-O0", "-DSHORT", flags=["--no-sanitizers"])
        run = self.gate("", *own, target=target, op="scaled")
        self.assert_status(run, 1, "scaled: gives wrong values")
        self.assertIn("--operators", run.findings[0]["replay"])
