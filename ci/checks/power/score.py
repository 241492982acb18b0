"""Gives each mutant that was tried its fate, and the run its score."""

import json
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

from builder import INCONCLUSIVE
from mutants import Mutant
from trial import UNTAKEN_PATH

GOAL_PERCENT = 95


@dataclass
class Outcome:
    mutant: Mutant
    killed_by: str | None = None
    trouble: str | None = None  # why the gate could not judge it
    seconds: float = 0


class Score:
    def __init__(self, excuses: dict[tuple[str, str], tuple[str, str]], log: Path) -> None:
        self.excuses, self.log = excuses, log
        self.fates: Counter[str] = Counter()
        self.killed_by_path = 0

    def fate_of(self, outcome: Outcome) -> tuple[str, str]:
        excuse = self.excuses.get(outcome.mutant.key)
        if outcome.killed_by:
            return "wrongly listed" if excuse else "killed", outcome.killed_by
        if outcome.trouble:
            return "unjudged", outcome.trouble
        return excuse or ("survived", outcome.mutant.kind)

    def add(self, outcome: Outcome) -> None:
        mutant, (fate, why) = outcome.mutant, self.fate_of(outcome)
        self.fates[fate] += 1
        self.killed_by_path += fate == "killed" and UNTAKEN_PATH in why
        entry = {"fate": fate, "killed_by": outcome.killed_by, "seconds": outcome.seconds}
        with self.log.open("a") as file:
            print(json.dumps(asdict(mutant) | entry), file=file)
        if fate != "killed":
            print(f"{fate}: {mutant.file}:{mutant.line}: {why}")
            print(f"  - {mutant.before}\n  + {mutant.after}", flush=True)

    def conclude(self) -> int:
        """Prints the score, and returns the exit status."""
        fates = self.fates
        killed, killable = fates["killed"], fates["killed"] + fates["survived"]
        others = "".join(f", {fates[fate]} {fate}" for fate in sorted(fates) if fate != "killed")
        share = f"{killed / killable:.1%} of those not listed" if killable else "none to count"
        print(
            f"{fates.total()} mutants: {killed} killed ({self.killed_by_path} of them by a path "
            f"never taken){others}; {share}"
        )
        if fates["wrongly listed"] or 100 * killed < GOAL_PERCENT * killable:
            return 1
        return INCONCLUSIVE if fates["unjudged"] or killable == 0 else 0
