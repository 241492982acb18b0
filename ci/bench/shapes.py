"""Draws random permutes and repeats, of shapes that nobody has tuned for."""

import math
import random

DTYPES = {"uint8": 1, "float16": 2, "float32": 4, "float64": 8, "complex128": 16}
SIZES = (2, 3, 4, 5, 7, 8, 12, 16, 17, 24, 32, 49, 64, 77, 96, 128, 197, 256, 384, 512, 768, 1024)
REPEATS = (1, 1, 1, 2, 3, 4, 8, 12, 32)
LEAST_BYTES = 16 << 10
MOST_BYTES = 16 << 20


def _listed(values: list[int]) -> str:
    return "[" + ",".join(map(str, values)) + "]"


def _draw_sizes(rng: random.Random, dtype: str, repeats: list[int]) -> list[int] | None:
    """Sizes whose result is within a factor of two of a log-uniform count of bytes."""
    wanted = LEAST_BYTES * (MOST_BYTES / LEAST_BYTES) ** rng.random()
    choices = SIZES if math.prod(repeats) == 1 else (1, 1, 1, 1, *SIZES)
    for _ in range(1000):
        sizes = [rng.choice(choices) for _ in repeats]
        out_bytes = math.prod(sizes) * math.prod(repeats) * DTYPES[dtype]
        if max(LEAST_BYTES, wanted / 2) <= out_bytes <= min(MOST_BYTES, wanted * 2):
            return sizes
    return None


def _draw_case(rng: random.Random, operator: str, dtype: str) -> str:
    while True:
        rank = rng.randint(2, 6)
        ones = [1] * rank
        if operator == "repeat":
            values = [rng.choice(REPEATS) for _ in ones]
            name, trivial, sizes = "repeats", ones, _draw_sizes(rng, dtype, values)
        else:
            values = rng.sample(range(rank), rank)
            name, trivial, sizes = "dims", sorted(values), _draw_sizes(rng, dtype, ones)
        if sizes and values != trivial:
            return f"{operator} self={dtype}{_listed(sizes)} {name}={_listed(values)}"


def draw_cases(seed: int, permutes: int, repeats: int) -> str:
    """The text of a case file. Ranks are 2 to 6, and each width gets an equal share."""
    rng = random.Random(seed)
    dtypes = list(DTYPES)
    return "".join(
        f"# {operator}_{i}: drawn from seed {seed}\n"
        f"{_draw_case(rng, operator, dtypes[i % len(dtypes)])}\n"
        for operator, count in (("permute_copy", permutes), ("repeat", repeats))
        for i in range(count)
    )
