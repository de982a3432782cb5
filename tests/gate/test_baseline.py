"""Known findings, leaks and failures pass, and new ones fail."""
import json
import subprocess

import pytest

from harness import CLPERSONA, PROGRAMS, SAMPLES, clpersona, run_kernel, under

APP = PROGRAMS / "assumptions"
PROBES = ("open", "read-past-the-end", "leak", "close")
OVERRUN = "kernel void k(global int* x) {{ {} x[{}] = 1; }}"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "baseline"


def write(path, *steps, persona="nvidia-h100", flags=(), **options):
    return under(persona, APP, *steps, flags=["--write-baseline", path, *flags], **options)


def check(path, *steps, persona="nvidia-h100", flags=(), **options):
    return under(persona, APP, *steps, flags=["--baseline", path, "--deny", "all", *flags],
                 **options)


def matrix(option, path, personas, *steps, flags=(), **options):
    return clpersona("matrix", *(f"-p{name}" for name in personas), option, path, "--deny", "all",
                     *flags, "--", APP, *steps, **options)


def entries(path):
    return [line for line in path.read_text().splitlines() if line and not line.startswith("#")]


def test_known_findings_and_leaks_pass_whatever_their_sizes(path):
    under("nvidia-h100", APP, *PROBES, flags=["--deny", "all"], status=1)
    write(path, *PROBES, flags=["--deny", "all"])
    assert "no longer" not in check(path, *PROBES, env={"SIZE": "123456"}).stderr
    before = path.read_bytes()
    write(path, *PROBES, env={"SIZE": "777"})
    assert path.read_bytes() == before


@pytest.mark.parametrize("step, told", [
    ("misalign", "tolerated clCreateSubBuffer sub_buffer_misaligned"),
    ("read-into-null", "clEnqueueReadBuffer CL_INVALID_VALUE"),
    ("leak", "leaks cl_mem 2")])
def test_a_new_mistake_fails_and_its_entry_can_be_pasted(path, step, told):
    write(path, *PROBES)
    steps = (*PROBES[:-1], step, "close")
    (line,) = [line for line in check(path, *steps, status=1).stderr.splitlines()
               if "not in the baseline" in line]
    assert told in line
    path.write_text(path.read_text() + line.split("baseline: ")[1] + "\n")
    check(path, *steps)


def test_a_fault_in_a_kernel_is_known_on_any_line_but_not_in_another_form(path):
    def launch(source, option, status):
        run_kernel("nvidia-h100", source, flags=["--execute", "--deny=all", option, path],
                   status=status)
    launch(OVERRUN.format("", 64), "--write-baseline", 0)
    launch(OVERRUN.format("\n\n\n", 99), "--baseline", 0)
    launch(OVERRUN.format("x[0] = x[70];", 64), "--baseline", 1)


def test_a_known_failure_passes_only_if_it_ends_in_the_same_way(path):
    write(path, "open", "close", "exit-1")
    assert "known failure" in check(path, "open", "close", "exit-1").stderr
    check(path, "open", "close", "exit-2", status=2)
    check(path, "open", "close", "abort", status=134)
    check(path, "open", "misalign", "close", "exit-1", status=1)
    check(path, "open", "close", "exit-1", persona="nvidia-h200", status=1)
    assert "fails exit 1" in check(path, "open", "close").stderr


def test_a_fall_back_to_the_host_can_be_known(path):
    flags = ["--expect-launches", 1]
    write(path, "open", "close", flags=flags)
    check(path, "open", "close", flags=flags)
    check(path, "open", "close", flags=flags, persona="pocl", status=1)


def test_what_no_longer_occurs_is_told_with_its_line_and_then_removed(path):
    write(path, "open", "misalign", "leak", "leak", "close")
    lines = path.read_text().splitlines()
    (number,) = [at for at, line in enumerate(lines, 1) if "clCreateSubBuffer" in line]
    errors = check(path, "open", "leak", "close").stderr
    assert f"{path}:{number}: no longer occurs" in errors and "cl_mem 2 (now 1)" in errors
    assert "no longer" not in check(path, "open", "abort", status=134).stderr
    write(path, "open", "leak", "close")
    assert entries(path) == ["[nvidia-h100]", "leaks cl_mem 1"]


