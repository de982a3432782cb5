"""Work-group functions and async copies."""
import numpy as np
import pytest

from devices import Local

PERSONA = "intel-cpu"
TYPES = {"int": np.int32, "ulong": np.uint64, "double": np.float64, "half": np.float16}
UFUNCS = {"add": np.add, "min": np.minimum, "max": np.maximum, "mul": np.multiply,
          "and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor,
          "logical_and": np.logical_and, "logical_or": np.logical_or, "logical_xor": np.logical_xor}
KINDS = "reduce", "scan_inclusive", "scan_exclusive"
EXTENSIONS = [f"CL_DEVICE_EXTENSIONS+={name}" for name in (
    "cl_khr_work_group_uniform_arithmetic", "cl_khr_extended_async_copies",
    "cl_khr_async_work_group_copy_fence", "cl_intel_split_work_group_barrier")]


def operations_on(name):
    return list(UFUNCS)[:10 if name == "int" else 4 if name in ("half", "float", "double") else 7]


def operands(dtype, count):
    """Their sums and products are exact in any order."""
    rng = np.random.default_rng(2)
    if np.issubdtype(dtype, np.floating):
        return rng.choice([-1, 1], count).astype(dtype) * np.resize(dtype([2, 1, 0.5]), count)
    values = np.frombuffer(rng.bytes(count * dtype().itemsize), dtype) | dtype(1)
    values[11::13] = 0
    return values


def collective(kind, operation, values):
    dtype = values.dtype.type
    if np.issubdtype(dtype, np.floating):
        lowest, highest = -np.inf, np.inf
    else:
        lowest, highest = np.iinfo(dtype).min, np.iinfo(dtype).max
    identities = {"min": highest, "max": lowest, "mul": 1, "logical_and": 1,
                  "and": -1 if lowest < 0 else highest}
    scan = UFUNCS[operation].accumulate(values, dtype=bool if "logical" in operation else dtype)
    if kind == "scan_exclusive":
        return np.insert(scan[:-1].astype(dtype), 0, dtype(identities.get(operation, 0)))
    return (np.full_like(scan, scan[-1]) if kind == "reduce" else scan).astype(dtype)


@pytest.mark.parametrize("name, strict", [*((name, False) for name in TYPES), ("int", True)])
def test_reductions_and_scans(device, name, strict):
    functions = [(kind, operation) for kind in KINDS for operation in operations_on(name)]
    source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    source += f"kernel void k(global {name}* in, global {name}* out) {{ int i = get_global_id(0);"
    for row, (kind, operation) in enumerate(functions):
        source += f"out[{row} * get_global_size(0) + i] = work_group_{kind}_{operation}(in[i]);\n"
    values = operands(TYPES[name], 607)
    out = device(PERSONA, strict, sets=EXTENSIONS).build(source + "}", "-cl-std=CL3.0").run(
        "k", 607, 300, values, np.zeros((len(functions), 607), values.dtype))[1]
    for row, function in zip(out, functions):
        expected = [collective(*function, group) for group in np.split(values, [300, 600])]
        assert (row == np.concatenate(expected)).all(), function


