"""Branches, calls, barriers and waiting: what the engine's scheduler does with lanes."""
import numpy as np
import pytest

from devices import Local

PERSONAS = ["nvidia-h100", "amd-rx7900xtx", "intel-iris-xe"]
FLOW = """
typedef struct { int sum; char marks[5]; } Tally;
__attribute__((noinline)) Tally marked(Tally tally, int at) {
    tally.marks[at % 5] += 1; tally.sum += at; return tally; }
kernel void by_value(global int* out, Tally start) {
    int id = get_global_id(0);
    Tally mine = id % 2 ? marked(marked(start, id), 1) : marked(start, 3);
    out[id] = mine.sum * 100 + mine.marks[1] * 10 + start.marks[1]; }

kernel void swap(global int2* out) {
    int id = get_global_id(0), a = 1, b = 2, c = 3;
    for (int i = 0; i < id; ++i) { int old = a; a = b; b = c; c = old; }
    out[id] = (int2)(a, c); }

void exchange(local int* shared, int* value) {
    shared[get_local_id(0)] = *value;
    barrier(CLK_LOCAL_MEM_FENCE);
    *value = shared[(get_local_id(0) + 1) % get_local_size(0)];
    barrier(CLK_LOCAL_MEM_FENCE); }
kernel void ring(global int* out, local int* shared, int turns) {
    int value = get_global_id(0);
    for (int turn = 0; turn < turns; ++turn) exchange(shared, &value);
    out[get_global_id(0)] = value; }
"""
# Not every compiler accepts these.
BEYOND_THE_STANDARD = """
uint fibonacci(uint n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
kernel void recurse(global uint* out) { out[get_global_id(0)] = fibonacci(get_global_id(0) % 12); }

kernel void wide_sum(global ulong* out, ulong factor) {
    ulong x = ~0ul - get_global_id(0);
    out[get_global_id(0)] = ((unsigned __int128)x * factor + x) >> 64; }

int deep(global int* x) { return *x ? deep(x) ^ deep(x + 1) : 0; }
kernel void bottomless(global int* x) { *x = deep(x); }
"""
WAITING = """
kernel void locked(volatile global int* lock, volatile global int* total) {
    while (atomic_cmpxchg(lock, 0, 1) != 0) {}
    *total += get_global_id(0);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_xchg(lock, 0); }

kernel void wait_for_last(global int* out) {
    volatile local int flag;
    if (get_local_id(0) == 0) flag = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) < 32) while (atomic_or(&flag, 0) == 0) {}
    if (get_local_id(0) == get_local_size(0) - 1) atomic_xchg(&flag, 7);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = flag; }

kernel void wait_with_fence(global int* flag) {
    if (get_local_id(0) == 0) { while (flag[0] == 0) mem_fence(CLK_GLOBAL_MEM_FENCE); flag[1] = 2; }
    if (get_local_id(0) == 255) flag[0] = 1; }

kernel void slow_lane(global int* sums, global int* turns) {
    volatile local int part[32];
    int id = get_local_id(0);
    part[id] = 0;
    for (int i = 0; i < turns[id]; ++i) part[id] += 1;
    if (id < 16) for (int step = 16; step != 0; step /= 2) part[id] += part[id + step];
    if (id == 0) sums[get_group_id(0)] = part[0]; }

kernel void meet_with_barriers(volatile global int* arrived, global int* seen) {
    local int count;
    if (get_local_id(0) == 0) atomic_inc(arrived);
    do {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) == 0) count = atomic_add(arrived, 0);
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (count < get_num_groups(0));
    seen[get_group_id(0)] = count; }

kernel void meet(volatile global int* arrived, global int* seen) {
    if (get_local_id(0) == 0) {
        atomic_inc(arrived);
        while (atomic_add(arrived, 0) < get_num_groups(0)) {}
        seen[get_group_id(0)] = atomic_add(arrived, 0); } }
"""


# Each work-item counts the lanes of its sub-group three times, and between that, some take longer.
MEETING = """
#define COUNT_THRICE(name, delay) kernel void name(global int* out, global int* turns) {         \\
    int id = get_global_id(0), total = 0, rounds = turns[32];                                    \\
    uint x = id;                                                                                 \\
    for (;;) { total += sub_group_reduce_add(1); if (--rounds == 0) break; delay; }              \\
    out[id] = total; out[32 + id] = x; }
COUNT_THRICE(inner_loop, do x = x * 1664525 + 1013904223; while (x >> 31))
COUNT_THRICE(idle_atomics, for (int i = 0; i < turns[id]; ++i) atomic_max(turns + 33, 1))
COUNT_THRICE(busy_atomics, for (int i = 0; i < 40 * turns[id]; ++i) atomic_inc(turns + 33))
COUNT_THRICE(lock, while (atomic_cmpxchg(turns + 33, 0, 1)) {} atomic_xchg(turns + 33, 0))
"""


@pytest.fixture(scope="module", params=PERSONAS)
def flow(request, device):
    return device(request.param).build(FLOW)


