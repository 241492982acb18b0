"""Tries one mutant: builds it, and runs a gate on it."""

import json
import re
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from builder import COMMAND, INCONCLUSIVE, ROOT, Builder
from mutants import Mutant


@dataclass(frozen=True)
class Round:
    flags: list[str]  # of the compiler
    options: list[str]  # of the gate
    has_every_operator: bool = False


# Without optimisation a file compiles ten times as fast, and for one instruction set three times as
# fast again. Most mutants die in the short gate; only the others pay for the whole one.
UNOPTIMISED = ["-O0", "-g0"]
NATIVE = ["-march=native", "-DHWY_COMPILE_ONLY_STATIC"]
CORPUS = ["--corpus=corpus/seeds", "--corpus=corpus/regressions"]
SHORT = Round(UNOPTIMISED + NATIVE, [*CORPUS, "--cases=12000"])
WHOLE = Round(UNOPTIMISED, [*CORPUS, "--cases=150000"], has_every_operator=True)

# Some narrowed types show only in gigabytes. This is for the kernels that have such a case.
LARGE_CASES = "ci/machines/large.cases"
LARGE = Round(
    [], [f"--corpus={LARGE_CASES}", "--stage=replay", "--variant=eager", "--max-case-mib=9000"]
)

# Nearly every kernel includes these folders. A few operators make the most varied use of them.
CHIEF_USERS = {
    "lib/copy/": ["permute_copy", "repeat", "flip", "slice_scatter", "constant_pad_nd"],
    "lib/convert/": ["copy", "_to_dim_order_copy", "cat", "constant_pad_nd"],
}


def includes(file: str) -> set[str]:
    direct = re.findall(r'^#include "(.*)\.h"', (ROOT / file).read_text(), re.MULTILINE)
    files = (f"lib/{stem}{suffix}" for stem in direct for suffix in (".h", ".cpp"))
    found = {each for each in files if each != file and (ROOT / each).exists()}
    return found.union(
        *(includes(each) for each in found if each.removesuffix(".h") != file.removesuffix(".cpp"))
    )


@cache
def operators_nearest(file: str) -> list[str]:
    """Empty for a file that serves them all alike."""
    if not file.startswith("lib/ops/"):
        return next((names for folder, names in CHIEF_USERS.items() if file.startswith(folder)), [])
    listing = subprocess.check_output([COMMAND, "list"], text=True)
    names = [line.split("(")[0].split()[0] for line in listing.splitlines()]
    kernels = {name: f"lib/ops/{name.lstrip('_').replace('.', '_')}.cpp" for name in names}
    return [name for name, kernel in kernels.items() if file in {kernel, *includes(kernel)}]


def later_rounds(mutant: Mutant) -> list[Round]:
    named = re.findall(r"^\w\S*", (ROOT / LARGE_CASES).read_text(), re.MULTILINE)
    is_narrowed_kernel = mutant.kind == "narrowed type" and mutant.file.startswith("lib/ops/")
    has_large_case = is_narrowed_kernel and set(named) & set(operators_nearest(mutant.file))
    return [WHOLE, LARGE] if has_large_case else [WHOLE]


class Trial:
    def __init__(self, scratch: Path, seed: int) -> None:
        scratch.mkdir(parents=True)
        self.builder, self.scratch, self.seed = Builder(scratch, jobs=1), scratch, seed

    def build(self, mutant: Mutant, round_: Round) -> bool:
        file, changed = ROOT / mutant.file, self.scratch / "changed"
        changed.write_text(mutant.source(ROOT))
        units = [unit for unit in self.builder.units if file in unit.reads]
        swap = ["-Xclang", "-remap-file", "-Xclang", f"{file};{changed}"]
        if not units or self.builder.compile(units, round_.flags + swap):
            return False
        # A declaration that no longer matches its definition would not link into a program.
        undefined = subprocess.check_output(["nm", "-DuC", self.builder.link()], text=True)
        return "stridewise::" not in undefined

    def complaint_about(self, file: str, round_: Round) -> str | None:
        """What a gate has against the library as last built, with that file changed."""
        words = [str(COMMAND), "gate", f"--target={self.builder.target}", f"--seed={self.seed}"]
        words += ["--fail-fast", "--timeout=5s", "--jobs=1", f"--report={self.scratch}/report"]
        if not round_.has_every_operator:
            words += [f"--op={name}" for name in operators_nearest(file)]
        done = subprocess.run(words + round_.options, cwd=ROOT, capture_output=True, text=True)
        if done.returncode == 0:
            return None
        if done.returncode in (1, INCONCLUSIVE):
            report = json.loads((self.scratch / "report/report.json").read_text())
            # A mutant that shuts off a declared path is noticed. No other gap is its doing.
            signs = [each["id"] for each in report["findings"]]
            signs += [gap for gap in report["gaps"] if "no judged case took" in gap]
            if signs:
                return str(signs[0])
        raise RuntimeError(f"the gate could not run: {done.stdout} {done.stderr}")

    def check_unchanged_library_passes(self, round_: Round, file: str = "lib/") -> None:
        # With no flags of its own, a round builds the gate's library again.
        if errors := self.builder.compile(self.builder.units if round_.flags else [], round_.flags):
            raise RuntimeError(errors)
        self.builder.link()
        if complaint := self.complaint_about(file, round_):
            raise RuntimeError(f"the library fails with no change made: {complaint}")
