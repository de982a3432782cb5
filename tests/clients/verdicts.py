"""Builds each case of the named files of tests/corpus, and prints what the driver says as JSON.

A case starts with a line "//// NAME | OPTIONS | EXPECTED", and is built once for each set of
options between slashes. EXPECTED is "builds" or "refused" if the specification or every real driver
says so, or the compiler fact or extension that decides, or else "unknown". A line "// another unit"
divides a case into units, which are compiled and linked.
"""
import json
import re
import sys
from pathlib import Path

import pyopencl as cl

KERNEL = "#define KERNEL kernel void k(global int* x, global float* f)\n"
ARGUMENT_QUERIES = ["NAME", "TYPE_NAME", "ADDRESS_QUALIFIER", "ACCESS_QUALIFIER", "TYPE_QUALIFIER"]
GROUP_QUERIES = ["LOCAL_MEM_SIZE", "COMPILE_WORK_GROUP_SIZE"]


def cases(path):
    parts = re.split(r"^//// (.*)\n", Path(path).read_text(), flags=re.MULTILINE)
    for heading, source in zip(parts[1::2], parts[2::2]):
        name, option_sets, expected = (cell.strip() for cell in heading.split("|"))
        for options in option_sets.split("/"):
            yield name, options.strip(), expected, source.split("// another unit\n")


def answer(query, *arguments):
    try:
        return query(*arguments)
    except cl.Error as error:
        return error.code


def accepted_sizes(kernel, index):
    return [size for size in range(1, 65) if answer(kernel.set_arg, index, bytes(size)) is None]


def argument_answers(kernel, index):
    answers = [kernel.get_arg_info(index, getattr(cl.kernel_arg_info, name))
               for name in ARGUMENT_QUERIES]
    is_value = answers[2] == cl.kernel_arg_address_qualifier.PRIVATE
    return str(answers + (accepted_sizes(kernel, index) if is_value else []))


def kernel_answers(kernel, device, options):
    answers = [kernel.function_name, kernel.num_args, answer(lambda: kernel.attributes)]
    answers += [kernel.get_work_group_info(getattr(cl.kernel_work_group_info, name), device)
                for name in GROUP_QUERIES]
    described = kernel.num_args if "-cl-kernel-arg-info" in options else 0
    return [str(answers)] + [argument_answers(kernel, index) for index in range(described)]


def outcome(context, units, options):
    (device,) = context.devices
    # The low-level class uses no cache, and adds no options.
    programs = [cl._cl._Program(context, KERNEL + unit) for unit in units]
    try:
        if len(programs) == 1:
            program = programs[0]
            program._build(options=options.encode())
        else:
            for part in programs:
                part.compile(options.encode(), None, [])
            program = cl._cl._Program.link(context, programs, b"")
        names = program.get_info(cl.program_info.KERNEL_NAMES).split(";")
        kernels = [kernel_answers(cl.Kernel(program, name), device, options)
                   for name in names if name]
    except cl.Error as error:
        return {"code": error.code}
    variables = answer(program.get_build_info, device,
                       cl.program_build_info.GLOBAL_VARIABLE_TOTAL_SIZE)
    return {"code": 0, "kernels": kernels, "variable bytes": variables}


def main():
    device = next(found for platform in cl.get_platforms() for found in platform.get_devices())
    context = cl.Context([device])
    json.dump([{"case": name, "options": options, "expected": expected,
                **outcome(context, units, options)}
               for path in sys.argv[1:] for name, options, expected, units in cases(path)],
              sys.stdout, indent=1)


main()
