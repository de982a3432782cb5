"""--execute: real clients get true results, from the engine or a driver, and see the persona."""
import re

import numpy as np
import pytest

from harness import (PROGRAMS, client, clpersona, only_driver, pocl_answer, require_oclgrind, run,
                     run_kernel, under)

GPUS = ["nvidia-h100", "amd-rx7900xtx", "intel-iris-xe"]
on_both_executors = pytest.mark.parametrize("executor", ["engine", "pocl"])


def executed(persona, *command, executor="engine", flags=(), **options):
    return under(persona, *command, flags=[f"--execute={executor}", *flags], **options)


@pytest.mark.parametrize("persona", GPUS)
@on_both_executors
def test_pyopencl_sums(executor, persona):
    for _ in ("cold", "from pyopencl's cache"):
        assert executed(persona, *client("array_sum"), executor=executor).stdout == "4851\n"


@pytest.mark.parametrize("persona", GPUS)
@on_both_executors
def test_opencv_blurs_on_the_device(executor, persona):
    flags = ["--expect-launches", 1]
    assert executed(persona, *client("blur"), executor=executor, flags=flags).stdout == "0\n"


@pytest.mark.parametrize("persona", GPUS)
@on_both_executors
def test_clblast_copies(executor, persona):
    output = executed(persona, "clblast_test_xcopy", "-q", executor=executor).stdout
    assert set(re.findall(r"(\d+) test\(s\) failed", output)) == {"0"}
    assert sum(map(int, re.findall(r"(\d+) test\(s\) passed", output))) >= 3 * 36


@pytest.mark.parametrize("flags", [[], ["--strict"]])
@on_both_executors
def test_every_kind_of_argument_and_program(executor, flags):
    cases = ("sub_buffer fresh_memory unaligned_host_pointer images local_and_struct svm counter "
             "linked reloaded after_user_event spirv chosen_group printf").split()
    result = executed("intel-iris-xe", *client("kernels", *cases), executor=executor, flags=flags)
    assert result.stdout == "kernel says 42\n"
    assert "cannot model" not in result.stderr and "clpersona: kernel:" not in result.stderr


@on_both_executors
def test_a_released_sampler_works_where_the_driver_accepts_it(executor, tmp_path):
    program = client("kernels", "released_sampler")
    assert run(*program, env=only_driver("pocl", tmp_path)).stdout == "7\n"
    tolerated = executed("pocl", *program, executor=executor,
                         flags=["--set", "launch_released_sampler=accepted"])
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


@on_both_executors
def test_amds_media_operations_run(executor):
    executed("amd-rx7900xtx", *client("kernels", "amd_branch"), executor=executor)


@pytest.mark.parametrize("persona, case, cause", [
    ("nvidia-h100", "inline_ptx", "inline assembly"),
    ("intel-beignet", "chosen_group", "32 address bits"),
])
def test_the_engine_runs_what_pocl_is_refused_with_its_cause(persona, case, cause):
    executed(persona, *client("kernels", case))
    errors = executed(persona, *client("kernels", case), executor="pocl", status=1).stderr
    assert re.search(f"cannot model: .*{cause}.*record --results", errors)


def test_work_group_functions_give_the_right_sum_or_a_finding():
    source = "kernel void k(global int* x) { x[get_global_id(0)] = work_group_reduce_add(1); }"
    result = run_kernel("intel-iris-xe", source, "-cl-std=CL2.0", flags=["--execute=rusticl"],
                        env={"RUSTICL_ENABLE": "llvmpipe"})
    assert result.stdout == "0: 64 64 64 64\n" or "cannot model" in result.stderr


def test_sub_groups_have_the_personas_size_or_cannot_run(tmp_path):
    command = client("kernels", "sub_group_width")
    assert executed("intel-iris-xe", *command).stdout == "sub-groups of 32\n"
    result = executed("intel-iris-xe", *command, executor="pocl", status=None)
    if pocl_answer("CL_DEVICE_MAX_NUM_SUB_GROUPS", tmp_path) != "0":
        assert (result.returncode, result.stdout) == (0, "sub-groups of 32\n")
    else:
        assert result.returncode == 1
        assert re.search("cannot model: .*sub-groups of 32.*record --results", result.stderr)


@on_both_executors
def test_strict_shows_as_wrong_numbers(executor):
    command = client("kernels", "stale_host_pointer", "uninitialised_sum")
    assert executed("pocl", *command, executor=executor).stdout.split() == ["2", "1"]
    assert executed("pocl", *command, executor=executor, flags=["--strict"]).stdout.split() == [
        "1", str(0xDEADBEEF + 1 - 2**32)]


