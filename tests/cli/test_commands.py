"""The command line: reading profiles, edits, faults, traces and verdicts."""
import json
import re
import signal
import subprocess
import time
import xml.etree.ElementTree as xml

import jsonschema
import pytest

from harness import CLPERSONA, PROGRAMS, SOURCE, client, clpersona, first_device, run, under

H100 = (SOURCE / "profiles/nvidia/nvidia-h100.json").read_text()
LAUNCHER = PROGRAMS / "warp_sum"
HOSTILE = "a'b\"c $(touch made) `touch made` <x>&|\x1b[31m\n]]>"


def authored(folder, info, base="nvidia-h100", **members):
    path = folder / "mine.json"
    path.write_text(json.dumps({"extends": base, "platforms": [{"devices": [{"info": info}]}],
                                **members}))
    return path


@pytest.mark.parametrize("text, message", [
    ("", "empty"),
    (H100[:2000], r"\$\.platforms\[0\]"),
    (H100.replace('"format": 1', '"format": 99'), r"\$\.format.*newer"),
    (H100.replace('UNITS": 132', 'UNITS": 1e30'), r"devices\[0\].*CL_DEVICE_MAX_COMPUTE_UNITS"),
    (H100.replace('UNITS": 132', 'UNITS": true'), r"CL_DEVICE_MAX_COMPUTE_UNITS.*expected"),
    (H100.replace("MAX_COMPUTE_UNITS", "MAX_COMPUTE_UNIT"),
     "did you mean CL_DEVICE_MAX_COMPUTE_UNITS"),
    (H100.replace('"conduct"', '"conduit"'), "did you mean conduct"),
    ('{"extends": "bad.json"}', "refers back to itself"),
    ('{"format": 1, "name": ' + "[" * 100000, "limit of 32"),
    (" " * (17 << 20), "limit"),
    ('{"format": 1, "platforms": [{"devices": [' + "{}," * 5000 + "{}]}]}", "limit of 1024"),
], ids=range(11))
def test_a_bad_profile_is_named_before_the_command_starts(text, message, tmp_path):
    (tmp_path / "bad.json").write_text(text)
    result = run("sh", "-c", 'ulimit -v 1048576; exec "$@"', "sh", CLPERSONA, "run", "-p",
                 tmp_path / "bad.json", "--", "echo", "started", status=125)
    assert result.stdout == "" and re.search(f"bad.json.*{message}", result.stderr), result.stderr


def test_the_icd_alone_explains_a_bad_profile():
    exports = clpersona("env", "-p", "pocl").stdout
    result = run("sh", "-c", exports + "CLPERSONA_PROFILE=nvidia-h1000 clinfo -l")
    assert "did you mean nvidia-h100" in result.stderr


@pytest.mark.parametrize("saved", [
    lambda text: "\ufeff" + text.replace("\n", "\r\n"), lambda text: f"Mine:\n```json\n{text}```\n",
    lambda text: json.dumps(json.loads(text)),
    lambda text: text.replace('"CL_DEVICE_', '"cl_device_'),
    lambda text: text.replace('"buffer_', '"Buffer_').replace('"conduct"', '"CONDUCT"')])
def test_a_profile_as_people_save_it_reads_the_same(saved, tmp_path):
    (tmp_path / "saved.json").write_text(saved(H100))
    clpersona("diff", "nvidia-h100", tmp_path / "saved.json")


def test_run_passes_on_output_and_status(tmp_path):
    assert under("pocl", "sh", "-c", "echo out; exit 7", status=7).stdout == "out\n"
    under("pocl", tmp_path / "missing", status=127)
    under("pocl", SOURCE / "README.md", status=126)


def test_show_and_diff():
    assert clpersona("show", "nvidia-h100", "CL_DEVICE_LOCAL_MEM_SIZE").stdout == "49152\n"
    assert "CL_DEVICE_NAME" in clpersona("show", "pocl", "CL_DEVICE_NAM", status=1).stderr
    differences = clpersona("diff", "nvidia-h100", "intel-iris-xe", status=1).stdout
    assert "- cl_khr_fp64" in differences and "+ cl_khr_fp16" in differences
    clpersona("diff", "nvidia-h100", "none", status=2)


def test_check_distinguishes_a_contradiction_from_a_drivers_quirk(tmp_path):
    path = tmp_path / "mine.json"
    profile = json.loads(H100)
    profile["platforms"][0]["devices"][0]["info"]["CL_DEVICE_DOUBLE_FP_CONFIG"] = []
    path.write_text(json.dumps(profile))
    assert "warning" in clpersona("check", path).stdout
    path.write_text(json.dumps({**profile, "origin": {"kind": "authored"}}))
    assert "CL_DEVICE_DOUBLE_FP_CONFIG" in clpersona("check", path, status=1).stdout


