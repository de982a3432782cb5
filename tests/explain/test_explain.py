"""`explain` names exactly the cause of a planted bug, in few runs."""
import functools
import json
import os
import re
import shlex
import signal
import statistics
import subprocess
import sys

import pytest

from harness import CLPERSONA, PROGRAMS, clpersona, run, under

BUGS = PROGRAMS / "planted_bugs"

# For each program of planted_bugs.c: GOOD, BAD and options, and the edits that show its cause.
PLANTED = {
    "limit": ("nvidia-h100 amd-mi300x", ["CL_DEVICE_MAX_WORK_GROUP_SIZE=256"]),
    "extension": ("nvidia-h100 intel-arc-a770", ["cl_khr_fp64"]),
    "conduct": ("nvidia-h100 amd-mi300x", ["read_zero_size=CL_INVALID_VALUE"]),
    "macro": ("nvidia-h100 intel-arc-a770", ["macros-=__NV_CL_C_VERSION"]),
    "option": ("nvidia-h100 amd-mi300x", ["options-=-cl-nv-verbose"]),
    "image_format": ("intel-arc-a770 pocl", ["image_formats-=CL_sRGBA CL_UNORM_INT8"]),
    "sub_group_width": ("intel-arc-a770 amd-mi300x --execute", ["kernel_sub_group_size=64"]),
    "topology": ("nvidia-h100 machine-empty-first-platform", ["platforms=0,0", "0:devices=none"]),
    "extension_and_limit": ("amd-rx6900xt-rocm6 nvidia-h100",
                            ["cl_khr_fp16", "CL_DEVICE_LOCAL_MEM_SIZE=49152"]),
    "answer_and_option": ("nvidia-h100 intel-gen9",
                          ["CL_DEVICE_HOST_UNIFIED_MEMORY=true", "options-=-cl-nv-maxrregcount"]),
}
FURTHER = [
    ("limit", "pocl apple-m1", ["CL_DEVICE_MAX_WORK_GROUP_SIZE=256"]),
    ("quiet_limit", "nvidia-h100 intel-arc-a770", ["CL_DEVICE_MAX_MEM_ALLOC_SIZE=4294959104"]),
    ("quiet_extension", "amd-mi300x apple-m1", ["cl_khr_int64_base_atomics"]),
    ("quiet_vendor", "nvidia-h100 pocl", ["CL_DEVICE_VENDOR=AuthenticAMD"]),
    ("host_pointer", "pocl nvidia-h100", ["host_pointer_coherent=false"]),
    ("host_pointer", "intel-iris-xe nvidia-h100", ["host_pointer_coherent=false"]),
    ("host_copy", "nvidia-h100 intel-iris-xe", ["host_pointer_coherent=true"]),
    ("image_format", "intel-arc-a770 minimum-3.0", ["CL_DEVICE_IMAGE_SUPPORT=false"]),
    ("checked_misaligned", "pocl nvidia-h100 --deny tolerated",
     ["CL_DEVICE_MEM_BASE_ADDR_ALIGN=4096"]),
    ("wide_variable", "amd-mi300x intel-gen9", ["buffers@long_zeroed=false"]),
    ("division", "nvidia-h100 pocl --execute", ["uint_quotient_by_zero=dividend"]),
    ("quiet_macro", "nvidia-h100 amd-mi300x --execute", ["macros+=__AMDGCN__=1"]),
    ("vendor_path", "amd-mi300x nvidia-h100", ["CL_DEVICE_EXTENSIONS+=cl_nv_device_attribute_query",
                                               "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV=9"]),
    ("one_device", "nvidia-h100 apple-iris-mac", ["devices=0,0"]),
    ("topology", "nvidia-h100 machine-xeon-t4",
     ["platforms=0,0", "0:CL_DEVICE_TYPE=CL_DEVICE_TYPE_CPU"]),
    ("first_gpu", "nvidia-h100 machine-comet-lake-laptop", ["CL_DEVICE_MAX_WORK_GROUP_SIZE=256"]),
]


