"""Tries one mutant: builds it, and runs a gate on it."""

import json
import re
import signal
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from subprocess import CompletedProcess

from builder import COMMAND, GATE_TARGET, INCONCLUSIVE, ROOT, TESTS, Builder, Program, server_for
from mutants import Mutant


@dataclass(frozen=True)
class Round:
    flags: list[str]  # of the compiler
    options: list[str]  # of the gate or the tests
    has_every_operator: bool = False
    launcher: tuple[str, ...] = ()
    program: Program = GATE_TARGET
    operator: str = ""
    host: tuple[str, ...] = ()  # options of every verb that runs the target


# Without optimisation a file compiles ten times as fast, and for one instruction set three times as
# fast again. Most mutants die in the short gate; only the others pay for the whole one.
UNOPTIMISED = ["-O0", "-g0"]
NATIVE = ["-march=native", "-DHWY_COMPILE_ONLY_STATIC"]
CORPUS = ["--corpus=corpus/seeds", "--corpus=corpus/regressions"]
SHORT = Round(UNOPTIMISED + NATIVE, [*CORPUS, "--cases=12000"])
WHOLE = Round(UNOPTIMISED, [*CORPUS, "--cases=150000"], has_every_operator=True)
TESTED = Round(UNOPTIMISED + NATIVE, ["--gtest_fail_fast"], program=TESTS)

# Some narrowed types show only in gigabytes. This is for the kernels that have such a case.
LARGE_CASES = "ci/checks/machines/large.cases"


def large_round(operator: str) -> Round:
    """A process has room for only one operator's case."""
    options = [f"--corpus={LARGE_CASES}", "--stage=replay", "--variant=eager"]
    return Round(
        UNOPTIMISED, options, launcher=("ci/checks/machines/with-memory",), operator=operator
    )


# The release's other machines see what no gate can: an offset that overflows only in 32 bits, a
# read of memory that was never set, and code that only NEON compiles.
STAGES = ["--stage=survey", "--stage=replay", "--stage=enumeration", "--budget=10h"]


def server_round(machine: str, options: list[str], *host: str) -> Round:
    program = server_for(machine)
    return Round([], STAGES + options, has_every_operator=True, program=program, host=host)


FAR_CASES = ["--corpus=corpus", "--corpus=ci/checks/machines/far.cases"]
NARROW = server_round("i686", FAR_CASES, "--max-case-mib=2048")
MSAN = server_round("msan", [])
NEON = server_round("aarch64", [], "--runner=qemu-aarch64")
LONGEST_TEST_SECONDS = 900

# How a gate says that a declared path was shut off. No other gap is a mutant's doing.
UNTAKEN_PATH = "no judged case took"

# Nearly every kernel includes these folders. A few operators make the most varied use of them.
CHIEF_USERS = {
    "lib/copy/": ["permute_copy", "repeat", "flip", "slice_scatter", "constant_pad_nd"],
    "lib/elementwise/": [
        "add.Tensor",
        "div.Tensor_mode",
        "clamp.Tensor",
        "le.Tensor",
        "where.self",
    ],
    "lib/rows/": ["sum.dim_IntList", "amax", "any.dims", "_softmax", "native_layer_norm"],
    "lib/tiles/": ["add.Tensor", "where.self", "sum.dim_IntList", "_softmax", "native_layer_norm"],
    "lib/convert/": ["copy", "_to_dim_order_copy", "cat", "constant_pad_nd"],
}


@cache
def includes(file: str) -> set[str]:
    """The headers that it reaches, and their sources."""
    found: set[str] = set()
    pending = [file]
    while pending:
        text = (ROOT / pending.pop()).read_text()
        stems = re.findall(r'^#include "(.*)\.h"', text, re.MULTILINE)
        files = {f"lib/{stem}{suffix}" for stem in stems for suffix in (".h", ".cpp")}
        pending += (new := {each for each in files - found if (ROOT / each).exists()})
        found |= new
    return found


@cache
def operators_nearest(file: str) -> list[str]:
    """Empty for a file that serves them all alike."""
    if not file.startswith("lib/ops/"):
        return next((names for folder, names in CHIEF_USERS.items() if file.startswith(folder)), [])
    table = (ROOT / "lib/bindings/table.h").read_text()
    rows = re.findall(r'\{"(.+)",\s+Boxed<.+>::call,\s+"(.+)"\}', table)
    kernels = {name: f"lib/ops/{stem}.cpp" for name, stem in rows}
    return [name for name, kernel in kernels.items() if file in {kernel, *includes(kernel)}]


def later_rounds(mutant: Mutant) -> list[Round]:
    named = re.findall(r"^\w\S*", (ROOT / LARGE_CASES).read_text(), re.MULTILINE)
    is_narrowed_kernel = mutant.kind == "narrowed type" and mutant.file.startswith("lib/ops/")
    rounds = [TESTED, WHOLE]
    if is_narrowed_kernel:
        nearest = {
            name.partition("::")[2].partition(".")[0] for name in operators_nearest(mutant.file)
        }
        rounds += [large_round(name) for name in sorted(nearest & set(named))]
    if "HWY_ARCH_ARM" in (ROOT / mutant.file).read_text():
        rounds.append(NEON)
    return [*rounds, NARROW, MSAN]


