"""The engine follows the kernel facts as docs/conduct.md defines them.

test_h100.py covers the H100's values. These are the defaults, and the values of other devices.
"""
import numpy as np
import pytest

UNPROBED = "amd-rx7900xtx"
INT_MIN, INT_MAX = -2**31, 2**31 - 1
OTHER_VALUES = """int_quotient_by_zero=dividend uint_quotient_by_zero=top_bit
    int_remainder_by_zero=top_bit long_quotient_by_zero=dividend int_quotient_overflow=zero
    char_out_of_range=lowest_int uchar_out_of_range=saturates_in_32_bits int_out_of_range=lowest_int
    uint_out_of_range=lowest_long ulong_out_of_range=all_ones convert_out_of_range=saturates
    mad_function=unfused multiply_add=unfused float_denormals=flushed""".split()

SOURCE = """
kernel void divide(global long* out, global const int* x) {
  out[0] = x[0] / x[1];
  out[1] = (uint)x[0] / (uint)x[1];
  out[2] = x[0] % x[1];
  out[3] = (long)x[0] / x[1];
  out[4] = x[2] / x[3];
  out[5] = x[2] % x[3];
}
kernel void cast(global long* out, global const float* x) {
  const float number = x[get_global_id(0)];
  vstore8((long8)((char)number, (uchar)number, (int)number, (uint)number, (ulong)number,
                  convert_char(number), convert_int(number), 0), get_global_id(0), out);
}
kernel void multiply(global float* out, global const float* x) {
  out[0] = mad(x[0], x[0], x[1]);
  out[1] = x[0] * x[0] + x[1];
  const float product = x[0] * x[0];
  out[2] = product + x[1];
  out[3] = fma(x[0], x[0], x[1]);
  out[4] = x[2] * x[0];
}
kernel void multiply_integers(global int* x) { x[0] = mul24(x[0], x[1]); }
kernel void collide(global int* out) { out[get_local_id(0) % 2] = get_local_id(0); }
"""


@pytest.fixture(scope="module")
def by_default(device):
    return device(UNPROBED).build(SOURCE)


@pytest.fixture(scope="module")
def edited(device):
    return device(UNPROBED, sets=OTHER_VALUES).build(SOURCE)


def output(program, kernel, items, out, given):
    return program.run(kernel, items, items, out, given)[0].tolist()


def test_division_by_zero_and_its_overflow(by_default, edited):
    arguments = "divide", 1, np.ones(6, np.int64), np.array([7, 0, INT_MIN, -1], np.int32)
    assert output(by_default, *arguments) == [0, 0, 0, 0, INT_MIN, 0]
    assert output(edited, *arguments) == [7, 2**31, INT_MIN, 7, 0, 0]


def test_conversions_out_of_range(by_default, edited):
    arguments = "cast", 4, np.ones((4, 8), np.int64), np.float32([300, -2, 2**32 + 512, np.nan])
    assert output(by_default, *arguments) == [
        [127, 255, 300, 300, 300, 127, 300, 0],
        [-2, 0, -2, 0, 0, -2, -2, 0],
        [127, 255, INT_MAX, 2**32 - 1, 2**32 + 512, 127, INT_MAX, 0],
        [0] * 8]
    assert output(edited, *arguments) == [
        [44, 44, 300, 300, 300, 127, 300, 0],
        [-2, 0, -2, 2**32 - 2, -1, -2, -2, 0],
        [0, 255, INT_MIN, 512, 2**32 + 512, 127, INT_MAX, 0],
        [0, 0, INT_MIN, 0, -1, 0, 0, 0]]


def test_fusing_and_denormals(by_default, edited):
    # The square of the first number is 2^-24 more than what the second takes away.
    given = np.float32([1 + 2**-12, -1 - 2**-11, 2**-130])
    arguments = "multiply", 1, np.ones(5, np.float32), given
    assert output(by_default, *arguments) == [2**-24, 2**-24, 0, 2**-24, 2**-130 + 2**-142]
    assert output(edited, *arguments) == [0, 0, 0, 2**-24, 0]


def test_by_default_mul24_multiplies_all_bits(by_default):
    product = by_default.run("multiply_integers", 1, 1, np.int32([2**24 + 3, 5]))[0][0]
    assert product == 5 * 2**24 + 15


def test_by_default_the_last_of_colliding_stores_wins(by_default):
    assert by_default.run("collide", 16, 16, np.zeros(2, np.int32))[0].tolist() == [14, 15]
