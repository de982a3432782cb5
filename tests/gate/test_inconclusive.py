"""A failure that followed a gap or a guess is told apart from the program's own."""
import json
from xml.etree import ElementTree

import pytest

from harness import PROGRAMS, clpersona, under
from snippets import report_of

APP = PROGRAMS / "assumptions"
GAP = ("open", "use-video-instruction")


def outcome(tmp_path, *steps, flags=()):
    under("nvidia-h100", APP, *steps, flags=["--execute", "--report", tmp_path / "report", *flags],
          status=None)
    return json.loads((tmp_path / "report").read_text())["outcome"]


@pytest.mark.parametrize("steps, denied, expected", [
    (GAP, "rejected", "pass"),
    ((*GAP, "exit-1"), "rejected", "inconclusive"),
    ((*GAP, "abort"), "rejected", "inconclusive"),
    ((*GAP, "close"), "all", "inconclusive"),
    ((*GAP, "misalign", "close"), "all", "fail"),
    ((*GAP, "read-into-null", "close"), "rejected", "fail"),
    ((*GAP, "read-into-null", "exit-1"), "rejected", "inconclusive"),
    ((*GAP, "leak", "close"), "leaks", "inconclusive"),
    (("open", "exit-1"), "rejected", "fail"),
    (("open", "read-into-null", "use-video-instruction", "exit-1"), "rejected", "fail")])
def test_outcomes(tmp_path, steps, denied, expected):
    assert outcome(tmp_path, *steps, flags=["--deny", denied]) == expected


def test_a_known_gap_excuses_no_new_failure(tmp_path):
    path = tmp_path / "baseline"
    outcome(tmp_path, *GAP, flags=["--write-baseline", path])
    assert outcome(tmp_path, *GAP, "exit-1", flags=["--baseline", path]) == "fail"


def test_run_keeps_the_status_unless_it_is_told_to_skip():
    errors = under("nvidia-h100", APP, *GAP, "exit-2", flags=["--execute"], status=2).stderr
    assert "inconclusive" in errors
    skip = ["--execute", "--inconclusive", "skip"]
    under("nvidia-h100", APP, *GAP, "exit-2", flags=skip, status=77)
    under("nvidia-h100", APP, "open", "exit-2", flags=skip, status=2)
    assert "fail or skip" in under("pocl", "true", flags=["--inconclusive=x"], status=125).stderr


@pytest.mark.parametrize("mode, status, element", [("fail", 1, "failure"), ("skip", 0, "skipped")])
def test_the_matrix_shows_it_everywhere(tmp_path, mode, status, element):
    table = clpersona("matrix", "-pnvidia-h100", "--execute", "--inconclusive", mode,
                      "--junit=junit", "--markdown=summary", "--report=report", "--", APP, *GAP,
                      "exit-1", cwd=tmp_path, status=status).stdout
    assert "inconclusive" in table.splitlines()[1] and "0 failed, 1 inconclusive" in table
    assert "gap in clpersona" in table and "--set" not in table
    assert "1 inconclusive" in (tmp_path / "summary").read_text()
    assert json.loads((tmp_path / "report").read_text())[0]["outcome"] == "inconclusive"
    suite = ElementTree.parse(tmp_path / "junit").find("testsuite")
    assert "vabsdiff4" in suite.find(f"testcase/{element}").get("message")
    assert (suite.get("failures"), suite.get("skipped")) == (str(status), str(1 - status))


def test_skipping_hides_no_real_failure():
    table = clpersona("matrix", "-pnvidia-h100", "-ppocl", "--execute", "--inconclusive=skip", "--",
                      APP, *GAP, "exit-1", status=1).stdout
    assert "1 failed, 1 inconclusive" in table


def test_a_failure_without_execute_is_advised_to_run_the_kernels():
    table = clpersona("matrix", "-ppocl", "--", "sh", "-c", f"{PROGRAMS}/steps open compute; false",
                      status=1).stdout
    assert " FAIL " in table and "Add --execute" in table


@pytest.mark.parametrize("code, denied", [("pass", "leaks"), ("build('broken')", "tolerated")])
def test_a_failure_that_no_kernel_would_mend_has_no_such_advice(tmp_path, code, denied):
    report = report_of(tmp_path, "pocl", f"launch('kernel void k() {{}}'); {code}; os._exit(0)",
                       "--deny", denied)
    assert (report["outcome"], report["advice"]) == ("fail", "")


def test_a_call_that_lacks_what_a_guess_refused_is_in_doubt_too(tmp_path):
    code = """
program = cl._cl._Program(context, "kernel void k() {}")
attempt(program._build, options=b"-cl-std=CL2.0")
attempt(cl._cl.Kernel, program, "k")"""
    report = report_of(tmp_path, "nvidia-gtx1060", code, "--deny", "rejected")
    assert (len(report["findings"]["rejected"]), report["outcome"]) == (2, "inconclusive")


def test_a_missing_compiler_is_blamed_on_the_host(tmp_path):
    report = report_of(tmp_path, "pocl", "build()", env={"CLPERSONA_CLANG": "/nowhere"})
    assert report["outcome"] == "inconclusive" and "this host" in report["advice"]
