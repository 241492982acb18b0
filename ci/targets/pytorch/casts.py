"""Compares the dtypes of outs that the specs of cat and stack take with those that PyTorch takes.

A gate cannot, since the server returns its results. The argument is the command.
"""

import itertools
import json
import subprocess
import sys
import warnings

import torch
from stridewise._protocol import DTYPE_NAMES

OUT_SIZES = {"cat": "[2]", "stack": "[1,2]"}


def pytorch_accepts(operator: str, source: str, wanted: str) -> bool:
    tensor, out = (torch.zeros(n, dtype=getattr(torch, d)) for n, d in ((2, source), (0, wanted)))
    try:
        getattr(torch, operator)([tensor], out=out)
    except (RuntimeError, TypeError):
        return False
    return True


def main() -> int:
    warnings.simplefilter("ignore")
    calls = list(itertools.product(OUT_SIZES, DTYPE_NAMES.values(), DTYPE_NAMES.values()))
    cases = "".join(f"{op} tensors=({a}[2]) out={b}{OUT_SIZES[op]}\n" for op, a, b in calls)
    lines = subprocess.check_output([sys.argv[1], "explain", "--json", "-"], input=cases, text=True)
    wrong = 0
    for call, said in zip(calls, map(json.loads, lines.splitlines()), strict=True):
        if (said["expect"] == "accept") != pytorch_accepts(*call):
            print(f"{said['case']}: the spec says {said['expect']}, and PyTorch does not")
            wrong += 1
    print(f"casts to an out: {len(calls) - wrong} of {len(calls)} agree")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
