"""Runs files of kernels on the first OpenCL device, and prints what they write.

Usage: device_kernels.py [--repeat N] [--save FOLDER] FILE.cl...

It needs only numpy and an OpenCL loader, so it runs on a machine with a real card as it is. With
--save it writes FOLDER/FILE.txt. It fails if the repeated runs of a launch differ.

A file is built once for each `// options: ...` line, or once without options. A kernel is launched
once for each line above it of the form `// run: global=64x2 local=32x1 offset=0x8 words=128`, where
`local` and `offset` are optional. Its parameters are recognised by their names: `out` is a zeroed
buffer of `words` 32-bit words, and the others are in INPUTS. Saved outputs depend on those, so
never change one. A setting such as `image=RG:FLOAT:4x4` describes an image parameter, which may be
`out`.
"""
import argparse
import ctypes
import hashlib
import re
import sys
import textwrap
from ctypes import byref, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path

import numpy as np

RANDOM = np.frombuffer(hashlib.shake_128(b"clpersona").digest(16384), np.uint32)
EDGES = [0.0, -0.0, 1, -1, 0.5, -0.5, 127.5, 200, -200, 300, 4e4, -4e4, 7e4, -7e4, 2**31, -2**31,
         3e9, -3e9, 5e9, 2.0**63, 1e19, -1e19, 2e19, 1e30, np.inf, -np.inf]


def edges(floating, bits, more):
    return np.concatenate([np.array(EDGES, floating).view(bits), np.array(more, bits)])


INPUTS = {
    "random": RANDOM,
    # Between -2 and 2: 4096 floats and 2048 doubles.
    "reals": (RANDOM.view(np.int32) / 2**30).astype(np.float32),
    "wide_reals": RANDOM.view(np.int64) / 2**62,
    # 16 of each.
    "ints": np.array([0, 1, -1, 2, 7, -7, 100, 255, -128, -32768, 2**31 - 1, -2**31, 0x800000,
                      0x1000003, 0x12345678, -0x12345678], np.int32),
    "longs": np.array([0, 1, -1, 2, 7, -7, 100, 2**31 - 1, 2**31, -2**31, 2**32 - 1, 2**32,
                       2**63 - 1, -2**63, 0x123456789ABCDEF, -0x123456789ABCDEF], np.int64),
    # 32 of each. The last are two quiet NaNs, a signalling one, two denormals and the least normal.
    "floats": edges(np.float32, np.uint32,
                    [0x7FC00000, 0xFFC12345, 0x7F812345, 0x400000, 0x80000003, 0x800000]),
    "doubles": edges(np.float64, np.uint64, [0x7FF8 << 48, 0xFFF812345 << 28, 0x7FF012345 << 28,
                                             1 << 51, 1 << 63 | 3, 1 << 52]),
}

IMAGE_TYPES = {1: 0x10F4, 2: 0x10F1, 3: 0x10F2}
CHANNEL_ORDERS = {"R": 0x10B0, "RG": 0x10B2, "RGBA": 0x10B5}
CHANNEL_TYPES = {"SNORM_INT8": 0x10D0, "SNORM_INT16": 0x10D1, "UNORM_INT8": 0x10D2,
                 "UNORM_INT16": 0x10D3, "SIGNED_INT8": 0x10D7, "SIGNED_INT16": 0x10D8,
                 "HALF_FLOAT": 0x10DD, "FLOAT": 0x10DE}
# Images of other channel types hold RANDOM.
PIXELS = {"FLOAT": INPUTS["reals"], "HALF_FLOAT": INPUTS["reals"].astype(np.float16)}

CL_DEVICE_TYPE_ALL = 0xFFFFFFFF
CL_MEM_COPY_HOST_PTR = 1 << 5
CL_DEVICE_NAME, CL_DRIVER_VERSION, CL_PROGRAM_BUILD_LOG = 0x102B, 0x102D, 0x1183

LAUNCHES = re.compile(r"((?:^// run: .*\n)+)[^{]*?\bvoid (\w+)\(([^)]*)\)", re.MULTILINE)


def sizes(text):
    numbers = [int(number) for number in text.split("x")]
    return (c_size_t * len(numbers))(*numbers)


