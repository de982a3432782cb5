"""What a baseline knows a finding by: its function, error, cause and subject."""
import re

import pytest

from harness import SOURCE
from snippets import identities, report_of

MISTAKES = """
n = {0}
buffer = cl.Buffer(context, flags.READ_WRITE, 4096 * n)
attempt(buffer.get_sub_region, n, 4)
attempt(cl.enqueue_copy, queue, bytearray(8192 * n), buffer)
attempt(build, "\\n" * n + "kernel void k() {{ missing = %d; }}" % n)
attempt(build, '#include "folder%d/absent.h"' % n)
attempt(build, options="-unheard-of=%d" % n)
attempt(launch, "kernel void k() {{}}", size=(2 * n,), group=(2 * n,))
launch("\\n" * n + "kernel void k(global int* x) {{ x[%d] += 1; }}" % (2000 * n), buffer)
"""


@pytest.mark.parametrize("number", [1, 3])
def test_an_identity_has_no_sizes_lines_or_paths(tmp_path, number):
    report = report_of(tmp_path, "minimum-1.2", MISTAKES.format(number), "--execute")
    assert identities(report, "rejected") == [
        ("clCreateSubBuffer", "CL_MISALIGNED_SUB_BUFFER_OFFSET", "sub_buffer_misaligned", ""),
        ("clEnqueueReadBuffer", "CL_INVALID_VALUE", "read_out_of_range", ""),
        ("clBuildProgram", "CL_BUILD_PROGRAM_FAILURE", "build_source_error", "missing"),
        ("clBuildProgram", "CL_BUILD_PROGRAM_FAILURE", "build_source_error", "absent.h"),
        ("clBuildProgram", "CL_INVALID_BUILD_OPTIONS", "build_unknown_option", "-unheard-of"),
        ("clEnqueueNDRangeKernel", "CL_INVALID_WORK_ITEM_SIZE",
         "launch_group_over_first_dimension", "k")]
    assert identities(report, "kernel") == [
        ("clEnqueueNDRangeKernel", "", "out-of-bounds-read", "k"),
        ("clEnqueueNDRangeKernel", "", "out-of-bounds-write", "k")]


def test_mistakes_with_one_error_or_one_message_stay_apart(tmp_path):
    report = report_of(tmp_path, "minimum-1.2", """
import ctypes
api = ctypes.CDLL("libOpenCL.so.1")
handle, size = ctypes.c_void_p, ctypes.c_size_t
three = (size * 3)(1, 1, 1)
buffer = cl.Buffer(context, flags.READ_WRITE, 64)
for origin, region in [(None, three), (three, None)]:
    api.clEnqueueReadBufferRect(handle(queue.int_ptr), handle(buffer.int_ptr), 1, origin, three,
                                region, *[size(0)] * 4, three, 0, None, None)
for query in (cl.device_info.NAME, cl.device_info.VENDOR):
    api.clGetDeviceInfo(handle(device.int_ptr), query, size(1), three, None)
for name in "ab":
    kernel = cl._cl.Kernel(build("kernel void %s(int x) {}" % name), name)
    api.clSetKernelArg(handle(kernel.int_ptr), 0, size(1), three)
api.clSetKernelArg(handle(kernel.int_ptr), 0, size(16), three)
""")
    assert identities(report, "rejected") == [
        ("clEnqueueReadBufferRect", "CL_INVALID_VALUE", "null-origin", ""),
        ("clEnqueueReadBufferRect", "CL_INVALID_VALUE", "null-region", ""),
        ("clGetDeviceInfo", "CL_INVALID_VALUE", "output-too-small", "CL_DEVICE_NAME"),
        ("clGetDeviceInfo", "CL_INVALID_VALUE", "output-too-small", "CL_DEVICE_VENDOR"),
        ("clSetKernelArg", "CL_INVALID_ARG_SIZE", "argument_value_too_small", "a"),
        ("clSetKernelArg", "CL_INVALID_ARG_SIZE", "argument_value_too_small", "b"),
        ("clSetKernelArg", "CL_INVALID_ARG_SIZE", "argument_value_too_large", "b")]


def test_every_cause_in_the_source_is_one_word():
    pattern = re.compile(r'\b(?:reject|cannot_model|cannot_run)\(\s*"([^"]*)"')
    causes = [cause for path in SOURCE.glob("mockicd/**/*.?pp")
              for cause in pattern.findall(path.read_text())]
    assert len(causes) > 100
    assert [cause for cause in causes if not re.fullmatch(r"[\w-]+", cause)] == []


def unrun_kernels(folder, code, *flags):
    baseline = folder / "baseline"
    report_of(folder, "pocl", code, "--deny", "unrun", "--write-baseline", baseline, *flags)
    return sorted(line.split()[-1] for line in baseline.read_text().splitlines()
                  if line.startswith("unrun"))


@pytest.mark.parametrize("flags, unrun", [
    ([], ["after_failure", "never_due", "plain"]), (["--execute"], ["after_failure", "never_due"])])
def test_launches_that_did_not_run_are_known_after_a_crash(tmp_path, flags, unrun):
    assert unrun_kernels(tmp_path, """
failing, pending = cl.UserEvent(context), cl.UserEvent(context)
launch("kernel void plain() {}", name="plain")
launch("kernel void after_failure() {}", name="after_failure", wait_for=[failing])
failing.set_status(-1)
launch("kernel void never_due() {}", name="never_due", wait_for=[pending])
os.abort()
""", *flags) == unrun


def test_launches_that_ran_late_are_not_unrun_even_if_the_journal_is_full(tmp_path):
    assert unrun_kernels(tmp_path, """
program = build("kernel void early() {} kernel void late() {} kernel void last() {}")
def run(name):
    cl.enqueue_nd_range_kernel(queue, cl._cl.Kernel(program, name), (1,), None)
run("early")
for index in range(600):
    attempt(cl._cl.Kernel, program, "unknown_%d" % index)
for _ in range(2):
    run("late")
    queue.finish()
run("last")
os._exit(0)
""", "--execute", "--strict") == ["last"]
