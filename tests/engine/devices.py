"""The arguments of kernels, and the tests' side of device_process.py. See conftest.py."""
import contextlib
import os
import pickle
import select
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

TIMEOUT = 120


@dataclass
class Local:
    size: int


@dataclass
class Buffer:
    """A buffer with `flags`, or with `part` = (offset, size) in bytes, a sub-buffer of it.

    The result is the whole array. Buffers of the same array share their memory.
    """
    array: np.ndarray
    flags: tuple = ()  # such as "READ_ONLY" and "USE_HOST_PTR"
    part: tuple = None


@dataclass
class Image:
    """An image whose bytes, without padding, are those of `pixels`.

    `size` is the width, followed by the height, the depth or the array size as `type` needs them.
    Constants are numbers, or names without their prefix, such as "RG", "UNORM_INT8" and "2D_ARRAY".
    """
    pixels: np.ndarray
    order: object
    channel_type: object
    size: tuple
    type: str = "2D"  # 1D, 1D_BUFFER, 1D_ARRAY, 2D, 2D_ARRAY or 3D
    access: str = "READ_WRITE"


@dataclass
class Sampler:
    normalized: bool = False
    addressing: str = "NONE"
    filter: str = "NEAREST"


@dataclass
class Svm:
    """A pointer to element `start` of an SVM allocation. The result is the whole array."""
    array: np.ndarray
    start: int = 0
    flags: tuple = ()  # such as "SVM_FINE_GRAIN_BUFFER" and "SVM_ATOMICS"


@dataclass
class SvmPointers:
    """An SVM array of 64-bit pointers, one for each Svm. The result is the list of their arrays."""
    targets: list
    declared: bool = True  # whether clSetKernelExecInfo is told of them


@dataclass
class Result:
    arguments: list
    error: int
    output: str
    errors: str

    def __getitem__(self, index):
        return self.arguments[index]

    @property
    def arrays(self):
        return [argument for argument in self.arguments if argument is not None]

    @property
    def findings(self):
        return [line.removeprefix("clpersona: ") for line in self.errors.splitlines()
                if line.startswith("clpersona: ")]


def as_tuple(size):
    return None if size is None else tuple(int(each) for each in np.atleast_1d(size))


class Program:
    def __init__(self, device, *recipe):
        self.device, self.recipe = device, recipe
        self.process = None
        self.number()

    def number(self):
        """Builds it again if the process has been replaced after a crash."""
        if self.process is None or self.process is not self.device.process:
            self.index = self.device.request(*self.recipe)[0]
            self.process = self.device.process
        return self.index

    def binary(self):
        return self.device.request("binary", self.number())[0]

    def run(self, kernel, global_size, local_size, *arguments, offset=None, check=True):
        (after, error), output, errors = self.device.request(
            "run", self.number(), kernel, as_tuple(global_size), as_tuple(local_size),
            as_tuple(offset), arguments)
        result = Result(after, error, output, errors)
        if check:
            assert error == 0, f"kernel {kernel}: error {error}\n{errors}"
            assert not any(line.startswith(("kernel:", "cannot model:"))
                           for line in result.findings), errors
        return result


class Device:
    def __init__(self, persona, strict, executor, sets, env):
        from harness import CLPERSONA
        self.command = [CLPERSONA, "run", "-p", persona, f"--execute={executor}",
                        *(["--strict"] if strict else []), *(f"--set={each}" for each in sets),
                        "--", sys.executable, "-B", "-W", "ignore",
                        Path(__file__).with_name("device_process.py")]
        self.env = {**os.environ, "PYOPENCL_NO_CACHE": "1", "OPENBLAS_NUM_THREADS": "1", **env}
        self.process = None

    def start(self):
        self.output, self.errors = tempfile.TemporaryFile("a+b"), tempfile.TemporaryFile("a+b")
        requests, to_child = os.pipe()
        from_child, replies = os.pipe()
        self.process = subprocess.Popen([*self.command, str(requests), str(replies)], env=self.env,
                                        stdin=subprocess.DEVNULL, stdout=self.output,
                                        stderr=self.errors, pass_fds=(requests, replies))
        os.close(requests)
        os.close(replies)
        self.requests, self.replies = open(to_child, "wb"), open(from_child, "rb")

    def stop(self, at_once=False):
        if self.process is None:
            return
        with contextlib.suppress(BrokenPipeError):
            self.requests.close()
        if at_once:
            self.process.terminate()
        self.process.wait(TIMEOUT)
        self.replies.close()
        self.process = None

    def take_text(self):
        """What the process has written to its two streams since the last call."""
        texts = []
        for file in (self.output, self.errors):
            file.seek(0)
            texts.append(file.read().decode(errors="replace"))
            file.truncate(0)
            file.seek(0)  # The process shares this offset.
        return texts

    def request(self, *message):
        """Returns the reply, and the text of both streams."""
        if self.process is None:
            self.start()
        try:
            pickle.dump(message, self.requests)
            self.requests.flush()
            if not select.select([self.replies], [], [], TIMEOUT)[0]:
                raise TimeoutError
            failure, reply = pickle.load(self.replies)
        except (OSError, EOFError) as error:
            process = self.process
            self.stop(at_once=isinstance(error, TimeoutError))
            raise AssertionError(f"{error!r}; the process ended with {process.returncode}\n"
                                 + self.take_text()[1]) from None
        output, errors = self.take_text()
        assert not failure, failure + errors
        return reply, output, errors

    def build(self, source, options=""):
        return Program(self, "build", source, options)

    def link(self, sources, options="", library=()):
        return Program(self, "link", sources, options, library)

    def load(self, binary):
        return Program(self, "load", binary)

    def info(self, name):
        return self.request("info", name)[0]

    def image_formats(self, type="2D", access="READ_WRITE"):
        return self.request("image_formats", type, access)[0]
