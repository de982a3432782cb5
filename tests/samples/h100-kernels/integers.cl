// Integer operations outside their domains. The operands come from memory, so no compiler sees them.
// options:
// options: -cl-opt-disable

#define ID get_global_id(0)
// A quotient and a remainder by zero, and then by -1.
#define DIVIDE(T, values)                                    \
  const T a = values[ID], zero = values[0], minus_one = values[2]; \
  vstore4((T##4)(a / zero, a % zero, a / minus_one, a % minus_one), ID, out)
// Vectors are not promoted to int.
#define DIVIDE_VECTORS(T)                                        \
  const T##2 a = (T)ints[ID], b = (T##2)((T)ints[0], (T)ints[2]); \
  vstore4((T##4)(a / b, a % b), ID, out)

// run: global=16 words=16
kernel void divide_char(global char* out, global const int* ints) { DIVIDE(char, ints); }

// run: global=16 words=16
kernel void divide_uchar(global uchar* out, global const int* ints) { DIVIDE(uchar, ints); }

// run: global=16 words=32
kernel void divide_short(global short* out, global const int* ints) { DIVIDE(short, ints); }

// run: global=16 words=32
kernel void divide_ushort(global ushort* out, global const int* ints) { DIVIDE(ushort, ints); }

// run: global=16 words=64
kernel void divide_int(global int* out, global const int* ints) { DIVIDE(int, ints); }

// run: global=16 words=64
kernel void divide_uint(global uint* out, global const int* ints) { DIVIDE(uint, ints); }

// run: global=16 words=128
kernel void divide_long(global long* out, global const long* longs) { DIVIDE(long, longs); }

// run: global=16 words=128
kernel void divide_ulong(global ulong* out, global const long* longs) { DIVIDE(ulong, longs); }

// run: global=16 words=16
kernel void divide_char2(global char* out, global const int* ints) { DIVIDE_VECTORS(char); }

// run: global=16 words=16
kernel void divide_uchar2(global uchar* out, global const int* ints) { DIVIDE_VECTORS(uchar); }

// run: global=16 words=32
kernel void divide_short2(global short* out, global const int* ints) { DIVIDE_VECTORS(short); }

// run: global=16 words=32
kernel void divide_ushort2(global ushort* out, global const int* ints) { DIVIDE_VECTORS(ushort); }

// run: global=16 words=16
kernel void only_remainder_int(global int* out, global const int* ints) {
  out[ID] = (int)ints[ID] % (int)ints[0];
}

// run: global=16 words=16
kernel void only_remainder_uint(global uint* out, global const int* ints) {
  out[ID] = (uint)ints[ID] % (uint)ints[0];
}

// run: global=16 words=32
kernel void only_remainder_long(global long* out, global const long* longs) {
  out[ID] = (long)longs[ID] % (long)longs[0];
}

// run: global=16 words=32
kernel void only_remainder_ulong(global ulong* out, global const long* longs) {
  out[ID] = (ulong)longs[ID] % (ulong)longs[0];
}

// run: global=64 words=128
kernel void mul24_of_wide_values(global uint2* out, global const uint* random) {
  const uint a = random[ID], b = random[ID + 64];
  out[ID] = (uint2)(mul24(a, b), mul24((int)a, (int)b));
}

// run: global=64 words=128
kernel void mad24_of_wide_values(global uint2* out, global const uint* random) {
  const uint a = random[ID], b = random[ID + 64], c = random[ID + 128];
  out[ID] = (uint2)(mad24(a, b, c), mad24((int)a, (int)b, (int)c));
}

// run: global=16 words=128
kernel void shifts_beyond_the_width(global uint8* out, global const int* ints) {
  const int a = ints[15], count = ints[ID];
  out[ID] = (uint8)(a << count, a >> count, (uint)a >> count, (char)a >> count,
                    as_uint2((long)a << count), as_uint((uchar4)a << (uchar4)count),
                    as_uint((short2)a >> (short2)count));
}

// run: global=16 words=64
kernel void signed_overflow(global int4* out, global const int* ints) {
  const int a = ints[ID];
  out[ID] = (int4)(a + ints[10], a * ints[14], -a, abs(a));
}

// run: global=16 words=32
kernel void clamp_between_crossed_limits(global int2* out, global const int* ints) {
  out[ID] = (int2)(clamp(ints[ID], ints[6], ints[4]),
                   clamp((uint)ints[ID], (uint)ints[6], (uint)ints[4]));
}

// run: global=16 words=32
kernel void quotient_and_remainder_of_reloaded_operands(global int* out, global const int* ints) {
  out[2 * ID] = ints[ID] / ints[0];
  out[2 * ID + 1] = ints[ID] % ints[0];
}

// run: global=16 words=32
kernel void remainder_before_quotient(global int* out, global const int* ints) {
  const int a = ints[ID], zero = ints[0];
  out[2 * ID] = a % zero;
  out[2 * ID + 1] = a / zero;
}

// run: global=16 words=32
kernel void remainder_in_a_later_block(global uint* out, global const uint* ints) {
  const uint a = ints[ID], zero = ints[0];
  out[2 * ID] = a / zero;
  if (ints[1] != 0) out[2 * ID + 1] = a % zero;
}

// run: global=16 words=32
kernel void divide_a_literal(global int* out, global const int* ints) {
  out[2 * ID] = 7 / ints[ID];
  out[2 * ID + 1] = 9 % ints[ID];
}

// run: global=1 words=4
kernel void mul24_of_wide_literals(global int4* out, global const int* ints) {
  *out = (int4)(mul24(0x1000003, 5), mul24(0x12345678u, 3u), mul24(ints[13], 5),
                mad24(ints[14], 0x1000001, 1));
}
