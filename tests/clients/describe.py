"""Builds each source of a JSON list on standard input, and prints what its kernels answer.

The only argument is the build options.
"""
import json
import sys

import pyopencl as cl

device = cl.get_platforms()[0].get_devices()[0]
context = cl.Context([device])


def describe(source):
    program = cl._cl._Program(context, source)
    code, kernels = 0, {}
    try:
        program._build(options=sys.argv[1].encode())
        for name in filter(None, program.get_info(cl.program_info.KERNEL_NAMES).split(";")):
            kernel = cl.Kernel(program, name)
            kernels[name] = {
                "attributes": kernel.attributes,
                "local_bytes": kernel.get_work_group_info(
                    cl.kernel_work_group_info.LOCAL_MEM_SIZE, device)}
    except cl.Error as error:
        code = error.code
    return {"code": code, "kernels": kernels,
            "log": program.get_build_info(device, cl.program_build_info.LOG)}


print(json.dumps([describe(source) for source in json.load(sys.stdin)]))