def explain(arguments, *command, **options):
    """The widest search, which takes the most runs, whatever this machine's cores."""
    words = arguments.split() if isinstance(arguments, str) else arguments
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    return clpersona("explain", *words, *([] if "-j" in words else ["-j", "16"]), "--", *command,
                     **options)


def run_line(result):
    line = re.search(r"\n  (clpersona run .*)\n\nThis took", result.stdout, re.DOTALL)[1]
    return shlex.split(line)


def edits(result):
    words = run_line(result)
    return sorted(value for flag, value in zip(words, words[1:words.index("--")])
                  if flag in ("--set", "--without"))


def run_count(result):
    count = int(re.search(r"This took (\d+) runs", result.stdout)[1])
    assert count == result.stderr.count("[run ")
    return count


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("causes")

    @functools.cache
    def explained(name):
        saved = folder / f"{name}.json"
        return explain([*PLANTED[name][0].split(), "-o", saved], BUGS, name), saved
    return explained


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_bug(planted, name):
    result, saved = planted(name)
    arguments, cause = PLANTED[name]
    assert edits(result) == sorted(cause)
    run(CLPERSONA, *run_line(result)[1:], status=3)
    under(saved, BUGS, name, flags=arguments.split()[2:], status=3)
    assert json.loads(saved.read_text())["extends"] == arguments.split()[0]
    assert saved.stat().st_size < 400


def test_check_accepts_a_saved_cause(planted):
    """The quirks of the recorded persona that it extends are not its errors."""
    for name in ("limit", "extension"):
        assert "error" not in clpersona("check", planted(name)[1]).stdout


def test_the_median_number_of_runs(planted):
    counts = {name: run_count(planted(name)[0]) for name in PLANTED}
    print(counts)
    assert statistics.median(counts.values()) <= 25


def test_what_is_printed(planted):
    text = planted("extension_and_limit")[0].stdout
    assert re.search(r"  cl_khr_fp16\n +amd-rx6900xt-rocm6: +offered\n +nvidia-h100: +not ", text)
    assert re.search(r"  CL_DEVICE_LOCAL_MEM_SIZE\n.*: +65536 .*\n.*: +49152 ", text)
    assert re.search(r"part at call 4:\n +passing: clGetDeviceInfo\(CL_DEVICE_EXTENSIONS\)", text)
    assert re.search(r"failing: clSetKernelArg\(.*arg_size=57344", text)
    assert "inferred" not in text
    text = planted("sub_group_width")[0].stdout
    assert re.search(r"amd-mi300x: +64 \[inferred", text) and "the same calls" in text


@pytest.mark.parametrize("name, arguments, cause", FURTHER, ids=[row[0] for row in FURTHER])
def test_bugs_that_leave_fewer_clues(name, arguments, cause):
    result = explain(arguments, BUGS, name)
    print(name, run_count(result))
    assert edits(result) == sorted(cause)


def edited_h200(folder, edit):
    (folder / "bad.json").write_text(json.dumps({"extends": "nvidia-h200", "set": [edit]}))
    return folder / "bad.json"


@pytest.mark.parametrize("name, edit", [
    ("empty_initializer", "amd_empty_initializer=on"),
    ("limit", "CL_DEVICE_MAX_WORK_GROUP_SIZE=128"),
    ("quiet_limit", "CL_DEVICE_GLOBAL_MEM_SIZE=1073741824"),
    ("warp_width", "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE=64")])
def test_a_profile_with_one_edit(name, edit, tmp_path):
    assert edits(explain(["nvidia-h200", edited_h200(tmp_path, edit)], BUGS, name)) == [edit]


def test_an_answer_of_a_kernel_that_only_the_passing_persona_sets(tmp_path):
    name = "k:CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"
    (tmp_path / "good.json").write_text(json.dumps({"extends": "amd-vega", "set": [f"{name}=32"]}))
    result = explain([tmp_path / "good.json", "amd-vega"], BUGS, "warp_width")
    assert edits(result) == [f"{name}=default"]


