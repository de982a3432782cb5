"""A refusal or stale memory that rests on a guess names the fact, and a --set that changes it."""
import json

import pytest

from snippets import identities, report_of

IMAGE = "cl.Image(context, flags.READ_WRITE, cl.ImageFormat(cl.channel_order.{}, {}), {})"
RARE_FORMAT = IMAGE.format("A", "cl.channel_type.SNORM_INT16", (4, 4))
LOCAL = "launch('kernel void k(local int* x) {{}}', cl.LocalMemory({}))"
SUB_BUFFER = "cl.Buffer(context, flags.READ_WRITE, 4096).get_sub_region({}, 64)"
VARIADIC = "build('#define F(...) 1\\nkernel void k() {{ {} }}')"
LARGE_FILL = """
cl.enqueue_fill_buffer(queue, cl.Buffer(context, flags.READ_WRITE, 2 << 30), b"1", 0, 2 << 30)
queue.finish()"""


@pytest.mark.parametrize("persona, code, fact", [
    ("apple-m1", RARE_FORMAT, "image_formats"),
    ("apple-m3", "cl.Buffer(context, flags.READ_WRITE, 3 << 30)", "CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
    ("apple-m3", LOCAL.format(40000), "CL_DEVICE_LOCAL_MEM_SIZE"),
    ("apple-m3", "launch('kernel void k() {}', size=(32, 16), group=(32, 16))",
     "CL_DEVICE_MAX_WORK_GROUP_SIZE"),
    ("apple-m3", "build('#pragma OPENCL EXTENSION cl_khr_fp64 : enable\\n"
     "kernel void k(global double* x) { *x = 1; }')", "CL_DEVICE_EXTENSIONS"),
    ("arm-mali-t860", SUB_BUFFER.format(64), "CL_DEVICE_MEM_BASE_ADDR_ALIGN"),
    ("arm-mali-t860", "build('kernel void k(global int* x) { global float* y = x; }')",
     "accepts_incompatible_pointers"),
    ("nvidia-gtx1060", LOCAL.format(48 << 10), "kernel_local_overhead"),
    ("nvidia-gtx1060", VARIADIC.format(""), "refuses_variadic_macros"),
    ("nvidia-gtx1060", "build(options='-cl-std=CL2.0')", "languages"),
    ("nvidia-rtx2070",
     "launch('__attribute__((reqd_work_group_size(1, 1, 1))) kernel void k() {}')",
     "launch_required_group_omitted"),
    ("nvidia-v100", LARGE_FILL, "nvidia_large_fill"),
    ("amd-baffin", "build('#ifdef __AMD__\\n#error\\n#endif\\nkernel void k() {}')", "macros"),
    ("amd-hd6290-catalyst", "build(options='-cl-nv-verbose')", "options"),
])
def test_the_setting_makes_the_refused_call_pass(tmp_path, persona, code, fact):
    # An unrelated edit must not hide the guess.
    unrelated = ["--set", "CL_DEVICE_MAX_CLOCK_FREQUENCY=1"]
    report = report_of(tmp_path, persona, code, *unrelated)
    refusal, guess = report["findings"]["rejected"][0], report["findings"]["inferred"][0]
    assert report["status"] == 1
    assert (guess["function"], guess["error"]) == (refusal["function"], refusal["error"])
    assert guess["cause"].split("@")[0] == fact
    assert guess["setting"] in guess["message"] and guess["message"] in report["stderr"]
    again = report_of(tmp_path, persona, code, *unrelated, "--set", guess["setting"])
    assert (again["status"], again["findings"]["rejected"]) == (0, []), again["stderr"]


@pytest.mark.parametrize("persona, code, flags", [
    pytest.param("apple-m1", LOCAL.format(40000), [], id="an observed limit"),
    pytest.param("apple-m1", "build('kernel void k(global double* x) { *x = 1; }')", [],
                 id="an observed list of extensions"),
    pytest.param("nvidia-h100", LOCAL.format(48 << 10), [], id="a recorded fact"),
    pytest.param("minimum-1.2", "build(options='-cl-std=CL2.0')", [], id="an authored persona"),
    pytest.param("apple-m3", LOCAL.format(40000), ["--set", "CL_DEVICE_LOCAL_MEM_SIZE=16KiB"],
                 id="the user's value"),
    pytest.param("arm-mali-t860", SUB_BUFFER.format(1), [], id="no device's alignment"),
    pytest.param("apple-m1", "build(options='-unheard-of')", [], id="no driver's option"),
    pytest.param("nvidia-gtx1060", VARIADIC.format("missing;"), [], id="a second error"),
])
def test_a_certain_refusal_is_no_guess(tmp_path, persona, code, flags):
    report = report_of(tmp_path, persona, code, *flags)
    assert report["status"] == 1 and report["findings"]["rejected"]
    assert report["findings"]["inferred"] == []


def test_a_macro_in_an_included_file_is_found(tmp_path):
    (tmp_path / "vendor.h").write_text("#ifdef __AMD__\nbroken\n#endif\n")
    report = report_of(tmp_path, "amd-baffin", f"build('#include <vendor.h>', '-I {tmp_path}')")
    assert [each["setting"] for each in report["findings"]["inferred"]] == ["macros-=__AMD__"]


def test_a_query_that_the_report_lacks_is_a_guess_if_the_run_fails(tmp_path):
    """Its second platform is PoCL 1.8, which is OpenCL 2.0 with a device of 1.2."""
    ask = """
pocl = cl.get_platforms()[1].get_devices()[0]
assert not any(answer_of(pocl, name) for name in ("max_pipe_args", "warp_size_nv"))
"""
    quietly = """
def answer_of(device, name):
    try:
        return getattr(device, name)
    except cl.Error:
        return False
"""
    assert report_of(tmp_path, "arm-mali-g610", quietly + ask)["findings"]["inferred"] == []
    code = quietly + ask + "pocl.svm_capabilities"
    report = report_of(tmp_path, "arm-mali-g610", code)
    (guess,) = report["findings"]["inferred"]
    assert (report["outcome"], guess["cause"]) == ("inconclusive", "CL_DEVICE_SVM_CAPABILITIES")
    assert report_of(tmp_path, "arm-mali-g610", code, "--set", guess["setting"])["passed"]


@pytest.mark.parametrize("later_work", [
    "cl.Context([device])", "build()", "cl.enqueue_nd_range_kernel(queue, kernel, (1,), None)",
    "attempt(cl.Buffer, context, flags.READ_WRITE, 0)"])
def test_a_query_that_the_program_got_past_excuses_no_failure(tmp_path, later_work):
    report = report_of(tmp_path, "arm-mali-g610", f"""
kernel = cl._cl.Kernel(build(), "k")
attempt(getattr, cl.get_platforms()[1].get_devices()[0], "svm_capabilities")
{later_work}
os._exit(1)""")
    assert (report["outcome"], report["findings"]["inferred"]) == ("fail", [])


def test_an_authored_defect_is_no_guess(tmp_path):
    defect = {"summary": "fills fail", "source": "https://example.org/1",
              "calls": ["clEnqueueFillBuffer"], "outcome": "CL_OUT_OF_RESOURCES"}
    profile = tmp_path / "own.json"
    profile.write_text(json.dumps(
        {"extends": "nvidia-h100", "platforms": [{"devices": [{"defects": {"own": defect}}]}]}))
    report = report_of(tmp_path, profile, LARGE_FILL)
    assert [each["cause"] for each in report["findings"]["rejected"]] == ["own"]
    assert report["findings"]["inferred"] == []


HOST_POINTER = """
host = numpy.zeros(1024, "i")
buffer = cl.Buffer(context, flags.USE_HOST_PTR, hostbuf=host)
other = cl.Buffer(context, flags.READ_WRITE, 4096)
def write():
    launch("kernel void k(global int* x) { *x = 42; }", buffer)
    queue.finish()
def use():
    launch("kernel void u(global int* x, global int* y) { *y = *x; }", buffer, other, name="u")
    queue.finish()
"""


@pytest.mark.parametrize("persona, code", [
    ("arm-mali-g610-g13p0", "write(); print(host[0])"),
    ("nvidia-gtx1060", "write(); buffer.release(); assert host[0] == 42"),
    ("nvidia-gtx1060", "write(); host[0] == 42 or os.abort()"),
    ("nvidia-gtx1060", "write(); use(); assert host[0] == 42"),
])
def test_stale_host_memory_names_the_guess(tmp_path, persona, code):
    report = report_of(tmp_path, persona, HOST_POINTER + code, "--execute")
    assert identities(report, "inferred") == [
        ("clEnqueueNDRangeKernel", "", "host_pointer_coherent", "k")]
    setting = report["findings"]["inferred"][0]["setting"]
    assert f"--set {setting}" in report["stderr"]
    again = report_of(tmp_path, persona, HOST_POINTER + code, "--execute", "--set", setting)
    assert (again["status"], again["findings"]["inferred"]) == (0, [])


@pytest.mark.parametrize("persona, code", [
    pytest.param("nvidia-gtx1060", "write(); cl.enqueue_map_buffer(queue, buffer, 1, 0, 1, 'i');"
                 "os.abort()", id="mapped"),
    pytest.param("nvidia-gtx1060", "write(); cl.enqueue_copy(queue, bytearray(4), buffer)",
                 id="read"),
    pytest.param("nvidia-gtx1060", "use(); os.abort()", id="an input that is not const"),
    pytest.param("nvidia-gtx1060", "write(); use()", id="scratch"),
    pytest.param("nvidia-gtx1060", "write(); build('broken')", id="ended by an error"),
    pytest.param("nvidia-h100", "write(); assert host[0] == 42", id="observed"),
])
def test_other_host_pointers_have_no_finding(tmp_path, persona, code):
    report = report_of(tmp_path, persona, HOST_POINTER + code, "--execute")
    assert report["launches"]["ran"] > 0
    assert report["findings"]["inferred"] == []


def test_a_large_input_is_told_from_a_large_output_in_every_launch(tmp_path):
    report = report_of(tmp_path, "nvidia-gtx1060", """
def host_buffer(size):
    return cl.Buffer(context, flags.USE_HOST_PTR, hostbuf=numpy.ones(size, "b"))
source, sum = host_buffer(65 << 20), host_buffer(1 << 20)
kernel = cl._cl.Kernel(build("kernel void k(global int* x, global int* y) { *y += *x; }"), "k")
kernel.set_arg(0, source)
kernel.set_arg(1, sum)
for _ in range(3):
    cl.enqueue_copy(queue, bytearray(4), sum)
    cl.enqueue_nd_range_kernel(queue, kernel, (1,), None).wait()
""", "--execute")
    assert [each["count"] for each in report["findings"]["inferred"]] == [1]


def test_stale_host_memory_excuses_no_leak(tmp_path):
    code = HOST_POINTER + "write(); buffer.release(); os._exit(0)"
    report = report_of(tmp_path, "nvidia-gtx1060", code, "--execute", "--deny=leaks")
    assert report["findings"]["inferred"] and report["outcome"] == "fail"