class Device:
    def __init__(self):
        self.library = ctypes.CDLL("libOpenCL.so.1")
        platform, self.device = c_void_p(), c_void_p()
        self.call("clGetPlatformIDs", 1, byref(platform), None)
        self.call("clGetDeviceIDs", platform, c_uint64(CL_DEVICE_TYPE_ALL), 1, byref(self.device),
                  None)
        self.context = self.create("clCreateContext", None, 1, byref(self.device), None, None)
        self.queue = self.create("clCreateCommandQueue", self.context, self.device, c_uint64(0))

    def call(self, name, *arguments):
        if code := getattr(self.library, name)(*arguments):
            raise RuntimeError(f"{name} returned {code}")

    def create(self, name, *arguments):
        function, code = getattr(self.library, name), c_int()
        function.restype = c_void_p
        handle = c_void_p(function(*arguments, byref(code)))
        if code.value:
            raise RuntimeError(f"{name} returned {code.value}")
        return handle

    def text(self, name, *arguments):
        answer = ctypes.create_string_buffer(1 << 20)
        self.call(name, *arguments, c_size_t(len(answer)), answer, None)
        return answer.value.decode(errors="replace")

    def description(self):
        return ", driver ".join(self.text("clGetDeviceInfo", self.device, query)
                                for query in (CL_DEVICE_NAME, CL_DRIVER_VERSION))

    def build(self, source, options):
        program = self.create("clCreateProgramWithSource", self.context, 1,
                              byref(ctypes.c_char_p(source.encode())), None)
        if self.library.clBuildProgram(program, 0, None, options.encode(), None, None):
            raise RuntimeError(
                self.text("clGetProgramBuildInfo", program, self.device, CL_PROGRAM_BUILD_LOG))
        return program

    def buffer(self, array):
        return self.create("clCreateBuffer", self.context, c_uint64(CL_MEM_COPY_HOST_PTR),
                           c_size_t(array.nbytes), array.ctypes)

    def image(self, setting):
        order, channel_type, size = setting.split(":")
        pixels = np.resize(PIXELS.get(channel_type, RANDOM), 4 * int(np.prod(sizes(size))))
        return self.create("clCreateImage", self.context, c_uint64(CL_MEM_COPY_HOST_PTR),
                           (c_int * 2)(CHANNEL_ORDERS[order], CHANNEL_TYPES[channel_type]),
                           (c_size_t * 9)(IMAGE_TYPES[len(sizes(size))], *sizes(size)),
                           pixels.ctypes)

    def launch(self, program, name, parameters, run):
        """`parameters` has the declaration of each name."""
        settings = dict(setting.split("=") for setting in run.split())
        out = np.zeros(int(settings["words"]), np.uint32)
        kernel = self.create("clCreateKernel", program, name.encode())
        arguments = {parameter: self.image(settings["image"]) if "image" in declaration
                     else self.buffer(out if parameter == "out" else INPUTS[parameter])
                     for parameter, declaration in parameters.items()}
        for index, memory in enumerate(arguments.values()):
            self.call("clSetKernelArg", kernel, index, c_size_t(ctypes.sizeof(memory)),
                      byref(memory))
        offset, global_size, local_size = (sizes(settings[key]) if key in settings else None
                                           for key in ("offset", "global", "local"))
        self.call("clEnqueueNDRangeKernel", self.queue, kernel, len(global_size), offset,
                  global_size, local_size, 0, None, None)
        if "image" in parameters["out"]:
            self.call("clEnqueueReadImage", self.queue, arguments["out"], 1, sizes("0x0x0"),
                      sizes(settings["image"].split(":")[-1] + "x1x1"), c_size_t(0), c_size_t(0),
                      out.ctypes, 0, None, None)
        else:
            self.call("clEnqueueReadBuffer", self.queue, arguments["out"], 1, c_size_t(0),
                      c_size_t(out.nbytes), out.ctypes, 0, None, None)
        for memory in arguments.values():
            self.call("clReleaseMemObject", memory)
        self.call("clReleaseKernel", kernel)
        return " ".join(f"{word:x}" for word in out)


def run_file(device, source, repeat):
    """Yields each launch's title and words. A title starts with "!" if the words are an error."""
    for options in re.findall(r"^// options:(.*)", source, re.MULTILINE) or [""]:
        try:
            program = device.build(source, options)
        except RuntimeError as error:
            yield f"! build{options}", str(error)
            continue
        for runs, name, parameters in LAUNCHES.findall(source):
            names = {re.findall(r"\w+", each)[-1]: each for each in parameters.split(",")}
            for run in re.findall(r"// run: (.*)", runs):
                title = f"{name} {run}{options}"
                try:
                    outputs = {device.launch(program, name, names, run) for _ in range(repeat)}
                except RuntimeError as error:
                    yield f"! {title}", str(error)
                    continue
                for output in outputs:
                    yield title if len(outputs) == 1 else f"! {title} varies", output


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeat", type=int, default=1)
    parser.add_argument("--save", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()
    device, failed = Device(), False
    for file in arguments.files:
        text = f"# {device.description()}\n"
        for title, words in run_file(device, file.read_text(), arguments.repeat):
            text += f"{title}\n{textwrap.indent(textwrap.fill(words, 98), '  ')}\n"
            if title.startswith("!"):
                failed = True
                print(f"{file.name}: {title}: {words[:500]}", file=sys.stderr)
        if arguments.save:
            (arguments.save / file.with_suffix(".txt").name).write_text(text)
        else:
            print(text, end="", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
