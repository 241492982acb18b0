"""Builds the gate's target again, with a change.

It follows the commands of the gate's own build, and leaves that build and the sources alone.
"""

import fcntl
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

TARGET = "targets/native.so"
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
    owners = ("stridewise", "stridewise_adapter")
    units = []
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        words, output = without_output(shlex.split(entry["command"]))
        if any(f"/{owner}.dir/" in output for owner in owners):
            reads = {(BUILD / line.strip()).resolve() for line in ninja_tool("deps", output)[1:]}
            if len(reads) < 2:
                raise RuntimeError(f"ninja does not know what {output} was built from")
            units.append(Unit(words, output, frozenset(reads)))
    return units


def link_command() -> list[str]:
    words = shlex.split(ninja_tool("commands", "-s", TARGET)[-1])
    return without_output([word for word in words if word not in (":", "&&")])[0]


def build_originals() -> None:
    words = ["ci/scripts/make", "gate", "stridewise_command", "stridewise_native"]
    if subprocess.run(words, cwd=ROOT).returncode != 0:
        sys.exit(INCONCLUSIVE)


class Builder:
    def __init__(self, scratch: Path, jobs: int) -> None:
        build_originals()
        self.scratch, self.jobs = scratch, jobs
        self.target = scratch / Path(TARGET).name
        with (BUILD / ".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # another script may be building
            self.units = read_units()
            self.link_words = link_command()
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

    def link(self, *extra: str) -> Path:
        library = [unit.output for unit in self.units if "/stridewise.dir/" in unit.output]
        words = [
            each for word in self.link_words for each in (library if word == LIBRARY else [word])
        ]
        words = [self.objects.get(word, word) for word in words]
        subprocess.run([*words, "-fuse-ld=lld", *extra, "-o", self.target], cwd=BUILD, check=True)
        return self.target
