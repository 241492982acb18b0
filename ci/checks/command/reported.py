"""Runs that leave a report folder, and readers of its files."""

import html
import json
import re
import subprocess
from xml.etree import ElementTree

from command import ROOT, CommandTest

INCLUDE = ROOT / "oracles/target/include"
RELEASED = ROOT / "ci/checks/command/data/released_report"  # of version 0.1.0
FILES = ["junit.xml", "report.html", "report.json", "report.sarif", "summary.md"]
SEVERITIES = ["critical", "high", "medium", "low"]
SCRAMBLED = "permute_copy self=float32[2,3]:order[1,0] dims=[0,1]"
NOISE = "NOISE<img src=x onerror=document.title=1></pre></script>]]>--> ``` [link](x) {0} **bold**"

BASELINE = """format = 1
[[finding]]
id = "permute_copy: wrong values when a tensor is not contiguous"
case = "permute_copy self=float32[2,2]:order[1,0] dims=[0,1]"
reason = "Strides are ignored; being rewritten."
[[finding]]
id = "repeat: crash"
case = "repeat self=float32[1] repeats=[1]"
"""

NOISY_BASELINE = r"""format = 1
[[finding]]
case = "repeat self=float32[1] repeats=[1]"
reason = "理由 <img src=x> ` @someone www.example.org \u0007"
"""

# By severity, the kind and the words of a made-up finding.
DEEDS = {
    "critical": ("memory-error", "writes past the end of out when a size is {}"),
    "high": ("crash", "aborts when a size is {}"),
    "medium": ("refused-valid", "refuses a valid call when a size is {}"),
    "low": ("accepted-invalid", "accepts a call whose out is short by {}"),
}
NO_SCENE = {
    "addresses": [],
    "excerpt": {"first": 0, "hex": "", "out": 0},
    "pass": 0,
    "read_padding_bytes": 0,
}
SHARED_CAUSE = "copy_strided at permute.cpp:12"


def made_up_finding(model, number, case):
    """Of each ten, one is critical, two are high, three medium and four low."""
    severity = SEVERITIES[(0, 1, 1, 2, 2, 2, 3, 3, 3, 3)[number % 10]]
    kind, deed = DEEDS[severity]
    operator = case.split()[0]
    cause = ""
    if number % 20 == 0:
        cause = SHARED_CAUSE
    elif severity == "high" and number % 3 == 0:
        cause = f"checks.h:{number % 7}: sizes must be positive"
    shared = {"kind": kind, "case": case, "severity": severity, "dtypes": ["int8", "int16"]}
    shared |= {"message": deed.format(number), "variants": ["avx2"], "log": "", "scene": NO_SCENE}
    symptom = shared | {"family": kind, "mixed_with": [], "max_rank": 3}
    symptom |= {"partly_measured": False, "sequence": []}
    return (
        model
        | shared
        | {
            "id": f"{operator}: made up {number}",
            "title": f"{operator}: {deed.format(number)}",
            "operator": operator,
            "status": "known" if number % 25 == 21 else "new",
            "cause": cause,
            "symptoms": [symptom],
            "replay": f"echo '{case}' | stridewise replay -",
        }
    )


class ReportTest(CommandTest):
    def tool(self, *words):
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def run_with_baseline(self):
        """Passes, with one known finding and one that is fixed."""
        (self.folder / "known.toml").write_text(BASELINE)
        run = self.replay("ignore_order", SCRAMBLED, "--baseline", "known.toml")
        self.assert_status(run, 0)

    def run_inconclusive(self):
        self.assert_status(self.replay("support_nothing", SCRAMBLED), 3)

    def run_noisy(self):
        """Fails, with noise in the target's words, the names of files, and the baseline."""
        target, cases = "<i>`'\"?&\x02.so", "<u>é`&\x03\udcff.cases"
        source = ROOT / "ci/checks/command/noisy_target.cpp"
        self.tool("g++", "-std=c++20", "-shared", "-fPIC", "-I", INCLUDE, source, "-o", target)
        (self.folder / cases).write_text(SCRAMBLED + "\nrepeat self=float32[1] repeats=[1]")
        (self.folder / "noisy.toml").write_text(NOISY_BASELINE)
        run = self.judge("replay", "--target", target, "--baseline", "noisy.toml", cases)
        self.assert_status(run, 1)

    def made_up_report(self, count):
        """A report.json with so many findings, in many operators and in no good order."""
        report = self.replay("ignore_order", SCRAMBLED).report
        cases = self.run_command("generate", "--valid", "--count", count, "--seed", 1).out
        [model] = report["findings"]
        report["findings"] = [
            made_up_finding(model, number, case) for number, case in enumerate(cases.splitlines())
        ]
        return report

    def present(self, report):
        """Writes every format from a report.json."""
        (self.folder / "given.json").write_text(json.dumps(report))
        return self.judge("merge", "given.json")

    def text_of(self, name):
        return (self.folder / "report" / name).read_bytes().decode()

    def junit(self):
        return ElementTree.fromstring(self.text_of("junit.xml"))

    def sarif(self):
        log = json.loads(self.text_of("report.sarif"))
        self.assertEqual(log["version"], "2.1.0")
        [run] = log["runs"]
        return run

    def googletests(self):
        blocks = re.findall(r'"block test"><pre>(.*?)</pre>', self.text_of("report.html"), re.S)
        return [html.unescape(block) for block in blocks]
