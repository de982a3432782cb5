"""printf, against the specification and against the C library of the test's own process."""
import ctypes
import itertools
import math

import numpy as np
import pytest

PERSONA = "intel-max"  # has half and double
PRAGMA = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"


def c_printf(pattern, value):
    text = ctypes.create_string_buffer(1024)
    ctypes.CDLL(None).snprintf(text, ctypes.c_size_t(len(text)), pattern.encode(), value)
    return text.value.decode()


def print_all(gpu, patterns, scalar, values):
    calls = "\n".join(f'printf("[{pattern}]\\n", x[i]);' for pattern in patterns)
    source = f"""kernel void k(global {scalar}* x, int n) {{
                   for (int i = 0; i < n; i++) {{ {calls} }}
                 }}"""
    return gpu.build(source).run("k", 1, 1, values, np.int32(len(values))).output.splitlines()


def patterns_of(conversions):
    flags = ["", "-", "+", " ", "#", "0", "-0", "+ #0"]
    fields = ["", "14", ".", ".1", "25.9"]
    return ["%" + "".join(parts) for parts in itertools.product(flags, fields, conversions)]


def test_integers_agree_with_c(device):
    patterns = patterns_of(["hhi", "hd", "d", "ld", "hhu", "lo", "hx", "X"])
    values = [0, 1, -1, 200, 40000, 2 ** 31, -2 ** 63, 2 ** 63 - 1]
    assert print_all(device(PERSONA), patterns, "long", np.int64(values)) == [
        c_printf(f"[{pattern}]", ctypes.c_int64(value)) for value in values for pattern in patterns]


def test_floating_numbers_agree_with_c(device):
    patterns = patterns_of("fFeEgGaA")
    values = [0.0, -0.0, 0.5, 2.5, -1 / 3, 9.96, 1e-4, 9.5e-5, 100000.0, 1234567.0, 1.7e308,
              2.3e-308, -math.inf, math.nan]
    assert print_all(device(PERSONA), patterns, "double", np.float64(values)) == [
        c_printf(f"[{pattern}]", ctypes.c_double(value))
        for value in values for pattern in patterns]


def lines_of(gpu, calls):
    body = "".join(f'printf({call}); printf("\\n");' for call in calls)
    return gpu.build(f"{PRAGMA}kernel void k() {{ {body} }}").run("k", 1, 1).output.splitlines()


def test_vectors_strings_and_characters(device):
    expected = {
        '"%2.2v4hlf", (float4)(1, 2, 3, 4)': "1.00,2.00,3.00,4.00",
        '"%#v4hhx", (uchar4)(0xFA, 0xFB, 0xFC, 0xFD)': "0xfa,0xfb,0xfc,0xfd",
        '"%+4v2hhd|%v3hd", (char2)(-128, 5), (short3)(-1, 2, -3)': "-128,  +5|-1,2,-3",
        '"%v2hlu %v2ld", (uint2)(-1, 0), (long2)(LONG_MIN, 7)': f"{2 ** 32 - 1},0 {-2 ** 63},7",
        '"%v16hho", (uchar16)(8)': ",".join(["10"] * 16),
        '"%v2hg %.1v8le", (half2)(0.5h, -2), (double8)(1e100)': "0.5,-2 " + ",".join(
            ["1.0e+100"] * 8),
        '"%.3f %.3f", 0.125h, 0.25f': "0.125 0.250",
        '"%s|%5s|%-5s|%.2s|%.0s|%.99999s", "%d", "ab", "ab", "abc", "a", "z"':
            "%d|   ab|ab   |ab||z",
        '"%c%3c%-3c|100%%", 65, 256 + 66, \'C\'': "A  BC  |100%",
        '"no conversion", 1, 2.0f': "no conversion",
        '"%zu %td", (size_t)-1, (ptrdiff_t)-2': f"{2 ** 64 - 1} -2",
        # These are outside the specification, and common in working programs.
        '"%d %lf %llu %.0v2f", get_global_size(0), 0.5, 3UL, (float2)(1, 2)': "1 0.500000 3 1,2"}
    assert lines_of(device(PERSONA), expected) == list(expected.values())


def test_floats_without_promotion_to_double(device):
    assert lines_of(device("intel-arc-a770"), ['"%f %e %d", 1.5f, 0.25h, 7']) == [
        "1.500000 2.500000e-01 7"]


def test_each_active_work_item_prints_its_own_values(device):
    program = device("nvidia-h100").build("""
        kernel void k(global ulong* addresses, global int* codes) {
          int id = get_global_id(0);
          addresses[id] = (ulong)(addresses + id);
          if (id % 3 == 0) codes[id] = printf("%d %s %p\\n", id, id & 1 ? "odd" : "even",
                                              addresses + id);
        }""")
    result = program.run("k", 200, 50, np.zeros(200, np.uint64), np.ones(200, np.int32))
    assert result.output.splitlines() == [
        f"{item} {'odd' if item & 1 else 'even'} {result[0][item]:#x}" for item in range(0, 200, 3)]
    assert result[1].tolist() == [0 if item % 3 == 0 else 1 for item in range(200)]


UNDEFINED_CALLS = {
    "writes_count": ('"a%nb", code', "a%nb", '"%n", which is not a conversion'),
    "star": ('"%*d", 1, 2', "%*d", '"%*", which is not a conversion'),
    "cut_short": ('"50%"', "50%", '"%", which is not a conversion'),
    "too_few": ('"%d %s", 1', "1 %s", '"%s", which has no argument'),
    "int_as_string": ('"%s", 1', "%s", "does not match its argument, of type int"),
    "int_as_float": ('"%f", 1', "%f", "does not match its argument, of type int"),
    "int_as_long": ('"%ld", -1', "-1", "does not match its argument, of type int"),
    "short_vector": ('"%v4hlf", (float2)(0)', "%v4hlf", "of type float2"),
    "huge_width": ('"%99999999999999999999d", 1', "%99999999999999999999d", "exceeds 4095"),
    "huge_precision": ('"%.5000f", 1.0f', "%.5000f", "exceeds 4095"),
    "unterminated": ('"%s", letters', "ab", "reads 1 byte"),
}


@pytest.fixture(scope="module")
def undefined_calls(device):
    return device(PERSONA).build("constant char letters[2] = {'a', 'b'};\n" + "\n".join(
        f"kernel void {name}(global int* code) {{ *code = printf({call}); }}"
        for name, (call, _, _) in UNDEFINED_CALLS.items()))


@pytest.mark.parametrize("name", UNDEFINED_CALLS)
def test_undefined_call_is_told(undefined_calls, name):
    _, output, phrase = UNDEFINED_CALLS[name]
    result = undefined_calls.run(name, 1, 1, np.int32([5]), check=False)
    assert (result.error, result.output, result[0][0]) == (0, output, -1)
    assert len(result.findings) == 1 and phrase in result.findings[0]


def test_full_buffer_makes_calls_fail(device):
    gpu = device(PERSONA, sets=["CL_DEVICE_PRINTF_BUFFER_SIZE=40000"])
    fitting = 10
    program = gpu.build("""
        kernel void flood(global int* codes, int n) {
          for (int i = 0; i < n; i++) codes[i] = printf("%4000d", i);
        }""")
    result = program.run("flood", 1, 1, np.ones(fitting + 2, np.int32), np.int32(fitting + 2),
                         check=False)
    assert result[0].tolist() == [0] * fitting + [-1, -1]
    assert len(result.output) == 4000 * fitting
