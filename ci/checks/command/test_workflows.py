"""The commands in the workflows that `init` writes, run in order as GitHub would run them."""

import json
import os
import re
import shutil
import subprocess
import textwrap

from command import COMMAND, ROOT, CommandTest

STEP = re.compile(r"- name: (.+)\n(?: {8}.*\n)*? {8}run: (?:\|\n((?: {10}.*\n)+)|(.+))")

# The built-in corpus has shapes that take the sample kernel many seconds.
QUICKER = """stridewise() {
  if [[ $1 == gate ]]; then set -- "$@" --no-corpus; fi
  command stridewise "$@"
}
"""


class Workflows(CommandTest):
    def setUp(self):
        super().setUp()
        self.assert_status(self.run_command("init", "."), 0)

    def run_workflow(self, name):
        """All jobs share one folder, which stands in for the artifacts and the cache."""
        text = (self.folder / f".github/workflows/stridewise-{name}.yml").read_text()
        steps = STEP.findall(text)
        self.assertEqual(len(steps), len(re.findall(r"^ {8}run:", text, re.M)))
        settings = {"PATH": f"{COMMAND.parent}:{os.environ['PATH']}", "BUDGET": "100ms"}
        for title, block, line in steps:
            if title.startswith("Install"):
                continue
            for shard in ("1", "2") if title == "Fuzz" else ("",):
                done = subprocess.run(
                    ["bash", "-euo", "pipefail", "-c", QUICKER + (textwrap.dedent(block) or line)],
                    cwd=self.folder,
                    env={**os.environ, **settings, "SHARD": shard, "SHARDS": "2"},
                    capture_output=True,
                    text=True,
                )
                self.assertEqual(done.returncode, 0, f"{title}\n{done.stdout}{done.stderr}")
        for folder in re.findall(r"folder: (\S+)", text):
            self.assertIn("Passed", (self.folder / folder / "summary.md").read_text())

    def test_each_passes_on_the_sample_and_the_nightly_corpus_is_kept(self):
        for name in ("pull-request", "release", "nightly", "nightly"):
            shutil.rmtree(self.folder / "shards", ignore_errors=True)
            self.run_workflow(name)
        merged = json.loads((self.folder / "reports/nightly/report.json").read_text())
        self.assertEqual(len(merged["merged"]), 2)
        self.assertIn("permute_copy ", (self.folder / "kept/added.cases").read_text())

    def test_git_is_installed_before_each_checkout(self):
        """Without git, the checkout is a download with no history and no submodules."""
        files = [*self.folder.glob(".github/workflows/*"), *ROOT.glob(".github/workflows/*")]
        jobs = [job for file in files for job in file.read_text().split("    steps:\n")]
        starts = [job.split("actions/checkout")[0] for job in jobs if "actions/checkout" in job]
        self.assertGreaterEqual(len(starts), 10)
        for start in starts:
            self.assertRegex(start, r"apt-get install .* git\b")

    def test_a_pull_request_from_a_fork_installs_with_no_repository_variable(self):
        workflow = (self.folder / ".github/workflows/stridewise-pull-request.yml").read_text()
        self.assertEqual(re.findall(r"(?:vars|secrets)\.(\w+)", workflow), ["CODE_SCANNING"])

        stand_ins = self.folder / "bin"
        stand_ins.mkdir()
        for name in ("apt-get", "curl"):
            (stand_ins / name).write_text(f'#!/bin/sh\necho {name} "$@"\n')
            (stand_ins / name).chmod(0o755)
        path = f"{stand_ins}:{COMMAND.parent}:{os.environ['PATH']}"
        named = self.folder / "stridewise/package.txt"
        comment = named.read_text()

        def install(line):
            named.write_text(comment + line)
            return subprocess.run(
                ["stridewise/install"],
                cwd=self.folder,
                env={"PATH": path, "TMPDIR": self.folder},
                capture_output=True,
                text=True,
            )

        self.assertRegex(install("own.deb").stdout, r"apt-get install .* /\S+/own.deb\n")
        url = "https://example.invalid/stridewise.deb"
        self.assertRegex(install(f"{url}\r\n").stdout, f"curl .* {url}\n")
        unnamed = install("")
        self.assertEqual(unnamed.returncode, 1)
        self.assertIn("stridewise/package.txt", unnamed.stderr)