def test_where_filters_on_extensions_and_answers():
    def names(where):
        return clpersona("list", "--names", "--where", where).stdout.split()

    assert "nvidia-h100" in names("not cl_khr_fp16")
    assert "intel-iris-xe" not in names("not cl_khr_fp16")
    small = names("CL_DEVICE_LOCAL_MEM_SIZE < 48KiB")
    assert "nvidia-geforce310m" in small and "nvidia-h100" not in small
    assert "did you mean" in clpersona("list", "--where", "local_mem_siz < 1", status=1).stderr


def test_every_shipped_profile_fits_the_schema():
    text = clpersona("schema").stdout
    assert text == (SOURCE / "docs" / "profile.schema.json").read_text()
    validator = jsonschema.Draft202012Validator(json.loads(text))
    for path in [*SOURCE.glob("profiles/*/*.json"), SOURCE / "examples/recorded/app.json"]:
        if path.name != "defects.json":  # a table, and no profile
            validator.validate(json.loads(path.read_text()))
    assert not validator.is_valid(json.loads(H100.replace('UNITS": 132', 'UNITS": true')))


@pytest.mark.parametrize("persona", ["nvidia-h100", "pocl", "intel-cpu", "amd-rx7900xtx"])
def test_without_fp64_no_answer_mentions_it(persona):
    answers = under(persona, "clinfo", "--raw", "-a", flags=["--without", "cl_khr_fp64"]).stdout
    assert "fp64" not in answers and "fp64" in under(persona, "clinfo", "--raw", "-a").stdout
    assert set(re.findall(r"VECTOR_WIDTH_DOUBLE +(\d+)", answers)) == {"0"}


def test_set_extends_and_several_personas(tmp_path):
    path = authored(tmp_path, {"CL_DEVICE_MAX_WORK_GROUP_SIZE": 64})
    assert first_device(path)["info"]["CL_DEVICE_MAX_WORK_ITEM_SIZES"]["value"] == [64, 64, 64]
    listing = under(path, "clinfo", "-l",
                    flags=["-p", "pocl", "--set", "1:CL_DEVICE_NAME=second"]).stdout
    assert re.search("(?s)#0: NVIDIA.*H100.*#1: Portable.*second", listing)


def test_a_bad_fault_rule_is_refused_and_an_idle_one_reported():
    for rule, near in (("clFinsh=-5", "clFinish"), ("clFinish=CL_OUT_OF_RESOURCE", "RESOURCES")):
        assert near in under("pocl", "true", flags=["--fail", rule], status=125).stderr
    assert "never fired" in under("pocl", "clinfo", "-l", flags=["--fail", "clFlush=-5"]).stderr


def test_the_loaders_own_calls_do_not_count():
    result = clpersona("run", "-p", "nvidia-h100", "-p", "pocl", "--fail",
                       "clGetDeviceIDs=CL_OUT_OF_HOST_MEMORY,nth=1", "--", LAUNCHER, status=2)
    assert "no OpenCL device" in result.stderr


def test_trace_and_report_cover_children_and_survive_a_crash(tmp_path):
    trace, report = tmp_path / "trace", tmp_path / "report"
    flags = ["--trace", trace, "--report", report]
    command = ("sh", "-c", '"$0"; "$0"; kill -SEGV $$', LAUNCHER)
    under("nvidia-h100", *command, flags=flags, status=139)
    first = trace.read_text()
    calls = [json.loads(line) for line in first.splitlines()]
    assert {call["process"] for call in calls} == {1, 2}
    assert any(call["args"].get("flags") == "CL_MEM_COPY_HOST_PTR" for call in calls)
    verdict = json.loads(report.read_text())
    assert verdict["launches"] == {"total": 2, "ran": 0} and verdict["leaks"]["cl_mem"] == 2
    assert verdict["calls"]["total"] == len(calls)
    under("nvidia-h100", *command, flags=flags, status=139)
    assert trace.read_text() == first


def test_a_report_to_standard_output_joins_a_redirected_log(tmp_path):
    run("sh", "-c", '{ echo before; "$0" run -p pocl --report /dev/stdout -- true; echo after; } '
        ">log", CLPERSONA, cwd=tmp_path)
    first, *report, last = (tmp_path / "log").read_text().splitlines()
    assert (first, last) == ("before", "after") and json.loads("".join(report))["persona"] == "pocl"


def test_a_relative_persona_path_holds_when_the_command_changes_folder(tmp_path):
    (tmp_path / "personas").mkdir()
    authored(tmp_path / "personas", {"CL_DEVICE_NAME": "Mine"})
    (tmp_path / "small.json").write_text('{"extends": "mine"}')
    assert "Mine" in under("small.json", "sh", "-c", "cd / && clinfo -l", cwd=tmp_path,
                           env={"CLPERSONA_PATH": "personas"}).stdout


