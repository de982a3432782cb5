"""Data races and reads of unwritten local memory, which a strict launch tells."""
import re

import numpy as np
import pytest

from devices import Buffer
from test_programs import spirv_of

HEADER = """
#define L CLK_LOCAL_MEM_FENCE
#define G CLK_GLOBAL_MEM_FENCE
typedef struct { char tag; int value; } Padded;
#define KERNEL(name) __attribute__((intel_reqd_sub_group_size(16))) \\
  kernel void name(global int* x, global int* y) { \\
    local int tile[256] __attribute__((aligned(16))); \\
    int i = get_global_id(0), l = get_local_id(0), group = get_group_id(0);
"""

# Four groups of 64 work-items run each kernel, and both buffers start as zeros.
RACES = {
    "same_element": "x[0] = i;",
    "plain_increment": "x[l / 2] += 1;",
    "read_after_write": "tile[l] = i; x[i] = tile[63 - l];",
    "write_after_read": "tile[l] = i; barrier(L); int v = tile[l ^ 1]; x[i] = v; tile[l] = v + 9;",
    "between_groups": "x[i] = i + 1; barrier(G); y[i] = x[(i + 64) % 256];",
    "fence_of_local_memory": "x[i] = i + 1; barrier(L); y[i] = x[i ^ 1];",
    "fence_of_global_memory": "tile[l] = i; barrier(G); y[i] = tile[l ^ 1];",
    "fence_without_barrier": "tile[l] = i; mem_fence(L); y[i] = tile[l ^ 1];",
    "in_lock_step": """volatile local int* v = tile; v[l] = i; barrier(L);
        if (l < 8) { v[l] += v[l + 8]; v[l] += v[l + 4]; } barrier(L); x[i] = v[0];""",
    "after_adding_zero": """volatile local int* v = tile; v[l] = l < 2; barrier(L);
        if (l < 2) { v[l] += v[l + 2]; v[l] += l == 0 ? v[1] : 5; } barrier(L); x[i] = v[0];""",
    "other_sub_group": "tile[l] = i; sub_group_barrier(L); x[i] = tile[l ^ 16];",
    "byte_within_word": "if (l == 0) x[group] = 1; if (l == 1) ((global char*)x)[4 * group] = 2;",
    "counter_reset": "if (i == 0) x[0] = 5; barrier(G); if (l == 0) atomic_inc(x);",
    "histogram_read_early": "tile[l] = 0; barrier(L); atomic_inc(tile + l % 4); x[i] = tile[l];",
    "copy_of_unfinished_source": """tile[l] = i + 1;
        event_t e = async_work_group_copy(x + 64 * group, tile, 64, 0);
        wait_group_events(1, &e);""",
    "same_component": "((global int4*)x)[i / 2].y = i;",
    "published_without_fence": """if (l == 0) { y[group] = i + 1;
        if (atomic_inc(x) == 3) x[1] = y[0]; }""",
    "written_after_release": """if (l == 0) { int n = atomic_fetch_add((global atomic_int*)x, 1);
        y[n] = i + 1; if (n == 3) x[1] = y[2]; }""",
    "race_after_counter": """tile[l] = i; barrier(L); atomic_inc(x);
        tile[l] += tile[(l + 1) % 64];""",
    "between_groups_after_counter": "barrier(L); atomic_inc(x); barrier(L); y[l] = i + 1;",
    "race_before_counter": """tile[l] = i; barrier(L); y[l] = i + 1; barrier(L); atomic_inc(x);""",
    "copy_read_early": """event_t e = async_work_group_copy(tile, x, 64, 0);
        y[i] = tile[l]; wait_group_events(1, &e);""",
}

UNWRITTEN = {
    "half_filled": "if (l < 32) tile[l] = i; barrier(L); x[i] = tile[l];",
    "left_by_earlier_group": "if (group == 0) tile[l] = i; barrier(L); x[i] = tile[l];",
    "other_component": """local int4* v = (local int4*)tile; v[l].x = i; barrier(L);
        x[i] = v[l ^ 1].y;""",
    "histogram_not_cleared": "atomic_inc(tile + l % 4); barrier(L); x[i] = tile[l % 4];",
}

