// The order in which the lanes of one warp reach one address.

#define ID get_local_id(0)

// run: global=32 local=32 words=33
kernel void tickets_from_global_memory(global uint* out) { out[ID] = atomic_inc(out + 32); }

// run: global=32 local=32 words=32
kernel void tickets_from_local_memory(global uint* out, global const uint* random) {
  local uint next;
  next = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ID] = atomic_add(&next, random[ID] % 10);
}

// run: global=32 local=32 words=33
kernel void compact_with_a_counter(global uint* out, global const uint* random) {
  if (random[ID] & 1) out[atomic_inc(out + 32)] = random[ID];
}

// run: global=32 local=32 words=33
kernel void chain_of_exchanges(global uint* out) { out[ID] = atomic_xchg(out + 32, ID + 1); }

// run: global=32 local=32 words=32
kernel void chain_of_local_exchanges(global uint* out) {
  local uint last;
  last = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ID] = atomic_xchg(&last, ID + 1);
}

// run: global=32 local=32 words=33
kernel void winner_of_compare_and_exchange(global uint* out) {
  out[ID] = atomic_cmpxchg(out + 32, 0, ID + 1);
}

// run: global=32 local=32 words=36
kernel void ranks_in_a_histogram(global uint* out, global const uint* random) {
  out[ID] = atomic_inc(out + 32 + random[ID] % 4);
}

// run: global=32 local=32 words=33
kernel void running_maximum(global uint* out, global const uint* random) {
  out[ID] = atomic_max(out + 32, random[ID]);
}

// run: global=32 local=32 words=1
kernel void sum_of_floats_by_compare_and_exchange(volatile global uint* out,
                                                  global const float* reals) {
  for (uint tries = 0; tries < 1000; ++tries) {
    const uint old = *out;
    if (atomic_cmpxchg(out, old, as_uint(as_float(old) + reals[ID])) == old) break;
  }
}

// run: global=32 local=32 words=8
kernel void winner_of_global_stores(global uint* out, global const uint* random) {
  out[0] = ID;
  out[4 + random[ID] % 4] = ID;
}

// run: global=32 local=32 words=8
kernel void winner_of_local_stores(global uint* out, global const uint* random) {
  volatile local uint shared[8];
  shared[ID % 8] = 0;
  shared[0] = ID;
  shared[4 + random[ID] % 4] = ID;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (ID < 8) out[ID] = shared[ID];
}
