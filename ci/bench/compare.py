"""Times kernels beside their peers, and writes results.json, summary.md and chart.svg. Given .pte
files, it times whole models with Stridewise's kernels and without, and writes models.json.
"""

import argparse
import json
import re
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import chart
import results
import shapes

HERE = Path(__file__).resolve().parent
RANDOM_PERMUTES = 100
RANDOM_REPEATS = 30


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive whole number")
    return int(text)


def _existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"there is no file or folder '{text}'")
    return Path(text)


def _is_model(path: Path) -> bool:
    if path.suffix == ".pte" or not path.is_file():
        return path.suffix == ".pte"
    with path.open("rb") as file:
        return re.fullmatch(rb"ET\d\d", file.read(8)[4:]) is not None


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="ci/bench/run", description=__doc__)
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        type=_existing,
        help="case files, in place of the standard ones; or .pte files",
    )
    add("--models", action="store_true", help="export and time the standard models")
    add("--method", default="forward", help="of a model (default %(default)s)")
    add("--all-threads", action="store_true", help="run a model on ExecuTorch's thread pool")
    add("--seed", type=int, default=2026, help="of the random shapes (default %(default)s)")
    add("--runs", type=_positive, default=3, help="the median counts (default %(default)s)")
    add("--rounds", type=_positive, default=9, help="in a run; the quickest counts (default 9)")
    add("--cpu-time", action="store_true", help="for a busy machine; leaves out two threads")
    add("--target", type=_existing, action="append", default=[], help="another target to time")
    add("--out", type=Path, help="the folder to write to (default build/release/results)")
    add("--build", type=Path, required=True, help=argparse.SUPPRESS)
    add("--check-usage", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    programs = [path for path in options.paths if _is_model(path)]
    options.times_models = options.models or bool(programs)
    if options.times_models and (programs != options.paths or options.target):
        parser.error("models cannot be timed with case files or --target")
    if options.all_threads and (options.cpu_time or not options.times_models):
        parser.error("--all-threads is for models, and not for --cpu-time")
    return options


def _time_models(options: argparse.Namespace, out: Path) -> int:
    paths: list[Path] = options.paths
    if options.models:
        folder = options.build.parent / "models"
        exporter = [
            HERE.parent / "scripts/exporter",
            "--with-models",
            HERE / "models/export.py",
            folder,
        ]
        if subprocess.run(exporter, stdout=sys.stderr, check=False).returncode != 0:
            print("ci/bench/run: the models could not be exported", file=sys.stderr)
            return 3
        paths += sorted(folder.glob("*.pte"))
    command = [options.build / "stridewise_model_bench", f"--json={out / 'models.json'}"]
    command += [
        f"--runs={options.runs}",
        f"--rounds={options.rounds}",
        f"--method={options.method}",
    ]
    command += ["--all-threads"] if options.all_threads else []
    command += ["--cpu-time"] if options.cpu_time else []
    status = subprocess.run([*command, "--", *paths], check=False).returncode
    if status in (0, 1):
        print(f"wrote models.json in {out}", file=sys.stderr)
    return status if status in (0, 1, 2) else 3


def _standard_workloads(seed: int, out: Path) -> list[Path]:
    drawn = out / "random.cases"
    drawn.write_text(shapes.draw_cases(seed, RANDOM_PERMUTES, RANDOM_REPEATS))
    return [HERE.parents[1] / "corpus/models", drawn, *sorted(HERE.glob("*.cases"))]


def _run_once(options: argparse.Namespace, paths: list[Path], times: Path) -> list[dict[str, Any]]:
    built = [
        options.build / "targets/executorch.so",
        *sorted(options.build.glob("bench_targets/*.so")),
    ]
    left_out = [results.OURS, results.THREADED] if options.cpu_time else [results.OURS]
    targets = [path for path in built if path.stem not in left_out] + options.target
    command = [options.build / "stridewise_bench", f"--rounds={options.rounds}", f"--json={times}"]
    command += [f"--target={target}" for target in targets] + paths
    command += ["--cpu-time"] if options.cpu_time else []
    status = subprocess.run(command, stdout=sys.stderr, check=False).returncode
    if status != 0:
        print(f"ci/bench/run: stridewise_bench ended with status {status}", file=sys.stderr)
        sys.exit(2 if status == 2 else 3)
    rows: list[dict[str, Any]] = json.loads(times.read_text())
    return rows


def _cpu() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return next((line.split(":")[1].strip() for line in lines if "model name" in line), "unknown")


def main() -> None:
    options = _parse()
    if options.check_usage:
        print("models" if options.times_models else "kernels")
        return
    out: Path = options.out or options.build / "results"
    out.mkdir(parents=True, exist_ok=True)
    if options.times_models:
        sys.exit(_time_models(options, out))
    paths = options.paths or _standard_workloads(options.seed, out)

    runs = []
    for number in range(1, options.runs + 1):
        print(f"run {number} of {options.runs}", file=sys.stderr, flush=True)
        runs.append(_run_once(options, paths, out / f"run{number}.json"))
    cases = results.combine(runs)
    groups = results.means_by_group(cases)

    document = {
        "cpu": _cpu(),
        "seed": options.seed,
        "runs": options.runs,
        "rounds": options.rounds,
        "cpu_time": options.cpu_time,
        "means": {g: {name: asdict(m) for name, m in means.items()} for g, means in groups.items()},
        "cases": [asdict(case) for case in cases],
    }
    summary = results.summary(cases)
    (out / "results.json").write_text(json.dumps(document, indent=1) + "\n")
    (out / "summary.md").write_text(summary)
    (out / "chart.svg").write_text(chart.draw(groups))
    print(summary)
    print(f"wrote results.json, summary.md and chart.svg in {out}", file=sys.stderr)


if __name__ == "__main__":
    main()