def test_writing_keeps_comments_patterns_and_other_personas(path):
    text = """# Ours.

[amd-*]
rejected clCreateSubBuffer

# About the H100.
[nvidia-h100]
# A pool.
leaks cl_mem 1  # see the ticket
rejected clEnqueueRead* CL_INVALID_VALUE
tolerated clFinish *

[pocl]
fails timeout
# The end.
"""
    path.write_text(text)
    write(path, *PROBES)
    assert path.read_text() == text
    write(path, "open", "leak", "leak", "close")
    assert path.read_text() == text.replace("cl_mem 1", "cl_mem 2")


@pytest.mark.parametrize("text, status", [
    ("rejected clEnqueueReadBuffer", 0), ("rejected * CL_INVALID_*", 0), ("rejected *", 0),
    ("[nvidia-h?00]\nrejected clEnqueue*", 0), ("rejected clEnqueueRead", 1), ("tolerated *", 1),
    ("[amd-*]\nrejected *", 1), ("[* other-test]\nrejected *", 1), ("# rejected *", 1), ("", 1)])
def test_patterns(path, text, status):
    path.write_text(text)
    check(path, "open", "read-into-null", "close", status=status)


@pytest.mark.parametrize("save", [
    lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
    lambda text: text.encode("utf-16"),
    lambda text: text.upper().rstrip().encode(),
    lambda text: text.replace(" ", " \t ").replace("\n", " \n\n  ").replace("[", "[ ").encode()])
def test_a_file_as_people_save_it(path, save):
    write(path, *PROBES)
    path.write_bytes(save(path.read_text()))
    assert "no longer" not in check(path, *PROBES).stderr
    assert "0 added, 0 removed" in write(path, *PROBES).stderr


@pytest.mark.parametrize("line, cause", [
    ("refused clFinish", '"refused" is not a kind'), ("[pocl", "a heading"), ("[]", "a heading"),
    ("rejected", "more words"), ("leaks cl_buffer 1", "type of object"),
    ("leaks cl_mem some", "number"), ("fails badly", "way to fail"), ("fails exit one", "number"),
    ("unrun blur since it is slow", "a comment starts with #"), ("<<<<<<< HEAD", "merge")])
def test_a_bad_line_is_refused_before_anything_runs(path, tmp_path, line, cause):
    text = f"# ours\n\n{line}\n"
    path.write_text(text)
    for option in ("--baseline", "--write-baseline"):
        for verb, status in (("run", 125), ("matrix", 2)):
            errors = clpersona(verb, "-p", "pocl", option, path, "--", "touch", tmp_path / "ran",
                               status=status).stderr
            assert f"{path}:3: " in errors and cause in errors
    assert path.read_text() == text and not (tmp_path / "ran").exists()


def test_no_other_output_replaces_the_baseline_and_a_missing_one_is_an_error(path):
    assert "--write-baseline" in check(path, "open", status=125).stderr
    write(path, *PROBES)
    before = path.read_text()
    for option in ("--report", "--trace"):
        check(path, *PROBES, flags=[option, path], status=125)
    matrix("--baseline", path, ["pocl"], *PROBES, flags=["--junit", path], status=2)
    matrix("--baseline", path, ["pocl"], *PROBES, flags=["--junit=out", "--html=./out"], status=2,
           cwd=path.parent)
    under("nvidia-h100", "no-such-program", flags=["--write-baseline", path], status=127)
    assert path.read_text() == before


def test_a_run_that_could_not_be_checked_is_never_accepted(path):
    under("nvidia-h100", PROGRAMS / "steps", "forbid-files", "open", "reject-many",
          flags=["--write-baseline", path, "--trace", path.with_name("trace")], status=1)
    assert not path.exists()


def test_a_strangers_name_is_neither_a_pattern_nor_a_line(path, tmp_path):
    profile = tmp_path / "stranger.json"
    profile.write_text(json.dumps({"extends": "nvidia-h100", "name": "*]\nfails * # [é"}))
    write(path, *PROBES, persona=profile)
    assert "no longer" not in check(path, *PROBES, persona=profile).stderr
    check(path, *PROBES, status=1)
    check(path, "exit-1", persona=profile, status=1)