@pytest.fixture(scope="module")
def beyond(device):
    return device("nvidia-h100").build(BEYOND_THE_STANDARD)


def test_recursion(beyond):
    numbers = [0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89]
    assert list(beyond.run("recurse", 48, 48, np.zeros(48, np.uint32))[0]) == numbers * 4


def test_structs_are_passed_and_returned_as_copies(flow):
    start = np.int32(5).tobytes() + bytes([0, 2, 0, 0, 0, 0, 0, 0])
    result = flow.run("by_value", 4, 4, np.zeros(4, np.int32), start)
    assert list(result[0]) == [822, 742, 822, 932]


def test_lanes_that_left_a_loop_keep_their_values(flow):
    result = flow.run("swap", 150, 150, np.zeros((150, 2), np.int32))
    assert result[0].tolist() == [[1, 3], [2, 1], [3, 2]] * 50


def test_integers_of_128_bits(beyond):
    factor = 0xFEDCBA9876543210
    result = beyond.run("wide_sum", 3, 3, np.zeros(3, np.uint64), np.uint64(factor))
    assert result[0].tolist() == [(2**64 - 1 - id) * (factor + 1) >> 64 for id in range(3)]


@pytest.mark.parametrize("size", [1, 17, 128, 129, 256])
def test_barriers_in_a_function_in_a_loop(flow, size):
    result = flow.run("ring", 3 * size, size, np.zeros((3, size), np.int32), Local(4 * size),
                      np.int32(5))
    assert (result[0] == np.roll(np.arange(3 * size).reshape(3, size), -5, axis=1)).all()


def test_recursion_without_end_is_not_modelled(beyond):
    with pytest.raises(AssertionError, match="cannot model: .* deeper than 64 calls"):
        beyond.run("bottomless", 1, 1, np.int32([1, 1]))


@pytest.mark.parametrize("threads", ["1", "3"])
class TestWaiting:
    @pytest.fixture
    def program(self, device, threads):
        return device("nvidia-h100", env={"CLPERSONA_THREADS": threads}).build(WAITING)

    def test_a_lane_that_holds_a_lock_is_not_starved(self, program):
        result = program.run("locked", 192, 64, np.int32([0]), np.int32([0]))
        assert result[1][0] == sum(range(192))

    def test_a_sub_group_waits_for_a_later_one(self, program):
        assert (program.run("wait_for_last", 512, 256, np.zeros(512, np.int32))[0] == 7).all()

    def test_a_wait_with_plain_reads_and_a_fence_ends(self, program):
        assert list(program.run("wait_with_fence", 256, 256, np.int32([0, 0]))[0]) == [1, 2]

    def test_a_long_loop_of_one_lane_does_not_end_lock_step(self, program):
        turns = np.full(32, 10, np.int32)
        turns[20] = 40000
        result = program.run("slow_lane", 128, 32, np.zeros(4, np.int32), turns)
        assert (result[0] == turns.sum()).all()

    @pytest.mark.parametrize("kernel", ["meet", "meet_with_barriers"])
    def test_work_groups_wait_for_later_ones(self, program, kernel):
        result = program.run(kernel, 20 * 32, 32, np.int32([0]), np.zeros(20, np.int32))
        assert (result[1] == 20).all()


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("kernel", ["inner_loop", "idle_atomics", "busy_atomics", "lock"])
def test_lanes_meet_again_for_a_sub_group_function(device, kernel, strict):
    turns = np.int32([2] * 5 + [1100] + [2] * 26 + [3, 0])
    program = device("amd-rx7900xtx", strict=strict).build(MEETING, "-cl-std=CL2.0")
    assert (program.run(kernel, 32, 32, np.zeros(64, np.int32), turns)[0][:32] == 96).all()


def test_a_lock_that_hangs_the_device_is_told(device):
    program = device("nvidia-h100", sets=["spinning_lane=starves_others"]).build(WAITING)
    result = program.run("locked", 32, 32, np.int32([0]), np.int32([0]), check=False)
    assert ":3: work-item 1 spins while others of its sub-group cannot run" in result.errors
    assert result[1][0] == sum(range(32))
    program.run("wait_for_last", 256, 256, np.zeros(256, np.int32))


def test_threads_change_neither_results_nor_output_nor_findings(device):
    source = """kernel void busy(global uint* out) {
        uint x = get_global_id(0);
        for (int i = 0; i < 2000; ++i) x = x * 1664525 + 1013904223;
        if (get_local_id(0) == 0) printf("%u\\n", x);
        out[get_global_id(0) * 2] = x; }"""
    one, many = (device("nvidia-h100", env={"CLPERSONA_THREADS": threads}).build(source).run(
        "busy", 4096, 64, np.zeros(4096, np.uint32), check=False) for threads in ("1", "3"))
    assert (one[0] == many[0]).all() and one.output == many.output
    assert one.findings == many.findings and "work-item 2048 " in one.findings[-1]
