"""What a run tells its user, and the faults that it brings out."""
import os
import subprocess
import sys

import pytest

from harness import CLPERSONA, PROGRAMS, only_driver, run, under

OVERSIZED = """
import pyopencl as cl
context = cl.create_some_context(False)
for _ in range(3):
    try:
        cl.Buffer(context, cl.mem_flags.READ_WRITE, 24 << 30)
    except cl.Error as error:
        print(error.code)
"""


def findings(result):
    return [line for line in result.stderr.splitlines() if line.startswith("clpersona: ")]


def test_a_tolerated_call_is_reported_once_with_value_and_limit():
    result = under("nvidia-h100", sys.executable, "-c", OVERSIZED)
    assert result.stdout == ""
    first, folded = findings(result)
    assert first == (
        "clpersona: tolerated: clCreateBuffer: size (24 GiB) exceeds CL_DEVICE_MAX_MEM_ALLOC_SIZE "
        "(19.8 GiB); nvidia-h100 tolerates this, other drivers return CL_INVALID_BUFFER_SIZE")
    assert folded.endswith("(and 2 more like it)")


def test_strict_follows_the_specification():
    result = under("nvidia-h100", sys.executable, "-c", OVERSIZED, flags=["--strict"])
    assert result.stdout.split() == ["-61"] * 3
    assert findings(result)[0].startswith("clpersona: rejected: clCreateBuffer: size (24 GiB)")


def test_a_recorded_error_is_not_a_finding():
    result = under("intel-iris-xe", "clinfo", "--raw", "-A")
    assert "error -30" in result.stdout
    assert "rejected" not in result.stderr


def test_a_missing_finish_shows_in_a_strict_run():
    program = PROGRAMS / "missing_finish"
    assert under("pocl", program).stdout == "sent 42, received 42\n"
    assert under("pocl", program, flags=["--strict"], status=1).stdout == "sent 42, received 0\n"


def test_a_missing_map_shows_on_a_discrete_card(tmp_path):
    program = PROGRAMS / "unmapped_host_pointer"
    run(program, env=only_driver("pocl", tmp_path))
    under("pocl", program)
    assert under("nvidia-h100", program, status=1).stdout == "filled with 42, found 0\n"


def test_a_narrow_size_shows_on_a_large_card():
    program = PROGRAMS / "narrow_memory_size"
    assert under("mesa-rusticl", program).stdout.startswith("2048 MiB")
    under("nvidia-h100", program, status=1)


@pytest.mark.parametrize("flags", [[], ["--strict"]])
def test_hashcat_lists_the_h100_in_little_memory(flags, tmp_path):
    # Where the CUDA toolkit is installed, hashcat would load its compiler, which takes 30 MB.
    command = [CLPERSONA, "run", "-p", "nvidia-h100", *flags, "--",
               "hashcat", "-I", "--backend-ignore-cuda"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True,
                          env={**os.environ, "HOME": str(tmp_path)}) as process:
        output = process.stdout.read()
        peak_kib = os.wait4(process.pid, 0)[2].ru_maxrss
    assert "NVIDIA H100" in output
    assert peak_kib * 1024 < 200e6


AFTER_A_LAUNCH_THAT_CANNOT_RUN = """
import sys, numpy, pyopencl as cl
context = cl.create_some_context(False)
queue, other = cl.CommandQueue(context), cl.CommandQueue(context)
host = numpy.zeros(16, numpy.int32)
result, spare = (cl.Buffer(context, cl.mem_flags.READ_WRITE, host.nbytes) for _ in range(2))
source = 'kernel void k(global int* x) { asm volatile("pmevent 1;"); *x = 1; }'
kernel = cl.Program(context, source).build().k
kernel(queue, (1,), None, result)
try:
    exec(sys.argv[1])
    print("succeeded")
except cl.Error:
    print("failed")
"""


@pytest.mark.parametrize("code,outcome", [
    ("cl.enqueue_copy(queue, host, result, is_blocking=False).wait()", "failed"),
    ("cl.enqueue_map_buffer(queue, result, 1, 0, 16, 'i4', is_blocking=False)[1].wait()", "failed"),
    ("cl.enqueue_marker(queue).wait()", "failed"),
    ("cl.enqueue_copy(other, host, result)", "failed"),
    ("del queue; cl.enqueue_copy(other, host, result)", "failed"),
    ("cl.enqueue_copy(other, host, result.get_sub_region(0, 64))", "failed"),
    ("cl.enqueue_copy(queue, spare, result); cl.enqueue_copy(other, host, spare)", "failed"),
    ("shared = cl.SVM(cl.csvm_empty(context, 16, 'i4')); kernel(queue, (1,), None, shared); "
     "cl.enqueue_copy(other, host, shared)", "failed"),
    ("cl.enqueue_copy(other, host, spare, is_blocking=False).wait()", "succeeded")])
def test_the_output_of_a_launch_that_cannot_run_cannot_be_read(code, outcome):
    result = under("nvidia-h100", sys.executable, "-c", AFTER_A_LAUNCH_THAT_CANNOT_RUN, code,
                   flags=["--execute"])
    assert result.stdout.strip() == outcome
    assert "cannot model" in result.stderr