SOURCE = """
kernel void votes(global long* out) {
  long i = get_global_linear_id();
  out += 6 * i;
  out[0] = work_group_broadcast(-i, 2, 3, 4);
  out[1] = work_group_broadcast((float)i, 6, 0, 1);
  out[2] = work_group_all(i != 17) != 0;
  out[3] = work_group_all(i + 2) != 0;
  out[4] = work_group_any(i == 17 ? 256 : 0) != 0;
  out[5] = work_group_any(i < 0) != 0;
}

kernel void doubled(global const float3* in, global float3* out, local float3* tile, int count) {
  event_t event = async_work_group_copy(tile, in + get_group_id(0) * count, count, 0);
  wait_group_events(1, &event);
  for (int i = get_local_id(0); i < count; i += get_local_size(0)) tile[i] *= 2;
  barrier(CLK_LOCAL_MEM_FENCE);
  event = async_work_group_copy(out + get_group_id(0) * count, tile, count, 0);
  wait_group_events(1, &event);
}

kernel void strided(global const short* in, global short* out, int stride) {
  local short tile[20];
  event_t event = async_work_group_strided_copy(tile, in, 10, stride, 0);
  event = async_work_group_strided_copy(tile + 10, in + 1, 10, 1, event);
  wait_group_events(1, &event);
  event = async_work_group_strided_copy(out, tile, 20, 2, 0);
  wait_group_events(1, &event);
}

kernel void blocks(global const uchar* in, global uchar* out) {
  local uchar tile[3 * 25];
  event_t event = async_work_group_copy_3D3D(tile, 1, in, 7, 3, 4, 3, 2, 6, 30, 4, 12, 0);
  async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE);
  event = async_work_group_copy_2D2D(out, 1, tile, 1, 3, 4, 6, 4, 5, event);
  wait_group_events(1, &event);
}

kernel void split(global int* x) {
  local int tile[300];
  int i = get_local_id(0);
  tile[i] = x[i];
  intel_work_group_barrier_arrive(CLK_LOCAL_MEM_FENCE);
  x[i] *= 1000;
  intel_work_group_barrier_wait(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
  x[i] += tile[299 - i];
}

kernel void overrun(global const int* in, global int* out, ulong count) {
  local int tile[8];
  event_t event = async_work_group_copy(tile, in - 2, count, 0);
  wait_group_events(1, &event);
  out[get_local_id(0)] = tile[get_local_id(0)];
}
"""


@pytest.fixture(scope="module", params=[False, True], ids=["plain", "strict"])
def program(device, request):
    return device(PERSONA, request.param, sets=EXTENSIONS).build(SOURCE, "-cl-std=CL3.0")


def test_broadcasts_and_votes(program):
    out = program.run("votes", (7, 5, 12), (7, 5, 6), np.zeros((2, 210, 6), np.int64))[0]
    assert (out[0] == [-163, 41, 0, 1, 1, 0]).all()
    assert (out[1] == [-373, 251, 1, 1, 0, 0]).all()


def test_a_split_barrier(program):
    values = np.arange(300, dtype=np.int32)
    assert (program.run("split", 300, 300, values)[0] == 1000 * values + values[::-1]).all()


def test_async_copies_of_3_component_vectors(program):
    values = np.arange(3 * 333 * 4, dtype=np.float32).reshape(-1, 4)
    out = program.run("doubled", 600, 200, values, np.zeros_like(values), Local(333 * 16),
                      np.int32(333))[1]
    assert (out[:, :3] == 2 * values[:, :3]).all()


def test_strided_copies(program):
    values = np.arange(100, 130, dtype=np.int16)
    out = program.run("strided", 3, 3, values, np.zeros(40, np.int16), np.int32(3))[1]
    assert out[::2].tolist() == [*values[::3], *values[1:11]]
    assert not out[1::2].any()


def test_copies_of_blocks(program):
    values = np.arange(180, dtype=np.uint8).reshape(2, 5, 6, 3)
    out = program.run("blocks", 4, 4, values, np.zeros((6, 5, 3), np.uint8))[1]
    assert (out[:, 1:] == values[:, 1:4, 1:5].reshape(6, 4, 3)).all()
    assert not out[:, 0].any()


def test_a_copy_out_of_bounds_is_told_and_ends(device):
    result = device(PERSONA, sets=EXTENSIONS).build(SOURCE, "-cl-std=CL3.0").run(
        "overrun", 8, 8, np.int32([1, 2, 3, 4]), np.ones(8, np.int32), np.uint64(1 << 62),
        check=False)
    assert result[1].tolist() == [0, 0, 1, 2, 3, 4, 0, 0]
    assert "out of bounds" in result.errors
