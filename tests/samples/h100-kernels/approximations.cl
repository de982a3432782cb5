// Functions that the specification lets a device approximate.
// options:
// options: -cl-fp32-correctly-rounded-divide-sqrt

#define ID get_global_id(0)
#define A reals[ID]
#define B reals[ID + 64]

// run: global=64 words=64
kernel void divide_by_three(global float* out, global const float* reals) { out[ID] = A / 3; }

// run: global=64 words=64
kernel void divide_by_three_and_add(global float* out, global const float* reals) {
  out[ID] = A / 3 + B;
}

// run: global=64 words=64
kernel void divide_floats(global float* out, global const float* reals) { out[ID] = A / B; }

// run: global=64 words=64
kernel void square_root(global float* out, global const float* reals) { out[ID] = sqrt(fabs(A)); }

// run: global=64 words=64
kernel void sine(global float* out, global const float* reals) { out[ID] = sin(A); }

// run: global=64 words=64
kernel void exponential(global float* out, global const float* reals) { out[ID] = exp(A); }

// run: global=64 words=64
kernel void native_sine(global float* out, global const float* reals) { out[ID] = native_sin(A); }

// run: global=64 words=64
kernel void reciprocal(global float* out, global const float* reals) { out[ID] = 1 / B; }

// run: global=64 words=256
kernel void divide_doubles_and_take_roots(global double2* out, global const double* wide_reals) {
  out[ID] = (double2)(wide_reals[ID] / 3, sqrt(fabs(wide_reals[ID])));
}
