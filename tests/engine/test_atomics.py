"""Atomic functions. The work-items of one sub-group take effect in the order of their ids."""
import operator

import numpy as np
import pytest

from devices import Buffer

PERSONA = "intel-cpu"
TYPES = {"int": np.int32, "uint": np.uint32, "long": np.int64, "ulong": np.uint64}
FLOATS = {"float": np.float32, "double": np.float64, "half": np.float16}
PRAGMAS = "".join(f"#pragma OPENCL EXTENSION cl_khr_{name} : enable\n"
                  for name in ("int64_base_atomics", "int64_extended_atomics", "fp16"))
OPERATIONS = {"add": operator.add, "sub": operator.sub, "min": min, "max": max,
              "and": operator.and_, "or": operator.or_, "xor": operator.xor}
ITEMS = 16


def operands(dtype, count):
    if np.issubdtype(dtype, np.floating):
        return np.random.default_rng(1).uniform(-9, 9, count).astype(dtype)
    return np.frombuffer(np.random.default_rng(1).bytes(count * dtype().itemsize), dtype)


def check_calls(gpu, dtype, name, cell, space, calls, options=""):
    """`calls` maps a call on `p` and `v` to a function that gives what it leaves in memory."""
    lines = "".join(f"p = cells + {index}; before[{index * ITEMS} + id] = {call};\n"
                    for index, call in enumerate(calls))
    copy = "if (id == 0) for (int i = 0; i < N; ++i) {}; barrier(3);"
    source = f"""{PRAGMAS}
        #define N {len(calls)}
        kernel void k(global {name}* memory, global {name}* values, global {name}* before) {{
          local {name} in_local[N];
          int id = get_global_id(0);
          {space} {name}* plain = {"memory" if space == "global" else "in_local"};
          volatile {space} {cell} *cells = (volatile {space} {cell}*)plain, *p;
          {name} v = values[id];
          {copy.format("plain[i] = memory[i]")}
          {lines}
          barrier(3);
          {copy.format("memory[i] = plain[i]")}
        }}"""
    values = operands(dtype, ITEMS)
    start = np.full(len(calls), values[3])
    result = gpu.build(source, options).run("k", ITEMS, ITEMS, start, values,
                                            np.zeros((len(calls), ITEMS), dtype))
    for index, (call, function) in enumerate(calls.items()):
        history = [start[index]]
        with np.errstate(over="ignore"):
            for value in values:
                history.append(dtype(function(history[-1], value)))
        assert [*result[2][index], result[0][index]] == history, call


@pytest.mark.parametrize("name, prefix, space", [
    ("int", "atomic", "global"), ("uint", "atomic", "local"), ("uint", "atom", "global"),
    ("long", "atom", "local"), ("ulong", "atom", "global")])
def test_functions_of_opencl_1(device, name, prefix, space):
    dtype = TYPES[name]
    calls = {f"{prefix}_{key}(p, v)": function for key, function in OPERATIONS.items()}
    calls[f"{prefix}_xchg(p, v)"] = lambda held, value: value
    calls[f"{prefix}_inc(p)"] = lambda held, value: held + dtype(1)
    calls[f"{prefix}_dec(p)"] = lambda held, value: held - dtype(1)
    calls[f"{prefix}_cmpxchg(p, v, ~v)"] = lambda held, value: ~value if held == value else held
    check_calls(device(PERSONA), dtype, name, name, space, calls)


@pytest.mark.parametrize("name, space", [
    ("int", "local"), ("uint", "global"), ("long", "global"), ("ulong", "local"),
    ("float", "global"), ("double", "local"), ("half", "global")])
def test_functions_of_opencl_2(device, name, space):
    calls = {}
    for suffix, order in ("", ""), ("_explicit", ", memory_order_relaxed, memory_scope_device"):
        for key in OPERATIONS if name in TYPES else ("add", "sub", "min", "max"):
            calls[f"atomic_fetch_{key}{suffix}(p, v{order})"] = OPERATIONS[key]
        calls[f"atomic_exchange{suffix}(p, v{order})"] = lambda held, value: value
        calls[f"atomic_load{suffix}(p{order})"] = lambda held, value: held
    check_calls(device(PERSONA), {**TYPES, **FLOATS}[name], name, f"atomic_{name}", space, calls,
                "-cl-std=CL2.0" if space == "local" else "-cl-std=CL3.0")


