"""Serves PyTorch with three faults, which the check must find whatever its baseline excuses."""

from typing import Any

from stridewise import _protocol as protocol


def main() -> None:
    server = protocol.Server.on_standard_streams()
    import operators

    table = operators.OPERATORS
    gather, repeat, roll = (table[f"aten::{name}"] for name in ("gather", "repeat", "roll"))

    def gather_only_the_first(dtype: Any, arguments: dict[str, Any]) -> Any:
        result = gather(dtype, arguments)
        return gather(dtype, arguments | {"index": arguments["index"] * 0}).view_as(result)

    def repeat_ignoring_signs(dtype: Any, arguments: dict[str, Any]) -> Any:
        counts = [-count if -9 < count < 0 else count for count in arguments["repeats"]]
        return repeat(dtype, arguments | {"repeats": counts})

    def roll_only_forwards(dtype: Any, arguments: dict[str, Any]) -> Any:
        if min(arguments["shifts"], default=0) < 0:
            raise ValueError("a shift is negative")
        return roll(dtype, arguments)

    table["aten::gather"] = gather_only_the_first
    table["aten::repeat"] = repeat_ignoring_signs
    table["aten::roll"] = roll_only_forwards
    server.serve(lambda: server.session(operators.DECLARATION, operators.answer))


if __name__ == "__main__":
    main()
