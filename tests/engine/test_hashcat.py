"""hashcat cracks a hash on the engine, and the profiling times that its autotuning relies on."""
import hashlib
import os
import subprocess
import sys

import pytest

from harness import under

TIMES = """
import pyopencl as cl
context = cl.create_some_context(False)
queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
kernel = cl.Program(context, '''kernel void k(global uint* x) {
    x += get_global_id(0);
    for (int i = 0; i < 1000; ++i) *x = *x * 3 + i; }''').build().k
for size in (1024, 10240):
    event = kernel(queue, (size,), (128,), cl.Buffer(context, 0, 4 * size))
    event.wait()
    print(event.profile.end - event.profile.start)
"""


def test_profiling_times_follow_the_work_and_not_the_threads():
    one, three = (under("nvidia-h100", sys.executable, "-c", TIMES, flags=["--execute"],
                        env={"CLPERSONA_THREADS": threads}).stdout for threads in "13")
    assert one == three
    small, large = map(int, one.split())
    assert large / small == pytest.approx(10, rel=0.1)


def test_hashcat_cracks_md5_with_no_other_driver(tmp_path):
    digest = hashlib.md5(b"cl").hexdigest()
    result = under(
        "amd-rx7900xtx", "hashcat", "-m0", "-a3", "-O", "-n1", "--force", "--quiet",
        "--potfile-disable", "--logfile-disable", f"--session=clpersona-engine-{os.getpid()}",
        "--backend-ignore-cuda", digest, "?l?l", flags=["--execute"], stdin=subprocess.DEVNULL,
        env={"HOME": str(tmp_path), "OCL_ICD_VENDORS": f"{tmp_path}/"})
    assert result.stdout.split() == [f"{digest}:cl"]
    assert "clpersona:" not in result.stderr
