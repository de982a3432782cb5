"""Profiles of every released format must open, whole, in every later release."""
import json
import resource
import struct
import sys

import pytest

from harness import SAMPLES, clpersona, under

SAMPLE = SAMPLES / "format-1.json"

ASK = """
import ctypes as c, json, sys
cl = c.CDLL("libOpenCL.so.1")
platforms, device, count = (c.c_void_p * 2)(), c.c_void_p(), c.c_uint()
cl.clGetPlatformIDs(2, platforms, c.byref(count))
cl.clGetDeviceIDs(c.c_void_p(platforms[0]), c.c_ulong(0xFFFFFFFF), 1, c.byref(device), None)
answers = {"platforms": count.value}
for name in sys.argv[1:]:
    value, size = c.create_string_buffer(256), c.c_size_t()
    code = cl.clGetDeviceInfo(device, int(name, 16), c.c_size_t(256), value, c.byref(size))
    answers[name] = code or value.raw[:size.value].hex()
print(json.dumps(answers))
"""


def test_format_1_replays_as_it_is_documented():
    expected = {
        "1000": struct.pack("Q", 4), "1002": struct.pack("Q", 4),
        "1005": struct.pack("3Q", 1024, 1024, 64), "100C": -5, "1016": struct.pack("I", 1),
        "101F": struct.pack("Q", 85017493504), "1022": struct.pack("I", 1),
        "1023": struct.pack("Q", 32768), "102B": b"Sample GPU\0", "102C": b"\xff\0",
        "1042": bytes(8), "105B": -59, "1060": struct.pack("I64s", 1 << 22, b"cl_khr_fp64"),
        "106A": bytes(range(16)), "400B": b"\0\x90\x03\0", "7777": -59,
    }
    result = under(SAMPLE, sys.executable, "-c", ASK, *expected)
    assert json.loads(result.stdout) == {"platforms": 2, **{
        name: value if isinstance(value, int) else value.hex() for name, value in expected.items()}}
    assert "hangs when it is asked for CL_DEVICE_MAX_CLOCK_FREQUENCY" in result.stderr


@pytest.mark.parametrize("sample", [SAMPLE, SAMPLES / "h100" / "sgemm.json"])
def test_format_1_loses_nothing(sample):
    def holds(whole, part):
        if isinstance(part, dict):
            return all(key in whole and holds(whole[key], part[key]) for key in part)
        if isinstance(part, list):
            return len(whole) == len(part) and all(map(holds, whole, part))
        return whole == part

    shown = clpersona("show", sample, "--json").stdout.replace(f"{sample.parent}/", "")
    assert holds(json.loads(shown), json.loads(sample.read_text()))
    clpersona("env", "-p", sample)  # opens its results


def test_a_trace_of_format_1_opens():
    used = clpersona("diff", "nvidia-h100", "nvidia-h200", "--used", SAMPLES / "format-1.jsonl",
                     status=1).stdout
    assert "CL_DEVICE_GLOBAL_MEM_SIZE" in used and "MAX_MEM_ALLOC_SIZE" not in used


def on_one_device(members):
    return '{"format": 1, "platforms": [{"devices": [{' + members + "}]}]}"


PADDED = ",".join(f'"{id:#x}": {{"bytes": "", "size": 1024}}' for id in range(0x10000, 0x10200))
FORMATS = ",".join(['"CL_R CL_FLOAT"'] * 1000)
OVERSIZED = {
    "2000000 values": '{"a": [' + "0," * 8_000_000,
    "100000 keys": "{" + "".join(f'"{key}":0,' for key in range(1_000_000)),
    "1000000 line ends": "{" + "\n" * 16_000_000,
    "1024 extensions": '{"extends": "pocl", "without": [' + '"cl_khr_fp64",' * 9999 + '"x"]}',
    "128 MiB": on_one_device("}, {".join(['"info": {' + PADDED + "}"] * 300)),
    "once unpacked": on_one_device(
        '"image_formats": {"lists": [{"types": ["CL_MEM_OBJECT_IMAGE2D"], "formats": [' + FORMATS
        + '], "access": [' + '"0",' * 99999 + '"0"]}]}'),
}


@pytest.mark.parametrize("limit", OVERSIZED)
def test_a_profile_past_a_limit_is_refused_within_1_gb(tmp_path, limit):
    (tmp_path / "big.json").write_text(OVERSIZED[limit])
    result = clpersona("check", tmp_path / "big.json", status=2,
                       preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9)))
    assert limit in result.stderr and "big.json: $" in result.stderr


def test_borrowed_data_counts_towards_the_limit(tmp_path):
    fact = json.dumps({"value": "accepted", "inferred": "x" * 1_000_000})
    (tmp_path / "lender.json").write_text(
        on_one_device(f'"conduct": {{"buffer_zero_size": {fact}}}'))
    (tmp_path / "big.json").write_text(
        on_one_device("}, {".join(['"conduct": {"from": "./lender.json"}'] * 1000)))
    assert "once unpacked" in clpersona("check", tmp_path / "big.json", status=2).stderr
