"""A run does not pass if a finding, a leak or a line of its trace may have been lost."""
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import BUILD, CLPERSONA, PROGRAMS, SOURCE, clpersona, run, under

STEPS = PROGRAMS / "steps"
INCOMPLETE = "failed: the run could not be checked in full"


@pytest.fixture
def verdict(tmp_path):
    def of(*command, flags=("--deny", "rejected,leaks"), status=1, **options):
        path = tmp_path / "report.json"
        result = under("nvidia-h100", *command, flags=[*flags, "--report", path], status=status,
                       **options)
        report = json.loads(path.read_text())
        assert report["passed"] == (status == 0)
        return {**report, "stderr": result.stderr}
    return of


def rejections(report):
    return sum(finding["count"] for finding in report["findings"]["rejected"])


@pytest.mark.parametrize("obstacle", ["use-up-descriptors", "close-descriptors", "close-streams",
                                      "forbid-files", "break-stderr"])
def test_findings_count_whatever_the_program_gives_up(verdict, obstacle):
    assert rejections(verdict(STEPS, "open", obstacle, "reject", "reject", "close", "_exit")) == 2
    verdict(STEPS, "open", obstacle, "close", status=0)


def test_findings_count_after_the_temporary_folder_is_removed(verdict, tmp_path):
    (tmp_path / "t").mkdir()
    report = verdict("sh", "-c", '"$0" open reject close; rm -r "$TMPDIR"/*', STEPS,
                     env={"TMPDIR": str(tmp_path / "t")})
    assert INCOMPLETE in report["stderr"]


def test_many_findings_all_count_or_fail_the_run(verdict):
    assert len(verdict(STEPS, "open", "reject-many", "close")["findings"]["rejected"]) == 2000
    report = verdict(STEPS, "open", "forbid-files", "reject-many", "close", flags=["--deny=leaks"])
    assert "of 2000 findings did not reach" in report["stderr"]


@pytest.mark.parametrize("ending", ["_exit", "exec", "kill"])
def test_leaks_count_however_a_process_ends(verdict, ending):
    script = ("sh", "-c", '"$@"; true', "sh", STEPS, "open")
    report = verdict(*script, "leak", "leak-svm", "close", ending)
    assert report["leaks"] == {"cl_mem": 1, "shared memory": 1}
    verdict(*script, "close", ending, status=0)


def test_a_forked_child_answers_for_its_own_objects_only(verdict):
    assert verdict(STEPS, "open", "fork", "leak", "_exit")["leaks"] == {"cl_mem": 1}
    assert verdict(STEPS, "open", "leak", "fork", "close")["leaks"] == {"cl_mem": 1}
    verdict(STEPS, "open", "fork", "close", status=0)
    verdict(STEPS, "open", "fork", "exec", status=0)


def test_a_process_that_outlives_the_command_is_waited_for(verdict):
    assert rejections(verdict(STEPS, "detach", "pause", "open", "reject", "close")) == 1
    assert rejections(verdict("sh", "-c", '"$0" open reject close &', STEPS)) == 1


def test_a_process_that_stays_fails_the_run_only_if_it_uses_opencl(verdict):
    reader, writer = os.pipe()
    with open(reader), open(writer, "w"):
        report = verdict(STEPS, "detach", "open", "close", "linger", stdin=reader)
        assert "outlived the command" in report["stderr"]
        report = verdict(STEPS, "detach", "linger", stdin=reader, status=0)
        assert "steps is still running" in report["stderr"]


def test_a_process_that_cannot_reach_the_journal_fails_the_run(verdict):
    hidden = ("env", "CLPERSONA_JOURNAL=/none/journal")
    assert INCOMPLETE in verdict(*hidden, STEPS, "open", "close")["stderr"]
    report = verdict(*hidden, "CLPERSONA_MAILBOX=none", STEPS, "open", "close", status=3)
    assert "the findings of this process cannot be reported" in report["stderr"]
    under("nvidia-h100", *hidden, STEPS, "open", "close")


def test_a_process_with_only_the_variables_that_it_needs_counts_too(verdict, tmp_path):
    scrubbed = ("sh", "-c", 'env -i OCL_ICD_VENDORS="$OCL_ICD_VENDORS" '
                'CLPERSONA_PROFILE="$CLPERSONA_PROFILE" "$@"', "sh", STEPS, "open")
    assert rejections(verdict(*scrubbed, "reject", "close")) == 1
    assert "not traced" in verdict(*scrubbed, flags=["--trace", tmp_path / "trace"])["stderr"]


def test_a_command_that_cannot_start_leaves_no_passing_report(verdict):
    verdict("true", status=0)
    verdict("./missing", status=127)


def test_a_process_that_cannot_load_the_persona_fails_the_run(verdict):
    assert INCOMPLETE in verdict("env", "CLPERSONA_PROFILE=/none.json", "clinfo")["stderr"]