def test_a_matrix_lists_once_what_all_personas_share(path):
    personas = ["nvidia-h100", "intel-iris-xe", "amd-rx7900xtx", "pocl"]
    steps = ("open", "leak", "close", "need-half")
    matrix("--write-baseline", path, personas, *steps)
    assert entries(path) == ["[*]", "leaks cl_mem 1", "[nvidia-h100]", "fails exit 1", "[pocl]",
                             "fails exit 1"]
    table = matrix("--baseline", path, personas, *steps).stdout
    assert "4 passed, 0 failed" in table and table.count("known failure") == 2
    table = matrix("--baseline", path, personas, "open", "misalign", *steps[1:], status=1).stdout
    assert "0 passed, 4 failed" in table and "Not in the baseline: tolerated clCreateSub" in table
    table = matrix("--baseline", path, personas, "open", "close").stdout
    assert table.count("no longer occurs") == 3
    matrix("--write-baseline", path, personas, "open", "close")
    assert entries(path) == []


def test_a_matrix_of_some_personas_leaves_alone_what_all_share(path):
    path.write_text("[*]\nleaks cl_mem 1\n[pocl]\nfails exit 1\n")
    matrix("--write-baseline", path, ["nvidia-h100", "nvidia-h200"], "open", "misalign", "close")
    check(path, "open", "leak", "close", persona="pocl")
    check(path, "open", "misalign", "close", persona="minimum-1.2", status=1)
    assert entries(path)[:3] == ["[*]", "leaks cl_mem 1", "[nvidia-h100]"]


def test_an_interrupted_run_writes_nothing_even_if_the_command_ends_well(path):
    write(path, *PROBES)
    before = path.read_text()
    script = "trap 'exit 0' TERM; kill -TERM $PPID; while :; do sleep 0.01; done"
    errors = under("nvidia-h100", "sh", "-c", script, flags=["--write-baseline", path]).stderr
    assert "interrupted" in errors and path.read_text() == before


def test_shards_and_tests_write_one_file_at_the_same_time(path):
    personas = ["-pnvidia-h100", "-pnvidia-h200", "-ppocl", "-pintel-iris-xe"]

    def run_all(option, order):
        jobs = [subprocess.Popen([CLPERSONA, "matrix", *personas, f"--shard={shard}/2", option,
                                  path, "--deny=all", f"--test-name={step}", "--", APP, "open",
                                  step, "close"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
                for shard in order for step in ("leak", "misalign")]
        assert not any(b"no longer" in job.communicate()[0] or job.returncode for job in jobs)
        return path.read_text()
    first = run_all("--write-baseline", (1, 2))
    run_all("--baseline", (1, 2))
    check(path, "open", "leak", "close", flags=["--test-name", "misalign"], status=1)
    path.unlink()
    assert run_all("--write-baseline", (2, 1)) == first


def test_the_report_marks_known_findings(path, tmp_path):
    write(path, *PROBES)
    check(path, "open", "read-past-the-end", "read-into-null",
          flags=["--report", tmp_path / "report"], status=1)
    findings = json.loads((tmp_path / "report").read_text())["findings"]["rejected"]
    assert [finding.get("known") for finding in findings] == [True, None]


def test_a_saved_baseline_still_accepts_its_run():
    errors = check(SAMPLES / "format-1.baseline", "open", "read-past-the-end", "read-into-null",
                   "misalign", "leak", "use-video-instruction", "close", "abort",
                   flags=["--execute", "--test-name", "all of it"]).stderr
    assert "no longer" not in errors


@pytest.mark.parametrize("kinds", ["unrun", "all"])
def test_a_launch_that_did_not_run_can_be_denied(path, kinds):
    command = (PROGRAMS / "steps", "open", "compute", "close")
    assert "launch of k" in under("pocl", *command, flags=["--deny", kinds], status=1).stderr
    under("pocl", *command, flags=["--deny", kinds, "--execute"])
    under("pocl", "clinfo", "-l", flags=["--deny", kinds])
    under("pocl", *command, flags=["--write-baseline", path])
    under("pocl", *command, flags=["--deny", kinds, "--baseline", path])
    assert entries(path) == ["[pocl]", "unrun k"]
