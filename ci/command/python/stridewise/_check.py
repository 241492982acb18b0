"""Runs the gate on one kernel, from a test."""

import json
import os
import re
import socket
import subprocess
import tempfile
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ._command import COMMAND, environment
from ._host import host
from ._kernel import Kernel
from ._loading import import_place, is_loading
from ._operator import Operator
from ._snippet import snippet

MEMORY = Path(".stridewise")

_BAD_USAGE = 2
_MOST_SHOWN = 5
_MOST_SNIPPET_LETTERS = 3000
_USUAL_SECONDS = 3

# Each job holds a context in the device's memory, and they take turns on the device.
_MOST_JOBS_ON_DEVICE = 4

PathLike = str | os.PathLike[str]


@dataclass
class Settings:
    seed: int | None = None
    cases: int | None = None
    seconds: float | None = None
    baseline: PathLike | None = None
    update_baseline: bool = False
    report: PathLike | None = None


# What pytest's options say. It goes before the arguments of check().
from_options = Settings()


def _key_of(kernel: Kernel[..., Any]) -> str:
    return re.sub(r"[^\w.-]", "_", f"{import_place(Path(kernel.file))[1]}.{kernel.name}")


def _with_options(kernel: Kernel[..., Any], own: Settings) -> Settings:
    given = {
        name: it for name, it in vars(from_options).items() if it is not None and it is not False
    }
    if "cases" in given or "seconds" in given:
        own = replace(own, cases=None, seconds=None)
    if "report" in given:
        given["report"] = Path(given["report"]) / _key_of(kernel)
    if "baseline" in given and Path(given["baseline"]).suffix != ".toml":
        given["baseline"] = Path(given["baseline"]) / f"{_key_of(kernel)}.toml"
        if not given["baseline"].exists() and not given.get("update_baseline"):
            del given["baseline"]
    return replace(own, **given)


