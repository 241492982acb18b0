"""Builds a target as the manual does, with the flags that the command prints."""

import shlex
import subprocess
from pathlib import Path

from command import CommandTest

ADAPTERS = Path(__file__).resolve().parent / "adapters"


class CompiledTest(CommandTest):
    def try_to_compile(self, source, *options, compiler="clang++-19", flags=()):
        printed = self.run_command("flags", *flags)
        self.assert_status(printed, 0)
        words = [compiler, *shlex.split(printed.out), *options, source, "-o", "target.so"]
        return subprocess.run(words, cwd=self.folder, capture_output=True, text=True)

    def compile(self, source, *options, **choices):
        done = self.try_to_compile(source, *options, **choices)
        self.assertEqual(done.returncode, 0, done.stderr)
        return self.folder / "target.so"

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name
