"""Lists the small mechanical changes that can be made to the library's sources.

It reads them as text, and relies on clang-format's spacing to tell a comparison from a template's
bracket. A change that does not compile is weeded out later.
"""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Mutant:
    file: str
    line: int
    kind: str
    before: str  # the whole line, without its indentation
    after: str

    @property
    def key(self) -> tuple[str, str]:
        """What names it while other lines come and go."""
        return self.file, self.after

    def source(self, root: Path) -> str:
        lines = (root / self.file).read_text().split("\n")
        lines[self.line - 1] = self.after
        return "\n".join(lines)


OPERAND = r"(?<![\w.>:\])])[A-Za-z_][\w.]*(?:\[[\w.]+\])?(?![\w.(\[<:]|->)"
SWAPPED_COMPARISON = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "=="}

# Each is a kind, a pattern, and what its match becomes.
CHANGES: list[tuple[str, str, str]] = [
    *(("comparison", f" {old} ", f" {new} ") for old, new in SWAPPED_COMPARISON.items()),
    ("off by one", r" [+-] 1\b(?!\.)", ""),
    ("off by one", r"(?<=[^=!<>] = )0(?=[;,])", "1"),
    ("off by one", r"(?<=[^=!<>] = )1(?=[;,])", "0"),
    (
        "dropped check",
        r"\bif \((?=.*\) (?:return|continue|break|\{$))(?![^()]*(?:;| = ))",
        "if (false && ",
    ),
    ("dropped check", r"\bif \(!(?=.*\|\|$)", "if (false && !"),
    ("dropped check", r"\|\| !", "|| false && !"),
    ("dropped check", r" && (?=\S)", " || "),
    ("swapped operands", rf"({OPERAND}) ([-/%]) ({OPERAND})", r"\3 \2 \1"),
    ("swapped operands", r"\bstd::min\b", "std::max"),
    ("swapped operands", r"\bstd::max\b", "std::min"),
    ("arithmetic", r" \+(=?) ", r" -\1 "),
    ("arithmetic", r" -(=?) ", r" +\1 "),
    ("arithmetic", r"(?<=[\w)\]]) \* (?=[\w(])", " + "),
    (
        "narrowed type",
        r"\bint64_t (\w+) = (?!-?\d)(.+);$",
        r"int64_t \1 = static_cast<int32_t>(\2);",
    ),
    ("narrowed type", r"\bIndex (\w+) = (?!-?\d)(.+);$", r"Index \1 = static_cast<int16_t>(\2);"),
    ("narrowed type", r"(?<=[(,] )int64_t(?= \w+[,)])|(?<=\()int64_t(?= \w+[,)])", "int32_t"),
]

NOT_CODE = re.compile(r'"(?:\\.|[^"\\])*"|//.*|^\s*(?:#|static_assert|template <).*')


def library_files(root: Path) -> list[str]:
    paths = (path.relative_to(root) for path in (root / "lib").rglob("*"))
    return sorted(
        str(path)
        for path in paths
        if path.suffix in (".h", ".cpp") and path.parts[1] not in ("tests", "bindings")
    )


def mutants_of(root: Path, file: str) -> Iterator[Mutant]:
    for number, line in enumerate((root / file).read_text().split("\n"), start=1):
        code = NOT_CODE.sub(lambda match: "\0" * len(match[0]), line)
        for kind, pattern, replacement in CHANGES:
            for match in re.finditer(pattern, code):
                if "\0" in match[0]:
                    continue
                after = line[: match.start()] + match.expand(replacement) + line[match.end() :]
                yield Mutant(file, number, kind, line.strip(), after.strip())


def excuses(root: Path) -> dict[tuple[str, str], tuple[str, str]]:
    """By its file and changed line, the class of each mutant that no result can show, and why."""
    listed = tomllib.loads((root / "ci/checks/power/equivalent.toml").read_text())
    return {
        (file, after): (fate, why)
        for fate in ("equivalent", "speed-only")
        for file, entries in listed.get(fate, {}).items()
        for after, why in entries.items()
    }
