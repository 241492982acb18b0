"""Runs the conventional test on the arithmetic kernels, and prints as JSON which it flags.

Usage: build/pytorch/bin/python ci/targets/numeric/assert_close.py PATH_TO_numeric.so

The test feeds torch.randn inputs, and compares with PyTorch's CPU result in the same dtype by
torch.testing.assert_close at its default tolerances. Kernels of one operator get the same cases.
"""

import json
import math
import random
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import torch
from binding import Call, Kernel, overload_of

CASES_PER_DTYPE = 200
TABLE_ROW = re.compile(r'^STRIDEWISE_(?:HONEST|FAULT)\((\w+), "([^"]+)"', re.MULTILINE)
END_OF_ROWS = "// assert_close.py stops here."
SHORT_ROWS = [1, 2, 3, 5, 8, 16, 17, 32, 33, 64, 100, 128]
LONG_ROWS = [256, 257, 512, 768, 1000, 1024, 1025, 2048, 3000, 4096]


def draw_arguments(op: str, dtype: torch.dtype, rng: random.Random) -> list[Any]:
    """One call's arguments, in the order of the schema."""

    def tensor(*sizes: int) -> torch.Tensor:
        if dtype.is_floating_point:
            return torch.randn(sizes, dtype=dtype)
        return torch.randint(-9, 10, sizes, dtype=dtype)

    def optional(*sizes: int) -> torch.Tensor | None:
        return tensor(*sizes) if rng.random() < 0.75 else None

    def scalar() -> float:
        return rng.choice([1, 1, 2, 0.5, -1.5, 0.1]) if dtype.is_floating_point else 1

    length = rng.choice(LONG_ROWS if rng.random() < 0.3 else SHORT_ROWS)
    outer = [rng.randint(1, 3) for _ in range(rng.randint(0, 2))]
    x = tensor(*outer, length)
    other = tensor(*rng.choice([x.shape, x.shape, [length]]))
    dim = rng.choice([-1, -1, rng.randrange(x.dim())])
    dims = rng.choice([[dim], [dim], list(range(x.dim()))])
    keepdim = rng.random() < 0.5
    eps = rng.choice([1e-5, 1e-5, 1e-6, 1e-3])
    batch, m, n = (rng.randint(1, 4) for _ in range(3))

    match op:
        case "logit":
            return [x, rng.choice([None, 1e-6, 1e-2])]
        case "gelu":
            return [x, rng.choice(["none", "tanh"])]
        case "elu":
            return [x, rng.choice([1, 0.5, 1.67]), 1, 1]
        case "leaky_relu":
            return [x, rng.choice([0.01, 0.1, 0.2])]
        case "hardtanh":
            return [x, *rng.choice([(-1, 1), (0, 6), (-0.5, 0.5)])]
        case "clamp":
            return [x, *rng.choice([(-1, 1), (0, None), (None, 0.5)])]
        case "glu":
            return [tensor(*outer, 2 * math.ceil(length / 2)), -1]
        case "add.Tensor" | "sub.Tensor":
            return [x, other, scalar()]
        case "add.Scalar":
            return [x, scalar(), 1]
        case "mul.Scalar" | "div.Scalar" | "le.Scalar":
            return [x, scalar()]
        case "pow.Tensor_Scalar":
            return [x, rng.choice([2, 3, 0.5, -0.5, -1, 1.5, 2.5])]
        case "div.Tensor_mode":
            return [x, other, rng.choice([None, "trunc", "floor"])]
        case "floor_divide" | "remainder.Tensor":
            return [x, other.masked_fill(other == 0, 1)]
        case "where.self":
            return [torch.randn(x.shape) > 0, x, other]
        case "sum.dim_IntList" | "mean.dim":
            return [x, dims, keepdim, None]
        case "prod.dim_int":
            return [x, dim, keepdim, None]
        case "cumsum":
            return [x, dim, None]
        case "amax" | "amin":
            return [x, dims, keepdim]
        case "argmax" | "argmin" | "max.dim":
            return [x, dim, keepdim]
        case "var.correction" | "var_mean.correction":
            correction = rng.choice([None, 0, 1, 2])
            return [tensor(*outer, max(length, 3)), rng.choice([[-1], None]), correction, keepdim]
        case "_softmax" | "_log_softmax":
            return [x, dim, False]
        case "native_layer_norm":
            return [x, [length], optional(length), optional(length), eps]
        case "native_group_norm":
            channels, area = m * n, math.ceil(length / n)
            affine = [optional(channels), optional(channels)]
            return [tensor(batch, channels, area), *affine, batch, channels, area, m, eps]
        case "_native_batch_norm_legit_no_training":
            statistics = [tensor(n), tensor(n).abs()]
            return [tensor(batch, n, length), optional(n), optional(n), *statistics, 0.1, eps]
        case "mm":
            return [tensor(m, length), tensor(length, n)]
        case "bmm":
            return [tensor(batch, m, length), tensor(batch, length, n)]
        case "addmm":
            addend = tensor(*rng.choice([[n], [m, n]]))
            return [addend, tensor(m, length), tensor(length, n), rng.choice([0, 1, 0.5]), scalar()]
        case "linear":
            return [x, tensor(n, length), optional(n)]
    return [x, other][: len(overload_of(op)._schema.arguments)]


def passes(kernel: Kernel, call: Call) -> bool:
    results = kernel.run(call)
    # Equal results are close, and this test costs a tenth as much.
    if all(map(torch.equal, results, call.expected)):
        return True
    try:
        torch.testing.assert_close(results, call.expected, equal_nan=True)
    except AssertionError:
        return False
    return True


def flagged_among(op: str, kernels: list[Kernel]) -> set[str]:
    flagged: set[str] = set()
    for dtype in {each for kernel in kernels for each in kernel.dtypes}:
        rng = random.Random(0)
        torch.manual_seed(0)
        for _ in range(CASES_PER_DTYPE):
            left = [each for each in kernels if dtype in each.dtypes and each.name not in flagged]
            if not left:
                break
            call = Call(op, draw_arguments(op, dtype, rng))
            flagged.update(each.name for each in left if not passes(each, call))
    return flagged


def main() -> int:
    if len(sys.argv) != 2:
        print(__doc__, file=sys.stderr)
        return 2
    torch.set_num_threads(1)
    tables = (Path(__file__).with_name(name).read_text() for name in ["honest.inc", "faults.inc"])
    rows = TABLE_ROW.findall("".join(table.partition(END_OF_ROWS)[0] for table in tables))
    kernels: dict[str, list[Kernel]] = defaultdict(list)
    for name, op in rows:
        kernels[op].append(Kernel(Path(sys.argv[1]), name))
    flagged = {name for op, each in kernels.items() for name in flagged_among(op, each)}
    print(json.dumps({name: name in flagged for name, _ in rows}, indent=2))
    return 0


if __name__ == "__main__":
    sys.exit(main())