@pytest.fixture
def public_installation():
    """The command, and the program `steps` beside it, where any user can run them."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        prefix = Path(name)
        for folder in ("bin", "lib/clpersona"):
            shutil.copytree(BUILD / folder, prefix / folder)
        shutil.copytree(SOURCE / "profiles", prefix / "share/clpersona/profiles")
        shutil.copy(STEPS, prefix / "bin")
        run("chmod", "-R", "a+rX", prefix)
        yield prefix / "bin"


@pytest.mark.parametrize("steps", [("become-nobody", "open"), ("open", "become-nobody")])
def test_findings_of_another_user_count(public_installation, steps):
    as_root = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    command = (*as_root, public_installation / "clpersona", "run", "-p", "nvidia-h100", "--without",
               "cl_khr_fp64", "--deny", "rejected", "--", public_installation / "steps", *steps)
    options = {"env": {"TMPDIR": "/tmp"}, "preexec_fn": lambda: os.umask(0o077)}
    assert "failed: --deny rejected" in run(*command, "reject", status=1, **options).stderr
    run(*command, "compute", **options)


@pytest.mark.parametrize("obstacle", ["forbid-files", "use-up-descriptors"])
def test_a_trace_that_is_cut_fails_the_run_and_keeps_the_earlier_one(verdict, tmp_path, obstacle):
    trace = tmp_path / "trace.jsonl"
    trace.write_text("earlier\n")
    report = verdict(STEPS, "open", obstacle, "close", flags=["--trace", trace])
    assert report["status"] == 0 and INCOMPLETE in report["stderr"]
    assert trace.read_text() == "earlier\n"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["report.json", "trace.jsonl"]


def test_a_trace_on_a_full_disk_or_removed_fails_the_run(verdict, tmp_path):
    assert "No space left" in verdict(STEPS, "open", flags=["--trace", "/dev/full"])["stderr"]
    report = verdict("sh", "-c", '"$0" open; rm "$CLPERSONA_TRACE"; "$0" open', STEPS,
                     flags=["--trace", tmp_path / "trace.jsonl"])
    assert "lines were removed" in report["stderr"]


def test_a_limit_on_file_sizes_is_obeyed_or_named():
    def limited(blocks, status):
        return run("bash", "-c", f'ulimit -f {blocks}; exec "$@"', "bash", CLPERSONA, "run", "-p",
                   "nvidia-h100", "--deny", "unmodelled", "--", STEPS, "open", "compute",
                   env={"ADDEND": "__LINE__"}, status=status)
    limited(8, 0)
    assert "File too large" in limited(1, 125).stderr


def test_a_matrix_fails_closed_too():
    result = clpersona("matrix", "-p", "pocl", "--deny", "leaks", "--", STEPS, "open", "_exit",
                       status=1)
    assert "never released: 1 cl_command_queue, 1 cl_context" in result.stdout


def test_a_summary_is_added_to_what_the_file_holds(tmp_path):
    summary = tmp_path / "summary.md"
    summary.write_text("An earlier step wrote this.")
    shards = [subprocess.Popen([CLPERSONA, "matrix", "-p", persona, "--markdown", summary, "--",
                                "true"], stdout=subprocess.DEVNULL)
              for persona in ("pocl", "apple-m1")]
    assert [shard.wait() for shard in shards] == [0, 0]
    assert summary.read_text().startswith("An earlier step wrote this.\n\n### clpersona")
    assert summary.read_text().count("\n### clpersona: 1 passed") == 2


@pytest.mark.parametrize("name", ["x\n::error::forged", "::error::forged", "x ##[error]forged",
                                  "x\r::error::forged"])
def test_a_strangers_text_never_becomes_a_command_of_the_log(tmp_path, name):
    profile = tmp_path / "stranger.json"
    profile.write_text(json.dumps({"extends": "nvidia-h100", "name": name, "description": name}))
    broken = tmp_path / "broken.json"
    broken.write_text(json.dumps({"extends": "nvidia-h100", name: 1}))
    rename = ("--set", "CL_DEVICE_NAME=" + json.dumps({"value": name}))
    tolerate = ("--set", "buffer_zero_size=accepted", "--deny", "tolerated")
    for arguments in (["run", "-p", profile, *tolerate, "--", STEPS, "open", "reject"],
                      ["matrix", "-p", profile, *rename, "--", "sh", "-c", "clinfo -l; false"],
                      ["show", profile], ["diff", profile, "nvidia-h100"], ["show", broken],
                      ["check", broken], ["list"]):
        result = clpersona(*arguments, env={"CLPERSONA_PATH": str(tmp_path)}, status=None)
        log = result.stdout + result.stderr
        assert "forged" in log or arguments[0] == "diff", arguments
        assert "##[" not in log, arguments
        assert not any(line.strip().startswith("::") for line in log.splitlines()), arguments
