"""What a faulty kernel does reaches the verdict, and an endless one can be interrupted."""
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import CLPERSONA, PROGRAMS, clpersona, require_oclgrind, run_kernel

PAST_THE_END = """kernel void k(global int* out) {
  int i = get_global_id(0);
  out[i < 62 ? i : i + 2] = i + 1;
}"""
ENGINE_SAYS = ("kernel k: <kernel>:3: work-item 62 writes 4 bytes out of bounds, at offset 256 of "
               "argument 0 (out)")
OCLGRIND_SAYS = ("kernel k: <kernel>:3: work-item 62 makes Oclgrind report: Invalid write of size "
                 "4 at global memory")


@pytest.fixture(params=[("engine", ENGINE_SAYS), ("oclgrind", OCLGRIND_SAYS)],
                ids=["engine", "oclgrind"])
def executor(request):
    """The option, and how its finding about PAST_THE_END starts."""
    name, message = request.param
    if name == "oclgrind":
        require_oclgrind()
    return f"--execute={name}", message


def test_an_access_out_of_bounds_is_told_and_the_launch_goes_on(executor, tmp_path):
    option, message = executor
    report = tmp_path / "report.json"
    result = run_kernel("nvidia-h100", PAST_THE_END,
                        flags=[option, "--report", report, "--deny=rejected,unmodelled"])
    assert result.stdout == "0: 1 2 3 4\n"
    assert f"clpersona: kernel: clEnqueueNDRangeKernel: {message}" in result.stderr
    (finding,) = json.loads(report.read_text())["findings"]["kernel"]
    assert finding["function"] == "clEnqueueNDRangeKernel"
    assert finding["message"].startswith(message)


def test_deny_fails_the_run_only_for_a_faulty_kernel(executor):
    option, message = executor
    flags = [option, "--deny=kernel"]
    errors = run_kernel("nvidia-h100", PAST_THE_END, flags=flags, status=1).stderr
    assert f"--deny kernel: clEnqueueNDRangeKernel: {message}" in errors
    assert run_kernel("nvidia-h100", PAST_THE_END.replace(" + 2", ""), flags=flags).stderr == ""


def test_strict_fails_the_launch(executor, tmp_path):
    option, message = executor
    report = tmp_path / "report.json"
    result = run_kernel("nvidia-h100", PAST_THE_END, flags=[option, "--strict", "--report", report])
    assert result.stdout.startswith("-5:") and "--execute runs" not in result.stderr
    findings = json.loads(report.read_text())["findings"]
    assert [each["message"][:len(message)] for each in findings["kernel"]] == [message]
    assert findings["unmodelled"] == []


def test_the_matrix_puts_the_finding_in_its_reports(tmp_path):
    clpersona("matrix", "-p", "nvidia-h100", "--execute", "--deny=kernel", "--junit", "junit.xml",
              "--markdown", "summary.md", "--", PROGRAMS / "run_kernel", PAST_THE_END,
              cwd=tmp_path, status=1)
    failure = ElementTree.parse(tmp_path / "junit.xml").find(".//failure")
    assert ENGINE_SAYS in failure.get("message")
    assert "work-item 62 writes 4 bytes" in (tmp_path / "summary.md").read_text()


def test_the_same_fault_on_two_lines_is_two_findings():
    source = "kernel void k(global int* x) {\n x[64] = 1;\n x[70] = 2;\n }"
    errors = run_kernel("nvidia-h100", source).stderr
    assert errors.count("clpersona: kernel:") == 2 and ":2: " in errors and ":3: " in errors


@pytest.mark.parametrize("body, words", [
    ("x[0] = get_local_id(0);", "race"),
    ("if (get_local_id(0) < 3) barrier(CLK_LOCAL_MEM_FENCE);", "barrier"),
    ("volatile local int unset[64]; x[get_local_id(0)] = unset[get_local_id(0)];", "unset"),
], ids=["race", "barrier", "unwritten"])
def test_only_a_strict_run_tells_of_what_devices_let_pass(body, words):
    source = f"kernel void k(global int* x) {{\n{body} }}"
    assert run_kernel("nvidia-h100", source).stderr == ""
    result = run_kernel("nvidia-h100", source, flags=["--execute", "--strict", "--deny=kernel"],
                        status=1)
    assert result.stdout.startswith("0:")
    assert re.search(f"clpersona: kernel: .*kernel k: <kernel>:2: work-item .*{words}",
                     result.stderr)


def test_oclgrinds_races_and_barriers_are_findings_and_its_log_is_still_written(tmp_path):
    require_oclgrind()
    source = """kernel void k(global int* x) {
        if (get_local_id(0) < 2) x[0] = get_local_id(0);
        if (get_local_id(0) < 3) barrier(CLK_LOCAL_MEM_FENCE); }"""
    log = tmp_path / "oclgrind.log"
    errors = run_kernel("nvidia-h100", source, flags=["--execute=oclgrind"],
                        env={"OCLGRIND_DATA_RACES": "1", "OCLGRIND_LOG": str(log)}).stderr
    assert "makes Oclgrind report: Write-write data race" in errors
    assert "<kernel>:3: the launch makes Oclgrind report: Work-group divergence" in errors
    assert "Second entity" in log.read_text() and "Second entity" not in errors


ENDLESS = "kernel void k(volatile global int* x) { while (x[1] == 0) x[2] += 1; }"
IN_PYTHON = """
import sys, pyopencl as cl
context = cl.create_some_context(False)
program, queue = cl.Program(context, sys.argv[1]).build(), cl.CommandQueue(context)
program.k(queue, (256,), (64,), cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=bytes(16)))
queue.finish()
"""


def wait_for_a_launch_on_two_threads(command):
    """The clients have no other thread, and the engine starts its own once a kernel is running."""
    children = Path(f"/proc/{command.pid}/task/{command.pid}/children")
    while not any(len(os.listdir(f"/proc/{child}/task")) > 1
                  for child in children.read_text().split()):
        assert command.poll() is None
        time.sleep(0.02)


@pytest.mark.parametrize("client, last_words", [
    ([PROGRAMS / "run_kernel", ENDLESS, "", "256"], ""),
    ([sys.executable, "-c", IN_PYTHON, ENDLESS], "KeyboardInterrupt")], ids=["C", "Python"])
def test_ctrl_c_ends_an_endless_kernel(client, last_words):
    with subprocess.Popen(
            [CLPERSONA, "run", "-p", "nvidia-h100", "--execute", "--", *client], text=True,
            env={**os.environ, "CLPERSONA_THREADS": "2", "OPENBLAS_NUM_THREADS": "1"},
            stderr=subprocess.PIPE, start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as command:
        try:
            wait_for_a_launch_on_two_threads(command)
            command.send_signal(signal.SIGINT)
            errors = command.communicate(timeout=60)[1]
        finally:
            if command.poll() is None:
                os.killpg(command.pid, signal.SIGKILL)
    assert command.returncode == -signal.SIGINT and last_words in errors
