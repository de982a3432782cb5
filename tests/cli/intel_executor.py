"""Intel's CPU runtime as the executor. It has the sub-groups and the fp16 that PoCL 3 lacks.

CTest leaves this file out. scripts/test-conda installs the runtime and runs it.
"""
import os
import sys

from harness import PROGRAMS, client, under

PREFIX = os.environ["INTEL_RUNTIME_PREFIX"]
# Launches the named kernels of the source in one work-group of 64, and prints x[0] after each.
LAUNCH = """
import numpy, pyopencl as cl, sys
context = cl.Context(cl.get_platforms()[0].get_devices())
queue, word = cl.CommandQueue(context), numpy.zeros(1, "i")
program = cl.Program(context, sys.argv[1]).build("-cl-std=CL2.0")
for name in sys.argv[2:]:
    x = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=numpy.zeros(1, "i"))
    cl.Kernel(program, name)(queue, (64,), (64,), x)
    cl.enqueue_copy(queue, word, x)
    print(word[0])
"""
COUNTERS = """
global int count = 5;
kernel void add_one(global int* x) { if (get_global_id(0) == 0) *x = count += 1; }
kernel void add_ten(global int* x) { if (get_global_id(0) == 0) *x = count += 10; }
kernel void add_width(global int* x) {
  int width = sub_group_reduce_add(1);
  if (get_global_id(0) == 0) *x = count += width;
}
"""


def executed(*command, **options):
    # The runtime needs a newer libstdc++ than Debian's, which the command would load first.
    return under("intel-iris-xe", *command, env={"LD_PRELOAD": f"{PREFIX}/lib/libstdc++.so.6"},
                 flags=[f"--execute={PREFIX}/etc/OpenCL/vendors/intel-ocl-cpu.icd"], **options)


def launched(source, *kernels, **options):
    return executed(sys.executable, "-W", "ignore", "-c", LAUNCH, source, *kernels, **options)


def test_every_kind_of_argument_and_program():
    cases = ("sub_buffer fresh_memory unaligned_host_pointer images local_and_struct svm counter "
             "linked reloaded after_user_event spirv chosen_group printf").split()
    result = executed(*client("kernels", *cases))
    assert result.stdout == "kernel says 42\n" and "cannot model" not in result.stderr


def test_threads_build_and_launch():
    executed(PROGRAMS / "thread_test", "--check-results")


def test_sub_groups_have_the_personas_size():
    assert executed(*client("kernels", "sub_group_width")).stdout == "sub-groups of 32\n"


def test_half_arithmetic_rounds_to_half():
    # Above 2048, half can hold only even numbers.
    source = """#pragma OPENCL EXTENSION cl_khr_fp16 : enable
        kernel void k(global int* x) {
          if (get_global_id(0) == 0) *x = (half)(*x + 2048) + (half)1;
        }"""
    assert launched(source, "k").stdout == "2048\n"


def test_kernels_of_one_build_share_program_scope_variables():
    assert launched(COUNTERS, "add_one", "add_ten", "add_one").stdout.split() == ["6", "16", "17"]
    assert launched(COUNTERS, "add_width", "add_width").stdout.split() == ["37", "69"]


def test_program_scope_variables_are_not_split_across_sub_group_builds():
    """add_width needs a build of its own, whose copy of `count` would still be 5."""
    result = launched(COUNTERS, "add_one", "add_width", status=1)
    assert result.stdout == "6\n"
    assert ("kernels add_one and add_width share program-scope variables, but the executor builds "
            "them separately") in result.stderr
