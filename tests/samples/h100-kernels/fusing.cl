// Which products are rounded before they are added.
// options:
// options: -cl-opt-disable
// options: -cl-mad-enable

#define ID get_global_id(0)
#define A reals[ID]
#define B reals[ID + 32]
#define C reals[ID + 64]
#define D reals[ID + 96]
#define E reals[ID + 128]

float product(float a, float b) { return a * b; }

// run: global=32 words=32
kernel void mad_function(global float* out, global const float* reals) {
  out[ID] = mad(A, B, C);
}

// run: global=32 words=32
kernel void product_plus(global float* out, global const float* reals) {
  out[ID] = A * B + C;
}

// run: global=32 words=32
kernel void plus_product(global float* out, global const float* reals) {
  out[ID] = C + A * B;
}

// run: global=32 words=32
kernel void product_minus(global float* out, global const float* reals) {
  out[ID] = A * B - C;
}

// run: global=32 words=32
kernel void minus_product(global float* out, global const float* reals) {
  out[ID] = C - A * B;
}

// run: global=32 words=32
kernel void negated_product(global float* out, global const float* reals) {
  out[ID] = -(A * B) + C;
}

// run: global=32 words=32
kernel void two_products(global float* out, global const float* reals) {
  out[ID] = A * B + C * D;
}

// run: global=32 words=32
kernel void difference_of_products(global float* out, global const float* reals) {
  out[ID] = A * B - C * D;
}

// run: global=32 words=32
kernel void three_products(global float* out, global const float* reals) {
  out[ID] = A * B + C * D + E * A;
}

// run: global=32 words=32
kernel void separate_statements(global float* out, global const float* reals) {
  const float t = A * B;
  out[ID] = t + C;
}

// run: global=32 words=32
kernel void separate_subtraction(global float* out, global const float* reals) {
  const float t = A * B;
  out[ID] = C - t;
}

// run: global=32 words=32
kernel void two_separate_products(global float* out, global const float* reals) {
  const float t = A * B, u = C * D;
  out[ID] = t + u;
}

// run: global=32 words=32
kernel void difference_of_separate_products(global float* out, global const float* reals) {
  const float t = A * B, u = C * D;
  out[ID] = t - u;
}

// run: global=32 words=32
kernel void separate_and_direct_products(global float* out, global const float* reals) {
  const float t = A * B;
  out[ID] = t + C * D;
}

// run: global=32 words=32
kernel void product_from_a_function(global float* out, global const float* reals) {
  out[ID] = product(A, B) + C;
}

// run: global=32 words=64
kernel void product_added_twice(global float* out, global const float* reals) {
  const float t = A * B, c = C, d = D;
  out[ID] = t + c;
  out[ID + 32] = t + d;
}

// run: global=32 words=64
kernel void product_also_stored(global float* out, global const float* reals) {
  const float t = A * B, c = C;
  out[ID] = t + c;
  out[ID + 32] = t;
}

// run: global=32 words=64
kernel void product_also_stored_and_subtracted(global float* out, global const float* reals) {
  const float t = A * B, c = C;
  out[ID] = c - t;
  out[ID + 32] = t;
}

// run: global=32 words=64
kernel void product_before_a_branch(global float* out, global const float* reals) {
  const float t = A * B;
  if (D > 0) out[ID + 32] = 1;
  out[ID] = t + C;
}

// run: global=32 words=32
kernel void product_before_a_loop(global float* out, global const float* reals) {
  const float t = A * B;
  float sum = C;
  for (int turn = 0; turn < 5 + D; ++turn) sum += t;
  out[ID] = sum;
}

// run: global=32 words=32
kernel void rounding_error_of_a_product(global float* out, global const float* reals) {
  const float a = A, b = B, t = a * b;
  out[ID] = a * b - t;
}

// run: global=32 words=32
kernel void dot_product_in_a_loop(global float* out, global const float* reals) {
  float sum = 0;
  for (int index = 0; index < 50; ++index) sum += reals[ID + index] * reals[index + 100];
  out[ID] = sum;
}

// run: global=32 words=32
kernel void horner(global float* out, global const float* reals) {
  const float x = A;
  out[ID] = ((0.3f * x + 0.7f) * x - 1.1f) * x + 0.9f;
}

// run: global=32 words=32
kernel void division_by_a_literal(global float* out, global const float* reals) {
  out[ID] = A / 4 + B;
}

// run: global=32 words=32
kernel void division_by_three(global float* out, global const float* reals) {
  out[ID] = A / 3 - B;
}

// run: global=32 words=32
kernel void negated_product_minus(global float* out, global const float* reals) {
  const float t = -(A * B);
  out[ID] = t - C;
}

// run: global=32 words=32
kernel void dot_function(global float* out, global const float* reals) {
  out[ID] = dot((float4)(A, B, C, D), (float4)(E, D, A, B));
}

// run: global=32 words=32
kernel void mix_function(global float* out, global const float* reals) {
  out[ID] = mix(A, B, fabs(C) / 2);
}

// run: global=32 words=32
kernel void cross_function(global float* out, global const float* reals) {
  out[ID] = cross((float3)(A, B, C), (float3)(D, E, A)).x;
}

// run: global=8 words=32
kernel void vectors_in_statements(global float4* out, global const float4* reals) {
  const float4 t = A * B;
  out[ID] = t + C;
}

// run: global=32 words=192
kernel void fused_doubles(global double* out, global const double* wide_reals) {
  global const double* reals = wide_reals;
  const double t = C * D;
  vstore3((double3)(A * B + C, mad(B, C, D), t - E), ID, out);
}
