// Products in a source that forbids fusing them.

#pragma OPENCL FP_CONTRACT OFF

#define ID get_global_id(0)
#define A reals[ID]
#define B reals[ID + 32]
#define C reals[ID + 64]

// run: global=32 words=32
kernel void contraction_off(global float* out, global const float* reals) {
  out[ID] = A * B + C;
}

// run: global=32 words=32
kernel void contraction_off_in_statements(global float* out, global const float* reals) {
  const float t = A * B;
  out[ID] = t + C;
}

// run: global=32 words=32
kernel void contraction_off_with_mad(global float* out, global const float* reals) {
  out[ID] = mad(A, B, C);
}
