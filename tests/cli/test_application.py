"""Recording an application, and replaying it with no driver and no compiler."""
import ctypes
import json
import shlex
import struct
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import (CLPERSONA, PROGRAMS, SAMPLES, SOURCE, client, clpersona, copy_recording,
                     only_driver, under)

EXAMPLE = SOURCE / "examples" / "recorded" / "app.json"
NO_CLANG = {"CLPERSONA_CLANG": "/none"}
ON_DEVICE = """
import numpy, pyopencl as cl, sys
context = cl.Context([cl.get_platforms()[0].get_devices()[int(sys.argv[1])]])
queue, out, word = cl.CommandQueue(context), cl.Buffer(context, 0, 4), numpy.zeros(1, "i")
program = cl.Program(context, "kernel void k(global int* x, int n) { *x = n; }").build()
program.k(queue, (1,), None, out, numpy.int32(sys.argv[2]))
cl.enqueue_copy(queue, word, out)
print(word[0])
"""


def record(path, *command, flags=("--results",), env=None, **options):
    return clpersona("record", "--quick", "-o", path, *flags, "--", *command,
                     env={**only_driver("pocl", path.parent), **(env or {})}, **options)


def replay(path, *command, **options):
    return under(path, *command, env=NO_CLANG, **options)


def programs(path):
    return json.loads(path.read_text())["platforms"][0]["devices"][0]["programs"]


@pytest.fixture(scope="module")
def summed(tmp_path_factory):
    path = tmp_path_factory.mktemp("sum") / "app.json"
    assert record(path, *client("array_sum")).stdout == "4851\n"
    return path


@pytest.fixture
def copy(summed, tmp_path):
    return copy_recording(summed, tmp_path)


def test_a_sum_replays_with_and_without_the_applications_cache(summed):
    for flags in ([], [], ["--strict"]):
        assert replay(summed, *client("array_sum"), flags=flags).stdout == "4851\n"
    assert "__kernel" not in summed.read_text()


def test_another_input_is_refused_with_the_difference(summed):
    result = replay(summed, *client("array_sum", 98), status=1)
    assert "argument 0 is buffer of 392 bytes" in result.stderr and result.stdout == ""


@pytest.mark.parametrize("option", ["--execute", "--execute=pocl"])
def test_another_input_runs_on_the_executor_if_there_is_one(summed, option):
    assert under(summed, *client("array_sum", 98), flags=[option]).stdout == "4753\n"


def test_further_runs_add_to_the_recording(copy):
    record(copy, *client("array_sum", 10))
    assert replay(copy, *client("array_sum", 10)).stdout == "45\n"
    assert replay(copy, *client("array_sum")).stdout == "4851\n"


def test_parallel_runs_all_add_to_the_recording(tmp_path):
    path, sizes = tmp_path / "app.json", (10, 20, 30)
    env = only_driver("pocl", tmp_path)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda size: clpersona("record", "--quick", "-o", path, "--results", "--",
                                             *client("array_sum", size), env=env), sizes))
    for size in sizes:
        assert replay(path, *client("array_sum", size)).stdout == f"{sum(range(size))}\n"


def test_a_moved_profile_keeps_the_results_that_it_names(copy):
    moved = copy.parent / "below" / "moved.json"
    moved.parent.mkdir()
    moved.write_text(copy.read_text().replace('"app.results"', '"../app.results"'))
    for flags in ([], ["--results"]):
        record(moved, *client("array_sum", 10), flags=flags)
        assert replay(moved, *client("array_sum")).stdout == "4851\n"
    assert '"moved.results"' in moved.read_text()


def test_a_device_never_answers_with_the_results_of_another(tmp_path):
    path = tmp_path / "app.json"
    for device, size in (("0", 10), ("1", 20)):
        record(path, sys.executable, "-c", ON_DEVICE, device, size,
               env={"POCL_DEVICES": "pthread basic"})
    assert replay(path, sys.executable, "-c", ON_DEVICE, 0, 10).stdout == "10\n"
    assert replay(path, sys.executable, "-c", ON_DEVICE, 1, 20).stdout == "20\n"
    assert "no recorded results" in replay(path, sys.executable, "-c", ON_DEVICE, 1, 10,
                                           status=1).stderr


