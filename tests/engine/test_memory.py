"""Loads and stores in every pattern, and what happens when they leave their memory."""
import itertools

import numpy as np
import pytest

from devices import Buffer, Local

COUNT = 4096
# The engine has faster paths for some patterns of addresses and of active lanes.
PATTERNS = ["7", "id", "id + 3", "id * 2", "(id & 15) + (id >> 4) * 64", "id >> 4",
            "(id & 7) + (id >> 3) * 9", "600 - id", "id * 37 % 601"]
LANES = ["true", "id % 3 == 0", "id > 5 && id < 150", "id == 77"]
WRONG = """
kernel void past_end(global int* a, global int* b) { a[get_global_id(0)] = 1; }
kernel void before_start(global int* a, global int* b) { b[0] = 5 + a[(int)get_global_id(0) - 1]; }
kernel void far_away(global int* a, global int* b) { a[1ul << 36] = 1; }
kernel void through_integer(global int* a, global int* b) { *(global int*)((ulong)a + 64) = 1; }
kernel void through_memory(global int* a, global int* b) {
    global int* volatile both[2] = {a, b}; both[get_global_id(0) / 64][16] = 1; }
kernel void into_neighbour(global int* a, global int* b) { a[b - a] = 1; }
kernel void made_up(global int* a, global int* b) { *(global int*)0x7f0000001000ul = 1; }
kernel void null(global int* a, global int* b) { *(volatile global int*)0 = 1; }
kernel void straddle(global int* a, global int* b) { vstore4(0, 0, a + 14); }
kernel void private_array(global int* a, global int* b) {
    int few[4] = {0}; few[get_global_id(0)] = 9; b[0] = 5 + few[0] % 9; }
kernel void fixed_index(global int* a, global int* b) { int two[2]; *(two + 2) = 1; }
kernel void local_array(global int* a, global int* b) {
    local int tile[16]; tile[get_local_id(0)] = 1; }
constant int table[2] = {1, 2};
kernel void constant_array(global int* a, global int* b) { b[0] = 5 + table[a[0] + 2]; }
kernel void unrolled_table(global int* a, global int* b) {
    for (int i = 0; i <= 2; ++i) a[0] += table[i]; }
kernel void unrolled_array(global int* a, global int* b) {
    int three[3];
    for (int i = 0; i <= 3; ++i) three[i] = a[i];
    a[0] = three[1]; }
kernel void either_array(global int* a, global int* b) {
    int two[2] = {1, 2}, other[2] = {3, 4}; a[0] = (a[1] ? other : two)[2]; }
constant int single = 5;
kernel void constant_scalar(global int* a, global int* b) { a[0] = (&single)[1]; }
typedef struct { int x, y; } Pair;
kernel void struct_in_array(global Pair* a, global int* b) {
    Pair pairs[2] = {a[0], a[1]}; a[2] = pairs[2]; }
typedef struct { int many[20]; } Big;
kernel void whole_struct(global int* a, global int* b) { Big big = {{0}}; *(global Big*)a = big; }
"""


@pytest.mark.parametrize("vectors", ["portable", "avx2", "best"])
@pytest.mark.parametrize("type, dtype, width", [
    ("uchar", np.uint8, 1), ("short", np.int16, 1), ("uint", np.uint32, 1),
    ("ulong", np.uint64, 1), ("uint4", np.uint32, 4)])
def test_patterns_of_addresses(device, vectors, type, dtype, width):
    cases = list(itertools.product(PATTERNS, LANES, ["int", "size_t"]))
    body = "".join(f"{{ {index} id = get_global_id(0); if ({lanes}) {{"
                   f"  gathered[{number} * 200 + id] = from[{pattern}];"
                   f"  scattered[{number} * 1024 + ({pattern})] = from[1000 + ({pattern})]; }} }}\n"
                   for number, (pattern, lanes, index) in enumerate(cases))
    program = device("nvidia-h100", env={"CLPERSONA_VECTORS": vectors}).build(
        f"kernel void k(global {type}* gathered, global {type}* scattered, global {type}* from)"
        f"{{ {body} }}")
    source = np.random.default_rng(1).integers(1, 100, (COUNT, width)).astype(dtype)
    gathered, scattered = (np.zeros((len(cases), size, width), dtype) for size in (200, 1024))
    result = program.run("k", 200, 200, gathered, scattered, source)
    for number, (pattern, lanes, _) in enumerate(cases):
        condition = lanes.replace("&&", "and").replace("true", "True")
        ids = [id for id in range(200) if eval(condition, {"id": id})]
        places = np.array([eval(pattern, {"id": id}) for id in ids])
        gathered[number, ids] = source[places]
        scattered[number, places] = source[1000 + places]
    assert (result[0] == gathered).all() and (result[1] == scattered).all()