def test_a_hang(tmp_path):
    """On a busy machine a healthy run can exceed the limit too, so a longer one is then tried."""
    edit = "CL_DEVICE_LOCAL_MEM_SIZE=1024"
    for limit in (1, 5, 25):
        result = subprocess.run(
            [CLPERSONA, "explain", "nvidia-h200", edited_h200(tmp_path, edit), "--timeout",
             str(limit), "--", BUGS, "hang"], stdin=subprocess.DEVNULL, capture_output=True,
            text=True)
        if result.returncode == 0:
            break
    assert edits(result) == [edit] and "The failure: timed out" in result.stdout


def test_several_missing_devices_are_one_fact():
    script = "test $(clinfo -l | grep -c Device) -gt 1"
    result = explain("amd-rx580-orca nvidia-h100", "sh", "-c", script)
    assert edits(result) == ["devices=0"]
    assert re.search(r"this fact:\n\n  devices\n.*: 3 x Radeon.*\n.*lacks 2 x ", result.stdout)


def test_a_program_that_asks_and_prints_everything():
    script = "clinfo --raw | tee /dev/stderr | grep -q 'CL_DEVICE_MAX_CONSTANT_ARGS  *9$'"
    result = explain("nvidia-h100 intel-gen9", "sh", "-c", script)
    assert edits(result) == ["CL_DEVICE_MAX_CONSTANT_ARGS=8"]


def test_the_same_cards_in_another_order(tmp_path):
    for name, order in {"good": "0,1", "bad": "1,0"}.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(
            {"extends": "machine-geforce-raven", "set": [f"platforms={order}"]}))
    (tmp_path / "saved").mkdir()
    result = explain("good.json bad.json -o saved/cause.json --trace t.jsonl -j 1", BUGS,
                     "quiet_vendor", cwd=tmp_path)
    assert edits(result) == ["platforms=1,0"]
    under(tmp_path / "saved" / "cause.json", BUGS, "quiet_vendor", status=128 + signal.SIGABRT)
    assert "Advanced Micro Devices" in (tmp_path / "t.jsonl").read_text()


def test_the_users_edits_hold_for_both_and_are_printed():
    result = explain("nvidia-h100 amd-mi300x --set CL_DEVICE_HOST_UNIFIED_MEMORY=true", BUGS,
                     "answer_and_option")
    assert edits(result) == ["CL_DEVICE_HOST_UNIFIED_MEMORY=true", "options-=-cl-nv-maxrregcount"]
    assert "because of this fact" in result.stdout


def test_a_finding_that_the_baseline_lacks(tmp_path):
    """The failing persona has a known finding of its own, which must not pass for the new one."""
    script = f"{BUGS} conduct; {BUGS} option; {BUGS} $0; true"
    gate = ["--deny", "rejected,tolerated"]
    known = tmp_path / "known.txt"
    clpersona("matrix", "-p", "intel-gen9", "-p", "amd-mi300x", *gate, "--write-baseline", known,
              "--", "sh", "-c", script, "topology")
    result = explain(["intel-gen9", "amd-mi300x", *gate, "--baseline", known], "sh", "-c", script,
                     "misaligned")
    assert edits(result) == ["CL_DEVICE_MEM_BASE_ADDR_ALIGN=2048"]
    run(CLPERSONA, *run_line(result)[1:], status=1)


def test_a_command_that_hides_the_trace():
    result = explain("nvidia-h100 amd-mi300x", "env", "-u", "CLPERSONA_TRACE", BUGS, "conduct")
    assert edits(result) == ["read_zero_size=CL_INVALID_VALUE"]
    assert "cannot be compared" in result.stdout


def test_a_fact_that_no_edit_can_name_is_passed_over(tmp_path):
    device = {"info": {"CL_DEVICE_MAX_WORK_GROUP_SIZE": 64},
              "kernels": {"a b:c": {"info": {"CL_KERNEL_WORK_GROUP_SIZE": 1}}}}
    (tmp_path / "odd.json").write_text(json.dumps({"extends": "pocl", "platforms": [
        {"extension_functions": ["not a-name"], "devices": [device]}]}))
    assert edits(explain(["pocl", tmp_path / "odd.json"], BUGS, "limit")) == [
        "CL_DEVICE_MAX_WORK_GROUP_SIZE=64"]