def run_command(round_: Round, words: list[str], text: str = "") -> CompletedProcess[str]:
    whole = [*round_.launcher, str(COMMAND), *words, *round_.host, "--timeout=5s", "--jobs=1"]
    return subprocess.run(whole, cwd=ROOT, input=text, capture_output=True, text=True)


def check_unchanged_library_passes_case(case: str, variant: str, round_: Round) -> None:
    original = round_.program.folder / round_.program.file
    words = ["replay", "-", f"--target={original}", f"--variant={variant}"]
    done = run_command(round_, words, case)
    if done.returncode != 0:
        raise RuntimeError(f"this does not pass with no change made: {done.stdout} {done.stderr}")


def complaint_of_tests(programs: list[Path], round_: Round) -> str | None:
    for program in programs:
        try:
            done = subprocess.run(
                [program, *round_.options],
                cwd=ROOT,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=LONGEST_TEST_SECONDS,
            )
        except subprocess.TimeoutExpired as error:
            raise RuntimeError(str(error)) from error
        begun = re.findall(r"^\[ RUN +\] (.*)", done.stdout, re.MULTILINE)
        if not begun or done.returncode == -signal.SIGKILL:
            raise RuntimeError(f"{program.name} ended with {done.returncode}: {done.stderr}")
        if done.returncode != 0:
            failed = re.findall(r"^\[ +FAILED +\] ([\w./]+)", done.stdout, re.MULTILINE)
            return f"{program.name}: {failed[0] if failed else begun[-1]}"
    return None


class Trial:
    def __init__(self, scratch: Path, seed: int) -> None:
        scratch.mkdir(parents=True)
        self.scratch, self.seed = scratch, seed
        self.builders = {GATE_TARGET: Builder(scratch, jobs=1)}

    def builder_for(self, round_: Round) -> Builder:
        """A program is not built until a mutant lives to meet it."""
        if round_.program not in self.builders:
            builder = Builder(self.scratch, 1, round_.program)
            if round_.program == TESTS and (
                complaint := complaint_of_tests([builder.link(), *builder.beside], round_)
            ):
                raise RuntimeError(f"the library fails with no change made: {complaint}")
            self.builders[round_.program] = builder
        return self.builders[round_.program]

    def build(self, mutant: Mutant, round_: Round) -> bool:
        file, changed = ROOT / mutant.file, self.scratch / "changed"
        changed.write_text(mutant.source(ROOT))
        builder = self.builder_for(round_)
        units = [unit for unit in builder.units if file in unit.reads]
        swap = ["-Xclang", "-remap-file", "-Xclang", f"{file};{changed}"]
        if not units:
            raise RuntimeError(f"{builder.build} does not read {mutant.file}")
        if builder.compile(units, round_.flags + swap):
            return False
        # A declaration that no longer matches its definition links into a shared library only.
        try:
            linked = builder.link()
        except subprocess.CalledProcessError:
            return False
        return "stridewise::" not in subprocess.check_output(["nm", "-uC", linked], text=True)

    def complaint_about(self, file: str, round_: Round) -> str | None:
        """What a round has against the library as last built, with that file changed."""
        builder = self.builder_for(round_)
        if round_.program == TESTS:
            return complaint_of_tests([*builder.beside, builder.target], round_)
        report_file = self.scratch / "report/report.json"
        report_file.unlink(missing_ok=True)
        words = ["gate", f"--target={builder.target}", f"--seed={self.seed}", "--fail-fast"]
        words += [f"--report={report_file.parent}", *round_.options]
        if round_.operator:
            words += [f"--op={round_.operator}"]
        elif not round_.has_every_operator:
            words += [f"--op={name}" for name in operators_nearest(file)]
        done = run_command(round_, words)
        if done.returncode == 0:
            return None
        if done.returncode in (1, INCONCLUSIVE) and report_file.exists():
            report = json.loads(report_file.read_text())
            for finding in report["findings"][:1]:
                check_unchanged_library_passes_case(finding["case"], finding["variant"], round_)
                return str(finding["id"])
            for gap in report["gaps"]:
                if UNTAKEN_PATH in gap:
                    return str(gap)
        raise RuntimeError(f"the gate could not run: {done.stdout} {done.stderr}")

    def check_unchanged_library_passes(self, round_: Round) -> None:
        builder = self.builder_for(round_)
        if errors := builder.compile(builder.units, round_.flags):
            raise RuntimeError(errors)
        builder.link()
        if complaint := self.complaint_about("lib/", round_):
            raise RuntimeError(f"the library fails with no change made: {complaint}")
