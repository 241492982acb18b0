"""The runner of the manual's examples fails when it should."""

import subprocess
import sys

from command import ROOT, CommandTest

SOUND = "```console\n$ echo one two\none ...\n```\n"


class DocsCheck(CommandTest):
    def check(self, text):
        page = self.folder / "page.md"
        page.write_text(text)
        words = [sys.executable, "-B", ROOT / "ci/checks/manual/main.py", page]
        return subprocess.run(words, capture_output=True, text=True)

    def test_a_sound_page_passes(self):
        self.assertEqual(self.check(f"# A `title`\n[up](#a-title)\n{SOUND}").returncode, 0)

    def test_each_sort_of_mistake_fails(self):
        for text, complaint in [
            ("```sh\nci/test  # too long\n```\n", "no example was run"),
            (SOUND + "```sh\nfalse | cat\ntrue\n```\n", "status 1"),
            (SOUND + "```sh\nstridewise gate --budget 9m --sharp\n```\n", "there is no --sharp"),
            (SOUND + "```cases\nflip self=float33[1] dims=[0]\n```\n", "float33"),
            (SOUND + "```toml\nformat = 1\n[[findings]]\n```\n", "status 2"),
            (SOUND + "```cpp\n#include <stddef.h>\nint wrong = nullptr;\n```\n", "status 1"),
            (SOUND.replace("one ...", "three"), "printed something else"),
            (SOUND + "[gone](#gone)", "broken link #gone"),
        ]:
            with self.subTest(complaint):
                done = self.check(text)
                self.assertEqual(done.returncode, 1)
                self.assertIn(complaint, done.stdout)
