"""The integer functions against Python's unbounded integers, and loading and shuffling vectors."""
import itertools
import random

import numpy as np
import pytest

TYPES = {"char": np.int8, "uchar": np.uint8, "short": np.int16, "ushort": np.uint16,
         "int": np.int32, "uint": np.uint32, "long": np.int64, "ulong": np.uint64}
WIDTHS = [2, 3, 4, 8, 16]


def saturated(number, limits):
    return min(max(number, limits.min), limits.max)


def digits(number, limits):
    return format(number % 2**limits.bits, f"0{limits.bits}b")


def rotated(text, count):
    return int(text[count % len(text):] + text[:count % len(text)], 2)


# Each is given the operands and their type's limits. Its result is taken modulo the type's range.
FUNCTIONS = {
    "abs(a)": lambda a, b, c, t: abs(a),
    "abs_diff(a, b)": lambda a, b, c, t: abs(a - b),
    "add_sat(a, b)": lambda a, b, c, t: saturated(a + b, t),
    "sub_sat(a, b)": lambda a, b, c, t: saturated(a - b, t),
    "hadd(a, b)": lambda a, b, c, t: (a + b) // 2,
    "rhadd(a, b)": lambda a, b, c, t: (a + b + 1) // 2,
    "mul_hi(a, b)": lambda a, b, c, t: a * b >> t.bits,
    "mad_hi(a, b, c)": lambda a, b, c, t: (a * b >> t.bits) + c,
    "mad_sat(a, b, c)": lambda a, b, c, t: saturated(a * b + c, t),
    "clz(a)": lambda a, b, c, t: t.bits - len(digits(a, t).lstrip("0")),
    "ctz(a)": lambda a, b, c, t: t.bits - len(digits(a, t).rstrip("0")),
    "popcount(a)": lambda a, b, c, t: digits(a, t).count("1"),
    "rotate(a, b)": lambda a, b, c, t: rotated(digits(a, t), b),
    "bit_reverse(a)": lambda a, b, c, t: int(digits(a, t)[::-1], 2),
}


def kernels_of(name):
    unsigned = "u" + name.removeprefix("u")
    scalars = "".join(f"out[{row} * n + i] = {call};\n" for row, call in enumerate(FUNCTIONS))
    vectors = "".join(f"vstore3(as_{name}3({call}), i, out + {row} * n);\n"
                      for row, call in enumerate(FUNCTIONS))
    moves = "".join(f"vstore{n}(vload{n}(i, in + 1), i, out + {row} * 64 + 2);\n"
                    for row, n in enumerate(WIDTHS))
    return f"""
    kernel void scalar_{name}(global {name}* out, global {name}* in) {{
        size_t i = get_global_id(0), n = get_global_size(0);
        {name} a = in[i], b = in[n + i], c = in[2 * n + i];
        {scalars} }}
    kernel void vector_{name}(global {name}* out, global {name}* in) {{
        size_t i = get_global_id(0), n = 3 * get_global_size(0);
        {name}3 a = vload3(i, in), b = vload3(i, in + n), c = vload3(i, in + 2 * n);
        {vectors} }}
    kernel void fields_{name}(global {name}2* out, global {name}2* in, global uint2* fields) {{
        size_t i = get_global_id(0);
        uint2 f = fields[i];
        out[3 * i] = bitfield_insert(in[0], in[1], f.x, f.y);
        out[3 * i + 1] = as_{name}2(bitfield_extract_signed(in[0], f.x, f.y));
        out[3 * i + 2] = as_{name}2(bitfield_extract_unsigned(in[0], f.x, f.y)); }}
    kernel void move_{name}(global {name}* out, constant {name}* in) {{
        size_t i = get_global_id(0);
        prefetch(out + 1000000, 4);
        {moves} }}
    kernel void shuffle_{name}(global {name}8* out, global {name}16* in, global {unsigned}8* m) {{
        size_t i = get_global_id(0);
        out[3 * i] = shuffle(in[i].s0123, m[i]);
        out[3 * i + 1] = shuffle2(in[i], in[i + 1], m[i]);
        out[3 * i + 2] = shuffle2(in[i].s01, in[i].s23, ({unsigned}8)(3, 2, 1, 0, 4, 9, 14, 99)); }}
    """


UPSAMPLED = [("char", "short"), ("uchar", "ushort"), ("short", "int"), ("ushort", "uint"),
             ("int", "long"), ("uint", "ulong")]
UPSAMPLE = "".join(f"""
    kernel void upsample_{half}(global {whole}2* out, global {half}2* high,
                                global u{half.removeprefix("u")}2* low) {{
        out[0] = upsample(high[0], low[0]); }}""" for half, whole in UPSAMPLED)


