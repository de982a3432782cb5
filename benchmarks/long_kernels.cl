// Kernels as an application would write them. Their results are exact on every device, except that
// the filter may round a channel the other way.

kernel void sgemm(global float* c, global const float* a, global const float* b, int n) {
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

#define ROTATE_RIGHT(x, n) rotate((x), 32u - (n))

// The compression function of SHA-256, on one block for each work-item. The host supplies the 64
// round constants and the 8 words of the first state.
kernel void hash(global uint* digests, global const uint* blocks, constant uint* constants) {
  const size_t id = get_global_id(0);
  uint w[64];
  for (int i = 0; i < 16; ++i) w[i] = blocks[id * 16 + i];
  for (int i = 16; i < 64; ++i) {
    const uint s0 = ROTATE_RIGHT(w[i - 15], 7) ^ ROTATE_RIGHT(w[i - 15], 18) ^ (w[i - 15] >> 3);
    const uint s1 = ROTATE_RIGHT(w[i - 2], 17) ^ ROTATE_RIGHT(w[i - 2], 19) ^ (w[i - 2] >> 10);
    w[i] = w[i - 16] + s0 + w[i - 7] + s1;
  }
  const uint8 first = vload8(8, constants);
  uint a = first.s0, b = first.s1, c = first.s2, d = first.s3;
  uint e = first.s4, f = first.s5, g = first.s6, h = first.s7;
  for (int i = 0; i < 64; ++i) {
    const uint t1 = h + (ROTATE_RIGHT(e, 6) ^ ROTATE_RIGHT(e, 11) ^ ROTATE_RIGHT(e, 25)) +
                    ((e & f) ^ (~e & g)) + constants[i] + w[i];
    const uint t2 = (ROTATE_RIGHT(a, 2) ^ ROTATE_RIGHT(a, 13) ^ ROTATE_RIGHT(a, 22)) +
                    ((a & b) ^ (a & c) ^ (b & c));
    h = g, g = f, f = e, e = d + t1;
    d = c, c = b, b = a, a = t1 + t2;
  }
  vstore8(first + (uint8)(a, b, c, d, e, f, g, h), id, digests);
}

// The length of each number's Collatz sequence.
kernel void divergent(global uint* lengths, global const uint* numbers) {
  const size_t id = get_global_id(0);
  ulong x = numbers[id] / 256 + 1;
  uint length = 0;
  while (x != 1) {
    if (x % 2 == 0) {
      x /= 2;
    } else {
      x = 3 * x + 1;
    }
    ++length;
  }
  lengths[id] = length;
}

kernel void reduction(global float* sums, global const float* values, local float* partial) {
  const uint id = get_local_id(0);
  partial[id] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    if (id < stride) partial[id] += partial[id + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (id == 0) sums[get_group_id(0)] = partial[0];
}

constant sampler_t clamped =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant float weights[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

// A Gaussian blur of 5 x 5 pixels.
kernel void filter(write_only image2d_t blurred, read_only image2d_t picture) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0;
  for (int y = -2; y <= 2; ++y) {
    for (int x = -2; x <= 2; ++x) {
      sum += weights[y + 2] * weights[x + 2] * read_imagef(picture, clamped, at + (int2)(x, y));
    }
  }
  write_imagef(blurred, at, sum);
}
