"""The README's commands for CI, on a pyopencl project whose tests probe on purpose."""
import os
import re
import sys

from harness import BUILD, SOURCE, run

README = (SOURCE / "README.md").read_text()
TESTS = f"""#!{sys.executable}
import os
import pyopencl as cl

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4096)
program = cl.Program(context, "kernel void fill(global char* x) {{ *x = 7; }}").build()
assert not hasattr(program, "missing")
program.fill(queue, (1,), None, buffer)
found = bytearray(1)
cl.enqueue_copy(queue, found, buffer)
assert found[0] == 7
if "MISALIGN" in os.environ:
    buffer.get_sub_region(1, 16)
"""


def test_the_job_passes_until_a_new_mistake_is_made(tmp_path):
    (tmp_path / "clpersona").mkdir()
    (tmp_path / "clpersona" / "build").symlink_to(BUILD)
    (tmp_path / "run-tests").write_text(TESTS)
    (tmp_path / "run-tests").chmod(0o755)
    (write,) = re.findall(r"^clpersona .*--write-baseline.*", README, re.MULTILINE)
    (job,) = re.findall(r"- run: >\n((?: {10}.*\n)+)", README)

    def shell(command, status=0, **env):
        return run("sh", "-c", " ".join(command.split()), cwd=tmp_path, status=status,
                   env={"PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}",
                        "GITHUB_STEP_SUMMARY": "summary.md", **env}).stdout
    shell(write)
    baseline = (tmp_path / "personas.baseline").read_text()
    assert "CL_INVALID_KERNEL_NAME" in baseline and "fails" not in baseline
    table = shell(job)
    assert "12 passed, 0 failed" in table and "no longer" not in table
    assert "\n0 passed" in shell(job, status=1, MISALIGN="1")
    assert "clCreateSubBuffer" in (tmp_path / "personas.html").read_text()
