"""A kill, a full disk or a second job loses nothing from a corpus or a baseline."""

import ctypes
import os
import random
import resource
import select
import signal
import subprocess
import time
import tomllib

from command import COMMAND, PLAIN, CommandTest, environment

CASE = "permute_copy self=float32[2,3] dims=[1,0]"
FAILING = "permute_copy self=float32[2,3] dims=[-1,0]"

# Long enough that writing it takes a while, and quick to read.
PADDING = "".join(f"# {number} {'.' * 4000}\n" for number in range(100)) + "\n"
CASES = f"{PADDING}{CASE}\n {CASE}\n"
JUDGE = ("replay", "failing.cases", "--target", PLAIN, "--jobs", "1")

# The file in kept/ that each command rewrites, and what it holds before.
WRITES = [
    ("known.toml", PADDING, (*JUDGE, "--baseline", "kept/known.toml", "--update-baseline")),
    ("findings.cases", CASES, (*JUDGE, "--save", "kept")),
    ("added.cases", CASES, ("corpus", "add", "--to", "kept", "failing.cases")),
    ("a.cases", CASES, ("corpus", "format", "kept")),
    ("a.cases", CASES, ("corpus", "dedupe", "kept")),
    ("a.cases", CASES, ("corpus", "minimize", "kept", "--target", PLAIN)),
]

# The command ignores SIGXFSZ. With this preloaded it cannot, and so dies in the middle of a write.
NO_SIGNAL = 'extern "C" void* signal(int, void*) { return nullptr; }'


class SafeWrites(CommandTest):
    def setUp(self):
        super().setUp()
        self.kept = self.folder / "kept"
        self.kept.mkdir()
        (self.folder / "failing.cases").write_text(FAILING)

    def start(self, words, most_bytes=resource.RLIM_INFINITY, preload="", faults=None):
        """A write past `most_bytes` of any file fails."""

        def limit():
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

        return subprocess.Popen(
            [COMMAND, *words],
            cwd=self.folder,
            env=environment(faults or "refuse_negative")
            | {"TMPDIR": str(self.folder), "LD_PRELOAD": preload},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=limit,
        )

    def take_files(self):
        """Empties the folder, and lists what was there besides the cases that minimize removed."""
        paths = list(self.kept.iterdir())
        for path in paths:
            path.unlink()
        return [path for path in paths if path.suffix != ".removed"]

    def kill_once_it_writes(self, words, delay_seconds):
        libc = ctypes.CDLL(None)
        modified_or_created = 0x102
        watcher = libc.inotify_init()
        self.assertGreater(
            libc.inotify_add_watch(watcher, bytes(self.kept), modified_or_created), 0
        )
        process = self.start(words)
        self.assertTrue(select.select([watcher], [], [], 60)[0], "it never wrote")
        time.sleep(delay_seconds)
        process.kill()
        os.close(watcher)
        return process.wait()

    def test_kills_during_writes_leave_the_old_contents_or_the_new(self):
        chance = random.Random(1)
        killer = str(self.folder / "killer.so")
        build = ["g++", "-shared", "-fPIC", "-xc++", "-", "-o", killer]
        subprocess.run(build, input=NO_SIGNAL, text=True, check=True)
        for name, before, words in WRITES:
            path = self.kept / name
            path.write_text(before)
            self.assertIn(self.start(words).wait(), (0, 1))
            after = path.read_text()
            self.assertTrue(after != before and after.startswith(PADDING))

            # A kill at a random time may come too late; one at a random byte is sure to strike.
            for turn in range(21):
                path.write_text(before)
                if turn < 4:
                    self.kill_once_it_writes(words, chance.uniform(0, 0.002))
                else:
                    status = self.start(words, chance.randrange(len(after)), killer).wait()
                    self.assertEqual(status, -signal.SIGXFSZ)
                self.assertTrue(path.read_text() in (before, after), f"{words}, kill {turn}")

            self.assertIn(self.start(words).wait(), (0, 1))
            self.assertTrue(path.read_text() == after)
            self.assertEqual(self.take_files(), [path])

    def test_a_write_that_finds_no_room_fails_and_changes_nothing(self):
        for name, before, words in WRITES:
            path = self.kept / name
            path.write_text(before)
            self.assertEqual(self.start(words, len(before) // 2).wait(), 2)
            self.assertTrue(path.read_text() == before)
            self.assertEqual(self.take_files(), [path])

    def test_jobs_that_share_a_corpus_keep_each_others_cases(self):
        (self.kept / "added.cases").write_text(CASES)
        (self.kept / "other.cases").write_text(CASES)
        files = ["kept/added.cases", "kept/other.cases"]
        added = [f"repeat self=int8[{size}] repeats=[2]" for size in range(12)]
        jobs = []
        for case in added:
            files.reverse()
            jobs.append(self.start(("corpus", "add", "--to", "kept", case)))
            jobs.append(self.start(("corpus", "dedupe", *files)))
        self.assertEqual({job.wait() for job in jobs}, {0})
        text = "".join(path.read_text() for path in self.kept.iterdir())
        self.assertCountEqual(text.replace(PADDING, "").splitlines(), [CASE, *added])

    def test_jobs_that_share_a_baseline_keep_each_others_findings(self):
        name, before, words = WRITES[0]
        (self.kept / name).write_text(before)
        (self.folder / "failing.cases").write_text(
            f"{FAILING}\npermute_copy self=int8[0] dims=[0]\n{CASE.replace('[1,0]', '[1,1]')}"
        )
        faults = ["refuse_negative", "abort_on_empty", "accept_duplicate"]
        jobs = [self.start(words, faults=fault) for fault in faults]
        self.assertEqual({job.wait() for job in jobs}, {0})
        entries = tomllib.loads((self.kept / name).read_text())["finding"]
        self.assertEqual(len({entry["id"] for entry in entries}), 3)
