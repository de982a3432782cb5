"""The sub-group functions of Khronos and of Intel."""
import numpy as np
import pytest

from devices import Image
from test_groups import KINDS, PERSONA, collective, operands, operations_on

TYPES = {"char": np.int8, "ushort": np.uint16, "int": np.int32, "uint": np.uint32,
         "long": np.int64, "float": np.float32, "half": np.float16}
ITEMS = 200


def evaluate(gpu, name, width, expressions, values, condition="true"):
    """Two groups evaluate each expression of `x`, `i` and `lane`. They store it as `name`."""
    lines = "".join(f"out[{row * len(values)} + i] = {expression};\n"
                    for row, expression in enumerate(expressions))
    source = f"""#pragma OPENCL EXTENSION cl_khr_fp16 : enable
        __attribute__((intel_reqd_sub_group_size({width})))
        kernel void k(global {name}* in, global {name}* out) {{
          uint i = get_global_id(0), lane = get_sub_group_local_id();
          {name} x = in[i];
          if ({condition}) {{ {lines} }}
        }}"""
    out = np.zeros((len(expressions), len(values)), values.dtype)
    out = gpu.build(source, "-cl-std=CL3.0").run("k", len(values), ITEMS, values, out)[1]
    return dict(zip(expressions, out))


def sub_groups(width, items):
    """The global ids in each sub-group."""
    return [ids for group in np.split(np.arange(items), [ITEMS]) if len(group)
            for ids in np.split(group, range(width, len(group), width))]


