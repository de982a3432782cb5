"""Integers of 128 bits, which a kernel gets from a literal such as 1ull, against Python's."""
import itertools
from fractions import Fraction

import numpy as np
import pytest

SOURCE = """
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef __int128 wide;
typedef unsigned __int128 uwide;
kernel void divide(global uwide* out, global const uwide* in) {
    const size_t id = get_global_id(0);
    const uwide a = in[2 * id], b = in[2 * id + 1];
    out += 5 * id;
    out[0] = a / b; out[1] = a % b; out[2] = (wide)a / (wide)b; out[3] = (wide)a % (wide)b;
    out[4] = (uint)a * 3021377ull % 12; }
kernel void convert(global double* reals, global uwide* back, global const uwide* in) {
    const size_t id = get_global_id(0);
    vstore3((double3)((double)in[id], (double)(wide)in[id], (float)(wide)in[id]), id, reals);
    back[id] = (wide)(reals[3 * id + 1] * 0.75); }
"""
NUMBERS = [1, 7, 2**64 - 1, 2**64, 2**64 + 2**11, 2**64 + 2**11 + 1, 2**100 + 2**76 + 1, 3**70,
           2**127 - 1, 2**127 + 5, 2**128 - 3**50, 2**128 - 7]


def words(numbers):
    return np.array([(number % 2**64, number >> 64 & 2**64 - 1) for number in numbers], np.uint64)


def signed(number):
    return number - (number >> 127 << 128)


def nearest_float(number):
    unit = 2**max(abs(number).bit_length() - 24, 0)
    return round(Fraction(number, unit)) * unit


@pytest.fixture(scope="module")
def program(device):
    return device("nvidia-h100").build(SOURCE)


def test_division(program):
    pairs = list(itertools.product(NUMBERS, repeat=2))
    expected = []
    for a, b in pairs:
        x, y = signed(a), signed(b)
        quotient = abs(x) // abs(y) * (-1 if x * y < 0 else 1)
        expected += [a // b, a % b, quotient, x - quotient * y, a % 2**32 * 3021377 % 12]
    result = program.run("divide", len(pairs), None, words([0] * len(expected)),
                         words(itertools.chain(*pairs)))
    assert result[0].tolist() == words(expected).tolist()


def test_conversions(program):
    result = program.run("convert", len(NUMBERS), None, np.zeros((len(NUMBERS), 3)),
                         words([0] * len(NUMBERS)), words(NUMBERS))
    assert result[0].tolist() == [[float(number), float(signed(number)),
                                   float(nearest_float(signed(number)))] for number in NUMBERS]
    assert (result[1] == words(int(signed(number) * 0.75) for number in NUMBERS)).all()