def test_an_edit_that_affects_builds_disables_the_recorded_results(summed):
    def has_results(*edit):
        return "with results" in clpersona("show", summed, *edit).stdout

    assert has_results() and has_results("--set", "CL_DEVICE_NAME=Other")
    assert not has_results("--set", "CL_DEVICE_MAX_WORK_GROUP_SIZE=64")
    assert not has_results("--without", "cl_khr_fp64")


def test_diff_sees_a_recorded_kernels_answer(copy):
    profile = json.loads(copy.read_text())
    kernel = profile["platforms"][0]["devices"][0]["programs"][0]["kernels"][0]
    kernel["info"]["CL_KERNEL_WORK_GROUP_SIZE"] = 3
    other = copy.with_name("other.json")
    other.write_text(json.dumps(profile))
    assert f"kernel {kernel['name']} CL_KERNEL_WORK_GROUP_SIZE" in clpersona(
        "diff", copy, other, status=1).stdout


def test_a_profile_without_its_results_can_be_shown_but_fails_the_check(copy):
    copy.with_suffix(".results").unlink()
    assert clpersona("show", copy, "CL_DEVICE_TYPE").stdout == "CL_DEVICE_TYPE_CPU\n"
    assert "results is missing" in clpersona("check", copy, status=2).stderr


@pytest.mark.parametrize("damage, cause", [
    (lambda data: data[:-9], "cut short"),
    (lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], "altered")])
def test_a_damaged_results_file_is_detected(copy, damage, cause):
    results = copy.with_suffix(".results")
    exports = clpersona("env", "-p", copy).stdout
    results.write_bytes(damage(results.read_bytes()))
    assert f"{results}: the file" in replay(copy, "true", status=125).stderr
    direct = under("pocl", "sh", "-c", exports + 'exec "$@"', "sh", *client("array_sum"), status=1)
    assert cause in direct.stderr


