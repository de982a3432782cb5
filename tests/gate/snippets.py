"""Runs a few lines of pyopencl under a persona, and returns the run's report."""
import json
import sys

from harness import under

PRELUDE = """
import os, numpy, pyopencl as cl
from pyopencl import mem_flags as flags
device = cl.get_platforms()[0].get_devices()[0]
context = cl.Context([device])
queue = cl.CommandQueue(context)

def build(source="kernel void k() {}", options=""):
    program = cl._cl._Program(context, source)
    program._build(options=options.encode())
    return program

def launch(source, *arguments, name="k", size=(1,), group=None, options="", wait_for=None):
    kernel = cl._cl.Kernel(build(source, options), name)
    for index, argument in enumerate(arguments):
        kernel.set_arg(index, argument)
    cl.enqueue_nd_range_kernel(queue, kernel, size, group, wait_for=wait_for)

def attempt(function, *arguments, **options):
    try:
        function(*arguments, **options)
    except cl.Error:
        pass
"""


def report_of(folder, persona, code, *flags, **options):
    """The report, with the run's standard error under the key "stderr"."""
    path = folder / "report.json"
    result = under(persona, sys.executable, "-W", "ignore", "-c", PRELUDE + code, status=None,
                   flags=["--report", path, *flags], **options)
    return {**json.loads(path.read_text()), "stderr": result.stderr}


def identities(report, kind):
    return [(each["function"], each.get("error", ""), each["cause"], each.get("subject", ""))
            for each in report["findings"][kind]]
