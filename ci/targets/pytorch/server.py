"""Serves real PyTorch to the suite."""

import os
import platform

from stridewise import _protocol as protocol


def main() -> None:
    server = protocol.Server.on_standard_streams()
    os.environ["TORCH_CPP_LOG_LEVEL"] = "ERROR"
    if platform.machine() == "x86_64":
        # Some departures show only in whole vectors, so their cases depend on the width of those.
        os.environ.setdefault("ATEN_CPU_CAPABILITY", "avx2")
    import operators  # only now, since PyTorch may print as it loads

    server.serve(lambda: server.session(operators.DECLARATION, operators.answer))


if __name__ == "__main__":
    main()