def test_diff_shows_only_what_a_program_asked_about(tmp_path):
    under("nvidia-h100", PROGRAMS / "narrow_memory_size", flags=["--trace", tmp_path / "t"],
          status=1)
    used = clpersona("diff", "nvidia-h100", "nvidia-h200", "--used", tmp_path / "t",
                     status=1).stdout
    assert "CL_DEVICE_GLOBAL_MEM_SIZE" in used and "MAX_MEM_ALLOC_SIZE" not in used


def test_deny_and_expect_launches_fail_a_command_that_exits_with_0():
    under("nvidia-h100", LAUNCHER, flags=["--deny", "rejected,tolerated", "--expect-launches", 1])
    assert "cl_mem" in under("nvidia-h100", LAUNCHER, flags=["--deny", "leaks"], status=1).stderr
    under("intel-iris-xe", *client("build"), input="broken", flags=["--deny", "rejected"], status=1)
    under("pocl", *client("blur"), flags=["--expect-launches", 1], status=1)
    assert "OpenCL" in under("pocl", "true").stderr


def test_the_matrix_reports_what_the_failing_personas_share(tmp_path):
    junit, markdown = tmp_path / "junit.xml", tmp_path / "summary.md"
    result = clpersona("matrix", "-p", "nvidia-*", "-p", "amd-rx7900*", "-p", "pocl", "--junit",
                       junit,
                       "--markdown", markdown, "--logs", tmp_path / "logs", "--", LAUNCHER,
                       status=1)
    assert "undeclared identifier 'asm'" in result.stdout.split("Failed on ")[1]
    cases = {case.get("name"): case.find("failure") is None
             for case in xml.parse(junit).iter("testcase")}
    assert cases == {name: name.startswith("nvidia") for name in cases} and len(cases) > 8
    assert "amd-rx7900xtx" in markdown.read_text()
    assert "undeclared identifier 'asm'" in (tmp_path / "logs" / "pocl.log").read_text()


def test_shards_cover_the_catalogue_once():
    shards = [re.findall(r"pass (\S+)",
                         clpersona("matrix", "--shard", f"{part}/3", "--", "true").stderr)
              for part in (1, 2, 3)]
    assert sorted(sum(shards, [])) == sorted(clpersona("list", "--names").stdout.split())


def test_the_matrix_has_a_time_limit(tmp_path):
    assert "timed out" in clpersona("matrix", "-p", "pocl", "--timeout", 1, "--logs", tmp_path,
                                    "--", "sleep", 60, status=1).stdout


def test_a_hostile_name_stays_text(tmp_path):
    path = authored(tmp_path, {"CL_DEVICE_NAME": HOSTILE}, name=HOSTILE)
    named = run("sh", "-c", clpersona("env", "-p", path).stdout + 'echo "$CLPERSONA_NAME"',
                cwd=tmp_path)
    assert "$(touch made)" in named.stdout
    junit, markdown = tmp_path / "junit.xml", tmp_path / "summary.md"
    results = [clpersona("matrix", "-p", path, "--junit", junit, "--markdown", markdown, "--logs",
                         "logs",
                         "--", "sh", "-c", "clinfo -l; false", status=1, cwd=tmp_path),
               clpersona("show", path), clpersona("diff", path, "pocl", status=1),
               clpersona("check", path), clpersona("list", env={"CLPERSONA_PATH": str(tmp_path)})]
    assert not any("\x1b" in result.stdout + result.stderr for result in results)
    assert "$(touch made)" in next(xml.parse(junit).iter("testcase")).get("name")
    assert not re.search(r"(?<!\\)<x>|\x1b", markdown.read_text())
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("verb", [["run", "-p", "pocl"], ["matrix", "-p", "pocl"],
                                  ["record", "-o", "app.json"]])
def test_ctrl_c_leaves_no_child_and_no_temporary_file(verb, tmp_path):
    (tmp_path / "tmp").mkdir()
    (tmp_path / "app.json").write_text(H100)
    pid = tmp_path / "pid"
    process = subprocess.Popen(
        ["env", f"TMPDIR={tmp_path}/tmp", CLPERSONA, *verb, "--", "sh", "-c",
         "echo $$ >pid.new; mv pid.new pid; exec sleep 600"], cwd=tmp_path,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while not pid.exists():
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) != 0
    run("test", "-e", f"/proc/{pid.read_text().strip()}", status=1)
    assert not list((tmp_path / "tmp").iterdir())


def test_a_write_that_fails_half_way_names_its_cause_and_harms_no_file(tmp_path):
    output = tmp_path / "kept.json"
    output.write_text("precious")
    result = run("sh", "-c", 'ulimit -f 1; exec "$@"', "sh", CLPERSONA, "import",
                 SOURCE / "tests/samples/amd-clinfo.txt", "-o", output, status=1)
    assert "File too large" in result.stderr
    assert output.read_text() == "precious"


def test_a_million_cycles_do_not_grow_the_process():
    under("nvidia-h100", PROGRAMS / "hostile_host", "cycles")
