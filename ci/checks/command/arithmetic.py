"""Builds adapters/arithmetic.cpp, once for a class of tests, as a library and as a server."""

import subprocess
import tempfile
from pathlib import Path

from command import BUILD, CommandTest
from compiled import ADAPTERS

SUM = "sum.dim_IntList"
KNOWN = ("--baseline", "known.toml")
UPDATE = (*KNOWN, "--update-baseline")


def sum_of(*terms):
    values = ",".join(map(str, terms))
    return f"{SUM} self=float32[{len(terms)}]:values[{values}] dim=[0] dtype=none"


# In bfloat16, 256 + 1 is 256.
MANY_ONES = f"{SUM} self=float32[300]:values[1] dim=[0] dtype=none"


class ArithmeticTest(CommandTest):
    @classmethod
    def setUpClass(cls):
        built = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.library, cls.server = built / "kernels.so", built / "kernels"
        for words in [
            ("-std=c++20", "-fPIC", "-c", ADAPTERS / "arithmetic.cpp", "-o", "kernels.o"),
            ("-shared", "kernels.o", "-o", cls.library),
            ("kernels.o", "-x", "c", BUILD / "server/server.c", "-o", cls.server),
        ]:
            subprocess.run(["clang++-19", "-I", BUILD / "include", *words], cwd=built, check=True)

    def replay(self, faults, case, *words, target=None):
        return super().replay(faults, case, "--seed", 1, *words, target=target or self.library)

    def check_laws(self, faults, *words, op=SUM):
        """Runs the properties alone, since a survey takes seconds."""
        words = ("--stage", "properties", "--jobs", 1, *words)
        return self.gate(faults, *words, target=self.library, op=op, cases=150)
