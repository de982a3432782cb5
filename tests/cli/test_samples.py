"""What each release wrote, and programs that were written for it, work with today's build."""
import json
import re
import shutil
from collections import Counter

import pytest

from harness import PROGRAMS, RELEASES, clpersona, run, run_tour, under

NO_CLANG = {"CLPERSONA_CLANG": "/none"}


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def release(request, tmp_path_factory):
    """A copy of a release's samples, away from where they were written."""
    return shutil.copytree(request.param, tmp_path_factory.mktemp("moved") / request.param.name)


@pytest.fixture(scope="module")
def todays_tour(release, tmp_path_factory):
    return run_tour(release, tmp_path_factory.mktemp("tour"))


def program(release, name):
    return PROGRAMS / release.name / name


def true_numbers():
    """What application.c prints: two launches of its kernel, for each of two programs."""
    numbers, text = range(8), ""
    for _ in range(2):
        numbers = [numbers[item ^ 3] ** 2 + 1005 for item in range(8)]
        text += " ".join(map(str, numbers)) + "\n"
    return text * 2


def losses(saved, today, path=""):
    """The keys and values of `saved` that `today` lacks. Today may have further keys."""
    if isinstance(saved, dict) and isinstance(today, dict):
        for key, value in saved.items():
            yield from losses(value, today.get(key, ...), f"{path}/{key}")
    elif isinstance(saved, list) and isinstance(today, list) and len(saved) == len(today):
        for index, value in enumerate(saved):
            yield from losses(value, today[index], f"{path}/{index}")
    elif type(saved) is not type(today) or saved != today:
        yield f"{path}: {saved!r} is now {'absent' if today is ... else repr(today)}"


def calls_without_prose(trace):
    calls = [json.loads(line) for line in trace.read_text().splitlines()]
    for call in calls:
        if "message" in call:
            call["message"] = isinstance(call["message"], str) and call["message"] != ""
    return calls


def report_without_prose(path):
    report = json.loads(path.read_text())
    for key in ("objections", "notes"):
        report[key] = [isinstance(text, str) for text in report[key]]
    for kind, findings in report["findings"].items():
        # Findings are merged by their wording, so only their totals are comparable.
        totals = Counter()
        for finding in findings:
            code = re.search(r"\bCL_\w+(?=]?$)", finding["message"])
            totals[f"{finding['function']} {code and code[0]}"] += finding["count"]
        report["findings"][kind] = sorted(totals.items())
    return report


@pytest.mark.parametrize("name", ["profile.json", "application.json", "shown.json"])
def test_a_profile_opens_whole(release, name):
    shown = clpersona("show", release / name, "--json").stdout.replace(f"{release}/", "")
    assert list(losses(json.loads((release / name).read_text()), json.loads(shown))) == []


def test_the_profile_answers_as_its_driver_did(release):
    answers = under(release / "profile.json", program(release, "application"), "answers").stdout
    assert answers == (release / "profile.answers").read_text()


def test_the_recording_replays_without_clang(release):
    assert under(release / "application.json", program(release, "application"), "run",
                 release / "application/kernels", env=NO_CLANG).stdout == true_numbers()


def test_the_recording_depends_on_its_included_files(release, tmp_path):
    kernels = shutil.copytree(release / "application/kernels", tmp_path / "kernels")
    (kernels / "detail/bias.h").write_text("#define BIAS 0\n")
    result = under(release / "application.json", program(release, "application"), "run", kernels,
                   env=NO_CLANG, status=1)
    assert result.stdout == "" and "error -11" in result.stderr


@pytest.mark.parametrize("option", ["--execute", "--execute=pocl"])
def test_the_binaries_build_link_and_run(release, option):
    assert under(release / "shown.json", program(release, "application"), "load", release,
                 flags=[option]).stdout == true_numbers()


def test_the_trace_opens(release):
    used = clpersona("diff", release / "shown.json", release / "profile.json",
                     "--used", release / "trace.jsonl", status=1).stdout
    assert "CL_DEVICE_LOCAL_MEM_SIZE" in used and "CL_DEVICE_GLOBAL_MEM_SIZE" not in used


def test_todays_trace_holds_the_saved_one(release, todays_tour):
    saved, today = map(calls_without_prose, (release / "trace.jsonl", todays_tour / "trace.jsonl"))
    assert [call["function"] for call in today] == [call["function"] for call in saved]
    assert [loss for line, (old, new) in enumerate(zip(saved, today), 1)
            for loss in losses(old, new, f"line {line}, {old['function']}")] == []


def test_todays_report_holds_the_saved_one(release, todays_tour):
    saved = report_without_prose(release / "report.json")
    # A release that reported the tour's query with an unknown name was wrong: asking is no fault.
    saved["findings"]["rejected"] = [finding for finding in saved["findings"]["rejected"]
                                     if finding[0] != "clGetContextInfo CL_INVALID_VALUE"]
    assert list(losses(saved, report_without_prose(todays_tour / "report.json"))) == []


@pytest.mark.parametrize("name", ["c_api", "cpp_api", "catch2_api"])
def test_a_client_of_the_test_kit_passes(release, name):
    run(program(release, name), *([release / "shown.json"] if name == "c_api" else []))


def test_the_c_client_calls_every_function_of_its_header(release):
    header = (release / "include/clpersona/testkit.h").read_text()
    declared = re.findall(r"\b(clpersona_\w+)\(", header)
    imported = run("nm", "--dynamic", "--undefined-only", program(release, "c_api")).stdout.split()
    assert declared and set(declared) <= set(imported)
