"""Every overload that clang's header declares among the math, common, geometric and relational
functions runs, and agrees with the scalar one. test_math.py checks the values themselves."""
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from test_math import PERSONA, TYPES

SECTIONS = [("Math functions", "Integer Functions"), ("Common Functions", "Vector Data Load")]
NOT_BY_COMPONENT = re.compile(r"(fast_)?(length|distance|normalize)|dot|cross|any|all")
ITEMS = 16
TYPE = re.compile(r"(?:__(\w+) )?([a-z]+)(\d*) ?(\*?)")


class Type(NamedTuple):
    space: str
    scalar: str
    width: str
    is_pointer: bool

    @classmethod
    def parse(cls, text):
        space, scalar, width, star = TYPE.match(text.strip()).groups("")
        return cls(space, scalar, width, bool(star))

    @property
    def name(self):
        return self.scalar + self.width


@pytest.fixture(scope="module")
def overloads(private_environment):
    """The name, the result and the parameters of each."""
    names = [os.environ.get("CLPERSONA_CLANG", "clang"), *(f"clang-{n}" for n in range(14, 30))]
    folder = subprocess.check_output([next(filter(shutil.which, names)), "-print-resource-dir"],
                                     text=True)
    header = Path(folder.strip(), "include", "opencl-c.h").read_text()
    text = "".join(header[header.index(start):header.index(end)] for start, end in SECTIONS)
    declarations = re.findall(r"^(\w+) +__ovld +(?:__\w+ +)*(\w+) *\((.*)\);", text, re.M)
    assert len(declarations) == text.count("__ovld")
    return [(name, Type.parse(result), [*map(Type.parse, parameters.split(","))])
            for result, name, parameters in declarations]


def inputs():
    """Row n serves parameter n. The last has only 0 and -1, so select agrees at all widths."""
    random = np.random.default_rng(1)
    values = random.choice([-1, 1, 1], (3, 2 * ITEMS)) * random.uniform(0.1, 4, (3, 2 * ITEMS))
    integers = np.int64([values[0], values[1], -1 * (values[2] < 0)])
    return [(values if np.dtype(dtype).kind == "f" else integers).astype(dtype)
            for dtype in TYPES.values()]


def call(index, name, result, parameters):
    """Work-item i passes the numbers from i onward. Each result has a row of 16 doubles."""
    def store(value, type, row):
        place = f"out + {(2 * index + row) * ITEMS * 16} + 16 * id"
        return f"*(global double{type.width}*)({place}) = convert_double{type.width}({value});"

    arguments = [f"{type.name}_{type.space}" if type.is_pointer else f"{type.name}_{row}"
                 for row, type in enumerate(parameters)]
    text = store(f"{name}({', '.join(arguments)})", result, 0)
    return text + store("*" + arguments[-1], parameters[-1], 1) * parameters[-1].is_pointer


def variables(type):
    name, scalar = type.name, type.scalar
    if type.is_pointer:
        return {"global": f"global {name}* {name}_global = (global {name}*)(spare + 16 * id);",
                "local": f"local {name}* {name}_local = (local {name}*)(shared + id);",
                "private": f"private {name}* {name}_private = (private {name}*)&own;",
                "": f"{name}* {name}_ = ({name}*)(spare + 16 * id);"}[type.space]
    load = f"vload{type.width}(0, %s)" if type.width else "*(%s)"
    return "".join(f"{name} {name}_{row} = {load % f'{scalar}s + {2 * ITEMS * row} + id'};"
                   for row in range(3))


def run_all(gpu, overloads, options):
    used = sorted({variables(type) for _, _, parameters in overloads for type in parameters})
    calls = "\n".join(call(index, *overload) for index, overload in enumerate(overloads))
    program = gpu.build(f"""
        #pragma OPENCL EXTENSION cl_khr_fp16 : enable
        kernel void k(global double* out, global double* spare,
                      {", ".join(f"global {scalar}* {scalar}s" for scalar in TYPES)}) {{
          size_t id = get_global_id(0);
          local double16 shared[{ITEMS}];
          double16 own;
          {"".join(used)}
          {calls}
        }}""", options)
    out = np.zeros((len(overloads), 2, ITEMS, 16))
    return program.run("k", ITEMS, ITEMS, out, np.zeros(ITEMS * 16), *inputs())[0]


@pytest.mark.parametrize("standard", ["CL1.2", "CL2.0"])
def test_overloads_agree_with_the_scalar_one(device, overloads, standard):
    def is_generic(type):
        return type.is_pointer and not type.space

    chosen = [overload for overload in overloads
              if is_generic(overload[2][-1]) == (standard == "CL2.0")]
    assert len(chosen) > 100
    scalar_results = {}
    results = run_all(device(PERSONA), chosen, f"-cl-std={standard}")
    for (name, result, parameters), values in sorted(zip(chosen, results),
                                                     key=lambda pair: pair[0][1].width):
        if NOT_BY_COMPONENT.fullmatch(name):
            continue
        scalar = scalar_results.setdefault((name, *(type.scalar for type in parameters)),
                                           values[..., 0])
        if result.width and (name.startswith("is") or name == "signbit"):
            scalar = -scalar
        # A scalar among vectors is the same for all components, so only the first compares.
        is_mixed = any(type.width != result.width for type in parameters)
        for component in range(1 if is_mixed else int(result.width or 1)):
            assert np.array_equal(values[:, :ITEMS - component, component], scalar[:, component:],
                                  equal_nan=True), (name, parameters, component)
