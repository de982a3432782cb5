// Reading between an image's pixels and outside it, and writing numbers that a pixel cannot hold.

#define ID get_global_id(0)
#define SAMPLER(name, bits) constant sampler_t name = bits
SAMPLER(nearest, CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST);
SAMPLER(repeated, CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST);
SAMPLER(linear, CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR);
SAMPLER(bordered, CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR);
SAMPLER(wrapped, CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR);
SAMPLER(mirrored, CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR);

// run: global=16 words=64 image=RGBA:UNORM_INT8:4x4
// run: global=16 words=64 image=RGBA:UNORM_INT16:4x4
// run: global=16 words=64 image=RGBA:SNORM_INT8:4x4
// run: global=16 words=64 image=RGBA:SNORM_INT16:4x4
// run: global=16 words=64 image=RG:HALF_FLOAT:4x4
kernel void read_pixels(global float4* out, read_only image2d_t image) {
  out[ID] = read_imagef(image, nearest, (int2)(ID % 4, ID / 4));
}

// run: global=64 words=64 image=RGBA:FLOAT:4x4
kernel void read_outside_without_addressing(global float* out, read_only image2d_t image) {
  out[ID] = read_imagef(image, nearest, (int2)(ID % 8, ID / 8) - 2).x;
}

// run: global=64 words=64 image=RGBA:FLOAT:4x4
kernel void read_outside_without_a_sampler(global float* out, read_only image2d_t image) {
  out[ID] = read_imagef(image, (int2)(ID % 8, ID / 8) - 2).x;
}

// run: global=32 words=32 image=RGBA:FLOAT:4x4
kernel void read_at_edge_coordinates(global float* out, read_only image2d_t image,
                                     global const float* floats) {
  out[ID] = read_imagef(image, repeated, (float2)(floats[ID], 0.3f)).x;
}

// run: global=64 words=64 image=RGBA:FLOAT:4x4
kernel void filter_along_a_row(global float* out, read_only image2d_t image,
                               global const float* reals) {
  out[ID] = read_imagef(image, linear, (float2)(reals[ID] + 2, 0.5f)).x;
}

// run: global=64 words=64 image=RGBA:FLOAT:4x4
// run: global=64 words=64 image=RGBA:UNORM_INT8:4x4
// run: global=64 words=64 image=R:UNORM_INT16:4x4
// run: global=64 words=64 image=RGBA:SNORM_INT8:4x4
// run: global=64 words=64 image=RGBA:HALF_FLOAT:4x4
kernel void filter(global float* out, read_only image2d_t image, global const float2* reals) {
  out[ID] = read_imagef(image, linear, reals[ID] + 2).x;
}

// run: global=64 words=64 image=RGBA:UNORM_INT8:3x3
kernel void filter_with_a_border(global float* out, read_only image2d_t image,
                                 global const float2* reals) {
  out[ID] = read_imagef(image, bordered, reals[ID] + 1.5f).x;
}

// run: global=64 words=64 image=RGBA:UNORM_INT8:4x4
// run: global=64 words=64 image=RGBA:UNORM_INT8:5x3
kernel void filter_repeated(global float* out, read_only image2d_t image,
                            global const float2* reals) {
  out[ID] = read_imagef(image, wrapped, reals[ID]).x;
}

// run: global=64 words=64 image=RGBA:UNORM_INT8:4x4
kernel void filter_mirrored(global float* out, read_only image2d_t image,
                            global const float2* reals) {
  out[ID] = read_imagef(image, mirrored, reals[ID]).x;
}

// run: global=64 words=64 image=RGBA:UNORM_INT8:4
kernel void filter_a_line(global float* out, read_only image1d_t image, global const float* reals) {
  out[ID] = read_imagef(image, linear, reals[ID] + 2).x;
}

// run: global=64 words=64 image=R:FLOAT:4x4x4
kernel void filter_a_volume(global float* out, read_only image3d_t image,
                            global const float4* reals) {
  out[ID] = read_imagef(image, linear, reals[ID] + 2).x;
}

// run: global=32 words=32 image=RGBA:UNORM_INT8:32x1
// run: global=32 words=64 image=RGBA:UNORM_INT16:32x1
// run: global=32 words=32 image=RGBA:SNORM_INT8:32x1
// run: global=32 words=64 image=RGBA:SNORM_INT16:32x1
// run: global=32 words=64 image=RGBA:HALF_FLOAT:32x1
kernel void write_reals(write_only image2d_t out, global const float4* reals) {
  write_imagef(out, (int2)(ID, 0), reals[ID] * 0.6f);
}

// run: global=32 words=8 image=R:UNORM_INT8:32x1
// run: global=32 words=8 image=R:SNORM_INT8:32x1
// run: global=32 words=16 image=R:HALF_FLOAT:32x1
// run: global=32 words=32 image=R:FLOAT:32x1
kernel void write_edges(write_only image2d_t out, global const float* floats) {
  write_imagef(out, (int2)(ID, 0), floats[ID]);
}

// run: global=255 words=64 image=R:UNORM_INT8:255x1
kernel void write_between_two_levels(write_only image2d_t out) {
  write_imagef(out, (int2)(ID, 0), (ID + 0.5f) * (1.0f / 255));
}

// run: global=16 words=4 image=R:SIGNED_INT8:16x1
// run: global=16 words=8 image=R:SIGNED_INT16:16x1
kernel void write_wide_integers(write_only image2d_t out, global const int* ints) {
  write_imagei(out, (int2)(ID, 0), ints[ID]);
}
