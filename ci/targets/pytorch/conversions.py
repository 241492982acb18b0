"""Prints cases for every pair of dtypes, and for fill values at the ends of every range."""

from collections.abc import Iterator

from stridewise._protocol import DTYPE_NAMES

DTYPES = list(DTYPE_NAMES.values())
ONE_BYTE = [name for name in DTYPES if name in ("uint8", "int8", "bool") or "float8" in name]
TWO_BYTES = [name for name in DTYPES if name.endswith("16")]


def contents(dtype: str) -> str:
    """Every pattern of bits, or for a wide dtype values at which conversions round."""
    if dtype in ONE_BYTE + TWO_BYTES:
        return f"[{256 if dtype in ONE_BYTE else 65536}]:fill[ascending,0]"
    return "[65536]:fill[rounding,1]"


def fill_values() -> Iterator[str]:
    yield from ("true", "-0.0", "inf", "-inf", "nan", "3.38e38", "3.39e38", "3.41e38", "1e-46")
    for largest in (240, 448, 57344, 65504, 2**64):
        yield from (repr(float(largest)), repr(largest + 1.0))
    for power in (0, 7, 8, 15, 16, 24, 31, 32, 53, 63):
        for edge in (2**power, -(2**power)):
            for step in (-1, 0, 1):
                yield repr(edge + step / 2)
                if -(2**63) <= edge + step < 2**63:
                    yield str(edge + step)


def main() -> None:
    for source in DTYPES:
        for wanted in DTYPES:
            self = source + contents(source)
            print(f"_to_dim_order_copy self={self} out={wanted}{contents(source).split(':')[0]}")
            print(f"cat tensors=({source}[2],{wanted}[2])")
        for value in dict.fromkeys(fill_values()):
            for pad in ("[1,0]", "[1,1]"):  # PyTorch fills a single element by another path
                print(f"constant_pad_nd self={source}[0] pad={pad} value={value}")


if __name__ == "__main__":
    main()