def test_a_float_atomic_that_the_device_lacks_is_refused(device):
    source = PRAGMAS + "kernel void k(global atomic_half* p) { atomic_fetch_%s(p, (half)1); }"
    gpu = device("intel-lunar-lake")
    assert gpu.build(source % "max", "-cl-std=CL3.0").run("k", 1, 1, np.float16([0]))[0] == 1
    with pytest.raises(AssertionError, match="call to .atomic_fetch_add"):
        gpu.build(source % "add", "-cl-std=CL3.0")


SOURCE = PRAGMAS + """
kernel void exchanges(global atomic_long* cells, global long* out) {
  long expected = 1L << 40;
  atomic_init(cells, 7);
  out[0] = atomic_compare_exchange_strong(cells, &expected, 8);
  out[1] = expected;
  out[2] = atomic_compare_exchange_weak_explicit(cells, &expected, -9, memory_order_acq_rel,
                                                 memory_order_relaxed, memory_scope_device);
  out[3] = expected;
  atomic_store(cells + 1, 1L << 50);
  global atomic_flag* flag = (global atomic_flag*)(cells + 2);
  out[4] = atomic_flag_test_and_set(flag);
  out[5] = atomic_flag_test_and_set_explicit(flag, memory_order_acquire);
  atomic_flag_clear(flag);
  out[6] = atomic_flag_test_and_set(flag);
}

kernel void zeros_and_nans(global atomic_float* cells) {
  atomic_fetch_min(cells, -0.0f);
  atomic_fetch_max(cells + 1, 0.0f);
  atomic_fetch_min(cells + 2, 3.0f);
  atomic_fetch_max(cells + 3, NAN);
}

kernel void tickets(global uint* counters, global uint* tickets) {
  size_t id = get_global_id(0);
  tickets[id] = atomic_inc(counters);
  atomic_add(counters + 1 + id % 3, 2);
}

kernel void locked(global atomic_int* lock, global int* count) {
  if (get_local_id(0) != 0) return;
  while (atomic_exchange_explicit(lock, 1, memory_order_acquire)) {}
  ++*count;
  atomic_store_explicit(lock, 0, memory_order_release);
}

kernel void misaligned(global uchar* bytes) { atomic_add((global uint*)(bytes + 1), 0x101); }

kernel void beyond(global int* cells, global int* before) {
  before[get_global_id(0)] = atomic_add(cells + get_global_id(0), 1);
}
"""


@pytest.fixture(scope="module")
def program(device):
    return device(PERSONA).build(SOURCE, "-cl-std=CL3.0")


def test_compare_exchange_store_and_flags(program):
    cells, out = program.run("exchanges", 1, 1, np.zeros(3, np.int64), np.zeros(7, np.int64)).arrays
    assert cells[:2].tolist() == [-9, 1 << 50]
    assert out.tolist() == [0, 7, 1, 7, 0, 1, 0]


def test_minimum_and_maximum_order_zeros_and_prefer_numbers(program):
    result = program.run("zeros_and_nans", 1, 1, np.float32([0.0, -0.0, np.nan, 4]))
    assert result[0].tobytes() == np.float32([-0.0, 0.0, 3, 4]).tobytes()


def test_no_update_is_lost_between_work_groups(program):
    items = 3 << 17
    counters, tickets = program.run("tickets", items, 64, np.zeros(4, np.uint32),
                                    np.zeros(items, np.uint32)).arrays
    assert counters.tolist() == [items] + [2 * items // 3] * 3
    assert (np.sort(tickets) == np.arange(items)).all()


def test_a_lock_between_work_groups(program):
    result = program.run("locked", 5000 * 4, 4, np.zeros(1, np.int32), np.zeros(1, np.int32))
    assert result[1][0] == 5000


def test_a_misaligned_atomic_is_told(program):
    result = program.run("misaligned", 64, 16, Buffer(np.zeros(8, np.uint8)), check=False)
    assert result[0].tolist() == [0, 64, 64, 0, 0, 0, 0, 0]
    assert "misaligned atomic access to 4 bytes at offset 1" in result.errors


def test_an_atomic_out_of_bounds_gives_0(program):
    result = program.run("beyond", 4, 4, np.int32([5, 6]), np.full(4, -1, np.int32), check=False)
    assert [each.tolist() for each in result.arrays] == [[6, 7], [5, 6, 0, 0]]
    assert "out of bounds" in result.errors


def test_a_function_that_clang_mistakes_for_a_misspelt_type(device):
    program = device("nvidia-h100").build(
        "kernel void k(global atomic_int* cells) { atomic_init(&cells[1], 5); }", "-cl-std=CL3.0")
    assert program.run("k", 1, 1, np.zeros(2, np.int32))[0].tolist() == [0, 5]
