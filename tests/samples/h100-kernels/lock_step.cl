// Work-items that pass values through volatile memory with no barrier.

#define ID get_local_id(0)
#define OUT out[get_global_id(0)]

// run: global=64 local=64 words=64
kernel void swap_neighbours(global uint* out, global const uint* random) {
  volatile local uint shared[64];
  shared[ID] = random[ID];
  OUT = shared[ID ^ 1];
}

// run: global=64 local=64 words=64
kernel void reverse_in_place(global uint* out, global const uint* random) {
  volatile local uint shared[64];
  shared[ID] = random[ID];
  shared[ID] = shared[ID ^ 31];
  OUT = shared[ID];
}

// run: global=32 local=32 words=32
kernel void rotate_in_a_loop(global uint* out, global const uint* random) {
  volatile local uint shared[32];
  shared[ID] = random[ID];
  for (uint turn = 0; turn < 5 + random[0] % 4; ++turn) shared[ID] = shared[(ID + 1) % 32] + turn;
  OUT = shared[ID];
}

// run: global=512 local=128 words=4
kernel void unrolled_tail_of_a_sum(global uint* out, global const uint* random) {
  volatile local uint shared[128];
  shared[ID] = random[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (ID < 64) shared[ID] += shared[ID + 64];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (ID < 32) {
    shared[ID] += shared[ID + 32];
    shared[ID] += shared[ID + 16];
    shared[ID] += shared[ID + 8];
    shared[ID] += shared[ID + 4];
    shared[ID] += shared[ID + 2];
    shared[ID] += shared[ID + 1];
  }
  if (ID == 0) out[get_group_id(0)] = shared[0];
}

// run: global=128 local=32 words=4
kernel void halving_sum_of_floats(global float* out, global const float* reals) {
  volatile local float shared[32];
  shared[ID] = reals[get_global_id(0)];
  for (uint half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
    if (ID < half_size) shared[ID] += shared[ID + half_size];
  }
  if (ID == 0) out[get_group_id(0)] = shared[0];
}

// run: global=64 local=64 words=64
kernel void butterfly_maximum(global uint* out, global const uint* random) {
  volatile local uint shared[64];
  shared[ID] = random[ID];
  for (uint bit = 1; bit < 32; bit *= 2) shared[ID] = max(shared[ID], shared[ID ^ bit]);
  OUT = shared[ID];
}

// run: global=96 local=96 words=96
kernel void scan_under_conditions(global uint* out, global const uint* random) {
  volatile local uint shared[96];
  shared[ID] = random[ID] % 100;
  for (uint distance = 1; distance < 32; distance *= 2) {
    if (ID % 32 >= distance) shared[ID] += shared[ID - distance];
  }
  OUT = shared[ID];
}

// run: global=32 local=32 words=64
kernel void padded_scan_of_doubles(global double* out, global const double* wide_reals) {
  volatile local double shared[64];
  shared[ID] = 0;
  shared[32 + ID] = wide_reals[ID];
  for (uint distance = 1; distance < 32; distance *= 2) {
    shared[32 + ID] += shared[32 + ID - distance];
  }
  OUT = shared[32 + ID];
}

// run: global=64 local=64 words=64
kernel void broadcast_from_the_last_lane(global uint* out, global const uint* random) {
  volatile local uint shared[2];
  if (ID % 32 == 31) shared[ID / 32] = random[ID];
  OUT = shared[ID / 32];
}

// run: global=8x8 local=8x8 words=64
kernel void exchange_between_rows(global uint* out, global const uint* random) {
  volatile local uint shared[8][8];
  const uint x = get_local_id(0), y = get_local_id(1);
  shared[y][x] = random[y * 8 + x];
  out[y * 8 + x] = shared[y ^ 3][7 - x];
}

// run: global=40 local=20 words=40
kernel void exchange_in_a_partial_warp(global uint* out, global const uint* random) {
  volatile local uint shared[20];
  shared[ID] = random[get_global_id(0)];
  OUT = shared[19 - ID];
}

// run: global=64 local=32 words=64
kernel void exchange_through_global_memory(volatile global uint* out, global const uint* random) {
  OUT = random[get_global_id(0)];
  OUT = out[get_global_id(0) ^ 21] + 1;
}

// run: global=32 local=32 words=32
kernel void bitonic_sort(global uint* out, global const uint* random) {
  volatile local uint shared[32];
  shared[ID] = random[ID];
  for (uint size = 2; size <= 32; size *= 2) {
    for (uint stride = size / 2; stride > 0; stride /= 2) {
      const uint own = shared[ID], other = shared[ID ^ stride];
      shared[ID] = ((ID & size) == 0) == ((ID & stride) == 0) ? min(own, other) : max(own, other);
    }
  }
  OUT = shared[ID];
}

// run: global=32 local=32 words=1
kernel void lost_increments(global uint* out) {
  volatile local uint count;
  count = 0;
  for (uint turn = 0; turn < 10; ++turn) count += 1;
  out[0] = count;
}
