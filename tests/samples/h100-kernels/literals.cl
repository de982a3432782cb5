// Undefined operations whose operands the compiler can see.

// run: global=1 words=4
kernel void cast_large_literals(global int* out) {
  out[0] = (int)3e10f;
  out[1] = (int)-3e10f;
  out[2] = (uint)-5.0f;
  out[3] = (int)NAN;
}

// run: global=1 words=4
kernel void cast_large_variables(global int* out) {
  float large = 3e10f, negative = -5, nan = NAN;
  out[0] = (int)large;
  out[1] = (int)-large;
  out[2] = (uint)negative;
  out[3] = (int)nan;
}

// run: global=1 words=4
kernel void cast_volatile_variables(global int* out) {
  volatile float large = 3e10f, negative = -5, nan = NAN;
  out[0] = (int)large;
  out[1] = (int)-large;
  out[2] = (uint)negative;
  out[3] = (int)nan;
}

// run: global=1 words=4
kernel void convert_large_literals(global int* out) {
  out[0] = convert_int(3e10f);
  out[1] = convert_uchar(300.0f);
  out[2] = convert_uint(-5.0f);
  out[3] = convert_int(NAN);
}

// run: global=1 words=2
kernel void divide_by_a_zero_variable(global int* out, global const int* ints) {
  int zero = 0;
  out[0] = ints[4] / zero;
  out[1] = ints[6] % zero;
}

// run: global=1 words=2
kernel void divide_by_a_volatile_zero(global int* out) {
  volatile int zero = 0;
  out[0] = 7 / zero;
  out[1] = 7 % zero;
}

// run: global=1 words=3
kernel void fuse_literals(global float* out) {
  float a = 1.0f + 0x1p-12f, c = -1.0f - 0x1p-11f;
  out[0] = mad(a, a, c);
  out[1] = a * a + c;
  out[2] = fma(a, a, c);
}
