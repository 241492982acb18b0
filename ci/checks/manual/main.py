"""Checks the given pages, or the whole manual. ci/checks/docs builds what this needs."""

import re
import sys
import tempfile
import time
from pathlib import Path

from examples import ROOT, ExampleError, Examples
from page import blocks_of, broken_links

NOT_RUN = ROOT / "ci/checks/manual/not_run.txt"
RUNNERS = {
    "sh": Examples.sh,
    "bash": Examples.sh,
    "console": Examples.console,
    "cases": Examples.cases,
    "toml": Examples.toml,
    "ops": Examples.ops,
    "cpp": Examples.cpp,
}


class Check:
    def __init__(self) -> None:
        self.exemptions = re.findall(r"^[^#\n].*", NOT_RUN.read_text(), re.MULTILINE)
        self.unused = set(self.exemptions)
        self.ran = 0
        self.errors: list[str] = []

    def is_exempt(self, command: str) -> bool:
        matching = {each for each in self.exemptions if re.fullmatch(each, command)}
        self.unused -= matching
        if matching:
            print(f"  not run: {command}")
        return bool(matching)

    def check_page(self, page: Path) -> None:
        print(page.name, flush=True)
        self.errors += [f"{page}: broken link {link}" for link in broken_links(page)]
        with tempfile.TemporaryDirectory() as scratch:
            examples = Examples(Path(scratch), self.is_exempt)
            for block in blocks_of(page):
                if block.language not in RUNNERS:
                    print(f"  line {block.line}: {block.language or 'text'}, which is only shown")
                    continue
                start = time.monotonic()
                try:
                    if RUNNERS[block.language](examples, block.text):
                        self.ran += 1
                        print(f"  line {block.line}: ok in {time.monotonic() - start:.1f} s")
                except ExampleError as error:
                    self.errors.append(f"{page}:{block.line}: {error}")
                    return  # the later examples may build on this one


def main() -> int:
    given = [Path(word) for word in sys.argv[1:]]
    check = Check()
    for page in given or [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        check.check_page(page)
    if not given and not check.errors:
        check.errors += [f"{NOT_RUN}: nothing matches {each}" for each in sorted(check.unused)]
    if check.ran == 0:
        check.errors.append("no example was run")
    for error in check.errors:
        print(f"\nerror: {error}")
    print(f"docs: {check.ran} examples passed, {len(check.errors)} errors")
    return 1 if check.errors else 0


if __name__ == "__main__":
    sys.exit(main())
