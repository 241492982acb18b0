"""Serves real PyTorch to the suite."""

import os

import protocol


def main() -> None:
    server = protocol.Server()
    os.environ["TORCH_CPP_LOG_LEVEL"] = "ERROR"
    import operators  # only now, since PyTorch may print as it loads

    server.serve(operators.DECLARATION, operators.answer)


if __name__ == "__main__":
    main()
