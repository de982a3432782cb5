"""--execute: real clients get true results from PoCL while they see the persona."""
import re

import pytest

from harness import (PROGRAMS, client, clpersona, only_driver, pocl_answer, require_oclgrind, run,
                     under)

GPUS = ["nvidia-h100", "amd-rx7900xtx", "intel-iris-xe"]


def executed(persona, *command, flags=(), **options):
    return under(persona, *command, flags=["--execute", *flags], **options)


@pytest.mark.parametrize("persona", GPUS)
def test_pyopencl_sums(persona):
    for _ in ("cold", "from pyopencl's cache"):
        assert executed(persona, *client("array_sum")).stdout == "4851\n"


@pytest.mark.parametrize("persona", GPUS)
def test_opencv_blurs_on_the_device(persona):
    assert executed(persona, *client("blur"), flags=["--expect-launches", 1]).stdout == "0\n"


@pytest.mark.parametrize("persona", GPUS)
def test_clblast_copies(persona):
    output = executed(persona, "clblast_test_xcopy", "-q").stdout
    assert set(re.findall(r"(\d+) test\(s\) failed", output)) == {"0"}
    assert sum(map(int, re.findall(r"(\d+) test\(s\) passed", output))) >= 3 * 36


@pytest.mark.parametrize("flags", [[], ["--strict"]])
def test_every_kind_of_argument_and_program(flags):
    cases = ("sub_buffer fresh_memory unaligned_host_pointer images local_and_struct svm counter "
             "linked reloaded after_user_event spirv chosen_group printf").split()
    result = executed("intel-iris-xe", *client("kernels", *cases), flags=flags)
    assert result.stdout == "kernel says 42\n"
    assert "cannot model" not in result.stderr


def test_a_released_sampler_works_where_the_driver_accepts_it(tmp_path):
    program = client("kernels", "released_sampler")
    assert run(*program, env=only_driver("pocl", tmp_path)).stdout == "7\n"
    tolerated = executed("pocl", *program, flags=["--set", "launch_released_sampler=accepted"])
    assert tolerated.stdout == "7\n"
    assert "tolerated: clEnqueueNDRangeKernel: kernel k: the cl_sampler" in tolerated.stderr


@pytest.mark.parametrize("persona, flags, is_refused", [
    ("nvidia-h100", [], True),  # the real H100 refuses it, or crashes
    ("amd-rx7900xtx", [], False),  # the kernel does not run
    ("amd-rx7900xtx", ["--execute"], True),  # its profile lacks the rule
    ("amd-rx7900xtx", ["--strict"], True),
])
def test_a_released_sampler_is_refused(persona, flags, is_refused):
    result = under(persona, *client("kernels", "released_sampler"), flags=flags,
                   status=1 if is_refused else 0)
    assert ("the cl_sampler of argument 2 (s) has been released" in result.stderr) == is_refused


def test_amd_builtins_have_portable_definitions():
    executed("amd-rx7900xtx", *client("kernels", "amd_branch"))


@pytest.mark.parametrize("persona, case, cause", [
    ("nvidia-h100", "inline_ptx", "inline assembly"),
    ("intel-beignet", "chosen_group", "32 address bits"),
])
def test_what_cannot_run_faithfully_fails_with_its_cause(persona, case, cause):
    errors = executed(persona, *client("kernels", case), status=1).stderr
    assert re.search(f"cannot model: .*{cause}.*record --results", errors)


def test_sub_groups_have_the_personas_size_or_cannot_run(tmp_path):
    result = executed("intel-iris-xe", *client("kernels", "sub_group_width"), status=None)
    if pocl_answer("CL_DEVICE_MAX_NUM_SUB_GROUPS", tmp_path) != "0":
        assert (result.returncode, result.stdout) == (0, "sub-groups of 32\n")
    else:
        assert result.returncode == 1
        assert re.search("cannot model: .*sub-groups of 32.*record --results", result.stderr)


def test_strict_shows_as_wrong_numbers():
    command = client("kernels", "stale_host_pointer", "uninitialised_sum")
    assert executed("pocl", *command).stdout.split() == ["2", "1"]
    assert executed("pocl", *command, flags=["--strict"]).stdout.split() == [
        "1", str(0xDEADBEEF + 1 - 2**32)]


def test_oclgrind_can_be_the_executor():
    require_oclgrind()
    under("intel-iris-xe", *client("kernels", "local_and_struct", "images"),
          flags=["--execute=oclgrind"])


def test_the_application_sees_only_the_persona():
    assert executed("nvidia-h100", "clinfo", "-l").stdout.count("Platform") == 1


def test_a_missing_executor_is_reported_before_the_command_starts():
    result = clpersona("run", "-p", "pocl", "--execute=libnone.so", "--", "echo", "started",
                       status=125)
    assert "libnone.so" in result.stderr and result.stdout == ""


def test_without_execute_the_run_says_once_that_kernels_did_not_run():
    assert under("nvidia-h100", *client("array_sum"), status=None).stderr.count("did not run") == 1


@pytest.mark.parametrize("way", ["fork", "dlclose", "signals", "destructor"])
@pytest.mark.parametrize("flags", [[], ["--execute"]])
def test_a_hostile_host(way, flags, tmp_path):
    under("nvidia-h100", PROGRAMS / "hostile_host", way, flags=flags, timeout=60,
          env={"XDG_CACHE_HOME": str(tmp_path)})


def test_a_host_that_ignores_sigchld_builds_and_is_told_that_pocl_cannot_run(tmp_path):
    command = (PROGRAMS / "hostile_host", "sigchld")
    under("nvidia-h100", *command, env={"XDG_CACHE_HOME": str(tmp_path)})
    assert "ignores SIGCHLD" in executed("nvidia-h100", *command, status=1).stderr
