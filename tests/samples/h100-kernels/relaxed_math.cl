// What the options that relax arithmetic do to denormals and to fusing.
// options: -cl-fast-relaxed-math
// options: -cl-unsafe-math-optimizations

#define ID get_global_id(0)

// run: global=64 words=64
kernel void relaxed_underflow(global float* out, global const float* reals,
                              global const float* floats) {
  out[ID] = reals[ID] * floats[31];
}

// run: global=32 words=32
kernel void relaxed_product_plus(global float* out, global const float* reals) {
  out[ID] = reals[ID] * reals[ID + 32] + reals[ID + 64];
}
