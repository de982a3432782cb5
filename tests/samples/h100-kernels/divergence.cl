// Lanes that part and meet again, return early, or wait for each other. Every wait is bounded.

#define ID get_local_id(0)
#define OUT out[get_global_id(0)]
#define PATIENCE 100000

// run: global=32 local=32 words=32
kernel void meet_after_if_else(global uint* out, global const uint* random) {
  volatile local uint shared[32];
  if (random[ID] & 1) {
    shared[ID] = random[ID + 32];
  } else {
    shared[ID] = 1;
    shared[ID] += random[ID + 64] / 3;
  }
  OUT = shared[31 - ID];
}

// run: global=32 local=32 words=32
kernel void meet_after_uneven_loops(global uint* out, global const uint* random) {
  volatile local uint shared[32];
  shared[ID] = 0;
  for (uint turn = 0; turn < random[ID] % 13; ++turn) shared[ID] += random[turn];
  OUT = shared[ID ^ 7];
}

// run: global=32 local=32 words=32
kernel void meet_after_a_switch(global uint* out, global const uint* random) {
  volatile local uint shared[32];
  shared[ID] = 5;
  switch (random[ID] % 5) {
    case 0: shared[ID] = random[40];
    case 1: shared[ID] *= 3; break;
    case 3: shared[ID] ^= random[ID + 1]; break;
    default: break;
  }
  OUT = shared[(ID + 9) % 32];
}

// run: global=32 local=32 words=32
kernel void meet_after_break_and_continue(global uint* out, global const uint* random) {
  volatile local uint shared[32];
  shared[ID] = 0;
  for (uint turn = 0; turn < 20; ++turn) {
    const uint dice = random[turn * 32 + ID] % 8;
    if (dice == 0) break;
    if (dice < 3) continue;
    shared[ID] += dice;
  }
  OUT = shared[ID ^ 16];
}

// run: global=32 local=32 words=32
kernel void exchange_within_a_branch(global uint* out, global const uint* random) {
  volatile local uint shared[32];
  if (ID % 4 == 1) {
    shared[ID] = random[ID];
    OUT = shared[ID ^ 12];
  }
}

// run: global=32 local=32 words=32
kernel void order_of_if_and_else(global uint* out, global const uint* random) {
  volatile local uint clock[2];
  clock[0] = clock[1] = 0;
  if (random[ID] & 1) {
    clock[0] = 1;
    OUT = 10 + clock[1];
  } else {
    clock[1] = 2;
    clock[1] += 1;
    OUT = 20 + clock[0];
  }
}

// run: global=128 local=128 words=128
kernel void whole_warps_return_before_a_barrier(global uint* out, global const uint* random) {
  local uint shared[64];
  if (ID >= 64) return;
  shared[ID] = random[ID];
  barrier(CLK_LOCAL_MEM_FENCE);
  OUT = shared[63 - ID];
}

// run: global=128 local=64 words=128
kernel void some_lanes_return_before_a_barrier(global uint* out, global const uint* random) {
  local uint shared[64];
  shared[ID] = random[get_global_id(0)];
  if (random[ID + 200] % 3 == 0) return;
  barrier(CLK_LOCAL_MEM_FENCE);
  OUT = shared[63 - ID];
}

// run: global=128 local=128 words=1
kernel void finished_lanes_leave_a_sum(global uint* out, global const uint* random) {
  local uint shared[128];
  shared[ID] = random[ID];
  for (uint half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ID >= half_size) return;
    shared[ID] += shared[ID + half_size];
  }
  out[0] = shared[0];
}

// run: global=64 local=64 words=64
kernel void warps_wait_at_different_barriers(global uint* out, global const uint* random) {
  volatile local uint shared[64];
  if (ID < 32) {
    shared[ID] = random[ID];
    barrier(CLK_LOCAL_MEM_FENCE);
    OUT = shared[ID + 32];
  } else {
    shared[ID] = 1;
    shared[ID] += random[ID];
    barrier(CLK_LOCAL_MEM_FENCE);
    OUT = shared[ID - 32] * 2;
  }
}

// run: global=64 local=64 words=2
kernel void spin_lock_within_a_warp(volatile global uint* out) {
  uint tries = 0;
  while (atomic_cmpxchg(out, 0, 1) != 0) {
    if (++tries == PATIENCE) return;
  }
  out[1] += 1;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_xchg(out, 0);
}

// run: global=32 local=32 words=3
kernel void spin_lock_that_counts_failures(volatile global uint* out) {
  for (uint tries = 0; atomic_cmpxchg(out, 0, 1) != 0;) {
    if (++tries == PATIENCE) {
      atomic_inc(out + 2);
      return;
    }
  }
  atomic_inc(out + 1);
  atomic_xchg(out, 0);
}

// run: global=64 local=64 words=2
kernel void lock_released_within_the_loop(volatile global uint* out) {
  for (uint tries = 0; tries < PATIENCE; ++tries) {
    if (atomic_cmpxchg(out, 0, 1) == 0) {
      out[1] += ID;
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      atomic_xchg(out, 0);
      tries = PATIENCE;
    }
  }
}

// run: global=32 local=32 words=32
kernel void wait_for_the_next_lane(global uint* out) {
  volatile local uint shared[33];
  shared[ID] = 0;
  shared[32] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint tries = 0; shared[ID + 1] == 0 && tries < PATIENCE; ++tries) {}
  shared[ID] = shared[ID + 1] + 1;
  OUT = shared[ID];
}

// run: global=32 local=32 words=32
kernel void wait_for_the_next_lane_with_atomics(global uint* out) {
  local uint shared[33];
  shared[ID] = 0;
  shared[32] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint tries = 0; atomic_or(&shared[ID + 1], 0) == 0 && tries < PATIENCE; ++tries) {}
  OUT = shared[ID + 1] + 1;
  atomic_xchg(&shared[ID], OUT);
}

// run: global=256 local=256 words=256
kernel void wait_for_a_later_warp(global uint* out) {
  volatile local uint flag;
  flag = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (ID == 255) flag = 7;
  for (uint tries = 0; flag == 0 && tries < PATIENCE; ++tries) {}
  OUT = flag;
}
