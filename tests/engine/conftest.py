"""Runs kernels for the engine's tests. Run them with `/usr/bin/python3 -m pytest tests/engine`.

    from devices import Buffer, Image, Local, Sampler, Svm, SvmPointers

    def test_doubling(device):
        gpu = device("nvidia-h100")
        program = gpu.build("kernel void k(global int* x, int n) { x[get_global_id(0)] *= n; }")
        result = program.run("k", 64, 32, np.arange(64, dtype=np.int32), np.int32(2))
        assert (result[0] == 2 * np.arange(64)).all()

device(persona, strict=False, executor="engine", sets=(), env=None) is the first device of one
long-lived pyopencl process under `clpersona run --execute`. `executor` may also be "pocl" or
"oclgrind", `sets` holds the NAME=VALUE of each --set, and `env` adds variables.

  .build(source, options="")     A Program. `source` may be SPIR-V, as bytes.
  .link(sources, options="")     Compiles each source, and links them. `library=` has the sources
                                 of a library to link them with.
  .load(program.binary())        A Program from its binary.
  .info("EXTENSIONS")            clGetDeviceInfo.
  .image_formats(type, access)   The (order, channel type) pairs that the device lists, as numbers.

program.run(kernel, global_size, local_size, *arguments, offset=None, check=True) takes numbers or
tuples as sizes, and None for no local size. It never changes the arrays that it is given.

  a numpy array                  A buffer that starts as a copy. One array passed twice is one
                                 buffer.
  a numpy scalar, or bytes       A value. Pass a vector or a struct as array.tobytes().
  None                           A null pointer.
  Local, Buffer, Image, Sampler, Svm, SvmPointers    See devices.py.

It returns a Result. With check=True, the launch must succeed and print no finding of the kinds
`kernel` and `cannot model`.

  result[i]                      What argument i holds afterwards, with its dtype and shape.
  result.arrays                  The same for all arguments that are memory, in order.
  result.error                   0, or the first error code of the launch or of its event.
  result.findings                The lines that clpersona printed, without "clpersona: ". A process
                                 prints a finding once, so give such kernels different names.
  result.output                  What printf wrote.
  result.errors                  All of standard error.
"""
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))

from common_fixtures import (private_environment, pytest_make_collect_report,  # noqa: E402, F401
                             pytest_runtest_makereport)
from devices import Device  # noqa: E402


@pytest.fixture(scope="session")
def device(private_environment):  # noqa: F811
    started = {}

    def find(persona, strict=False, executor="engine", sets=(), env=None):
        key = (str(persona), strict, executor, tuple(sets), tuple((env or {}).items()))
        if key not in started:
            started[key] = Device(persona, strict, executor, sets, env or {})
        return started[key]

    yield find
    for each in started.values():
        each.stop()