def packed(content):
    zstd = ctypes.CDLL("libzstd.so.1")
    frame = ctypes.create_string_buffer(len(content) // 8 + 1024)
    size = zstd.ZSTD_compress(frame, ctypes.c_size_t(len(frame)), content,
                              ctypes.c_size_t(len(content)), 1)
    assert size > 0
    return frame.raw[:size]


def results_file(index, chunks=()):
    """A file with a true checksum. Each chunk is a pair of its name and its frame."""
    class Hash(ctypes.Structure):
        _fields_ = [("low", ctypes.c_uint64), ("high", ctypes.c_uint64)]

    def part(content):
        return struct.pack("<Q", len(content)) + content

    body = part(packed(index)) + b"".join(name + part(frame) for name, frame in chunks)
    hash_of = ctypes.CDLL("libxxhash.so.0").XXH3_128bits
    hash_of.restype = Hash
    checksum = hash_of(body, ctypes.c_size_t(len(body)))
    return b"clpersona results 1\n" + struct.pack(">QQ", checksum.high, checksum.low) + part(body)


def launch_line(arguments=b"", writes=b""):
    return (b'{"program":"","kernel":"","sizes":"","arguments":[%s],"history":"","writes":[[%s]]}\n'
            % (arguments, writes))


def chunks_of_zeros(count, size):
    frame = packed(bytes(size))
    return [(number.to_bytes(16, "big"), frame) for number in range(count)]


FIRST_WRITE = b'[0,0,"%s"]' % (b"0" * 32)
HOSTILE_RESULTS = {
    "the size of the unpacked index exceeds": lambda: results_file(b"0," * (65 << 20)),
    'column 5: expected "program"': lambda: results_file(b'{"a":[' + b"0," * (60 << 20)),
    "the number of values in the index exceeds":
        lambda: results_file(launch_line(b'"",' * 30_000_000 + b'""')),
    "the number of launches exceeds": lambda: results_file(launch_line() * 1_000_000),
    "a chunk exceeds": lambda: results_file(b"", chunks_of_zeros(1, 100 << 20)),
    "the size of the unpacked chunks exceeds":
        lambda: results_file(b"", chunks_of_zeros(1_050_000, 64 << 10)),
    "expected the offset of a later chunk": lambda: results_file(
        launch_line(writes=FIRST_WRITE + b"," + FIRST_WRITE), chunks_of_zeros(1, 4)),
    "the results lack the chunk": lambda: results_file(launch_line(writes=FIRST_WRITE)),
    "its hash is wrong":
        lambda: results_file(launch_line(writes=FIRST_WRITE), chunks_of_zeros(1, 4))}


@pytest.mark.parametrize("cause", HOSTILE_RESULTS)
def test_check_refuses_results_by_what_they_unpack_to(copy, cause):
    results = copy.with_suffix(".results")
    results.write_bytes(HOSTILE_RESULTS[cause]())
    refusal = clpersona("check", copy, status=2).stderr
    assert f"{results}: " in refusal and cause in refusal


def test_results_of_the_first_release_may_hold_more_launches(copy):
    index = b"".join(launch_line(b'"%d"' % number) for number in range(600_000))
    copy.with_suffix(".results").write_bytes(results_file(index))
    clpersona("check", copy)


def test_a_damaged_results_file_stops_a_recording_before_the_command_runs(copy):
    results = copy.with_suffix(".results")
    results.write_bytes(results.read_bytes()[:-9])
    result = record(copy, "echo", "ran", status=1)
    assert f"{results}: the file" in result.stderr and result.stdout == ""


def test_results_that_were_added_while_the_command_ran_are_kept(copy):
    inner = [CLPERSONA, "record", "-o", copy, "--results", "--", *client("array_sum", 10)]
    script = f"env -u OPENCL_LAYERS {shlex.join(map(str, inner))} && exec \"$@\""
    record(copy, "sh", "-c", script, "sh", *client("array_sum", 20))
    assert replay(copy, *client("array_sum", 10)).stdout == "45\n"
    assert replay(copy, *client("array_sum", 20)).stdout == "190\n"


def test_name_and_description_are_set_and_then_kept(tmp_path):
    path, source = tmp_path / "app.json", "kernel void k(int x) {}"
    for flags in (["--name", "lab", "--description", "The lab machine"], []):
        record(path, *client("build"), input=source, flags=flags)
        profile = json.loads(path.read_text())
        assert (profile["name"], profile["description"]) == ("lab", "The lab machine")


def test_every_kind_of_argument_and_program_replays(tmp_path):
    path = tmp_path / "app.json"
    cases = client("kernels", "sub_buffer", "fresh_memory", "images", "local_and_struct", "svm",
                   "linked", "reloaded", "after_user_event", "counter")
    # glibc fills new allocations from this value, so that the driver's are not zero by chance.
    assert "note:" not in record(path, *cases, env={"MALLOC_PERTURB_": "85"}).stderr
    replay(path, *cases)
    # Only if the driver reports a program's variables can a second program start over.
    device = json.loads(path.read_text())["platforms"][0]["devices"][0]
    starts_over = device["info"]["CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE"] != 0
    again = replay(path, *client("kernels", "counter", "counter"), status=0 if starts_over else 1)
    assert starts_over or "all the recorded ones have been replayed" in again.stderr


def test_an_included_file_is_part_of_the_key_but_its_path_is_not(tmp_path):
    path = tmp_path / "app.json"
    for folder in ("lab", "ci"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "k.h").write_text("kernel void k(global int* x) {}")
    source = '#include "k.h"\n'
    record(path, *client("build", "-I", tmp_path / "lab"), input=source, flags=[])
    moved = client("build", "-I", tmp_path / "ci")
    assert replay(path, *moved, input=source).stdout.startswith("0 k")
    (tmp_path / "ci" / "k.h").write_text("kernel void other(global int* x) {}")
    assert replay(path, *moved, input=source).stdout.startswith("-11")
    assert under(path, *moved, input=source).stdout.startswith("0 other")


def test_the_order_of_include_folders_matters_when_it_selects_the_file(tmp_path):
    path, orders = tmp_path / "app.json", (("fast", "base"), ("base", "fast"))
    for name in orders[0]:
        (tmp_path / name).mkdir()
        (tmp_path / name / "k.h").write_text(f"kernel void {name}(global int* x) {{}}")
    builds = {first: client("build", "-I", tmp_path / first, "-I", tmp_path / second)
              for first, second in orders}
    for build in builds.values():
        record(path, *build, input='#include "k.h"\n', flags=[])
    for first, build in builds.items():
        assert replay(path, *build, input='#include "k.h"\n').stdout.startswith(f"0 {first}")


def test_a_failed_build_replays_with_the_drivers_log(tmp_path):
    path = tmp_path / "app.json"
    real = record(path, *client("build"), input="kernel void k( {", flags=[]).stdout
    assert real.startswith("-11") and "error" in real
    assert replay(path, *client("build"), input="kernel void k( {").stdout == real


def test_children_are_recorded_and_a_crash_loses_nothing(tmp_path):
    path = tmp_path / "app.json"
    crashing = "import runpy, os, sys; runpy.run_path(sys.argv.pop()); os.abort()"
    record(path, "sh", "-c", '"$@"; exit', "sh", sys.executable, "-c", crashing,
           client("array_sum")[-1], status=134)
    assert replay(path, *client("array_sum")).stdout == "4851\n"


def test_a_binary_from_before_the_run_is_refused_so_that_the_source_is_built(tmp_path):
    path, binary = tmp_path / "app.json", tmp_path / "binary"
    record(path, *client("build", "--save", binary), input="kernel void k(int x) {}", flags=[])
    result = record(path, *client("build", "--load", binary), flags=[], status=1)
    assert result.stdout == "-42\n" and "binary from before this run" in result.stderr


def test_a_run_that_builds_nothing_is_an_error_and_changes_no_file(copy):
    before = copy.read_bytes()
    assert "nothing was recorded" in record(copy, "clinfo", "-l", status=1).stderr
    assert copy.read_bytes() == before


def test_a_loader_without_layers(tmp_path):
    """The test's program loads drivers as CUDA's loader does, without support for layers."""
    path = tmp_path / "app.json"
    record(path, PROGRAMS / "layerless_host")
    assert programs(path)[0]["kernels"][0]["name"] == "seen"


def test_a_warp_shuffle_in_ptx_returns_the_h100s_bytes():
    sums = [sum(range(32)), sum(range(32, 64))]
    expected = [100 * sums[item // 32] + item % 32 for item in range(64)]
    assert list(map(int, replay(EXAMPLE, PROGRAMS / "warp_sum").stdout.split())) == expected


def test_boosts_lock_step_reduction_returns_the_h100s_sum():
    if "BOOST_VERSION 107400" not in open("/usr/include/boost/version.hpp").read():
        pytest.skip("recorded with Boost 1.74")
    assert replay(EXAMPLE, PROGRAMS / "boost_reduce").stdout == "500500\n"
    on_a_cpu = under("nvidia-h100", PROGRAMS / "boost_reduce", flags=["--execute=pocl"])
    assert on_a_cpu.stdout != "500500\n"


def test_sgemm_replays_the_h100s_answers_log_and_refusal():
    if "Version: 1.5.3" not in under("pocl", "dpkg", "-s", "libclblast1", status=None).stdout:
        pytest.skip("recorded with CLBlast 1.5.3")
    replayed = replay(SAMPLES / "h100" / "sgemm.json", PROGRAMS / "sgemm_answers")
    assert replayed.stdout == (SAMPLES / "h100" / "sgemm.txt").read_text()
    assert "the real device refused this launch" in replayed.stderr
