"""The options that pytest gains. They hold for each call of check()."""

from typing import Any

from . import _check


def pytest_addoption(parser: Any) -> None:
    add = parser.getgroup("stridewise").addoption
    add("--stridewise-seed", type=int, metavar="N", help="Seed of the draws (default: random)")
    add("--stridewise-cases", type=int, metavar="N", help="How many cases each check runs")
    add("--stridewise-seconds", type=float, metavar="N", help="How long instead (default: 3)")
    add(
        "--stridewise-baseline",
        metavar="PATH",
        help="Known findings: a .toml file, or a folder with one for each kernel",
    )
    add("--stridewise-update-baseline", action="store_true", help="Add new findings to those")
    add("--stridewise-report", metavar="DIR", help="Write each kernel's reports under this folder")


def pytest_configure(config: Any) -> None:
    names = vars(_check.Settings())
    _check.from_options = _check.Settings(
        **{name: config.getoption(f"stridewise_{name}") for name in names}
    )