def test_oclgrind_can_be_the_executor():
    require_oclgrind()
    under("intel-iris-xe", *client("kernels", "local_and_struct", "images"),
          flags=["--execute=oclgrind"])


@on_both_executors
def test_the_application_sees_only_the_persona(executor):
    assert executed("nvidia-h100", "clinfo", "-l", executor=executor).stdout.count("Platform") == 1


def test_a_missing_executor_is_reported_before_the_command_starts():
    result = clpersona("run", "-p", "pocl", "--execute=libnone.so", "--", "echo", "started",
                       status=125)
    assert "libnone.so" in result.stderr and result.stdout == ""


def test_without_execute_the_run_says_once_that_kernels_did_not_run():
    assert under("nvidia-h100", *client("array_sum"), status=None).stderr.count("did not run") == 1


@pytest.mark.parametrize("way", ["fork", "dlclose", "signals", "destructor"])
@pytest.mark.parametrize("flags", [[], ["--execute"], ["--execute=pocl"]])
def test_a_hostile_host(way, flags, tmp_path):
    under("nvidia-h100", PROGRAMS / "hostile_host", way, flags=flags, timeout=60,
          env={"XDG_CACHE_HOME": str(tmp_path)})


def test_a_host_that_ignores_sigchld_builds_and_is_told_that_pocl_cannot_run(tmp_path):
    command = (PROGRAMS / "hostile_host", "sigchld")
    under("nvidia-h100", *command, env={"XDG_CACHE_HOME": str(tmp_path)})
    executed("nvidia-h100", *command, env={"XDG_CACHE_HOME": str(tmp_path / "engine")})
    assert "ignores SIGCHLD" in executed("nvidia-h100", *command, executor="pocl", status=1).stderr


def test_the_engine_loads_no_driver():
    libraries = run_kernel("nvidia-h100", "kernel void k(global int* x) { *x = 1; }",
                           env={"LD_DEBUG": "files"}).stderr
    assert "libclpersona" in libraries and "pocl" not in libraries.lower()


def test_a_process_forks_after_a_launch_on_several_threads():
    source = "kernel void k(global int* x) { for (int i = 0; i < 100; ++i) atomic_inc(x); }"
    result = run_kernel("nvidia-h100", source, "", 1 << 14, timeout=60,
                        env={"FORK": "1", "CLPERSONA_THREADS": "3"})
    assert result.stdout == f"0: {100 << 14} 0 0 0\n" * 3


@pytest.mark.parametrize("count", ["0", "many", "100000"])
def test_a_bad_number_of_threads_is_named(count):
    result = run_kernel("nvidia-h100", "kernel void k(global int* x) { *x = 1; }",
                        env={"CLPERSONA_THREADS": count})
    assert result.stdout.startswith("-5:") and f'CLPERSONA_THREADS ("{count}")' in result.stderr


@on_both_executors
def test_assembly_in_another_kernel_leaves_the_word_volatile_alone(executor):
    source = """
        kernel void other(void) { asm volatile ("membar.gl;"); __asm__ __volatile__("exit;"); }
        kernel void k(global int* x) {
          local int table[16][4];
          local int volatile (*row)[4] = table;
          int i = get_local_id(0);
          row[i / 4][i % 4] = i;
          barrier(CLK_LOCAL_MEM_FENCE);
          x[i] = i == 0 ? sizeof("\\" asm volatile (") : row[i % 16][1];
        }"""
    result = run_kernel("nvidia-h100", source, flags=[f"--execute={executor}"])
    assert result.stdout == "0: 17 5 9 13\n"