CORRECT = {
    "tree": """tile[l] = i; for (int n = 32; n > 0; n /= 2) { barrier(L);
        if (l < n) tile[l] += tile[l + n]; } if (l == 0) x[group] = tile[0];""",
    "shared_reads": "y[i] = x[0] + x[l];",
    "global_exchange": "x[i] = i + 1; barrier(G); y[i] = x[i ^ 1];",
    "adjacent_bytes": "((global char*)x)[i] = i; ((global short*)y)[i] += i;",
    "same_flag": "x[0] = 1;",
    "same_value_then_read": "tile[y[0]] = group + 7; x[i] = tile[y[1]];",
    "own_sub_group": "tile[l] = i; sub_group_barrier(L); x[i] = tile[l ^ 15];",
    "work_group_function": "tile[l] = i; int n = work_group_reduce_add(1); x[i] = tile[n - 1 - l];",
    "histogram": """tile[l] = 0; barrier(L); atomic_inc(tile + i % 5); barrier(L);
        atomic_add(x + l, tile[l]);""",
    "set_by_exchange": "if (l == 0) atomic_xchg(tile, 3); barrier(L); x[i] = tile[0];",
    "appending": "y[atomic_inc(x)] = i;",
    "compare_exchange_loop": """int seen = x[0], old;
        do { old = seen; seen = atomic_cmpxchg(x, old, old + i); } while (seen != old);""",
    "old_lock": "if (l == 0) { while (atomic_cmpxchg(x, 0, 1)) {} y[0] += i; atomic_xchg(x, 0); }",
    "lock_in_local_memory": """local atomic_int* lock = (local atomic_int*)tile;
        tile[l] = 0; barrier(L);
        for (bool done = false; !done;) if (!atomic_exchange(lock, 1)) {
          tile[1] += i; atomic_store(lock, 0); done = true; }
        barrier(L); x[i] = tile[1];""",
    "last_group_sums": """if (l == 0) { y[group] = i + 1; mem_fence(G); tile[0] = atomic_inc(x); }
        barrier(L); if (tile[0] == 3 && l < 4) x[1 + l] = y[l];""",
    "release_and_acquire": """global atomic_int* turn = (global atomic_int*)x;
        if (l == 0) while (atomic_load_explicit(turn, memory_order_acquire) != group) {}
        barrier(G); y[l] += i; barrier(G);
        if (l == 0) atomic_store_explicit(turn, group + 1, memory_order_release);""",
    "padding": """local Padded* p = (local Padded*)tile; p[l].tag = l; p[l].value = i; barrier(L);
        ((global Padded*)x)[i] = p[l ^ 1];""",
    "three_components": """for (int k = 0; k < 3; ++k) tile[4 * l + k] = i; barrier(L);
        ((global int3*)x)[i] = ((local int3*)tile)[l ^ 1];""",
    "set_by_component": """local int4* v = (local int4*)tile; v[l].x = i; barrier(L);
        v[l].y = l; barrier(L); x[i] = v[l ^ 1].x + v[l ^ 1].y;""",
    "own_components": """global int4* v = (global int4*)x + i / 2;
        if (l % 2) v->xw += i; else v->y = v->z + i;""",
    "fence_then_barrier": "x[i] = i + 1; mem_fence(G); barrier(L); y[i] = x[i ^ 1];",
    "guarded_read": """local int mine; if (l == 0) mine = i; x[i] = 1;
        y[i] = l == 0 ? mine : 7;""",
    "guarded_read_in_loop": """local int mine; if (l == 9) mine = i; int sum = 0;
        for (int k = 0; k <= i; ++k) if (l == 9) sum += mine * k; y[i] = sum;""",
    "guarded_sum_in_loop": """local int sum; if (l == 9) sum = 1;
        for (int k = 0; k <= i; ++k) if (l == 9) sum += k; barrier(L); y[i] = sum;""",
    "guarded_write_in_loop": """local int last;
        for (int k = 0; k < i + 9; ++k) if (k == 3 && l == 5) last = k; barrier(L); y[i] = last;""",
    "double_buffering": """event_t e = async_work_group_copy(tile, x, 64, 0);
        for (int k = 0; k < 4; ++k) { wait_group_events(1, &e); barrier(L);
          e = async_work_group_copy(tile + 64 * (~k & 1), x + 64 * k, 64, 0);
          y[i] += tile[64 * (k & 1) + 63 - l]; }
        wait_group_events(1, &e);""",
    "all_groups_meet": """y[i] = i + 1; barrier(G);
        if (l == 0) { atomic_inc(x); while (atomic_add(x, 0) < 4) {} }
        barrier(G); x[1 + i] = y[255 - i];""",
    "relaxed_with_fences": """global atomic_int* turn = (global atomic_int*)x;
        if (l % 16 == 0) {
          while (atomic_load_explicit(turn, memory_order_relaxed) != 15 - i / 16) {}
          atomic_work_item_fence(G, memory_order_acquire, memory_scope_device); y[0] += i + 1;
          atomic_work_item_fence(G, memory_order_release, memory_scope_device);
          atomic_fetch_add_explicit(turn, 1, memory_order_relaxed); }""",
    "waited_copy": """event_t e = async_work_group_copy(tile, x, 64, 0); wait_group_events(1, &e);
        y[i] = tile[63 - l];""",
}