def test_every_run_gets_the_standard_input():
    result = explain("nvidia-h100 amd-mi300x", "xargs", "-r", BUGS, input="conduct\n")
    assert edits(result) == ["read_zero_size=CL_INVALID_VALUE"]


@pytest.mark.parametrize("personas, expected", [
    ("amd-mi300x nvidia-h100", ["fails on amd-mi300x", "clEnqueueReadBuffer", "swapped"]),
    ("nvidia-h100 pocl", ["passes on pocl too"])])
def test_the_premise_is_wrong(personas, expected, tmp_path):
    result = explain(f"{personas} -o cause.json", BUGS, "conduct", status=1, cwd=tmp_path)
    assert all(text in result.stdout for text in expected)
    assert not (tmp_path / "cause.json").exists()


def test_a_cause_that_no_fact_has():
    result = explain("nvidia-h100 nvidia-h200", "sh", "-c", "test $CLPERSONA_NAME = nvidia-h100",
                     status=1)
    assert "No cause was found" in result.stdout


@pytest.mark.parametrize("failing", ["n % 2 == 0", "n % 2 == 1", "n % 3 == 2", "n == 2", "n >= 2"])
def test_a_flaky_command(failing, tmp_path):
    script = f"echo >>runs; n=$(wc -l <runs); exit $(({failing}))"
    result = explain("nvidia-h100 nvidia-h200 -j 1", "sh", "-c", script, status=1, cwd=tmp_path)
    assert "flaky" in result.stdout


def test_runs_that_disturb_each_other(tmp_path):
    """The first two runs fail, and a later one does unless it is alone."""
    script = ("echo >>runs; touch run.$$; sleep 0.1; n=$(ls run.* | wc -l); sleep 0.1; rm run.$$;"
              "test $n = 1 && test $(wc -l <runs) -gt 2")
    result = explain("nvidia-h100 nvidia-h200", "sh", "-c", script, status=1, cwd=tmp_path)
    assert "add -j 1" in result.stdout


def test_ctrl_c_ends_the_runs(tmp_path):
    os.mkfifo(tmp_path / "started")
    process = subprocess.Popen(
        [CLPERSONA, "explain", "pocl", "apple-m1", "-j", "1", "--", "sh", "-c",
         "echo $$ >started; exec sleep 300"], cwd=tmp_path, stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE)
    child = int((tmp_path / "started").read_text())
    process.send_signal(signal.SIGTERM)
    assert process.communicate(timeout=60)[0] == b"" and process.returncode == -signal.SIGTERM
    assert not os.path.exists(f"/proc/{child}")


def test_a_pyopencl_script():
    script = ("import pyopencl as cl, pyopencl.array as array, numpy\n"
              "queue = cl.CommandQueue(cl.create_some_context(interactive=False))\n"
              "array.zeros(queue, 8, numpy.float64) + 1.5")
    result = explain("nvidia-h100 intel-arc-a770 -j 2", sys.executable, "-c", script)
    assert edits(result) == ["cl_khr_fp64"]


@pytest.mark.parametrize("arguments, message", [
    ("nvidia-h100 nvidia-h10 -- true", "did you mean"),
    ("nvidia-h100 -- true", "BAD"),
    ("pocl apple-m1 -- no-such-program", "cannot start"),
    ("pocl apple-m1 -j 0 -- true", "-j"),
    ("pocl apple-m1 --set nothing=1 -- true", "cannot set"),
    ("pocl apple-m1 -o missing/cause.json -- true", "missing/cause.json"),
    ("pocl apple-m1 --deny some -- true", "--deny"),
    ("pocl mine.json -o mine.json -- true", "one of the two personas"),
    ("derived.json pocl -o mine.json -- true", "one of the two personas"),
])
def test_bad_input(arguments, message, tmp_path):
    (tmp_path / "mine.json").write_text('{"extends": "pocl"}')
    (tmp_path / "derived.json").write_text('{"extends": "mine.json"}')
    assert message in clpersona("explain", *arguments.split(), status=2, cwd=tmp_path).stderr