WARP_SUM = """kernel void k(global int* x) {
    volatile local int partial[64];
    int lane = get_local_id(0);
    partial[lane] = lane < 32 ? 1 : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane >= 32) return;
    for (int distance = 16; distance > 0; distance /= 2) partial[lane] += partial[lane + distance];
    if (lane == 0) x[0] = partial[0];
}"""
HALF_MATH = """#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global int* x) {
    half two = x[9] + 2;
    half4 twos = two;
    vstore4((int4)(exp2(two), 100 * sin(two), dot(twos, twos),
                   convert_int4(fma(twos, twos, twos)).w), 0, x);
}"""
SUB_GROUP_SUM = """kernel void k(global int* x) {
    int members = sub_group_reduce_add(1);
    int3 answers = (int3)(members, get_sub_group_size(), get_sub_group_id());
    if (get_local_id(0) == 40) vstore3(answers, 0, x);
}"""
AMD_DOT = """kernel void k(global int* x) {
#if __has_builtin(__builtin_amdgcn_sdot4)
    x[0] = __builtin_amdgcn_sdot4(0x01FF0203, 0x05060708, x[9], false);
#elif __has_builtin(__builtin_amdgcn_sudot4)
    x[0] = __builtin_amdgcn_sudot4(true, 0x01FF0203, true, 0x05060708, x[9], false);
#else
    x[0] = 1 * 5 - 1 * 6 + 2 * 7 + 3 * 8;
#endif
}"""
ARM_DOT = """#pragma OPENCL EXTENSION cl_arm_integer_dot_product_accumulate_int8 : enable
kernel void k(global int* x) {
    x[0] = arm_dot_acc((char4)(1, -1, 2, 3), (char4)(5, 6, 7, 8), x[9] + 100);
}"""
HALF_WAVE = """#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#pragma OPENCL EXTENSION cl_qcom_reqd_sub_group_size : enable
__attribute__((qcom_reqd_sub_group_size("half"))) kernel void k(global int* x) {
    int first = sub_group_broadcast((int)get_local_id(0) + 7, 0), members = sub_group_reduce_add(1);
    int width = get_max_sub_group_size();
    if (get_local_id(0) == 0) vstore3((int3)(first, width > 1, members == min(width, 64)), 0, x);
}"""


@pytest.mark.parametrize("persona, source, options, numbers", [
    ("nvidia-h100", WARP_SUM, "", "32 0 0 0"),
    ("amd-rx7900xtx", HALF_MATH, "", "4 90 16 6"),
    ("amd-rx7900xtx", SUB_GROUP_SUM, "-cl-std=CL2.0", "32 32 1 0"),
    ("amd-rx7900xtx", AMD_DOT, "", "37 0 0 0"),
    ("arm-mali-g610", ARM_DOT, "", "137 0 0 0"),
    ("qualcomm-adreno650", HALF_WAVE, "-cl-std=CL2.0", "7 1 1 0"),
], ids=["warp", "half", "sub-group", "amd", "arm", "qualcomm"])
def test_kernels_that_depend_on_the_device(persona, source, options, numbers):
    result = run_kernel(persona, source, options, flags=["--execute", "--deny=kernel,unmodelled"])
    assert result.stdout == f"0: {numbers}\n"


def test_boosts_lock_step_reduction_is_right_on_nvidia_and_a_race_in_a_strict_run():
    command = ("nvidia-h100", PROGRAMS / "boost_reduce")
    assert executed(*command, flags=["--deny=kernel,unmodelled"]).stdout == "500500\n"
    errors = executed(*command, flags=["--strict", "--deny=kernel"], status=1).stderr
    assert re.search(r"clpersona: kernel: .*kernel reduce: .*\brace", errors)


def box_blur(plane):
    """The mean of 3 x 3 pixels, of which those beyond the border repeat the nearest one."""
    height, width = plane.shape[:2]
    padded = np.pad(plane.astype(float), ((1, 1), (1, 1), (0, 0)), mode="edge")
    return sum(padded[y:y + height, x:x + width] for y in range(3) for x in range(3)) / 9


@pytest.mark.parametrize("persona", GPUS + ["apple-m1"])
def test_ffmpeg_blurs_nv12(persona, tmp_path):
    def planes(frame):
        return frame[:64 * 48].reshape(48, 64, 1), frame[64 * 48:].reshape(24, 32, 2)

    frame = np.random.default_rng(1).integers(0, 256, 64 * 48 * 3 // 2, np.uint8)
    frame.tofile(tmp_path / "in.raw")
    executed(persona, *"""ffmpeg -nostdin -v error -init_hw_device opencl=gpu -filter_hw_device gpu
             -f rawvideo -pix_fmt nv12 -s 64x48 -i in.raw
             -vf hwupload,avgblur_opencl=1,hwdownload,format=nv12 -f rawvideo out.raw""".split(),
             flags=["--deny=kernel,unmodelled"], cwd=tmp_path)
    blurred = np.fromfile(tmp_path / "out.raw", np.uint8)
    for before, after in zip(planes(frame), planes(blurred)):
        # Each of the filter's two passes rounds to a byte. It treats the border in its own way.
        assert np.abs(after - box_blur(before))[1:-1, 1:-1].max() <= 1
