"""The script on which the command starts Python, which need not have the package installed."""

import importlib
import importlib.util
import sys
from pathlib import Path


def main() -> None:
    folder = Path(__file__).parent
    if sys.path and Path(sys.path[0]).resolve() == folder.resolve():
        del sys.path[0]
    spec = importlib.util.spec_from_file_location("stridewise", folder / "__init__.py")
    assert spec is not None and spec.loader is not None
    sys.modules["stridewise"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["stridewise"])
    importlib.import_module("stridewise._host").main(*sys.argv[1:])


if __name__ == "__main__":
    main()
