// Conversions to integers of numbers that are out of range, and of NaN.

#define ID get_global_id(0)

// run: global=32 words=8
kernel void float_to_char(global char* out, global const float* floats) { out[ID] = floats[ID]; }

// run: global=32 words=8
kernel void float_to_uchar(global uchar* out, global const float* floats) { out[ID] = floats[ID]; }

// run: global=32 words=16
kernel void float_to_short(global short* out, global const float* floats) { out[ID] = floats[ID]; }

// run: global=32 words=16
kernel void float_to_ushort(global ushort* out, global const float* floats) { out[ID] = floats[ID]; }

// run: global=32 words=32
kernel void float_to_int(global int* out, global const float* floats) { out[ID] = floats[ID]; }

// run: global=32 words=32
kernel void float_to_uint(global uint* out, global const float* floats) { out[ID] = floats[ID]; }

// run: global=32 words=64
kernel void float_to_long(global long* out, global const float* floats) { out[ID] = floats[ID]; }

// run: global=32 words=64
kernel void float_to_ulong(global ulong* out, global const float* floats) { out[ID] = floats[ID]; }

// run: global=32 words=8
kernel void double_to_char(global char* out, global const double* doubles) { out[ID] = doubles[ID]; }

// run: global=32 words=8
kernel void double_to_uchar(global uchar* out, global const double* doubles) { out[ID] = doubles[ID]; }

// run: global=32 words=16
kernel void double_to_short(global short* out, global const double* doubles) { out[ID] = doubles[ID]; }

// run: global=32 words=16
kernel void double_to_ushort(global ushort* out, global const double* doubles) { out[ID] = doubles[ID]; }

// run: global=32 words=32
kernel void double_to_int(global int* out, global const double* doubles) { out[ID] = doubles[ID]; }

// run: global=32 words=32
kernel void double_to_uint(global uint* out, global const double* doubles) { out[ID] = doubles[ID]; }

// run: global=32 words=64
kernel void double_to_long(global long* out, global const double* doubles) { out[ID] = doubles[ID]; }

// run: global=32 words=64
kernel void double_to_ulong(global ulong* out, global const double* doubles) { out[ID] = doubles[ID]; }

// run: global=32 words=128
kernel void narrow_and_widen_again(global int4* out, global const float* floats) {
  const float x = floats[ID];
  out[ID] = (int4)((char)x, (uchar)x, (short)x, (ushort)x);
}

// run: global=32 words=256
kernel void convert_without_saturation(global int8* out, global const float* floats) {
  const float x = floats[ID];
  out[ID] = (int8)(convert_char(x), convert_uchar(x), convert_short(x), convert_ushort(x),
                   convert_int(x), convert_uint(x), as_int2(convert_long(x)));
}

// run: global=32 words=256
kernel void convert_with_rounding(global int8* out, global const float* floats) {
  const float x = floats[ID];
  out[ID] = (int8)(convert_char_rte(x), convert_uchar_rtp(x), convert_short_rtn(x),
                   convert_ushort_rte(x), convert_int_rte(x), convert_uint_rtn(x),
                   as_int2(convert_ulong_rtp(x)));
}

// run: global=8 words=8
kernel void convert_vectors_to_uchar(global uchar4* out, global const float4* floats) {
  out[ID] = convert_uchar4(floats[ID]);
}