def _judge(kernel: Kernel[..., Any], words: list[Any], report: PathLike) -> Any:
    """Returns the report. Raises ValueError if the command cannot take what it is given."""
    operators = [kernel.operator] if isinstance(kernel.operator, Operator) else []
    ours, theirs = socket.socketpair()
    words = [*words, "--target", kernel.file, "--op", kernel.operator_name, "--report", report]
    with ours, tempfile.TemporaryFile("w+") as errors:
        with theirs:
            command = subprocess.Popen(
                [COMMAND, *map(str, words), "--python-socket", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                pass_fds=[theirs.fileno()],
                env=environment(),
            )
        try:
            host(ours, kernel.importing_file, [kernel], operators)
            status = command.wait()
        finally:
            command.kill()
            command.wait()
        errors.seek(0)
        if status == _BAD_USAGE or not (Path(report) / "report.json").is_file():
            raise ValueError(errors.read().strip().removeprefix("stridewise: "))
    result = json.loads((Path(report) / "report.json").read_text())
    if not result["stages"] and result["gaps"]:
        raise ValueError(result["gaps"][0])
    return result


def _failing(report: Any) -> list[Any]:
    return [each for each in report["findings"] if each["status"] == "new"]


def _keep(name: str, text: str) -> Path:
    MEMORY.mkdir(exist_ok=True)
    (MEMORY / ".gitignore").write_text("*\n")
    (MEMORY / name).write_text(text)
    return MEMORY / name


def _remember(name: str, findings: list[Any]) -> None:
    blocks = (
        "\n".join(["# sequence", *each["sequence"], ""]) if each["sequence"] else each["case"]
        for each in findings
    )
    _keep(name, "\n".join(blocks) + "\n")


def _indented(text: str, spaces: int) -> str:
    return text.replace("\n", "\n" + " " * spaces)


def _shown(kernel: Kernel[..., Any], finding: Any, number: int, operators: list[str]) -> str:
    code = snippet(kernel, finding, operators)
    if len(code) > _MOST_SNIPPET_LETTERS:
        file = _keep(f"{_key_of(kernel).replace('.', '_')}_{number}.py", code)
        code = f"# It is long, and so lies in {file}"
    lines = [f"{finding['severity']}: {finding['title']}", f"  case  {finding['case'][:400]}"]
    lines.append(f"  what  {finding['message']}")
    if finding["log"]:
        lines.append(f"  log   {_indented(finding['log'], 8)}")
    return "\n".join([*lines, "  To see it in plain Python:", "", f"    {_indented(code, 4)}"])


def _complaint(kernel: Kernel[..., Any], report: Any, how: str, operators: list[str]) -> str:
    findings = _failing(report)
    count = f"{len(findings)} finding{'s' * (len(findings) != 1)}"
    verdict = f"has {count}" if findings else "was not judged well enough to pass"
    parts = [f"{kernel.name} {verdict} ({how})"]
    parts += [_shown(kernel, it, i + 1, operators) for i, it in enumerate(findings[:_MOST_SHOWN])]
    rest = [f"{each['severity']}: {each['title']}" for each in findings[_MOST_SHOWN:]]
    if not findings:
        rest += [f"gap: {each}" for each in report["gaps"]]
    rest += [f"note: {each}" for each in report["notices"] if not findings]
    return "\n\n".join([*parts, "\n".join(rest)]).rstrip()


def check(
    kernel: Kernel[..., Any],
    *,
    seed: int | None = None,
    cases: int | None = None,
    seconds: float | None = None,
    shapes: int | None = None,
    fail_fast: bool = False,
    timeout: float | None = None,
    jobs: int | None = None,
    operators: PathLike | None = None,
    baseline: PathLike | None = None,
    update_baseline: bool = False,
    report: PathLike | None = None,
) -> None:
    """Judges a kernel, and raises AssertionError with the findings if it does not pass.

    The cases that failed last time come first. It raises ValueError if a declaration or an option
    is wrong. docs/python.md explains the options.
    """
    __tracebackhide__ = True
    if not isinstance(kernel, Kernel):
        raise TypeError("check() takes a function that is under @stridewise.kernel(...)")
    if is_loading():
        return  # the file is being imported for a run that has begun already
    own = Settings(seed, cases, seconds, baseline, update_baseline, report)
    settings = _with_options(kernel, own)
    with tempfile.TemporaryDirectory() as scratch:
        defined = ["--operators", os.fspath(operators)] if operators else []
        words: list[Any] = list(defined)
        if isinstance(kernel.operator, Operator):
            Path(scratch, "own.ops").write_text(kernel.operator.text)
            defined += ["--operators", f"{scratch}/own.ops"]
        if settings.baseline:
            words += ["--baseline", settings.baseline]
        if timeout:
            words += ["--timeout", f"{timeout}s"]
        if jobs is None and kernel.is_on_accelerator:
            jobs = min(len(os.sched_getaffinity(0)), _MOST_JOBS_ON_DEVICE)
        if jobs is not None:
            words += ["--jobs", jobs]
        folder = settings.report or scratch

        memory = f"{_key_of(kernel)}.{kernel.ordinal}.cases"
        if (MEMORY / memory).is_file() and not settings.update_baseline:
            try:
                result = _judge(kernel, ["replay", MEMORY / memory, *words], folder)
            except ValueError:
                result = {"findings": []}  # its operator has changed since
            if _failing(result):
                how = f"on the cases that failed before, in {MEMORY / memory}"
                raise AssertionError(_complaint(kernel, result, how, defined))

        words += ["--cases", settings.cases] if settings.cases else []
        words += [] if settings.cases else ["--budget", f"{settings.seconds or _USUAL_SECONDS}s"]
        words += ["--seed", settings.seed] if settings.seed is not None else []
        words += ["--shapes", shapes] if shapes else []
        if settings.update_baseline and settings.baseline:
            words.append("--update-baseline")
        elif fail_fast:
            words.append("--fail-fast")
        result = _judge(kernel, ["gate", "--no-corpus", *words], folder)
        if findings := _failing(result):
            _remember(memory, findings)
        if result["verdict"] != "pass":
            how = f"{result['cases']} cases, seed={result['seed']}"
            raise AssertionError(_complaint(kernel, result, how, defined))
        (MEMORY / memory).unlink(missing_ok=True)
        if unjudged := [each for each in result["notices"] if " not judged, since " in each]:
            warnings.warn(f"{kernel.name} passes, but {'; '.join(unjudged)}", stacklevel=2)
