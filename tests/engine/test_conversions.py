"""convert_*, vload_half and vstore_half against exact fractions."""
import math
import random
from fractions import Fraction

import numpy as np
import pytest

INTEGERS = {"char": np.int8, "uchar": np.uint8, "short": np.int16, "ushort": np.uint16,
            "int": np.int32, "uint": np.uint32, "long": np.int64, "ulong": np.uint64}
FLOATS = {"half": np.float16, "float": np.float32, "double": np.float64}
TYPES = {**INTEGERS, **FLOATS}
ROUNDINGS = {"_rte": round, "_rtz": math.trunc, "_rtp": math.ceil, "_rtn": math.floor}
CONVERSIONS = [(to, saturation, rounding) for to in TYPES for rounding in ["", *ROUNDINGS]
               for saturation in ([""] if to in FLOATS else ["", "_sat"])]
HALF_STORES = [(aligned, width, rounding) for aligned in ["", "a"] for width in [1, 2, 3, 4, 8, 16]
               for rounding in ["", *ROUNDINGS] if width > 1 or not aligned]
HALF_LOADS = [(aligned, width) for aligned, width, rounding in HALF_STORES if not rounding]
ITEMS = 24


def suffix(width):
    return "" if width == 1 else str(width)


def stride(aligned, width):
    return 4 if aligned and width == 3 else width


def convert_kernel(name):
    """Each pair of results has 16 bytes of room."""
    calls = "".join(f"*(global {to}2*)(out + {row} * n + i) = convert_{to}2{sat}{rounding}(x);\n"
                    for row, (to, sat, rounding) in enumerate(CONVERSIONS))
    return f"""kernel void from_{name}(global ulong2* out, global {name}2* in) {{
        size_t i = get_global_id(0), n = get_global_size(0);
        {name}2 x = in[i];
        {calls} }}"""


def store_kernel(name):
    calls = "".join(
        f"vstore{aligned}_half{suffix(width)}{rounding}("
        + ("in[i]" if width == 1 else f"vload{width}(i, in)") + f", i, out + {row * ITEMS * 16});\n"
        for row, (aligned, width, rounding) in enumerate(HALF_STORES))
    return f"""kernel void store_{name}(global half* out, global {name}* in) {{
        size_t i = get_global_id(0);
        {calls} }}"""


def load_kernel():
    calls = "".join(f"*(global float{suffix(width)}*)(out + {row * ITEMS} + i) = "
                    f"vload{aligned}_half{suffix(width)}(i, in);\n"
                    for row, (aligned, width) in enumerate(HALF_LOADS))
    return f"""kernel void load(global float16* out, global half* in) {{
        size_t i = get_global_id(0);
        {calls} }}"""


@pytest.fixture(scope="module")
def program(device):
    return device("intel-gen9").build("\n".join([
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable", *map(convert_kernel, TYPES),
        store_kernel("float"), store_kernel("double"), load_kernel()]))


def samples(name):
    """Numbers around the limits of every type, and around the ties of every precision."""
    generator = random.Random(3)
    numbers = [2**bits + step for bits in (0, 7, 8, 15, 16, 31, 32, 63, 64) for step in (-1, 0, 1)]
    numbers += [2**(bits + 1) + step for bits in (11, 24, 53) for step in (1, 2, 3, 6)]
    numbers += [65504, 65519, 65520, 2**62 + 2**38 + 1]
    numbers += [generator.getrandbits(bits) for bits in (6, 14, 30, 62)]
    if name in INTEGERS:
        signed = [sign * each % 2**64 for each in numbers for sign in (1, -1)]
        return np.array(signed, np.uint64).astype(INTEGERS[name])
    numbers += [0.25, 0.5, 1.5, 2.5, 127.5, 255.5, 0.1, 1 + 2**-11, 1 + 2**-11 + 2**-40, 2**-25,
                3 * 2**-25, 1e-7, 1e-40, 1e-300, 2**128 - 2**103, 1e300, math.inf, math.nan]
    with np.errstate(over="ignore"):
        return np.array([sign * float(each) for each in numbers for sign in (1, -1)], FLOATS[name])


def rounded_to_float(number, dtype, rounding):
    if number == 0 or not math.isfinite(number):
        return float(number)
    limits, exact = np.finfo(dtype), Fraction(number)
    exponent = abs(exact.numerator).bit_length() - exact.denominator.bit_length()
    unit = Fraction(2)**(max(exponent, limits.minexp) - limits.nmant)
    magnitude = abs(ROUNDINGS[rounding or "_rte"](exact / unit) * unit)
    if magnitude > float(limits.max):
        goes_inward = rounding in ("_rtz", "_rtn" if number > 0 else "_rtp")
        magnitude = float(limits.max) if goes_inward else math.inf
    return math.copysign(magnitude, number)