@pytest.fixture(scope="module")
def program(device):
    return device("intel-arc-a770").build("".join(map(kernels_of, TYPES)) + UPSAMPLE,
                                          "-cl-std=CL3.0")


def wrapped(numbers, dtype):
    return (np.array(numbers, object) % 2**64).astype(np.uint64).astype(dtype)


@pytest.mark.parametrize("name", TYPES)
def test_integer_functions_are_exact(program, name):
    limits, generator = np.iinfo(TYPES[name]), random.Random(1)
    edges = [0, 1, 2, -1, 1 << limits.bits // 2, limits.min, limits.min + 1, limits.max // 2 + 1,
             limits.max]
    triples = list(itertools.product(edges, repeat=3))
    triples += [[generator.randint(limits.min, limits.max) >> generator.randrange(limits.bits)
                 for _ in range(3)] for _ in range(231)]
    operands = wrapped(triples, TYPES[name])
    out = np.zeros((len(FUNCTIONS), len(triples)), TYPES[name])
    scalars = program.run(f"scalar_{name}", len(triples), None, out, operands.T)[0]
    vectors = program.run(f"vector_{name}", len(triples) // 3, None, out, operands.T)[0]
    for row, (call, function) in enumerate(FUNCTIONS.items()):
        expected = wrapped([function(*each, limits) for each in operands.tolist()], TYPES[name])
        np.testing.assert_array_equal(scalars[row], expected, call)
        np.testing.assert_array_equal(vectors[row], expected, call)


@pytest.mark.parametrize("name", TYPES)
def test_every_bit_field_that_fits(program, name):
    dtype, bits = TYPES[name], np.iinfo(TYPES[name]).bits
    base, insert = [0x9E3779B97F4A7C95, 0x61C8864680B5836B], [0x0123456789ABCDEF, 2**64 - 2]
    fields = [(offset, count) for offset in range(bits + 1) for count in range(bits - offset + 1)]
    expected = []
    for offset, count in fields:
        ones = 2**count - 1
        extracted = [each >> offset & ones for each in base]
        expected.append([[old & ~(ones << offset) | (new & ones) << offset
                          for old, new in zip(base, insert)],
                         [each - 2**count if 2 * each > ones else each for each in extracted],
                         extracted])
    # The results of the last two are undefined, and only have to do no harm.
    fields += [(bits, 1), (2**32 - 1, 2**32 - 1)]
    out = program.run(f"fields_{name}", len(fields), None, np.zeros((len(fields), 3, 2), dtype),
                      wrapped([base, insert], dtype), np.uint32(fields))[0]
    np.testing.assert_array_equal(out[:-2], wrapped(expected, dtype))


@pytest.mark.parametrize("half, whole", UPSAMPLED)
def test_upsample_joins_two_halves(program, half, whole):
    limits = np.iinfo(TYPES[half])
    high, low = [limits.min + 3, limits.max], [2**limits.bits - 2, 5]
    out = program.run(f"upsample_{half}", 1, None, np.zeros(2, TYPES[whole]),
                      wrapped(high, TYPES[half]), wrapped(low, TYPES[half]))[0]
    assert out.tolist() == [top * 2**limits.bits + bottom for top, bottom in zip(high, low)]


@pytest.mark.parametrize("name", TYPES)
def test_vload_and_vstore_need_no_alignment_and_move_nothing_else(program, name):
    numbers = np.arange(1, 50, dtype=TYPES[name])
    expected = np.zeros((len(WIDTHS), 64), TYPES[name])
    out = program.run(f"move_{name}", 3, None, expected, numbers)[0]
    for row, width in enumerate(WIDTHS):
        expected[row, 2:2 + 3 * width] = numbers[1:1 + 3 * width]
    np.testing.assert_array_equal(out, expected)


def test_a_vload_that_ends_beyond_its_buffer_is_reported(program):
    result = program.run("move_int", 3, None, np.zeros((len(WIDTHS), 64), np.int32),
                         np.zeros(48, np.int32), check=False)
    assert [line for line in result.findings if line.startswith("kernel:") and "reads" in line]


@pytest.mark.parametrize("name", TYPES)
def test_shuffles_use_only_the_low_bits_of_their_masks(program, name):
    generator = np.random.default_rng(2)
    numbers = generator.integers(0, 2**64, (21, 16), np.uint64).astype(TYPES[name])
    masks = generator.integers(0, 2**64, (20, 8), np.uint64)
    out = program.run(f"shuffle_{name}", 20, None, np.zeros((20, 3, 8), TYPES[name]), numbers,
                      masks.astype(TYPES[name]))[0]
    expected = [[numbers[i, mask % 4], numbers[i:i + 2].flatten()[mask % 32],
                 numbers[i, [3, 2, 1, 0, 0, 1, 2, 3]]] for i, mask in enumerate(masks)]
    np.testing.assert_array_equal(out, expected)
