"""Builds the gate's target and the harnesses of the library's interface again, with a change.

It follows the commands of the gate's own build, and leaves that build and the sources alone.
"""

import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build/gate"
COMMAND = BUILD / "stridewise"

TARGET = "stridewise_native"

# These check the parts of lib/ that no boxed call can reach, such as ManagedTensor. With each
# stands the number of its runs.
HARNESSES = {"fuzz_entry_points": 30_000, "fuzz_dim_order": 15_000, "fuzz_tensor_lifetime": 4_000}

LIBRARY = "lib/libstridewise.a"
INCONCLUSIVE = 3


@dataclass(frozen=True)
class Unit:
    words: list[str]  # the command that compiles it, without its output
    output: str
    reads: frozenset[Path]


def ninja_tool(*words: str) -> list[str]:
    return subprocess.check_output(["ninja", "-t", *words], cwd=BUILD, text=True).splitlines()


def without_output(words: list[str]) -> tuple[list[str], str]:
    place = words.index("-o")
    return words[:place] + words[place + 2 :], words[place + 1]


def read_units() -> list[Unit]:
    owners = ("stridewise", "stridewise_adapter", *HARNESSES)
    units = []
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        words, output = without_output(shlex.split(entry["command"]))
        if any(f"/{owner}.dir/" in output for owner in owners):
            reads = {(BUILD / line.strip()).resolve() for line in ninja_tool("deps", output)[1:]}
            units.append(Unit(words, output, frozenset(reads)))
    return units


def link_command(program: str) -> list[str]:
    words = shlex.split(ninja_tool("commands", "-s", program_file(program))[-1])
    return without_output([word for word in words if word not in (":", "&&")])[0]


def program_file(program: str) -> str:
    return "targets/native.so" if program == TARGET else f"fuzzers/{program}"


def build_originals() -> None:
    words = ["ci/scripts/make", "gate", "stridewise_command", TARGET, *HARNESSES]
    if subprocess.run(words, cwd=ROOT).returncode != 0:
        sys.exit(INCONCLUSIVE)


class Builder:
    def __init__(self, scratch: Path, jobs: int) -> None:
        build_originals()
        self.scratch, self.jobs = scratch, jobs
        self.units = read_units()
        self.links = {program: link_command(program) for program in (TARGET, *HARNESSES)}
        self.objects: dict[str, str] = {}

    def compile(self, units: list[Unit], flags: list[str]) -> str:
        """Makes these the only units that differ from the gate's. Returns the errors, if any."""
        self.objects = {unit.output: f"{self.scratch}/{i}.o" for i, unit in enumerate(units)}

        def errors_of(unit: Unit) -> str:
            words = [*unit.words, "-w", *flags, "-o", self.objects[unit.output]]
            done = subprocess.run(words, cwd=BUILD, capture_output=True, text=True)
            return "" if done.returncode == 0 else done.stderr or "the compiler failed"

        with ThreadPoolExecutor(self.jobs) as pool:
            return next(filter(None, pool.map(errors_of, units)), "")

    def link(self, program: str, *extra: str) -> Path:
        library = [unit.output for unit in self.units if "/stridewise.dir/" in unit.output]
        words = [
            each
            for word in self.links[program]
            for each in (library if word == LIBRARY else [word])
        ]
        output = self.scratch / Path(program_file(program)).name
        words = [self.objects.get(word, word) for word in words]
        subprocess.run([*words, "-fuse-ld=lld", *extra, "-o", output], cwd=BUILD, check=True)
        return output

    def link_all_for_reading(self) -> Path:
        """llvm-cov takes each inline function from the first program that has it, used or not."""
        output = self.scratch / "all"
        words = [
            self.links[TARGET][0],
            "-fuse-ld=lld",
            "-Wl,-z,muldefs,--unresolved-symbols=ignore-all",
        ]
        subprocess.run([*words, *self.objects.values(), "-o", output], check=True)
        return output


def harness_command(harness: Path, seed: int) -> list[str]:
    return [
        str(harness),
        f"-runs={HARNESSES[harness.name]}",
        f"-seed={seed % 2**31 + 1}",
        "-max_len=256",
        "-len_control=0",
        "-print_funcs=0",
        "-timeout=5",
    ]
