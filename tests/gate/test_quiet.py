"""Standard error has clpersona's own lines and the program's, and the advice fits the case."""
import pytest

from harness import require_oclgrind
from snippets import report_of

BUILDS = """
import threading
buffer = cl.Buffer(context, flags.READ_WRITE, 256)
def run(body, options=""):
    launch("kernel void k(global int* x) { %s }" % body, buffer, options=options)
    queue.finish()

# No line of another thread may be lost while the executor builds.
done, written = threading.Event(), []
def chatter():
    while not done.wait(0.005):
        written.append(os.write(2, b"own\\n"))
thread = threading.Thread(target=chatter)
thread.start()
attempt(run, "missing;")
run("1 == 2; *x = 1 << 40;")
attempt(run, "*x = work_group_reduce_add(1);", "-cl-std=CL3.0")
done.set()
thread.join()
os.write(2, b"clpersona: wrote %d\\n" % len(written))
"""


@pytest.mark.parametrize("executor", ["engine", "pocl", "oclgrind", "rusticl"])
def test_an_executors_compiler_prints_nothing(tmp_path, executor):
    if executor == "oclgrind":
        require_oclgrind()
    report = report_of(tmp_path, "intel-iris-xe", BUILDS, f"--execute={executor}",
                       env={"RUSTICL_ENABLE": "llvmpipe"})
    lines = report["stderr"].splitlines()
    assert report["status"] == 0 and report["launches"]["ran"] >= 1
    assert [line for line in lines if line != "own" and not line.startswith("clpersona: ")] == []
    assert f"clpersona: wrote {lines.count('own')}" in lines


def test_oclgrinds_report_is_only_a_finding(tmp_path):
    require_oclgrind()
    report = report_of(tmp_path, "pocl", "launch('kernel void k(global int* x) { x[99] = 1; }',"
                       "cl.Buffer(context, flags.READ_WRITE, 4))", "--execute=oclgrind")
    [finding] = report["findings"]["kernel"]
    assert finding["cause"] == "out-of-bounds-write"
    assert report["stderr"] == f"clpersona: kernel: clEnqueueNDRangeKernel: {finding['message']}\n"


def assembly(text):
    return f"launch('kernel void k() {{ asm volatile(\"{text}\"); }}')"


@pytest.mark.parametrize("persona, code, executor, env, cause, advice", [
    ("nvidia-h100", assembly("membar.gl;"), "pocl", {}, "inline-assembly",
     ["--execute without a value", "record --results"]),
    ("nvidia-h100", assembly("pmevent 1;"), "engine", {}, "ptx-pmevent", ["record --results"]),
    ("amd-rx7900xtx", "launch('kernel void k(write_only pipe int p) { int x = 1; write_pipe(p, &x);"
     "}', cl.Pipe(context, 0, 4, 4, ()), options='-cl-std=CL2.0')", "engine", {}, "pipes", []),
    ("pocl", "build()", "engine", {"PATH": "/nowhere", "CLPERSONA_CLANG": ""}, "no-clang",
     ["apt install"]),
])
def test_the_advice_fits_the_gap(tmp_path, persona, code, executor, env, cause, advice):
    report = report_of(tmp_path, persona, code, f"--execute={executor}", env=env)
    [finding] = report["findings"]["unmodelled"]
    kinds = ["--execute without a value", "--execute=pocl", "record --results", "apt install"]
    assert finding["cause"] == cause
    assert [kind for kind in kinds if kind in finding["message"]] == advice