@pytest.mark.parametrize("width", [4, 64])
def test_queries(device, width):
    names = ["get_sub_group_id()", "lane", "get_sub_group_size()", "get_max_sub_group_size()",
             "get_num_sub_groups()", "get_enqueued_num_sub_groups()"]
    out = evaluate(device(PERSONA), "uint", width, names, np.zeros(ITEMS + 70, np.uint32))
    for ids in sub_groups(width, ITEMS + 70):
        count = -(-(ITEMS if ids[0] < ITEMS else 70) // width)
        expected = [ids % ITEMS // width, ids - ids[0], len(ids), width, count, -(-ITEMS // width)]
        for name, value in zip(names, expected):
            assert (out[name][ids] == value).all(), name


@pytest.mark.parametrize("name, width, strict", [
    ("char", 8, False), ("ushort", 16, False), ("int", 64, False), ("long", 32, True),
    ("half", 4, False)])
def test_arithmetic_among_active_work_items(device, name, width, strict):
    functions = {f"sub_group_non_uniform_{kind}_{operation}(x)": (kind, operation, width)
                 for kind in KINDS for operation in operations_on(name)}
    functions.update({f"sub_group_clustered_reduce_{operation}(x, 4)": ("reduce", operation, 4)
                      for operation in operations_on(name)})
    values = operands(TYPES[name], ITEMS + 30)
    out = evaluate(device(PERSONA, strict), name, width, list(functions), values, "i % 3 != 0")
    for expression, (kind, operation, size) in functions.items():
        for ids in sub_groups(size, len(values)):
            ids = ids[ids % 3 != 0]
            expected = collective(kind, operation, values[ids])
            assert (out[expression][ids] == expected).all(), expression


@pytest.mark.parametrize("name, prefix, strict", [("float", "", True), ("char", "intel_", False)])
def test_arithmetic_among_all_work_items(device, name, prefix, strict):
    functions = {f"{prefix}sub_group_{kind}_{operation}(x)": (kind, operation)
                 for kind in KINDS for operation in ("add", "min", "max")}
    values = operands(TYPES[name], ITEMS + 30)
    out = evaluate(device(PERSONA, strict), name, 32, list(functions), values)
    for expression, function in functions.items():
        for ids in sub_groups(32, len(values)):
            assert (out[expression][ids] == collective(*function, values[ids])).all(), expression


@pytest.mark.parametrize("name, width, strict", [("ushort", 8, False), ("long", 64, True)])
def test_shuffles(device, name, width, strict):
    """A lane beyond the sub-group wraps around, and one that is missing gives 0."""
    lane = np.arange(width)
    sources = {
        "sub_group_broadcast(x, 3)": 3 + 0 * lane,
        "sub_group_non_uniform_broadcast(x, 5)": 5 + 0 * lane,
        "sub_group_broadcast_first(x)": 0 * lane,
        "sub_group_shuffle(x, lane * 3)": lane * 3,
        "sub_group_shuffle_xor(x, 5)": lane ^ 5,
        "sub_group_shuffle_up(x, 2)": lane - 2,
        "sub_group_shuffle_down(x, lane % 3)": lane + lane % 3,
        "sub_group_rotate(x, -3)": lane - 3,
        "sub_group_clustered_rotate(x, 7, 4)": lane // 4 * 4 + (lane + 7) % 4,
        "intel_sub_group_shuffle(x, lane / 2)": lane // 2,
        "intel_sub_group_shuffle_xor(x, 1)": lane ^ 1,
    }
    down, up = (f"intel_sub_group_shuffle_{way}(x, ({name})~x, 3)" for way in ("down", "up"))
    vector = f"sub_group_broadcast(({name}3)(1, x, 2), 1).y"
    values = operands(TYPES[name], ITEMS + 30)
    out = evaluate(device(PERSONA, strict), name, width, [*sources, down, up, vector], values)
    for ids in sub_groups(width, len(values)):
        first, second = (np.pad(each[ids], (0, width - len(ids))) for each in (values, ~values))
        expected = {key: first[source % width] for key, source in sources.items()}
        both = np.concatenate([first, second])
        expected.update({down: both[lane + 3], up: both[lane + width - 3],
                         vector: first[1 + 0 * lane]})
        for expression, row in expected.items():
            assert (out[expression][ids] == row[:len(ids)]).all(), expression


@pytest.mark.parametrize("width, strict", [(8, True), (64, False)])
def test_votes_and_ballots(device, width, strict):
    def ones(bits):
        return bin(bits).count("1")

    pattern = "(uint4)(0x9ABCDEF4, 0x12345678, -1, -1)"
    bits = 0x123456789ABCDEF4 % (1 << width)
    expected = {
        "as_ulong2(sub_group_ballot(x & 2)).x":
            lambda lane, xs: sum(1 << each for each, x in xs.items() if x & 2),
        "as_ulong2(sub_group_ballot(1)).y": lambda lane, xs: 0,
        "sub_group_elect() != 0": lambda lane, xs: lane == min(xs),
        "sub_group_broadcast_first(lane)": lambda lane, xs: min(xs),
        "sub_group_non_uniform_all(x & 14) != 0": lambda lane, xs: all(x & 14 for x in xs.values()),
        "sub_group_non_uniform_any(x == 0) != 0": lambda lane, xs: 0 in xs.values(),
        "sub_group_non_uniform_all_equal(i % 3 ? 0.0f : 1.0f) != 0": lambda lane, xs: 1,
        "sub_group_non_uniform_all_equal(lane) != 0": lambda lane, xs: len(xs) == 1,
        "sub_group_non_uniform_all_equal(NAN) != 0": lambda lane, xs: 0,
        f"sub_group_inverse_ballot({pattern}) != 0": lambda lane, xs: bits >> lane & 1,
        f"sub_group_ballot_bit_extract({pattern}, lane ^ 1) != 0":
            lambda lane, xs: bits >> (lane ^ 1) & 1,
        f"sub_group_ballot_bit_count({pattern})": lambda lane, xs: ones(bits),
        f"sub_group_ballot_inclusive_scan({pattern})": lambda lane, xs: ones(bits % (2 << lane)),
        f"sub_group_ballot_exclusive_scan({pattern})": lambda lane, xs: ones(bits % (1 << lane)),
        f"sub_group_ballot_find_lsb({pattern})": lambda lane, xs: 2,
        f"sub_group_ballot_find_msb({pattern})": lambda lane, xs: bits.bit_length() - 1,
        "as_ulong2(get_sub_group_eq_mask()).x": lambda lane, xs: 1 << lane,
        "as_ulong2(get_sub_group_lt_mask()).x": lambda lane, xs: (1 << lane) - 1,
        "as_ulong2(get_sub_group_le_mask()).x": lambda lane, xs: (2 << lane) - 1,
        "as_ulong2(get_sub_group_ge_mask()).x": lambda lane, xs: (1 << width) - (1 << lane),
        "as_ulong2(get_sub_group_gt_mask()).x": lambda lane, xs: (1 << width) - (2 << lane),
    }
    values = operands(np.uint64, ITEMS + 30)
    out = evaluate(device(PERSONA, strict), "ulong", width, list(expected), values, "i % 3 != 0")
    for ids in sub_groups(width, len(values)):
        active = {int(i - ids[0]): int(values[i]) for i in ids if i % 3 != 0}
        for expression, function in expected.items():
            assert [int(out[expression][ids[0] + lane]) for lane in active] == [
                function(lane, active) for lane in active], expression


BLOCKS = """
#define KERNEL __attribute__((intel_reqd_sub_group_size(8))) kernel void

KERNEL buffers(global uint* words, global uint4* read, global uchar* bytes, global ulong* longs) {
  uint i = get_global_id(0), group = get_sub_group_id();
  local ulong shared[32] __attribute__((aligned(16)));
  read[i] = intel_sub_group_block_read4(words + 1 + 32 * group);
  intel_sub_group_block_write_uc2(bytes + 16 * group, (uchar2)(i, 100 + i));
  intel_sub_group_block_write_ul2(shared + 16 * group, (ulong2)(i, -(ulong)i));
  barrier(CLK_LOCAL_MEM_FENCE);
  longs[i] = intel_sub_group_block_read_ul(shared + 8 + 16 * (1 - group));
}

KERNEL images(read_only image2d_t in, write_only image2d_t out, global uint4* read,
              global ushort* shorts) {
  uint i = get_global_id(0);
  read[i] = intel_sub_group_block_read4(in, (int2)(-4, -1));
  shorts[i] = intel_sub_group_block_read_us(in, (int2)(3, 1));
  intel_sub_group_block_write2(out, (int2)(8, 1), (uint2)(i + 1));
}

KERNEL misaligned(global uint* words) { intel_sub_group_block_write(words + 1, 5); }
KERNEL partial(global int* x) { if (get_global_id(0) < 5) x[get_global_id(0)] = sub_group_any(1); }
"""


def test_blocks_of_buffers(device):
    words = np.arange(65, dtype=np.uint32)
    _, read, written, longs = device(PERSONA).build(BLOCKS, "-cl-std=CL3.0").run(
        "buffers", 16, 16, words, np.zeros((2, 8, 4), np.uint32), np.zeros((2, 2, 8), np.uint8),
        np.zeros(16, np.int64)).arrays
    ids = np.arange(16).reshape(2, 8)
    assert (read == words[1:].reshape(2, 4, 8).transpose(0, 2, 1)).all()
    assert (written == np.stack([ids, ids + 100], axis=1)).all()
    assert (longs == -ids[::-1].ravel()).all()


def test_blocks_of_images_are_clamped(device):
    pixels = operands(np.uint32, 12).reshape(2, 6)
    _, out, read, shorts = device(PERSONA).build(BLOCKS, "-cl-std=CL3.0").run(
        "images", 8, 8, Image(pixels, "RGBA", "UNORM_INT8", (6, 2)),
        Image(np.zeros_like(pixels), "RGBA", "UNORM_INT8", (6, 2)), np.zeros((8, 4), np.uint32),
        np.zeros(8, np.uint16)).arrays
    assert (read.T == np.pad(pixels, 1, "edge")).all()
    assert shorts.tobytes() == pixels[1].tobytes()[3:19]
    assert out.tolist() == [[0] * 6, [0, 0, 1, 2, 3, 4]]


@pytest.mark.parametrize("kernel, message", [
    ("misaligned", "not aligned to 16 bytes"),
    ("partial", "calls sub_group_any with only 5 of the 8 work-items")])
def test_a_strict_launch_tells_misuse(device, kernel, message):
    program = device(PERSONA, True).build(BLOCKS, "-cl-std=CL3.0")
    assert message in program.run(kernel, 8, 8, np.zeros(9, np.uint32), check=False).errors


def test_qualcomms_shuffles(device):
    source = """kernel void k(global float3* out) {
      float x = get_local_id(0);
      out[get_local_id(0)] = (float3)(
        qcom_sub_group_shuffle_xor(x, 5, CLK_SUB_GROUP_SHUFFLE_WIDTH_WAVE_SIZE_QCOM, 0.0f),
        qcom_sub_group_shuffle_up(x, 1, CLK_SUB_GROUP_SHUFFLE_WIDTH_W4_QCOM, -1.0f),
        qcom_sub_group_shuffle_down(x, 3, CLK_SUB_GROUP_SHUFFLE_WIDTH_W8_QCOM, -2.0f));
    }"""
    out = device("qualcomm-adreno650").build(source, "-cl-std=CL2.0").run(
        "k", 16, 16, np.zeros((16, 4), np.float32))[0]
    assert out[:, :3].tolist() == [[i ^ 5, i - 1 if i % 4 else -1, i + 3 if i % 8 < 5 else -2]
                                   for i in range(16)]


def test_functions_that_are_not_modelled_are_named(device):
    gpu = device("intel-arc-a770")
    program = gpu.build("""kernel void k(read_only image2d_t in, global uint* out) {
        *out = intel_sub_group_media_block_read_ui((int2)(0), 4, 2, in); }""")
    with pytest.raises(AssertionError, match="cannot model: .* intel_sub_group_media_block_read"):
        program.run("k", 8, 8, Image(np.zeros(8, np.uint32), "RGBA", "UNORM_INT8", (4, 2)), None)
    with pytest.raises(AssertionError, match="cannot model: .*_matrix_mad_k32"):
        gpu.build("""kernel void k(global int* x) {
            *x = intel_sub_group_i8_i8_matrix_mad_k32(1, (int8)(2), 3); }""")
