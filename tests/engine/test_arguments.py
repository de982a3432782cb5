"""Every kind of argument reaches a kernel. PoCL runs the same cases, as a check of the harness."""
import numpy as np
import pytest

from devices import Buffer, Image, Local, Sampler, Svm, SvmPointers

SOURCE = """
kernel void values(global long* out, char a, int4 b, global int* none, local int* shared) {
    shared[get_local_id(0)] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0) - 8] = shared[3 - get_local_id(0)] + a * b.z + (none == 0); }
kernel void overlap(global int* part, global int* whole) {
    part[0] = 7; whole[129] = whole[128] + 1; }
kernel void shift(read_only image2d_array_t from, sampler_t edge, write_only image1d_t to) {
    int x = get_global_id(0);
    write_imagef(to, x, read_imagef(from, edge, (int4)(x + 1, 1, 2, 0))); }
kernel void follow(global int* direct, global ulong* table) {
    direct[0] = ((global int*)table[1])[0]; ((global int*)table[0])[1] = 50; }
kernel void say(int n) { printf("%d!\\n", n); }
"""


@pytest.fixture(scope="module", params=["engine", "pocl"])
def program(request, device):
    return device("intel-iris-xe", executor=request.param).build(SOURCE)


def test_values_null_pointers_local_memory_and_offsets(program):
    result = program.run("values", 8, 4, np.zeros(8, np.int64), np.int8(-2),
                         np.int32([1, 2, 50, 4]).tobytes(), None, Local(16), offset=8)
    assert list(result[0] + 99) == [11, 10, 9, 8, 15, 14, 13, 12]


def test_a_sub_buffer_shares_its_parents_memory(program):
    numbers = np.arange(256, dtype=np.int32)
    result = program.run("overlap", 1, None, Buffer(numbers, part=(512, 64)), numbers)
    assert list(result[1][127:131]) == [127, 7, 8, 130]


def test_images_and_samplers(program):
    layers = np.arange(3 * 2 * 5 * 4, dtype=np.float32).reshape(3, 2, 5, 4)
    result = program.run("shift", 5, None, Image(layers, "RGBA", "FLOAT", (5, 2, 3), "2D_ARRAY"),
                         Sampler(addressing="CLAMP_TO_EDGE"),
                         Image(np.zeros((5, 4), np.float32), "RGBA", "FLOAT", 5, "1D"))
    assert (result[2] == layers[2, 1, [1, 2, 3, 4, 4]]).all()


def test_svm_pointers_as_arguments_and_in_memory(program):
    first, second, direct = np.int32([1, 2]), np.int32([3, 4]), np.int32([5, 6])
    result = program.run("follow", 1, None, Svm(direct, start=1),
                         SvmPointers([Svm(first), Svm(second, start=1)]))
    assert list(result[0]) == [5, 4] and list(result[1][0]) == [1, 50]


def test_printf(program):
    assert program.run("say", 2, None, np.int32(42)).output == "42!\n42!\n"
