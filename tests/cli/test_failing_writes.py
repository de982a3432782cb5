"""Each change that clpersona makes to a file fails in turn. No run passes falsely, and no file that
existed is harmed. The seed decides the error, and whether all later changes fail too."""
import errno
import json
import os
import random
import shutil
import struct

import pytest

from harness import PROGRAMS, clpersona, only_driver, under

SEED = int(os.environ.get("WRITE_FAILURE_SEED", "13"))
STEPS = PROGRAMS / "steps"
NEVER = 2**31 - 1
EARLIER = "earlier contents\n"


class Sandbox:
    """A folder for every file that a command writes. It is restored before each run."""

    def __init__(self, folder):
        self.start, self.folder, self.plan = folder / "start", folder / "box", folder / "plan"
        for name in ("temporary", "cache"):
            (self.start / name).mkdir(parents=True)
        self.env = {"TMPDIR": str(self.folder / "temporary"),
                    "XDG_CACHE_HOME": str(self.folder / "cache")}

    def run(self, arguments, env, first=NEVER, last=NEVER, error=0):
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(self.start, self.folder)
        self.plan.write_bytes(struct.pack("4i1024s", 0, first, last, error, bytes(self.folder)))
        return clpersona(*arguments, status=None, env={
            **self.env, **env, "FAILING_WRITES": str(self.plan),
            "LD_PRELOAD": str(PROGRAMS / "libfailing_writes.so")})

    def failing_runs(self, *arguments, env=None, at_least):
        """Yields a run in which nothing fails, and then one for each change that it made."""
        result = self.run(arguments, env or {})
        changes = struct.unpack_from("i", self.plan.read_bytes())[0]
        assert changes >= at_least
        yield result
        choices = random.Random(SEED)
        for first in range(1, changes + 1):
            last = choices.choice([first, NEVER])
            error = choices.choice([errno.ENOSPC, errno.EIO, errno.EACCES, errno.EDQUOT])
            print(f"seed {SEED}: changes {first} to {last} of {changes}: {os.strerror(error)}")
            result = self.run(arguments, env or {}, first, last, error)
            assert 0 <= result.returncode < 128, result.stderr
            yield result

    def text(self, name):
        return (self.folder / name).read_text()

    def add_earlier(self, *names):
        for name in names:
            (self.start / name).write_text(EARLIER)

    def kept(self, name):
        """If even putting the file back fails, it stays beside its place."""
        return any(path.read_text() == EARLIER for path in self.folder.glob(name + "*"))


@pytest.fixture
def box(tmp_path):
    return Sandbox(tmp_path)


@pytest.mark.parametrize("mistake", ["reject", "leak"])
def test_a_faulty_program_never_passes(box, mistake):
    box.add_earlier("report.json")
    for result in box.failing_runs("run", "-p", "nvidia-h100", "--deny", "rejected,leaks",
                                   "--report", box.folder / "report.json", "--",
                                   STEPS, "open", mistake, "close", at_least=10):
        assert result.returncode != 0
        assert box.kept("report.json") or not json.loads(box.text("report.json"))["passed"]


def test_a_run_that_passes_has_its_whole_trace_and_report(box):
    box.add_earlier("trace.jsonl", "report.json")
    whole, statuses = None, set()
    for result in box.failing_runs("run", "-p", "nvidia-h100", "--without", "cl_khr_fp64",
                                   "--trace", box.folder / "trace.jsonl", "--report",
                                   box.folder / "report.json", "--", STEPS, "open", "close",
                                   at_least=25):
        statuses.add(result.returncode)
        if result.returncode == 0:
            whole = whole or (box.text("trace.jsonl"), box.text("report.json"))
            assert (box.text("trace.jsonl"), box.text("report.json")) == whole
            continue
        assert box.kept("trace.jsonl") or box.text("trace.jsonl") == whole[0]
        assert box.kept("report.json") or not json.loads(box.text("report.json"))["passed"]
    assert statuses >= {0, 1, 125}


def test_a_matrix_that_passes_has_written_every_file(box):
    names = ("summary.md", "junit.xml", "report.json")
    box.add_earlier(*names)
    options = [word for option, name in zip(("--markdown", "--junit", "--report"), names)
               for word in (option, box.folder / name)]
    for result in box.failing_runs("matrix", "-p", "pocl", *options, "--", STEPS, "open",
                                   at_least=20):
        assert box.text("summary.md").startswith(EARLIER)
        for name, end in zip(names, ("|\n", "</testsuites>\n", "]\n")):
            assert box.text(name).endswith(end) or (result.returncode != 0
                                                    and box.text(name) == EARLIER)


def test_the_cache_never_changes_a_result(box):
    command = ("run", "-p", "pocl", "--deny", "rejected,unmodelled", "--", STEPS, "open", "compute")
    stored = set()
    for result in box.failing_runs(*command, at_least=12):
        assert result.returncode == 0 or "cannot" in result.stderr
        assert "rejected" not in result.stderr
        stored.add((result.returncode, any(box.folder.glob("cache/clpersona/programs/*/*"))))
        clpersona(*command, env=box.env)
    assert stored >= {(0, True), (0, False)}


def test_a_recording_is_whole_or_fails_and_the_earlier_one_still_replays(box, tmp_path):
    def replayed(name, addend):
        return under(box.folder / name, STEPS, "open", "compute", env={"ADDEND": addend},
                     status=None).stdout == addend + "\n"
    driver = {**only_driver("pocl", tmp_path), "POCL_CACHE_DIR": str(tmp_path / "pocl")}
    application = ("--quick", "--results", "--", STEPS, "open", "compute")
    clpersona("record", "-o", box.start / "app.json", *application, env={**driver, "ADDEND": "1"})
    shutil.copy(box.start / "app.json", box.start / "copy.json")
    for result in box.failing_runs("record", "-o", box.folder / "app.json", *application,
                                   env={**driver, "ADDEND": "2"}, at_least=20):
        assert replayed("copy.json", "1")
        assert replayed("app.json", "2") or (
            result.returncode != 0 and any(replayed(path.name, "1")
                                           for path in box.folder.glob("app*.json")))
