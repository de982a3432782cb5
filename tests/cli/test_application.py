"""Recording an application, and replaying it with no driver and no compiler."""
import json
import shutil
import sys

import pytest

from harness import PROGRAMS, SAMPLES, SOURCE, client, clpersona, only_driver, under

EXAMPLE = SOURCE / "examples" / "recorded" / "app.json"
NO_CLANG = {"CLPERSONA_CLANG": "/none"}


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
    for name in ("app.json", "app.results"):
        shutil.copy(summed.parent / name, tmp_path)
    return tmp_path / "app.json"


def test_a_sum_replays_cold_and_from_the_applications_cache(summed):
    for flags in ([], [], ["--strict"]):
        assert replay(summed, *client("array_sum"), flags=flags).stdout == "4851\n"
    assert "__kernel" not in summed.read_text()


def test_another_input_is_refused_with_the_difference(summed):
    result = replay(summed, *client("array_sum", 98), status=1)
    assert "argument 0 is buffer of 392 bytes" in result.stderr and result.stdout == ""


def test_another_input_runs_on_the_executor_if_there_is_one(summed):
    assert under(summed, *client("array_sum", 98), flags=["--execute"]).stdout == "4753\n"


def test_further_runs_add_to_the_recording(copy):
    record(copy, *client("array_sum", 10))
    assert replay(copy, *client("array_sum", 10)).stdout == "45\n"
    assert replay(copy, *client("array_sum")).stdout == "4851\n"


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


def test_every_kind_of_argument_and_program_replays(tmp_path):
    path = tmp_path / "app.json"
    cases = client("kernels", "sub_buffer", "fresh_memory", "images", "local_and_struct", "svm",
                   "linked", "reloaded", "after_user_event", "counter")
    # glibc fills fresh memory with this, so the driver's does not happen to be zero.
    assert "note:" not in record(path, *cases, env={"MALLOC_PERTURB_": "85"}).stderr
    replay(path, *cases)
    used_up = replay(path, *client("kernels", "counter", "counter"), status=1)
    assert "used up" in used_up.stderr


def test_an_included_file_is_part_of_the_key_but_its_place_is_not(tmp_path):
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


def test_a_run_that_shows_nothing_is_an_error_and_harms_no_file(copy):
    before = copy.read_bytes()
    assert "nothing was recorded" in record(copy, "clinfo", "-l", status=1).stderr
    assert copy.read_bytes() == before


def test_a_loader_without_layers(tmp_path):
    """The test's program loads drivers as CUDA's loader does, and knows of no layer."""
    path = tmp_path / "app.json"
    record(path, PROGRAMS / "layerless_host")
    assert programs(path)[0]["kernels"][0]["name"] == "seen"


def test_a_warp_shuffle_in_ptx_gives_the_h100s_bytes():
    sums = [sum(range(32)), sum(range(32, 64))]
    expected = [100 * sums[item // 32] + item % 32 for item in range(64)]
    assert list(map(int, replay(EXAMPLE, PROGRAMS / "warp_sum").stdout.split())) == expected


def test_boosts_lock_step_reduction_gives_the_h100s_sum():
    if "BOOST_VERSION 107400" not in open("/usr/include/boost/version.hpp").read():
        pytest.skip("recorded with Boost 1.74")
    assert replay(EXAMPLE, PROGRAMS / "boost_reduce").stdout == "500500\n"
    on_a_cpu = under("nvidia-h100", PROGRAMS / "boost_reduce", flags=["--execute"])
    assert on_a_cpu.stdout != "500500\n"


def test_sgemm_replays_the_h100s_answers_log_and_refusal():
    if "Version: 1.5.3" not in under("pocl", "dpkg", "-s", "libclblast1", status=None).stdout:
        pytest.skip("recorded with CLBlast 1.5.3")
    replayed = replay(SAMPLES / "h100" / "sgemm.json", PROGRAMS / "sgemm_answers")
    assert replayed.stdout == (SAMPLES / "h100" / "sgemm.txt").read_text()
    assert "the card refused this launch" in replayed.stderr