def converted(number, to, saturation, rounding):
    """None where the specification leaves the result open."""
    if to in FLOATS:
        return rounded_to_float(number, FLOATS[to], rounding)
    limits = np.iinfo(INTEGERS[to])
    whole = ROUNDINGS[rounding or "_rtz"](number) if math.isfinite(number) else number
    if saturation:
        return 0 if math.isnan(number) else min(max(whole, limits.min), limits.max)
    if isinstance(number, int):
        return (number - limits.min) % 2**limits.bits + limits.min
    return whole if limits.min <= whole <= limits.max else None


def assert_same(actual, expected, inputs, what):
    """Compares the numbers as text, which tells -0 from 0 and finds all NaNs equal."""
    wrong = [(number, got, wanted) for number, got, wanted in zip(inputs, actual.tolist(), expected)
             if wanted is not None and repr(got) != repr(wanted)]
    assert not wrong, what


@pytest.mark.parametrize("name", TYPES)
def test_every_conversion_rounds_and_saturates_as_asked(program, name):
    numbers = samples(name)
    pairs = len(numbers) // 2
    out = program.run(f"from_{name}", pairs, None,
                      np.zeros((len(CONVERSIONS), pairs, 16), np.uint8), numbers)[0]
    for results, conversion in zip(out, CONVERSIONS):
        assert_same(results.view(TYPES[conversion[0]])[:, :2].flatten(),
                    [converted(number, *conversion) for number in numbers.tolist()],
                    numbers, conversion)


@pytest.mark.parametrize("name", ["float", "double"])
def test_vstore_half_rounds_once_and_writes_nothing_else(program, name):
    numbers = np.resize(samples(name)[::-1], ITEMS * 16)
    untouched = 77.0
    out = program.run(f"store_{name}", ITEMS, None,
                      np.full((len(HALF_STORES), ITEMS * 16), untouched, np.float16), numbers)[0]
    halves = {rounding: np.array([rounded_to_float(each, np.float16, rounding)
                                  for each in numbers.tolist()]) for rounding in ["", *ROUNDINGS]}
    for results, (aligned, width, rounding) in zip(out, HALF_STORES):
        expected = np.full(ITEMS * 16, untouched)
        rows = expected[:ITEMS * stride(aligned, width)].reshape(ITEMS, -1)
        rows[:, :width] = halves[rounding][:ITEMS * width].reshape(ITEMS, width)
        assert_same(results, expected.tolist(), range(len(results)), (aligned, width, rounding))


def test_vload_half_is_exact(program):
    numbers = np.resize(samples("half")[::-1], ITEMS * 16)
    out = program.run("load", ITEMS, None, np.zeros((len(HALF_LOADS), ITEMS, 16), np.float32),
                      numbers)[0]
    for results, (aligned, width) in zip(out, HALF_LOADS):
        expected = numbers[:ITEMS * stride(aligned, width)].reshape(ITEMS, -1)[:, :width].flatten()
        assert_same(results[:, :width].flatten(), expected.tolist(), expected, (aligned, width))


def test_bfloat16_is_the_rounded_upper_half_of_a_float(device):
    program = device("intel-arc-a770").build("""
        kernel void bfloat(global ushort* narrow, global float* wide, global float* in) {
            size_t i = get_global_id(0);
            vstore3(intel_convert_bfloat163_as_ushort3(vload3(i, in)), i, narrow);
            for (int k = 3 * i; k < 3 * i + 3; ++k)
                wide[k] = intel_convert_as_bfloat16_float(narrow[k]); }""")
    # Two ties, a number just above one, an overflow, and a NaN whose upper half is an infinity.
    words = np.uint32([0x3F808000, 0x3F818000, 0xBF808001, 0x7F7FFFFF, 0x80000000, 0x7F800001])
    narrow, wide, _ = program.run("bfloat", 2, None, np.zeros(6, np.uint16),
                                  np.zeros(6, np.float32), words).arrays
    assert narrow[:5].tolist() == [0x3F80, 0x3F82, 0xBF81, 0x7F80, 0x8000]
    assert_same(wide, [1.0, 1 + 2**-6, -1 - 2**-7, math.inf, -0.0, math.nan], words, "widened")