NAMED = """#line 100
kernel void named(global int* cells) {
  if (get_global_id(0) == 13 && get_global_id(1) == 22) cells[5] = 1;
  if (get_global_id(0) == 16 && get_global_id(1) == 24) cells[0] = cells[5];
}
kernel void shift(global int* from, global int* to) {
  to[get_global_id(0)] = from[get_global_id(0)] + 1;
}
"""


@pytest.fixture(scope="module", params=["", "-cl-opt-disable"])
def program(device, request):
    kernels = "".join(f"KERNEL({name}) {body} }}\n"
                      for name, body in {**RACES, **UNWRITTEN, **CORRECT}.items())
    # A process prints each finding once, so the two programs have different lines.
    lines = "\n" * 1000 * bool(request.param)
    source = HEADER + lines + kernels + NAMED.replace("#line 100\n", f"#line 100\n{lines}")
    return device("intel-cpu", strict=True).build(source, f"-cl-std=CL3.0 {request.param}")


def run(program, name, check):
    return program.run(name, 256, 64, np.zeros(1024, np.int32), np.zeros(1024, np.int32),
                       check=check)


@pytest.mark.parametrize("name", RACES)
def test_a_race_is_told(program, name):
    result = run(program, name, False)
    assert "in a data race with" in result.errors
    assert result.error == 0


@pytest.mark.parametrize("name", UNWRITTEN)
def test_unwritten_local_memory_is_told(program, name):
    result = run(program, name, False)
    assert "has not written" in result.errors
    assert "data race" not in result.errors


@pytest.mark.parametrize("name", CORRECT)
def test_a_correct_kernel_has_no_finding(program, name):
    assert run(program, name, True).findings == []


def test_spirv_keeps_scopes_and_orders(device, tmp_path):
    source = HEADER + f"KERNEL(other_sub_group) {RACES['other_sub_group']} }}" + """
        KERNEL(in_turn) global atomic_int* turn = (global atomic_int*)x;
          if (l != 0) return;
          while (atomic_load(turn) != group) {}
          y[0] += i;
          atomic_fetch_add_explicit(turn, 1, memory_order_release);
        }"""
    program = device("intel-cpu", strict=True).build(spirv_of(source, tmp_path))
    assert "in a data race with" in run(program, "other_sub_group", False).errors
    assert run(program, "in_turn", True)[1][0] == 64 + 128 + 192


def test_a_finding_names_both_accesses(program):
    result = program.run("named", (7, 5), (4, 3), np.zeros(8, np.int32), offset=(10, 20),
                         check=False)
    assert re.search(r"reads offset 20 of argument 0 \(cells\) in a data race with a write by "
                     r"work-item \(13, 22\) of another work-group at line 1?101\b", result.errors)


def test_arguments_that_overlap(program):
    memory = np.zeros(512, np.int32)
    assert (program.run("shift", 512, 64, memory, memory)[0] == 1).all()
    result = program.run("shift", 256, 64, Buffer(memory), Buffer(memory, part=(512, 1024)),
                         check=False)
    assert "data race" in result.errors
