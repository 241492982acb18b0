"""Builds a program that holds the library again, with a change.

It follows the commands of the program's own build, and leaves that build and the sources alone.
"""

import fcntl
import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
COMMAND = ROOT / "build/gate/stridewise"
INCONCLUSIVE = 3

# By archive, the folder of its objects.
ARCHIVES = {
    "lib/libstridewise.a": "/stridewise.dir/",
    "lib/bindings/suite/libstridewise_adapter.a": "/stridewise_adapter.dir/",
}


@dataclass(frozen=True)
class Program:
    folder: Path
    file: str
    maker: str  # the command that brings it up to date
    beside: tuple[str, ...] = ()  # other files that are linked again with it


GATE_TARGET = Program(
    ROOT / "build/gate",
    "targets/native.so",
    "ci/scripts/make gate stridewise_command stridewise_native",
)

# These reach what no kernel uses, and read the structure of refusals, which no target shows.
TESTS = Program(
    ROOT / "build/gate",
    "properties/properties_test",
    "ci/scripts/make gate properties_test library_api_test library_kernel_test",
    ("lib/tests/library_api_test", "lib/tests/library_kernel_test"),
)


def server_for(machine: str) -> Program:
    """Its maker also shows that it passes with no change made."""
    maker = f"ci/checks/machines/judge {machine}"
    return Program(ROOT / "build" / machine, "targets/native", maker)


@dataclass(frozen=True)
class Unit:
    words: list[str]  # the command that compiles it, without its output
    output: str
    reads: frozenset[Path]


def ninja_tool(build: Path, *words: str) -> list[str]:
    return subprocess.check_output(["ninja", "-t", *words], cwd=build, text=True).splitlines()


def without_output(words: list[str]) -> tuple[list[str], str]:
    place = words.index("-o")
    return words[:place] + words[place + 2 :], words[place + 1]


def read_units(build: Path, linked: set[str]) -> list[Unit]:
    """The library's units, and those of the `linked` objects, which hold its inline code."""
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words, output = without_output(shlex.split(entry["command"]))
        if output in linked or any(folder in output for folder in ARCHIVES.values()):
            listed = ninja_tool(build, "deps", output)[1:]
            reads = {(build / line.strip()).resolve() for line in listed}
            if len(reads) < 2:
                raise RuntimeError(f"ninja does not know what {output} was built from")
            units.append(Unit(words, output, frozenset(reads)))
    return units


def link_command(build: Path, file: str) -> list[str]:
    words = shlex.split(ninja_tool(build, "commands", "-s", file)[-1])
    return without_output([word for word in words if word not in (":", "&&")])[0]


def build_original(program: Program) -> None:
    if subprocess.run(program.maker.split(), cwd=ROOT, stdout=sys.stderr).returncode != 0:
        raise RuntimeError(f"`{program.maker}` failed")


class Builder:
    def __init__(self, scratch: Path, jobs: int, program: Program = GATE_TARGET) -> None:
        build_original(program)
        self.scratch, self.jobs, self.build = scratch, jobs, program.folder
        files = {scratch / Path(file).name: file for file in (program.file, *program.beside)}
        self.target, *self.beside = files
        with (self.build / ".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # another script may be building
            self.links = {made: link_command(self.build, file) for made, file in files.items()}
            self.units = read_units(self.build, set().union(*self.links.values()))
        self.objects: dict[str, str] = {}

    def compile(self, units: list[Unit], flags: list[str]) -> str:
        """Makes these the only units that differ from the original. Returns the errors, if any."""
        self.objects = {unit.output: f"{self.scratch}/{i}.o" for i, unit in enumerate(units)}

        def errors_of(unit: Unit) -> str:
            words = [*unit.words, "-w", *flags, "-o", self.objects[unit.output]]
            done = subprocess.run(words, cwd=self.build, capture_output=True, text=True)
            return "" if done.returncode == 0 else done.stderr or "the compiler failed"

        with ThreadPoolExecutor(self.jobs) as pool:
            return next(filter(None, pool.map(errors_of, units)), "")

    def unpacked(self, word: str) -> list[str]:
        if word not in ARCHIVES:
            return [word]
        return [unit.output for unit in self.units if ARCHIVES[word] in unit.output]

    def link(self, *extra: str) -> Path:
        for made, link in self.links.items():
            words = [self.objects.get(each, each) for word in link for each in self.unpacked(word)]
            words += ["-fuse-ld=lld", *extra, "-o", str(made)]
            subprocess.run(words, cwd=self.build, check=True)
        return self.target
