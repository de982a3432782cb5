"""Programs reach the engine from source, binaries, linked units, SPIR-V and the cache."""
import os
import shutil
import subprocess

import numpy as np
import pytest

from devices import Local

ZEROS = np.zeros(4, np.int32)
SQUARES = "kernel void k(global int* x) { int i = get_global_id(0); x[i] = i * i + BIAS; }"


def first_row(program, kernel="k", items=4):
    return program.run(kernel, items, items, ZEROS)[0].tolist()


def test_a_binary_runs_with_the_options_that_it_was_built_with(device):
    gpu = device("nvidia-h100")
    assert first_row(gpu.load(gpu.build(SQUARES, "-DBIAS=5").binary())) == [5, 6, 9, 14]


def test_a_binary_runs_what_it_included_after_the_files_have_changed(device, tmp_path):
    header = tmp_path / "k.h"
    header.write_text("#define TURNS 3\n#undef M_PI\nconstant int M_PI = 3;\n")
    gpu = device("nvidia-h100")
    binary = gpu.build("""
        #pragma OPENCL EXTENSION cl_khr_fp64 : enable
        enum { twice = 1 };
        #include "k.h"
        #define twice twice * 2
        #define SAME(a, b) ((a) == (b))
        kernel void k(global int* x) {
          #pragma unroll TURNS
          for (int i = 0; i < TURNS; ++i) if SAME(i, 1) x[i] = M_PI; else x[i] = twice + MORE;
          x[3] = sizeof(sqrt(2.0));
        }""", f"-I{tmp_path} -DMORE=10 -Werror").binary()
    header.write_text("#error changed")
    assert first_row(gpu.load(binary), items=1) == [12, 3, 12, 8]


UNITS = ["""
    extern constant int table[2];
    int scaled(int);
    static int own(void) { return 100; }
    kernel void k(global int* x) { x[0] = scaled(table[1]); x[1] = own(); }""", """
    constant int table[2] = {6, 7};
    static int own(void) { return 3; }
    int scaled(int a) { return a * own(); }"""]


@pytest.mark.parametrize("persona", ["nvidia-h100", "intel-iris-xe"])
def test_linked_units_share_what_they_export_and_nothing_else(device, persona):
    gpu = device(persona)
    program = gpu.link(UNITS)
    assert first_row(program, items=1) == [21, 100, 0, 0]
    assert first_row(gpu.load(program.binary()), items=1) == [21, 100, 0, 0]


def test_a_library_is_linked_into_a_program_that_runs(device):
    program = device("intel-iris-xe").link(UNITS[:1], library=UNITS[1:])
    assert first_row(program, items=1) == [21, 100, 0, 0]


def spirv_of(source, folder):
    translator = next(name for version in range(14, 31)
                      if shutil.which(name := f"llvm-spirv-{version}"))
    subprocess.run([translator.replace("llvm-spirv", "clang"), "-c", "-emit-llvm", "-target",
                    "spir64", "-x", "cl", "-cl-std=CL2.0", "-O0", "-o", folder / "k.bc", "-"],
                   input=source, text=True, check=True)
    subprocess.run([translator, "--spirv-max-version=1.2", folder / "k.bc", "-o", folder / "k.spv"],
                   check=True)
    return (folder / "k.spv").read_bytes()


def test_spirv_runs_with_its_builtins_structs_and_local_memory(device, tmp_path):
    gpu = device("intel-iris-xe")
    program = gpu.build(spirv_of("""
        typedef struct { char tag; int4 values; } Pair;
        constant int weights[] = {1, 10, 100, 1000};
        kernel void k(global int* x, Pair pair, local int* scratch) {
          local int total;
          size_t i = get_local_id(0);
          if (i == 0) total = 0;
          scratch[i] = weights[i] * pair.values.y;
          barrier(CLK_LOCAL_MEM_FENCE);
          atomic_add(&total, scratch[3 - i]);
          barrier(CLK_LOCAL_MEM_FENCE);
          x[i] = total + convert_int_rte(sqrt(16.0f * i * i)) + work_group_reduce_max((int)i);
        }""", tmp_path))
    pair = np.array([0, 0, 0, 0, 1, 2, 3, 4], np.int32).tobytes()
    for each in (program, gpu.load(program.binary())):
        assert each.run("k", 4, 4, ZEROS, pair, Local(16))[0].tolist() == [2225, 2229, 2233, 2237]


def test_clang_runs_once_and_the_cache_then_has_the_code(device, tmp_path):
    clang = shutil.which(os.environ.get("CLPERSONA_CLANG", "clang"))
    wrapper, runs = tmp_path / "clang", tmp_path / "clang.runs"
    wrapper.write_text(f'#!/bin/sh\necho >>"$0.runs"\nexec {clang} "$@"\n')
    wrapper.chmod(0o755)
    gpu = device("nvidia-h100", env={"CLPERSONA_CLANG": str(wrapper),
                                     "CLPERSONA_CACHE_DIR": str(tmp_path / "cache")})
    source = "kernel void k(global int* x) { local int a[4]; a[x[0]] = 7; x[1] = a[x[2]]; }"
    binary = gpu.build(source).binary()

    def runs_of_clang():
        assert first_row(gpu.load(binary), items=1) == [0, 7, 0, 0]
        return len(runs.read_text())

    assert runs_of_clang() == 1
    (entry,) = tmp_path.glob("cache/programs/*/*")
    good = entry.read_bytes()
    entry.write_bytes(good[:-9] + bytes([good[-9] ^ 1]) + good[-8:])
    assert runs_of_clang() == 2 and entry.read_bytes() == good


def test_a_kernel_may_have_a_name_like_those_that_clang_gives_to_blocks(device):
    program = device("amd-rx7900xtx").build(
        "kernel void __my_block_invoke_kernel(global int* x) { x[0] = 5; }")
    assert first_row(program, "__my_block_invoke_kernel", 1) == [5, 0, 0, 0]


def test_volatile_before_a_bracket_is_a_qualifier(device):
    program = device("nvidia-h100").build("""
        kernel void k(global int* x) {
          local int a[2][4];
          local int volatile (*r)[4] = a;
          size_t i = get_local_id(0);
          r[1][i] = i + 1;
          barrier(CLK_LOCAL_MEM_FENCE);
          x[i] = r[1][3 - i];
        }""")
    assert first_row(program) == [4, 3, 2, 1]


@pytest.mark.parametrize("persona, attribute, width", [
    ("qualcomm-adreno650", 'qcom_reqd_sub_group_size("half")', 64),
    ("qualcomm-adreno650", 'qcom_reqd_sub_group_size("full")', 128),
    ("intel-iris-xe", "intel_reqd_sub_group_size(8)", 8),
    ("intel-iris-xe", "intel_reqd_sub_group_size(16)", 16),
    ("amd-rx7900xtx", "intel_reqd_sub_group_size(16)", 32),
    ("amd-rx7900xtx", 'qcom_reqd_sub_group_size("half")', 32)])
def test_a_device_obeys_only_its_own_attribute_for_the_sub_group_size(
        device, persona, attribute, width):
    program = device(persona).build("""
        #pragma OPENCL EXTENSION cl_khr_subgroups : enable
        __attribute__((%s)) kernel void k(global int* x) {
          int lanes = sub_group_reduce_add(1);
          if (get_local_id(0) == 0) vstore2((int2)(get_max_sub_group_size(), lanes), 0, x);
        }""" % attribute, "-cl-std=CL2.0")
    assert first_row(program, items=256) == [width, width, 0, 0]
