"""--report replaces Stridewise's own files, and never the user's."""

import fcntl
import json
import os
import resource
import shutil
import subprocess

from command import COMMAND, PLAIN, environment
from reported import FILES, RELEASED, SCRAMBLED, ReportTest

REPLAY = ("replay", "--target", PLAIN, "a.cases")
MERGE = ("merge", RELEASED)
SELFTEST = ("selftest", "--gate-only", "--seed", 1, "--budget", "5m", "cat_checks_two")

LOOKALIKES = {
    "junit.xml": '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="stridewise tests"/>\n',
    "report.html": "<!doctype html>\n<title>On Stridewise</title>\n</html>\n",
    "report.json": '{\n "format": 1,\n "verdict": "pass",\n "findings": []\n}\n',
    "report.sarif": '{\n "version": "2.1.0",\n "runs": []\n}\n',
    "summary.md": "## Notes on Stridewise: Passed\n\nMine.\n",
}


class ReportFolder(ReportTest):
    def setUp(self):
        super().setUp()
        self.report = self.folder / "report"
        self.report.mkdir()
        (self.folder / "a.cases").write_text(SCRAMBLED)

    def contents(self):
        return {
            path.name: path.read_bytes() if path.is_file() else None
            for path in self.report.iterdir()
        }

    def fill_with_released_report(self):
        shutil.rmtree(self.report)
        shutil.copytree(RELEASED, self.report)

    def assert_refused(self, name, words=REPLAY):
        before = self.contents()
        run = self.run_command(*words, "--report", "report")
        self.assert_status(run, 2, f"report/{name} is in the way")
        self.assertEqual((run.out, self.contents()), ("", before))

    def start(self, words, **options):
        return subprocess.Popen(
            [COMMAND, *map(str, words), "--report", "report"],
            cwd=self.folder,
            env=environment("ignore_order"),
            stdout=options.pop("stdout", subprocess.PIPE),
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )

    def test_a_users_file_stops_each_verb_before_it_runs_or_removes_anything(self):
        self.fill_with_released_report()
        (self.report / "report.json").write_text(LOOKALIKES["report.json"])
        search = ("--target", PLAIN, "--cases", 10)
        for words in (REPLAY, MERGE, SELFTEST, ("gate", *search), ("fuzz", *search)):
            self.assert_refused("report.json", words)

    def test_a_lookalike_or_a_report_that_was_added_to_is_the_users(self):
        self.judge(*REPLAY)
        for written in (self.contents(), {name: (RELEASED / name).read_bytes() for name in FILES}):
            for name, ours in written.items():
                note = b"my note\n"
                for text in (LOOKALIKES[name].encode(), b"", note + ours, ours + note, ours * 2):
                    (self.report / name).write_bytes(text)
                    self.assert_refused(name)
                (self.report / name).write_bytes(ours)

    def test_a_link_a_folder_or_a_pipe_is_the_users(self):
        shutil.copy(RELEASED / "summary.md", self.folder / "kept.md")
        path = self.report / "summary.md"
        for make, remove in [
            (lambda: path.symlink_to("../kept.md"), path.unlink),
            (lambda: path.symlink_to("../absent.md"), path.unlink),
            (path.mkdir, path.rmdir),
            (lambda: os.mkfifo(path), path.unlink),
        ]:
            make()
            self.assert_refused("summary.md")
            remove()

    def test_our_own_reports_never_outlive_a_failed_start_and_other_files_do(self):
        for write in (
            self.fill_with_released_report,
            self.run_noisy,
            self.run_with_baseline,
            self.run_inconclusive,
            lambda: self.judge("merge", "absent"),
            lambda: self.judge(*SELFTEST),
        ):
            write()
            (self.report / "notes.txt").write_text("mine")
            run = self.run_command("gate", "--target", "absent", "--report", "report")
            self.assert_status(run, 2, "'absent' is not a file")
            self.assertEqual(self.contents(), {"notes.txt": b"mine"})

    def test_a_self_test_needs_only_the_name_that_it_writes(self):
        self.fill_with_released_report()
        (self.report / "summary.md").write_text("mine")
        self.assert_status(self.judge(*SELFTEST), 0)
        self.assertCountEqual(self.contents(), ["report.json", "summary.md"])
        self.assertEqual(self.text_of("summary.md"), "mine")

    def test_a_file_that_comes_during_the_run_stays_and_the_other_reports_are_written(self):
        lock = os.open(self.report, os.O_RDONLY)
        fcntl.flock(lock, fcntl.LOCK_EX)
        with self.start(MERGE) as job:
            self.assertIn("waiting for a job", job.stderr.readline())
            (self.report / "report.json").write_text("mine")
            os.close(lock)
            out, err = job.communicate()
        self.assertEqual((job.returncode, self.text_of("report.json")), (2, "mine"), err)
        self.assertCountEqual(self.contents(), FILES)
        self.assertIn("verdict: fail", out)

    def test_the_verdict_is_printed_and_small_files_are_written_when_large_ones_find_no_room(self):
        for words, most_bytes, fitting in [
            (MERGE, 6000, ["junit.xml", "summary.md"]),
            (SELFTEST, 200, []),
        ]:
            limit = (most_bytes, most_bytes)
            with self.start(
                words,
                preexec_fn=lambda limit=limit: resource.setrlimit(resource.RLIMIT_FSIZE, limit),
            ) as job:
                out, err = job.communicate()
            self.assertEqual(job.returncode, 2, err)
            self.assertIn("verdict: ", out)
            self.assertCountEqual(self.contents(), fitting)

    def test_a_merged_report_is_not_replaced_by_a_merge_of_itself(self):
        self.judge(*MERGE)
        before = self.contents()
        for given in ("report", "report/report.json"):
            run = self.run_command("merge", given, "--report", "report")
            self.assert_status(run, 2, "give --report another folder")
            self.assertEqual(self.contents(), before)

    def test_a_merge_that_cannot_print_still_writes_its_reports(self):
        # Its output must be more than a buffer holds.
        (self.folder / "long.json").write_text(json.dumps(self.made_up_report(50)))
        with open("/dev/full", "w") as full, self.start(("merge", "long.json"), stdout=full) as job:
            job.communicate()
        self.assertNotEqual(job.returncode, 0)
        self.assertCountEqual(self.contents(), FILES)
