"""Runs the examples of one page, in order, in a scratch folder that looks like a checkout."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = ROOT / "build/gate"
MOST_SECONDS = 120

# What a fragment of C++ may take for granted.
FRAGMENT = """#include <pthreadpool.h>
#include <stridewise/stridewise.h>
#include <stridewise/target.h>
#include <cstdio>
using namespace stridewise;
void fragment(void* data, pthreadpool_t pool, StridewiseTarget& target) {{
{}}}
"""


class ExampleError(Exception):
    pass


def matches(shown: list[str], printed: str) -> bool:
    """Whether the lines were printed, in order. In them, '...' stands for anything."""
    lines = iter(printed.splitlines())
    patterns = (".*".join(map(re.escape, line.split("..."))) for line in shown if line != "...")
    return all(any(re.fullmatch(pattern, line) for line in lines) for pattern in patterns)


class Examples:
    """Each method that is named after a language returns whether it ran anything."""

    def __init__(self, scratch: Path, is_exempt: Callable[[str], bool]) -> None:
        self.is_exempt = is_exempt
        self.folder = scratch / "checkout"
        (self.folder / "build").mkdir(parents=True)
        for name in ("ci", ".clusterfuzzlite", "build/gate"):
            (self.folder / name).symlink_to(ROOT / name)
        shutil.copytree(ROOT / "corpus", self.folder / "corpus")

    def run(self, script: str, stdin: str = "", must_pass: bool = True) -> str:
        options = "-euo" if must_pass else "-uo"
        done = subprocess.run(
            ["timeout", str(MOST_SECONDS), "bash", options, "pipefail", "-c", script],
            cwd=self.folder,
            env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"},
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        if must_pass and done.returncode != 0:
            raise ExampleError(f"status {done.returncode} from:\n{script}\n{done.stdout[-3000:]}")
        return done.stdout

    def check_spelling(self, command: str) -> None:
        program, *words = command.split()
        self.run(f"command -v {program}")
        if Path(program).name == "stridewise":
            known = self.run(f"stridewise {words[0]} --help").split()
            if unknown := [word for word in words if word.startswith("--") and word not in known]:
                raise ExampleError(f"{command}: there is no {unknown[0]}")

    def sh(self, text: str) -> bool:
        """Every command must succeed."""
        kept = []
        for line in text.replace("\\\n", " ").splitlines():
            command = re.sub(r"(^|\s)#.*", "", line).strip()
            if command and self.is_exempt(command):
                self.check_spelling(command)
            elif command:
                kept.append(line)
        self.run("\n".join(kept))
        return bool(kept)

    def console(self, text: str) -> bool:
        """A command follows '$ '. It must print the lines under it, or with none, succeed."""
        before, *sessions = re.split(r"^\$ ", text.replace("\\\n", " "), flags=re.MULTILINE)
        if before or not sessions:
            raise ExampleError("a console block starts with '$ '")
        for session in sessions:
            command, *shown = session.splitlines()
            printed = self.run(command, must_pass=not shown)
            if not matches(shown, printed):
                raise ExampleError(f"{command}\nprinted something else:\n{printed[-3000:]}")
        return True

    def cases(self, text: str) -> bool:
        self.run("stridewise explain -", text)
        return True

    def toml(self, text: str) -> bool:
        """It must be a baseline."""
        self.run(
            "cat >shown.toml; stridewise replay --baseline shown.toml corpus/regressions", text
        )
        return True

    def ops(self, text: str) -> bool:
        """It must be an operator file, and later examples have it as own.ops."""
        self.run("cat >own.ops; stridewise list --operators own.ops", text)
        return True

    def cpp(self, text: str) -> bool:
        """A program is run. Any other file, or a fragment, is compiled."""
        folders = (ROOT, ROOT / "lib", ROOT / "lib/include", ROOT / "oracles/target/include")
        compiler = "clang++-19 -std=c++20 " + " ".join(f"-I'{each}'" for each in folders)
        if "int main(" in text:
            library = "build/gate/lib/libstridewise.a -lhwy -fsanitize=address,undefined"
            self.run(f"{compiler} -xc++ - -xnone {library} -o example; ./example", text)
        else:
            source = text if "#include" in text else FRAGMENT.format(text)
            self.run(f"{compiler} -fsyntax-only -xc++ -", source)
        return True
