// The work-item functions, and the local size that the driver chooses for a launch that gives none.

#define ID get_global_id(0)

// run: global=4 local=2 words=96
kernel void dimensions_beyond_the_range(global uint* out, global const int* ints) {
  for (uint index = 0; index < 3; ++index) {
    const uint dimension = ints[1] + index;
    vstore8((uint8)(get_global_size(dimension), get_global_id(dimension), get_local_size(dimension),
                    get_local_id(dimension), get_num_groups(dimension), get_group_id(dimension),
                    get_global_offset(dimension), get_work_dim()), ID * 3 + index, out);
  }
}

// run: global=1 words=8
kernel void literal_dimensions_beyond_the_range(global uint8* out) {
  *out = (uint8)(get_global_size(2), get_global_id(2), get_local_size(1), get_num_groups(2),
                 get_global_size(3), get_local_size(3), get_num_groups(3), get_group_id(3));
}

// run: global=4x6x2 local=2x3x1 offset=5x7x9 words=48
kernel void identities_with_an_offset(global uint* out) {
  uint index = 0, code = 0;
  for (int dimension = 2; dimension >= 0; --dimension) {
    index = index * get_global_size(dimension) + get_global_id(dimension) - get_global_offset(dimension);
    code = code << 9 | get_global_id(dimension) << 4 | get_group_id(dimension) << 2 | get_local_id(dimension);
  }
  out[index] = code;
}

// run: global=1 words=3
// run: global=100 words=3
// run: global=257 words=3
// run: global=777 words=3
// run: global=1024 words=3
// run: global=1031 words=3
// run: global=10000 words=3
// run: global=1000000 words=3
// run: global=8x8 words=3
// run: global=64x64 words=3
// run: global=640x480 words=3
// run: global=1x512 words=3
// run: global=32x32x32 words=3
kernel void chosen_local_size(global uint* out) {
  if (get_global_id(0) + get_global_id(1) + get_global_id(2) != 0) return;
  for (uint dimension = 0; dimension < 3; ++dimension) out[dimension] = get_local_size(dimension);
}
