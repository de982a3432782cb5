// Denormals and the bits of NaNs.
// options:
// options: -cl-denorms-are-zero

#define ID get_global_id(0)

// run: global=32 words=128
kernel void arithmetic_on_edges(global float4* out, global const float* floats) {
  const float x = floats[ID];
  out[ID] = (float4)(x + floats[0], x - floats[24], x * floats[4], x * floats[1]);
}

// run: global=32 words=256
kernel void arithmetic_on_double_edges(global double4* out, global const double* doubles) {
  const double x = doubles[ID];
  out[ID] = (double4)(x + doubles[0], x - doubles[24], x * doubles[4], x * doubles[1]);
}

// run: global=32 words=256
kernel void double_edges_on_the_right(global double4* out, global const double* doubles) {
  const double x = doubles[ID];
  out[ID] = (double4)(doubles[2] - x, doubles[0] / x, x / doubles[4], fma(x, doubles[0], x));
}

// run: global=32 words=64
kernel void fma_on_edges(global float2* out, global const float* floats) {
  const float x = floats[ID];
  out[ID] = (float2)(fma(x, floats[4], floats[0]), mad(x, floats[0], floats[29]));
}

// run: global=32 words=96
kernel void division_on_edges(global float* out, global const float* floats) {
  const float x = floats[ID];
  vstore3((float3)(x / floats[0], x / floats[2], x / floats[24]), ID, out);
}

// run: global=64 words=64
kernel void gradual_underflow(global float* out, global const float* reals,
                              global const float* floats) {
  out[ID] = reals[ID] * floats[31];
}

// run: global=32 words=128
kernel void compare_edges(global int4* out, global const float* floats) {
  const float x = floats[ID], zero = floats[0];
  out[ID] = (int4)(x == zero, x < zero, x > zero, isnormal(x));
}

// run: global=32 words=32
kernel void negate_edges(global float* out, global const float* floats) { out[ID] = -floats[ID]; }

// run: global=32 words=32
kernel void fabs_of_edges(global float* out, global const float* floats) {
  out[ID] = fabs(floats[ID]);
}

// run: global=32 words=64
kernel void widen_edges(global double* out, global const float* floats) { out[ID] = floats[ID]; }

// run: global=32 words=32
kernel void narrow_edges(global float* out, global const double* doubles) { out[ID] = doubles[ID]; }

// run: global=32 words=16
kernel void store_edges_as_halves(global half* out, global const float* floats) {
  vstore_half(floats[ID], ID, out);
}

// run: global=32 words=128
kernel void fmin_and_fmax_of_edges(global float4* out, global const float* floats) {
  const float x = floats[ID];
  out[ID] = (float4)(fmin(x, floats[0]), fmax(x, floats[1]), fmin(floats[1], x), fmax(x, floats[27]));
}

// run: global=32 words=128
kernel void min_and_max_of_edges(global float4* out, global const float* floats) {
  const float x = floats[ID];
  out[ID] = (float4)(min(x, floats[2]), max(x, floats[2]), min(floats[2], x),
                     clamp(x, floats[4], floats[2]));
}

// run: global=32 words=128
kernel void round_edges(global float4* out, global const float* floats) {
  const float x = floats[ID];
  out[ID] = (float4)(floor(x), ceil(x), rint(x), trunc(x));
}

// run: global=1 words=4
kernel void nans_from_functions(global float4* out, global const float* floats) {
  *out = (float4)(sqrt(floats[3]), log(floats[3]), sin(floats[24]), NAN);
}
