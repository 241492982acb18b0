"""Runs the comparison and prints its report. ./compare checks the options, and starts this."""

import argparse
import gc
import math
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from departures import Departure, departure_for
from isolation import Ask, answer_all
from question import Question, parse_question
from referee import Difference, Referee

AGREED, DISAGREED, BAD_USAGE, INCONCLUSIVE = 0, 1, 2, 3

BATCH_CHARACTERS = 16 << 20
SHOWN_PER_KIND = 2


@dataclass
class Tally:
    compared: int = 0
    valid: int = 0
    elements: int = 0
    departures: Counter[Departure] = field(default_factory=Counter)
    either: Counter[tuple[str, str]] = field(default_factory=Counter)
    disagreements: dict[tuple[str, str, str], list[str]] = field(default_factory=dict)

    def disagree(self, question: Question, difference: Difference) -> None:
        group = (question.operator, difference.kind, question.rule)
        text = f"{question.case}\n    {difference.message}"
        self.disagreements.setdefault(group, []).append(text)

    def counts(self) -> list[int]:
        disagreed = sum(map(len, self.disagreements.values()))
        return [self.compared, self.valid, self.elements, self.departures.total(), disagreed]


def batches(command: list[str]) -> Iterator[list[Question]]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as feed:
        assert feed.stdout
        while lines := feed.stdout.readlines(BATCH_CHARACTERS):
            yield [parse_question(line) for line in lines]
    if feed.returncode != 0:
        raise subprocess.CalledProcessError(feed.returncode, command)


def compare(questions: list[Question], ask: Ask, referee: Referee, tally: Tally) -> None:
    to_confirm: list[tuple[Question, Departure]] = []
    for question, answer in zip(questions, answer_all(ask, questions), strict=True):
        tally.compared += 1
        tally.valid += question.expect != "refuse"
        difference = referee.difference(question, answer)
        if difference is None:
            tally.elements += sum(math.prod(r.sizes) for r in answer.results if r.data)
            if question.expect == "either":
                tally.either[question.operator, question.rule] += 1
        elif not (departure := departure_for(question, difference)):
            tally.disagree(question, difference)
        elif departure.agrees_when_plain:
            to_confirm.append((replace(question, plain=True), departure))
        else:
            tally.departures[departure] += 1

    answers = answer_all(ask, [question for question, _ in to_confirm])
    for (question, departure), answer in zip(to_confirm, answers, strict=True):
        if difference := referee.difference(question, answer):
            tally.disagree(question, difference)
        else:
            tally.departures[departure] += 1


def print_row(title: str, cells: Sequence[int | str]) -> None:
    texts = (f"{cell:>13,}" if isinstance(cell, int) else f"{cell:>13}" for cell in cells)
    print(f"{title:24}{''.join(texts)}", flush=True)


def print_details(tally: Tally) -> None:
    if tally.departures:
        print("\nDepartures from PyTorch, on purpose:")
    for departure, count in tally.departures.most_common():
        print(f"{count:>8,}  {departure.name}: {departure.reason}")
    if tally.either:
        print("\nCalls that a kernel may accept or refuse, since PyTorch contradicts itself:")
    for (operator, rule), count in tally.either.most_common():
        print(f"{count:>8,}  {operator}: {rule}")
    for (operator, _, _), texts in tally.disagreements.items():
        print(f"\n{operator} disagrees on {len(texts):,} cases such as:")
        for text in sorted(texts, key=len)[:SHOWN_PER_KIND]:
            print(f"  {text}")


def run(feed: str, sources: dict[str, list[str]], ask: Ask) -> int:
    """Compares the questions of each source, which is a title and the words for the feed."""
    started = time.monotonic()
    tally = Tally()
    print_row("", ["cases", "valid", "elements", "departures", "disagree"])
    with closing(Referee(feed)) as referee:
        for title, words in sources.items():
            before = tally.counts()
            for questions in batches([feed, *words]):
                compare(questions, ask, referee, tally)
            print_row(title, [now - then for now, then in zip(tally.counts(), before, strict=True)])
    print_row("all", tally.counts())
    print_details(tally)
    if tally.compared == 0:
        print("\nINCONCLUSIVE: no case could be compared")
        return INCONCLUSIVE
    verdict = "FAIL: the specs disagree" if tally.disagreements else "PASS: the specs agree"
    print(
        f"\n{verdict} with PyTorch ({tally.compared:,} cases, {time.monotonic() - started:.0f} s)"
    )
    return DISAGREED if tally.disagreements else AGREED


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--feed", required=True)
    parser.add_argument("--seed", required=True)
    parser.add_argument("--cases", required=True)
    parser.add_argument("--conversions", action="store_true")
    parser.add_argument("--replay", action="append", default=[])
    parser.add_argument("operators", nargs="*")
    options = parser.parse_args()
    sources = {name: ["draw", name, options.seed, options.cases] for name in options.operators}
    if options.conversions:
        sources["(conversions)"] = ["conversions"]
    if options.replay:
        sources["(case files)"] = ["files", *options.replay]
    try:
        import call_pytorch

        gc.freeze()  # or each child's first collection copies all of PyTorch's objects
        print(f"PyTorch {call_pytorch.VERSION}, seed {options.seed}\n")
        return run(options.feed, sources, call_pytorch.ask)
    except subprocess.CalledProcessError as error:
        if error.returncode == BAD_USAGE:
            return BAD_USAGE  # the feed has said why
        print(f"compare: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        print("compare: interrupted", file=sys.stderr)
    except Exception as error:  # noqa: BLE001 - Python's own status, 1, would claim a disagreement
        print(f"compare: could not run: {error!r}", file=sys.stderr)
    return INCONCLUSIVE


if __name__ == "__main__":
    sys.exit(main())