@pytest.mark.parametrize("persona", ["nvidia-h100", "amd-rx7900xtx", "intel-iris-xe"])
@pytest.mark.parametrize("kernel, words", [
    ("past_end", "work-item 16 writes 4 bytes out of bounds, at offset 64 of argument 0 (a)"),
    ("before_start", "work-item 0 reads 4 bytes out of bounds, at offset -4 of argument 0 (a)"),
    ("far_away", f"at offset {4 << 36} of argument 0 (a), which has 64 bytes"),
    ("through_integer", "at offset 64 of argument 0 (a)"),
    ("through_memory", "at offset 64 of argument 0 (a)"),
    ("into_neighbour", "of argument 0 (a)"),
    ("made_up", "belongs to no memory"),
    ("null", "from a null pointer"),
    ("straddle", "writes 16 bytes out of bounds, at offset 56"),
    ("private_array", "work-item 4 writes 4 bytes out of bounds, at offset 16 of the private "
                      "variable few"),
    ("fixed_index", "at offset 8 of the private variable two"),
    ("local_array", "at offset 64 of the local variable tile"),
    ("constant_array", "at offset 8 of the constant variable table"),
    ("unrolled_table", "at offset 8 of the constant variable table"),
    ("unrolled_array", "at offset 12 of the private variable three"),
    ("either_array", "at offset 8 of the private variable two"),
    ("constant_scalar", "at offset 4 of the constant variable single"),
    ("struct_in_array", "at offset 16 of the private variable pairs"),
    ("whole_struct", "writes 80 bytes out of bounds"),
])
def test_an_access_out_of_bounds_is_told_and_touches_nothing(device, persona, kernel, words):
    memory = np.zeros(2048, np.int32)
    memory[1024] = 5
    result = device(persona).build(WRONG, "-w").run(
        kernel, 32, 32, Buffer(memory, part=(0, 64)), Buffer(memory, part=(4096, 64)), check=False)
    assert result.error == 0
    assert words in "".join(line for line in result.findings if line.startswith("kernel:"))
    assert not result[0][16:1024].any() and not result[0][1025:].any() and result[0][1024] == 5


def test_a_pointer_may_leave_its_memory_and_come_back(device):
    program = device("nvidia-h100").build("""kernel void k(global int* x, local int* y, int far) {
        global int* before = x - far;
        ulong aligned = ((ulong)y + 15) & ~15ul;
        *(local int*)aligned = 3;
        before[far + 1] = *(local int*)aligned; }""")
    assert list(program.run("k", 1, 1, np.int32([0, 0]), Local(32), np.int32(1 << 28))[0]) == [0, 3]


def test_the_part_of_a_vector_that_is_in_bounds_is_accessed(device):
    program = device("nvidia-h100").build("""kernel void partly(global int* x, global int* out) {
        vstore4(vload4(0, x + 2), 0, out);
        vstore4(vload4(0, x - 1), 1, out);
        vstore2((int2)(8, 9), 0, x + 3); }""")
    result = program.run("partly", 1, 1, np.int32([1, 2, 3, 4]), np.full(8, 7, np.int32),
                         check=False)
    assert list(result[1]) == [3, 4, 0, 0, 0, 1, 2, 3] and list(result[0]) == [1, 2, 3, 8]
    assert len([line for line in result.findings if "out of bounds" in line]) == 3


def test_the_part_of_a_struct_that_is_in_bounds_is_copied(device):
    program = device("nvidia-h100").build("""typedef struct { int four[4]; } Quad;
        kernel void copy_partly(global Quad* to, global Quad* from) { *to = *from; }""")
    for room, given, expected in ((4, 3, [1, 2, 3, 0]), (3, 4, [1, 2, 3])):
        result = program.run("copy_partly", 1, 1, np.full(room, 9, np.int32),
                             np.arange(1, given + 1, dtype=np.int32), check=False)
        assert list(result[0]) == expected and "out of bounds" in result.errors


def test_addresses_wrap_on_a_device_of_32_bits(device):
    program = device("intel-beignet").build(
        "kernel void k(global char* x, uint a, uint b) { x[0] = *(x + a + b); }")
    result = program.run("k", 1, 1, np.int8([5, 6, 7]), np.uint32(2**31), np.uint32(2**31 + 2))
    assert result[0][0] == 7


@pytest.mark.parametrize("length", [8, 4000])
def test_no_work_item_sees_what_an_earlier_one_left(device, length):
    program = device("nvidia-h100").build(f"""kernel void k(global int* seen) {{
        local int shared[4000];
        int own[{length}], id = get_global_id(0), at = (id / 64 * 7 + seen[id]) % {length};
        seen[id] = own[(at + {length} - 7) % {length}] + shared[(id + 4000 - 64) % 4000];
        own[at] = shared[id % 4000] = 1; }}""")
    assert not program.run("k", 6400, 64, np.zeros(6400, np.int32))[0].any()


def test_too_much_private_memory_is_not_modelled(device):
    program = device("nvidia-h100").build(
        "kernel void vast(global int* x) { int many[1 << 22]; many[x[0]] = 1; x[1] = many[x[1]]; }")
    with pytest.raises(AssertionError, match="cannot model: .* private memory in a work-group"):
        program.run("vast", 256, 256, np.int32([0, 0]))
