// The device does not advertise these functions.
// options: -cl-std=CL2.0

#define ID get_global_id(0)

// run: global=192 local=96 words=576
kernel void reduce_integers(global uint* out, global const uint* random) {
  const uint x = random[ID];
  vstore3((uint3)(work_group_reduce_add(x), work_group_reduce_min(x), work_group_reduce_max((int)x)),
          ID, out);
}

// run: global=80 local=80 words=160
kernel void scan_integers(global uint2* out, global const uint* random) {
  const uint x = random[ID] % 1000;
  out[ID] = (uint2)(work_group_scan_inclusive_add(x), work_group_scan_exclusive_max(x));
}

// run: global=64 local=64 words=192
kernel void broadcast_and_vote(global uint* out, global const uint* random) {
  const uint x = random[ID];
  vstore3((uint3)(work_group_broadcast(x, 37), work_group_any(x & 64), work_group_all(x | 2)), ID, out);
}

// run: global=512 local=64 words=8
kernel void reduce_floats(global float* out, global const float* reals) {
  out[get_group_id(0)] = work_group_reduce_add(reals[ID]);
}

// run: global=64 local=64 words=64
kernel void scan_floats(global float* out, global const float* reals) {
  out[ID] = work_group_scan_inclusive_add(reals[ID]);
}
