"""Turns the times of several runs into speeds relative to memcpy, and summarises them."""

import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

OURS = "stridewise"
THREADED = "two-threads"
KEPT_PLAN = "kept-plan"
BEST_PEER = "best peer"
NOT_PEERS = ("memcpy", "memset", OURS, THREADED, KEPT_PLAN, BEST_PEER)
# These are timed after a set-up for the shapes.
PLANNERS = ("xnnpack", "onednn")

LARGE_BYTES = 4 << 20
# How the paths of transposes begin.
TRANSPOSES = ("transpose", "sweep", "squares", "stream")


@dataclass
class Case:
    """One case. A speed is memcpy's time over the target's, and the median of the runs."""

    name: str
    group: str
    text: str
    out_bytes: int
    path: str
    speeds: dict[str, float]
    nanoseconds: dict[str, float]
    not_timed: dict[str, str]

    def our_speed_beside(self, peer: str) -> float:
        """With a kept plan, if the peer has one."""
        has_plan = peer in PLANNERS and KEPT_PLAN in self.speeds
        return self.speeds[KEPT_PLAN if has_plan else OURS]

    def best_peer(self) -> str | None:
        peers = [name for name in self.speeds if name not in NOT_PEERS]
        return max(peers, key=self.speeds.__getitem__, default=None)


def combine(runs: list[list[dict[str, Any]]]) -> list[Case]:
    """Each run is the JSON that stridewise_bench wrote for the same cases."""
    cases = []
    for rows in zip(*runs, strict=True):
        times = [row["seconds"] for row in rows]
        timed = [name for name in times[0] if all(name in each for each in times)]
        case = Case(
            name=rows[0]["name"],
            group=rows[0]["group"],
            text=rows[0]["case"],
            out_bytes=rows[0]["out_bytes"],
            path=rows[0]["path"],
            speeds={n: statistics.median(t["memcpy"] / t[n] for t in times) for n in timed},
            nanoseconds={n: statistics.median(t[n] * 1e9 for t in times) for n in timed},
            not_timed={name: why for row in rows for name, why in row["not_timed"].items()},
        )
        if best := case.best_peer():
            case.speeds[BEST_PEER] = case.speeds[best]
        cases.append(case)
    return cases


@dataclass
class Mean:
    """A geometric mean over the cases that one target ran, and our lead on the same cases."""

    speed: float
    cases: int
    our_lead: float


def means_by_group(cases: list[Case]) -> dict[str, dict[str, Mean]]:
    groups: dict[str, dict[str, Mean]] = {}
    for group in dict.fromkeys(case.group for case in cases):
        members = [case.speeds for case in cases if case.group == group]
        groups[group] = {}
        for name in dict.fromkeys(name for speeds in members for name in speeds):
            ran = [speeds for speeds in members if name in speeds]
            groups[group][name] = Mean(
                statistics.geometric_mean(speeds[name] for speeds in ran),
                len(ran),
                statistics.geometric_mean(speeds[OURS] / speeds[name] for speeds in ran),
            )
    return groups


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(cells) + " |\n" for cells in lines)


def _figure(value: float) -> str:
    return f"{value:.2f}" if value >= 0.1 else f"{value:.3f}"


def _columns(cases: list[Case]) -> list[str]:
    names = dict.fromkeys(name for case in cases for name in case.speeds)
    peers = [name for name in names if name not in NOT_PEERS]
    return [name for name in (OURS, KEPT_PLAN, BEST_PEER, *peers, "memset") if name in names]


def _means_table(cases: list[Case]) -> str:
    columns = _columns(cases)
    rows = []
    for group, means in means_by_group(cases).items():
        total = means[OURS].cases
        cells = [
            ""
            if name not in means
            else _figure(means[name].speed)
            + ("" if means[name].cases == total else f" ({means[name].cases})")
            for name in columns
        ]
        lead = f"{means[BEST_PEER].our_lead:.2f}x" if BEST_PEER in means else ""
        rows.append([group, str(total), *cells, lead])
    return _table(["Workload", "Cases", *columns, "Lead over best peer"], rows)


def _cases_table(cases: list[Case]) -> str:
    columns = _columns(cases)
    return _table(
        ["Case", "Out bytes", "Path", "ns", *columns],
        (
            [case.name, str(case.out_bytes), case.path, f"{case.nanoseconds[OURS]:.0f}"]
            + [_figure(case.speeds[name]) if name in case.speeds else "" for name in columns]
            for case in cases
        ),
    )


def _losses_table(cases: list[Case]) -> str:
    losses = sorted(
        (case.our_speed_beside(peer) / case.speeds[peer], case.name, case.group, peer)
        for case in cases
        if (peer := case.best_peer()) and case.speeds[peer] > case.our_speed_beside(peer)
    )
    return _table(
        ["Case", "Workload", "Peer", "Our speed over the peer's"],
        ([name, group, peer, f"{ratio:.2f}"] for ratio, name, group, peer in losses),
    )


def _threads_table(cases: list[Case]) -> str:
    threaded = [case for case in cases if THREADED in case.speeds]
    large = [case for case in threaded if case.out_bytes >= LARGE_BYTES]
    kinds = {
        "Transposes of 4 MiB and more": [c for c in large if c.path.startswith(TRANSPOSES)],
        "All of 4 MiB and more": large,
        "Under 4 MiB, which stay serial": [c for c in threaded if c.out_bytes < LARGE_BYTES],
    }
    rows = []
    for kind, members in kinds.items():
        if gains := [case.speeds[THREADED] / case.speeds[OURS] for case in members]:
            mean = statistics.geometric_mean(gains)
            rows.append([kind, str(len(gains)), f"{mean:.2f}x", f"{min(gains):.2f}x"])
    return _table(["Copies", "Cases", "Gain", "Least gain"], rows)


def summary(cases: list[Case]) -> str:
    """Markdown, with the headline figures last so that they stay on the screen."""
    threaded = any(THREADED in case.speeds for case in cases)
    threads = f"## Two threads against one\n\n{_threads_table(cases)}\n" if threaded else ""
    return (
        f"## Each case: speed relative to memcpy\n\n{_cases_table(cases)}\n"
        f"## Where a peer wins\n\n{_losses_table(cases)}\n"
        f"{threads}## Geometric means: speed relative to memcpy\n\n{_means_table(cases)}\n"
        "A count in brackets says on how many cases a target ran, if not on all.\n"
    )
