"""Builds standard input with the options given, and prints the code and the log.

It uses no cache of its own. Steps: --save FILE keeps the binary, --load FILE builds one.
"""
import sys
from pathlib import Path

import pyopencl as cl

arguments = sys.argv[1:]
device = next(found for platform in cl.get_platforms() for found in platform.get_devices())
context = cl.Context([device])
try:
    if arguments[:1] == ["--load"]:
        program = cl._cl._Program(context, [device], [Path(arguments[1]).read_bytes()])
    else:
        program = cl._cl._Program(context, sys.stdin.read())
except cl.Error as error:
    sys.exit(print(error.code))
try:
    program._build(options=b"" if arguments[:1] in (["--load"], ["--save"])
                   else " ".join(arguments).encode())
    print(0, *(kernel.function_name for kernel in program.all_kernels()))
    if arguments[:1] == ["--save"]:
        Path(arguments[1]).write_bytes(program.get_info(cl.program_info.BINARIES)[0])
except cl.Error as error:
    print(error.code)
print(program.get_build_info(device, cl.program_build_info.LOG))
