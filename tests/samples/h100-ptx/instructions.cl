// Inline PTX. Each CHECK adds a digest of its results in all work-items to its own word of `out`.
// Its text reads the registers x, y and z of 16 bits, a to d of 32 and A to C of 64. G and S point
// to the work-item's own global and shared memory. The results are s, r, R, p and q.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

uint digest(ulong narrow, ulong wide) {
  ulong mixed = (narrow + get_global_id(0) * 0x2545F4914F6CDD1D) * 0x9E3779B97F4A7C15;
  mixed = (mixed ^ mixed >> 29 ^ wide) * 0xBF58476D1CE4E5B9;
  return (mixed ^ mixed >> 32) * 0x94D049BB133111EB >> 32;
}

#ifndef RESULT
#define RESULT(narrow, wide) atomic_add(out++, digest(narrow, wide));
#endif

#define CHECK(text) {                                                                              \
  ulong narrow, wide;                                                                              \
  asm volatile("{ .reg .pred p, q; .reg .b16 s, x, y, z; .reg .b32 r, t, a, b, c, d;"              \
               ".reg .b64 R, A, B, C, G, S; mov.b64 G, %9; mov.b64 S, %10;"                        \
               "mov.b32 a, %2; mov.b32 b, %3; mov.b32 c, %4; mov.b32 d, %5;"                       \
               "mov.b64 A, %6; mov.b64 B, %7; mov.b64 C, %8;"                                      \
               "mov.b32 {x, _}, a; mov.b32 {y, _}, b; mov.b32 {z, _}, c;"                          \
               "mov.b16 s, 0; mov.b32 r, 0; mov.b64 R, 0; mov.pred p, 0; mov.pred q, 0;"           \
               text "cvt.u32.u16 t, s; @p or.b32 t, t, 0x10000; @q or.b32 t, t, 0x20000;"          \
               "mov.b64 %0, {r, t}; mov.b64 %1, R; }"                                              \
               : "=l"(narrow), "=l"(wide)                                                          \
               : "r"(a), "r"(b), "r"(c), "r"(d), "l"(A), "l"(B), "l"(C), "l"(G), "l"(S)            \
               : "memory");                                                                        \
  RESULT(narrow, wide)                                                                             \
}

constant int ints[16] = {0, 1, -1, 2, 7, -7, 100, 255, -128, -32768, INT_MAX, INT_MIN, 0x800000,
                         0x1000003, 0x12345678, -0x12345678};
constant long longs[16] = {0, 1, -1, 2, 7, -7, 100, INT_MAX, 1L << 31, INT_MIN, UINT_MAX, 1L << 32,
                           LONG_MAX, LONG_MIN, 0x123456789ABCDEF, -0x123456789ABCDEF};
#define EDGES 0, -0.0f, 1, -1, 0.5f, -0.5f, 127.5f, 200, -200, 300, 4e4f, -4e4f, 7e4f, -7e4f,      \
  0x1p31f, -0x1p31f, 3e9f, -3e9f, 5e9f, 0x1p63f, 1e19f, -1e19f, 2e19f, 1e30f, 1.0f / 0, -1.0f / 0
constant float floats[26] = {EDGES};
constant double doubles[26] = {EDGES};
// Two quiet NaNs, a signalling one, two denormals and the least normal number.
constant uint rare_floats[6] = {0x7FC00000, 0xFFC12345, 0x7F812345, 0x400000, 0x80000003, 0x800000};
constant ulong rare_doubles[6] = {0x7FF8UL << 48, 0xFFF812345UL << 28, 0x7FF012345UL << 28,
                                  1UL << 51, 1UL << 63 | 3, 1UL << 52};

uint edge_float(uint at) { return at < 26 ? ((constant uint*)floats)[at] : rare_floats[at - 26]; }
ulong edge_double(uint at) {
  return at < 26 ? ((constant ulong*)doubles)[at] : rare_doubles[at - 26];
}

// Each `which` gives the work-item another number.
uint random(uint which) { return digest(0, which); }
ulong wide_random(uint which) { return upsample(random(which), random(which + 100)); }
uint random_float(uint which) { return as_uint(((int)random(which) >> 8) * 0x1p-20f); }
ulong random_double(uint which) { return as_ulong(((long)wide_random(which) >> 11) * 0x1p-49); }

// The buffer `wide_reals` only serves as memory for 1024 work-items.
#define ADDRESSES                                                                                  \
  local ulong shared[64];                                                                          \
  const uint id = get_global_id(0);                                                                \
  global ulong* G = wide_reals + id % 1024;                                                        \
  local ulong* S = shared + get_local_id(0);

// First each three of the edge cases, then random numbers, and then b and c as counts of bits.
#define INTEGERS                                                                                   \
  ADDRESSES                                                                                        \
  const bool is_edge = id < 4096;                                                                  \
  const uint limit = id < 4608 ? UINT_MAX : 72;                                                    \
  uint a = is_edge ? ints[id % 16] : random(0);                                                    \
  uint b = is_edge ? ints[id / 16 % 16] : random(1) % limit;                                       \
  uint c = is_edge ? ints[id / 256] : random(2) % limit;                                           \
  uint d = random(3);                                                                              \
  ulong A = is_edge ? longs[id % 16] : wide_random(4);                                             \
  ulong B = is_edge ? longs[id / 16 % 16] : wide_random(5);                                        \
  ulong C = is_edge ? longs[id / 256] : wide_random(6);

// First each two of the edge cases, and then numbers between -8 and 8.
#define FLOATS                                                                                     \
  ADDRESSES                                                                                        \
  const bool is_edge = id < 4096;                                                                  \
  const uint third = (id / 1024 * 8 + id * 5 + id / 32) % 32, d = 0;                               \
  const uint a = is_edge ? edge_float(id % 32) : random_float(0);                                  \
  const uint b = is_edge ? edge_float(id / 32 % 32) : random_float(1);                             \
  const uint c = is_edge ? edge_float(third) : random_float(2);                                    \
  const ulong A = is_edge ? edge_double(id % 32) : random_double(3);                               \
  const ulong B = is_edge ? edge_double(id / 32 % 32) : random_double(4);                          \
  const ulong C = is_edge ? edge_double(third) : random_double(5);

// run: global=6144 local=64 words=110
kernel void arithmetic(global uint* out, global ulong* wide_reals) {
  INTEGERS
  CHECK("add.u16 s, x, y;") CHECK("add.s16 s, x, y;") CHECK("sub.u16 s, x, y;")
  CHECK("sub.s16 s, x, y;") CHECK("min.u16 s, x, y;") CHECK("min.s16 s, x, y;")
  CHECK("max.u16 s, x, y;") CHECK("max.s16 s, x, y;") CHECK("div.u16 s, x, y;")
  CHECK("div.s16 s, x, y;") CHECK("rem.u16 s, x, y;") CHECK("rem.s16 s, x, y;")
  CHECK("mul.lo.u16 s, x, y;") CHECK("mul.lo.s16 s, x, y;") CHECK("mul.hi.u16 s, x, y;")
  CHECK("mul.hi.s16 s, x, y;") CHECK("add.u32 r, a, b;") CHECK("add.s32 r, a, b;")
  CHECK("sub.u32 r, a, b;") CHECK("sub.s32 r, a, b;") CHECK("min.u32 r, a, b;")
  CHECK("min.s32 r, a, b;") CHECK("max.u32 r, a, b;") CHECK("max.s32 r, a, b;")
  CHECK("div.u32 r, a, b;") CHECK("div.s32 r, a, b;") CHECK("rem.u32 r, a, b;")
  CHECK("rem.s32 r, a, b;") CHECK("mul.lo.u32 r, a, b;") CHECK("mul.lo.s32 r, a, b;")
  CHECK("mul.hi.u32 r, a, b;") CHECK("mul.hi.s32 r, a, b;") CHECK("add.u64 R, A, B;")
  CHECK("add.s64 R, A, B;") CHECK("sub.u64 R, A, B;") CHECK("sub.s64 R, A, B;")
  CHECK("min.u64 R, A, B;") CHECK("min.s64 R, A, B;") CHECK("max.u64 R, A, B;")
  CHECK("max.s64 R, A, B;") CHECK("div.u64 R, A, B;") CHECK("div.s64 R, A, B;")
  CHECK("rem.u64 R, A, B;") CHECK("rem.s64 R, A, B;") CHECK("mul.lo.u64 R, A, B;")
  CHECK("mul.lo.s64 R, A, B;") CHECK("mul.hi.u64 R, A, B;") CHECK("mul.hi.s64 R, A, B;")
  CHECK("abs.s16 s, x;") CHECK("neg.s16 s, x;") CHECK("abs.s32 r, a;") CHECK("neg.s32 r, a;")
  CHECK("abs.s64 R, A;") CHECK("neg.s64 R, A;")
  CHECK("add.sat.s32 r, a, b;") CHECK("sub.sat.s32 r, a, b;") CHECK("min.relu.s32 r, a, b;")
  CHECK("max.relu.s32 r, a, b;")
  CHECK("mad.lo.u16 s, x, y, z;") CHECK("mad.lo.s16 s, x, y, z;") CHECK("mad.hi.u16 s, x, y, z;")
  CHECK("mad.hi.s16 s, x, y, z;") CHECK("sad.u16 s, x, y, z;") CHECK("sad.s16 s, x, y, z;")
  CHECK("mad.lo.u32 r, a, b, c;") CHECK("mad.lo.s32 r, a, b, c;") CHECK("mad.hi.u32 r, a, b, c;")
  CHECK("mad.hi.s32 r, a, b, c;") CHECK("sad.u32 r, a, b, c;") CHECK("sad.s32 r, a, b, c;")
  CHECK("mad.lo.u64 R, A, B, C;") CHECK("mad.lo.s64 R, A, B, C;") CHECK("mad.hi.u64 R, A, B, C;")
  CHECK("mad.hi.s64 R, A, B, C;") CHECK("sad.u64 R, A, B, C;") CHECK("sad.s64 R, A, B, C;")
  CHECK("mul.wide.u16 r, x, y;") CHECK("mul.wide.s16 r, x, y;") CHECK("mul.wide.u32 R, a, b;")
  CHECK("mul.wide.s32 R, a, b;")
  CHECK("mad.wide.u16 r, x, y, c;") CHECK("mad.wide.s16 r, x, y, c;")
  CHECK("mad.wide.u32 R, a, b, C;") CHECK("mad.wide.s32 R, a, b, C;")
  CHECK("mad.hi.sat.s32 r, a, b, c;") CHECK("mad24.hi.sat.s32 r, a, b, c;")
  CHECK("mul24.lo.u32 r, a, b;") CHECK("mul24.lo.s32 r, a, b;") CHECK("mul24.hi.u32 r, a, b;")
  CHECK("mul24.hi.s32 r, a, b;") CHECK("mad24.lo.u32 r, a, b, c;") CHECK("mad24.lo.s32 r, a, b, c;")
  CHECK("mad24.hi.u32 r, a, b, c;") CHECK("mad24.hi.s32 r, a, b, c;")
  CHECK("dp4a.u32.u32 r, a, b, c;") CHECK("dp4a.u32.s32 r, a, b, c;")
  CHECK("dp4a.s32.u32 r, a, b, c;") CHECK("dp4a.s32.s32 r, a, b, c;")
  CHECK("dp2a.lo.u32.u32 r, a, b, c;") CHECK("dp2a.lo.u32.s32 r, a, b, c;")
  CHECK("dp2a.lo.s32.u32 r, a, b, c;") CHECK("dp2a.lo.s32.s32 r, a, b, c;")
  CHECK("dp2a.hi.u32.u32 r, a, b, c;") CHECK("dp2a.hi.u32.s32 r, a, b, c;")
  CHECK("dp2a.hi.s32.u32 r, a, b, c;") CHECK("dp2a.hi.s32.s32 r, a, b, c;")
  CHECK("add.s32 r, a, -5;") CHECK("add.u64 R, A, 0x1FFFFFFFFFFFFFFF;")
  CHECK("add.u32 r, 010, 0b101U;") CHECK("mul.wide.s32 R, a, -3;")
}

// run: global=4608 local=64 words=43
kernel void carries(global uint* out, global ulong* wide_reals) {
  INTEGERS
  CHECK("add.cc.u32 r, a, b; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("add.cc.u32 r, a, b; subc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("add.cc.s32 r, a, b; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("add.cc.s32 r, a, b; subc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("sub.cc.u32 r, a, b; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("sub.cc.u32 r, a, b; subc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("sub.cc.s32 r, a, b; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("sub.cc.s32 r, a, b; subc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("add.cc.u64 R, A, B; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("add.cc.u64 R, A, B; subc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("add.cc.s64 R, A, B; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("add.cc.s64 R, A, B; subc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("sub.cc.u64 R, A, B; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("sub.cc.u64 R, A, B; subc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("sub.cc.s64 R, A, B; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("sub.cc.s64 R, A, B; subc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("add.cc.u32 t, c, d; addc.cc.u32 r, a, b; addc.u64 R, A, B;")
  CHECK("add.cc.u32 t, c, d; subc.cc.u32 r, a, b; subc.u64 R, A, B;")
  CHECK("sub.cc.u32 t, c, d; addc.cc.u32 r, a, b; addc.u64 R, A, B;")
  CHECK("sub.cc.u32 t, c, d; subc.cc.u32 r, a, b; subc.u64 R, A, B;")
  CHECK("add.cc.u32 t, c, d; addc.cc.u64 R, A, B; addc.u32 r, a, b;")
  CHECK("add.cc.u32 t, c, d; subc.cc.u64 R, A, B; subc.u32 r, a, b;")
  CHECK("sub.cc.u32 t, c, d; addc.cc.u64 R, A, B; addc.u32 r, a, b;")
  CHECK("sub.cc.u32 t, c, d; subc.cc.u64 R, A, B; subc.u32 r, a, b;")
  CHECK("mad.lo.cc.u32 r, a, b, c; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("mad.lo.cc.s32 r, a, b, c; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("mad.hi.cc.u32 r, a, b, c; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("mad.hi.cc.s32 r, a, b, c; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("mad.lo.cc.u64 R, A, B, C; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("mad.lo.cc.s64 R, A, B, C; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("mad.hi.cc.u64 R, A, B, C; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("mad.hi.cc.s64 R, A, B, C; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("add.cc.u32 t, c, d; madc.lo.cc.u32 r, a, b, c; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("add.cc.u32 t, c, d; madc.lo.cc.s32 r, a, b, c; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("add.cc.u32 t, c, d; madc.hi.cc.u32 r, a, b, c; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("add.cc.u32 t, c, d; madc.hi.cc.s32 r, a, b, c; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("add.cc.u32 t, c, d; madc.lo.cc.u64 R, A, B, C; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("add.cc.u32 t, c, d; madc.lo.cc.s64 R, A, B, C; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("add.cc.u32 t, c, d; madc.hi.cc.u64 R, A, B, C; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("add.cc.u32 t, c, d; madc.hi.cc.s64 R, A, B, C; addc.u32 t, 0, 0; cvt.u16.u32 s, t;")
  CHECK("mad.lo.cc.u32 t, a, b, c; madc.hi.u32 r, a, b, d;")
  CHECK("add.cc.u32 t, a, b; addc.u32 t, c, d; addc.u32 r, t, 0;")
  CHECK("add.cc.u32 t, a, b; setp.lt.s32 p, c, d; @p add.cc.u32 t, c, d; addc.u32 r, t, 0;")
}

// run: global=6144 local=64 words=101
kernel void bits(global uint* out, global ulong* wide_reals) {
  INTEGERS
  CHECK("and.b16 s, x, y;") CHECK("or.b16 s, x, y;") CHECK("xor.b16 s, x, y;")
  CHECK("and.b32 r, a, b;") CHECK("or.b32 r, a, b;") CHECK("xor.b32 r, a, b;")
  CHECK("and.b64 R, A, B;") CHECK("or.b64 R, A, B;") CHECK("xor.b64 R, A, B;")
  CHECK("not.b16 s, x;") CHECK("cnot.b16 s, x;") CHECK("not.b32 r, a;") CHECK("cnot.b32 r, a;")
  CHECK("not.b64 R, A;") CHECK("cnot.b64 R, A;")
  CHECK("shl.b16 s, x, b;") CHECK("shr.b16 s, x, b;") CHECK("shr.u16 s, x, b;")
  CHECK("shr.s16 s, x, b;") CHECK("shl.b32 r, a, b;") CHECK("shr.b32 r, a, b;")
  CHECK("shr.u32 r, a, b;") CHECK("shr.s32 r, a, b;") CHECK("shl.b64 R, A, b;")
  CHECK("shr.b64 R, A, b;") CHECK("shr.u64 R, A, b;") CHECK("shr.s64 R, A, b;")
  CHECK("shl.b32 r, a, 7;") CHECK("shl.b32 r, a, 32;") CHECK("shl.b32 r, a, 40;")
  CHECK("shr.u32 r, a, 7;") CHECK("shr.u32 r, a, 32;") CHECK("shr.u32 r, a, 40;")
  CHECK("shr.s32 r, a, 7;") CHECK("shr.s32 r, a, 32;") CHECK("shr.s32 r, a, 40;")
  CHECK("shf.l.clamp.b32 r, a, c, b;") CHECK("shf.l.clamp.b32 r, a, c, 13;")
  CHECK("shf.l.clamp.b32 r, a, c, 32;") CHECK("shf.l.wrap.b32 r, a, c, b;")
  CHECK("shf.l.wrap.b32 r, a, c, 13;") CHECK("shf.l.wrap.b32 r, a, c, 32;")
  CHECK("shf.r.clamp.b32 r, a, c, b;") CHECK("shf.r.clamp.b32 r, a, c, 13;")
  CHECK("shf.r.clamp.b32 r, a, c, 32;") CHECK("shf.r.wrap.b32 r, a, c, b;")
  CHECK("shf.r.wrap.b32 r, a, c, 13;") CHECK("shf.r.wrap.b32 r, a, c, 32;")
  CHECK("popc.b32 r, a;") CHECK("clz.b32 r, a;") CHECK("bfind.u32 r, a;") CHECK("bfind.s32 r, a;")
  CHECK("bfind.shiftamt.u32 r, a;") CHECK("bfind.shiftamt.s32 r, a;") CHECK("popc.b64 r, A;")
  CHECK("clz.b64 r, A;") CHECK("bfind.u64 r, A;") CHECK("bfind.s64 r, A;")
  CHECK("bfind.shiftamt.u64 r, A;") CHECK("bfind.shiftamt.s64 r, A;")
  CHECK("brev.b32 r, a;") CHECK("brev.b64 R, A;")
  CHECK("bfe.u32 r, a, b, c;") CHECK("bfe.s32 r, a, b, c;") CHECK("bfe.u64 R, A, b, c;")
  CHECK("bfe.s64 R, A, b, c;")
  CHECK("bfe.u32 r, a, 0, 0;") CHECK("bfe.u32 r, a, 0, 8;") CHECK("bfe.u32 r, a, 8, 0;")
  CHECK("bfe.u32 r, a, 8, 8;") CHECK("bfe.u32 r, a, 28, 0;") CHECK("bfe.u32 r, a, 28, 8;")
  CHECK("bfe.s32 r, a, 0, 0;") CHECK("bfe.s32 r, a, 0, 8;") CHECK("bfe.s32 r, a, 8, 0;")
  CHECK("bfe.s32 r, a, 8, 8;") CHECK("bfe.s32 r, a, 28, 0;") CHECK("bfe.s32 r, a, 28, 8;")
  CHECK("bfi.b32 r, a, d, b, c;") CHECK("bfi.b64 R, A, C, b, c;") CHECK("bfi.b32 r, a, b, 28, 8;")
  CHECK("szext.clamp.u32 r, a, b;") CHECK("szext.clamp.s32 r, a, b;")
  CHECK("szext.wrap.u32 r, a, b;") CHECK("szext.wrap.s32 r, a, b;") CHECK("bmsk.clamp.b32 r, b, c;")
  CHECK("bmsk.wrap.b32 r, b, c;")
  CHECK("lop3.b32 r, a, b, d, 0x96;") CHECK("lop3.b32 r, a, b, d, 0xCA;")
  CHECK("lop3.b32 r, a, b, d, 0xE8;") CHECK("lop3.b32 r, a, b, d, 0x1B;")
  CHECK("lop3.b32 r, a, b, d, 0x80;")
  CHECK("prmt.b32.f4e r, a, b, d;") CHECK("prmt.b32.b4e r, a, b, d;")
  CHECK("prmt.b32.rc8 r, a, b, d;") CHECK("prmt.b32.ecl r, a, b, d;")
  CHECK("prmt.b32.ecr r, a, b, d;") CHECK("prmt.b32.rc16 r, a, b, d;")
  CHECK("prmt.b32 r, a, b, d;") CHECK("prmt.b32 r, a, 0, 0x0123;")
  CHECK("prmt.b32 r, a, b, 0x9D4A;")
}

// run: global=4608 local=64 words=91
kernel void moves(global uint* out, global ulong* wide_reals) {
  INTEGERS
  CHECK("mov.b64 R, {a, b};") CHECK("mov.b64 {r, t}, A;") CHECK("mov.b64 {_, r}, A;")
  CHECK("mov.b32 r, {x, y};") CHECK("mov.b32 {_, s}, a;") CHECK("mov.b64 R, {x, y, z, x};")
  CHECK("mov.b64 {_, _, s, _}, A;") CHECK("mov.f32 r, 0f3F800000;") CHECK("mov.f32 r, -0.1;")
  CHECK("mov.f64 R, 0d4000000000000001;") CHECK("mov.f64 R, 1.5;")
  CHECK("cvt.u64.u8 R, A;") CHECK("cvt.u64.s8 R, A;") CHECK("cvt.u64.u16 R, A;")
  CHECK("cvt.u64.s16 R, A;") CHECK("cvt.u64.u32 R, A;") CHECK("cvt.u64.s32 R, A;")
  CHECK("cvt.s64.u8 R, A;") CHECK("cvt.s64.s8 R, A;") CHECK("cvt.s64.u16 R, A;")
  CHECK("cvt.s64.s16 R, A;") CHECK("cvt.s64.u32 R, A;") CHECK("cvt.s64.s32 R, A;")
  CHECK("cvt.u8.s64 r, A;") CHECK("cvt.s8.s64 r, A;") CHECK("cvt.u16.s64 r, A;")
  CHECK("cvt.s16.s64 r, A;") CHECK("cvt.u32.s64 r, A;") CHECK("cvt.s32.s64 r, A;")
  CHECK("cvt.sat.u8.u64 R, A;") CHECK("cvt.sat.u8.s64 R, A;") CHECK("cvt.sat.s8.u64 R, A;")
  CHECK("cvt.sat.s8.s64 R, A;") CHECK("cvt.sat.u16.u64 R, A;") CHECK("cvt.sat.u16.s64 R, A;")
  CHECK("cvt.sat.s16.u64 R, A;") CHECK("cvt.sat.s16.s64 R, A;") CHECK("cvt.sat.u32.u64 R, A;")
  CHECK("cvt.sat.u32.s64 R, A;") CHECK("cvt.sat.s32.u64 R, A;") CHECK("cvt.sat.s32.s64 R, A;")
  CHECK("cvt.sat.u64.s64 R, A;") CHECK("cvt.sat.s64.u64 R, A;")
  CHECK("cvt.rn.f32.u64 r, A;") CHECK("cvt.rn.f32.s32 r, A;") CHECK("cvt.rz.f32.u64 r, A;")
  CHECK("cvt.rz.f32.s32 r, A;") CHECK("cvt.rm.f32.u64 r, A;") CHECK("cvt.rm.f32.s32 r, A;")
  CHECK("cvt.rp.f32.u64 r, A;") CHECK("cvt.rp.f32.s32 r, A;") CHECK("cvt.rn.f64.s64 R, A;")
  CHECK("cvt.rz.f64.s64 R, A;") CHECK("cvt.rm.f64.s64 R, A;") CHECK("cvt.rp.f64.s64 R, A;")
  CHECK("cvt.rn.f16.s32 s, a;")
  CHECK("setp.eq.s32 p|q, a, b;") CHECK("setp.ne.s32 p|q, a, b;") CHECK("setp.lt.s32 p|q, a, b;")
  CHECK("setp.le.s32 p|q, a, b;") CHECK("setp.gt.s32 p|q, a, b;") CHECK("setp.ge.s32 p|q, a, b;")
  CHECK("setp.lt.u64 p, A, B;") CHECK("setp.ge.u64 p, A, B;") CHECK("setp.lo.u64 p, A, B;")
  CHECK("setp.ls.u64 p, A, B;") CHECK("setp.hi.u64 p, A, B;") CHECK("setp.hs.u64 p, A, B;")
  CHECK("setp.lt.s16 p, x, y;")
  CHECK("setp.lt.s32 q, c, d; setp.lt.and.u32 p|q, a, b, q;")
  CHECK("setp.lt.s32 q, c, d; setp.lt.and.u32 p|q, a, b, !q;")
  CHECK("setp.lt.s32 q, c, d; setp.lt.or.u32 p|q, a, b, q;")
  CHECK("setp.lt.s32 q, c, d; setp.lt.or.u32 p|q, a, b, !q;")
  CHECK("setp.lt.s32 q, c, d; setp.lt.xor.u32 p|q, a, b, q;")
  CHECK("setp.lt.s32 q, c, d; setp.lt.xor.u32 p|q, a, b, !q;")
  CHECK("set.lt.u32.s64 r, A, B;") CHECK("set.lt.s32.s64 r, A, B;") CHECK("set.lt.f32.s64 r, A, B;")
  CHECK("setp.lt.s32 q, c, d; set.eq.or.u32.u32 r, a, b, q;")
  CHECK("setp.lt.s32 p, a, b; setp.lt.s32 q, c, d; and.pred p, p, q;")
  CHECK("setp.lt.s32 p, a, b; setp.lt.s32 q, c, d; or.pred p, p, q;")
  CHECK("setp.lt.s32 p, a, b; setp.lt.s32 q, c, d; xor.pred p, p, q;")
  CHECK("setp.lt.s32 p, a, b; setp.lt.s32 q, c, d; not.pred p, q;")
  CHECK("setp.lt.s32 p, a, b; setp.lt.s32 q, c, d; mov.pred p, q;")
  CHECK("setp.lt.s32 p, c, d; selp.b32 r, a, b, p;")
  CHECK("setp.lt.s32 p, c, d; selp.s64 R, A, -1, p;") CHECK("slct.s32.s32 r, a, b, c;")
  CHECK("slct.b64.s32 R, A, B, c;") CHECK("setp.lt.s32 p, a, 0; mov.b32 r, a; @p add.s32 r, r, b;")
  CHECK("setp.ge.u64 p, A, B; @p sub.u64 R, A, B; @!p mov.b64 R, C;")
  CHECK("{ .reg .u32 a, v<2>; mov.u32 a, 3; mov.b64 {v0, v1}, A; mad.lo.u32 r, v0, a, v1; "
        "} xor.b32 r, r, a;")
}

// run: global=4608 local=64 words=109
kernel void floating_point(global uint* out, global ulong* wide_reals) {
  FLOATS
  CHECK("add.f32 r, a, b;") CHECK("sub.rn.f32 r, a, b;") CHECK("mul.rn.f32 r, a, b;")
  CHECK("div.rn.f32 r, a, b;") CHECK("min.f32 r, a, b;") CHECK("max.f32 r, a, b;")
  CHECK("copysign.f32 r, a, b;") CHECK("add.f64 R, A, B;") CHECK("sub.rn.f64 R, A, B;")
  CHECK("mul.rn.f64 R, A, B;") CHECK("div.rn.f64 R, A, B;") CHECK("min.f64 R, A, B;")
  CHECK("max.f64 R, A, B;") CHECK("copysign.f64 R, A, B;")
  CHECK("abs.f32 r, a;") CHECK("neg.f32 r, a;") CHECK("rcp.rn.f32 r, a;") CHECK("sqrt.rn.f32 r, a;")
  CHECK("abs.f64 R, A;") CHECK("neg.f64 R, A;") CHECK("rcp.rn.f64 R, A;") CHECK("sqrt.rn.f64 R, A;")
  CHECK("fma.rn.f32 r, a, b, c;") CHECK("mad.rn.f32 r, a, b, c;") CHECK("fma.rn.f64 R, A, B, C;")
  CHECK("mad.rn.f64 R, A, B, C;")
  CHECK("add.ftz.f32 r, a, b;") CHECK("add.sat.f32 r, a, b;") CHECK("mul.ftz.f32 r, a, b;")
  CHECK("mul.ftz.sat.f32 r, a, b;") CHECK("div.rn.ftz.f32 r, a, b;") CHECK("min.ftz.f32 r, a, b;")
  CHECK("max.ftz.f32 r, a, b;")
  CHECK("abs.ftz.f32 r, a;") CHECK("neg.ftz.f32 r, a;") CHECK("rcp.rn.ftz.f32 r, a;")
  CHECK("sqrt.rn.ftz.f32 r, a;") CHECK("fma.rn.ftz.f32 r, a, b, c;")
  CHECK("setp.eq.f32 p|q, a, b;") CHECK("setp.ne.f32 p|q, a, b;") CHECK("setp.lt.f32 p|q, a, b;")
  CHECK("setp.le.f32 p|q, a, b;") CHECK("setp.gt.f32 p|q, a, b;") CHECK("setp.ge.f32 p|q, a, b;")
  CHECK("setp.equ.f32 p|q, a, b;") CHECK("setp.neu.f32 p|q, a, b;") CHECK("setp.ltu.f32 p|q, a, b;")
  CHECK("setp.leu.f32 p|q, a, b;") CHECK("setp.gtu.f32 p|q, a, b;") CHECK("setp.geu.f32 p|q, a, b;")
  CHECK("setp.num.f32 p|q, a, b;") CHECK("setp.nan.f32 p|q, a, b;")
  CHECK("setp.eq.ftz.f32 p|q, a, b;") CHECK("setp.ltu.f64 p, A, B;")
  CHECK("slct.b32.f32 r, a, b, c;") CHECK("slct.ftz.b32.f32 r, a, b, c;")
  CHECK("cvt.rni.s32.f32 r, a;") CHECK("cvt.rzi.s32.f32 r, a;") CHECK("cvt.rmi.s32.f32 r, a;")
  CHECK("cvt.rpi.s32.f32 r, a;") CHECK("cvt.rpi.ftz.s32.f32 r, a;")
  CHECK("cvt.rzi.u8.f32 R, a;") CHECK("cvt.rzi.s8.f32 R, a;") CHECK("cvt.rzi.u16.f32 R, a;")
  CHECK("cvt.rzi.s16.f32 R, a;") CHECK("cvt.rzi.u32.f32 R, a;") CHECK("cvt.rzi.u64.f32 R, a;")
  CHECK("cvt.rzi.s64.f32 R, a;")
  CHECK("cvt.rni.u8.f64 R, A;") CHECK("cvt.rni.s8.f64 R, A;") CHECK("cvt.rni.u16.f64 R, A;")
  CHECK("cvt.rni.s16.f64 R, A;") CHECK("cvt.rni.u32.f64 R, A;") CHECK("cvt.rni.s32.f64 R, A;")
  CHECK("cvt.rni.u64.f64 R, A;") CHECK("cvt.rni.s64.f64 R, A;")
  CHECK("cvt.rni.u8.f16 R, x;") CHECK("cvt.rni.s16.f16 R, x;") CHECK("cvt.rni.u32.f16 R, x;")
  CHECK("cvt.rni.s32.f16 R, x;") CHECK("cvt.rni.u64.f16 R, x;") CHECK("cvt.rni.s64.f16 R, x;")
  CHECK("cvt.rn.f32.f64 r, A;") CHECK("cvt.rz.f32.f64 r, A;") CHECK("cvt.rm.f32.f64 r, A;")
  CHECK("cvt.rp.f32.f64 r, A;") CHECK("cvt.rn.ftz.f32.f64 r, A;") CHECK("cvt.rn.sat.f32.f64 r, A;")
  CHECK("cvt.rn.f16.f32 s, a;") CHECK("cvt.rz.f16.f32 s, a;") CHECK("cvt.rm.f16.f32 s, a;")
  CHECK("cvt.rp.f16.f32 s, a;") CHECK("cvt.rn.f16.f64 s, A;")
  CHECK("cvt.f64.f32 R, a;") CHECK("cvt.ftz.f64.f32 R, a;") CHECK("cvt.f32.f16 r, x;")
  CHECK("cvt.f64.f16 R, x;") CHECK("cvt.sat.f32.f32 r, a;") CHECK("cvt.ftz.f32.f32 r, a;")
  CHECK("cvt.f32.f32 r, a;") CHECK("cvt.f64.f64 R, A;")
  CHECK("cvt.rni.f32.f32 r, a;") CHECK("cvt.rzi.f32.f32 r, a;") CHECK("cvt.rmi.f32.f32 r, a;")
  CHECK("cvt.rpi.f32.f32 r, a;") CHECK("cvt.rni.f64.f64 R, A;") CHECK("cvt.rzi.f64.f64 R, A;")
  CHECK("cvt.rmi.f64.f64 R, A;") CHECK("cvt.rpi.f64.f64 R, A;")
}

// run: global=512 local=64 words=68
kernel void warps(global uint* out, global ulong* wide_reals) {
  INTEGERS
  a = random(0);
  b = random(1) % 92;
  c = random(2);
  d = 0xFu << (id & 28);  // the mask of four lanes
  CHECK("mov.u32 r, %%laneid;") CHECK("mov.u32 r, %%lanemask_eq;")
  CHECK("mov.u32 r, %%lanemask_lt;") CHECK("mov.u32 r, %%lanemask_le;")
  CHECK("mov.u32 r, %%lanemask_gt;") CHECK("mov.u32 r, %%lanemask_ge;") CHECK("mov.u32 r, WARP_SZ;")
  CHECK("mov.u32 r, %%tid.x;") CHECK("mov.u32 r, %%tid.y;") CHECK("mov.u32 r, %%ntid.x;")
  CHECK("mov.u32 r, %%ntid.y;") CHECK("mov.u32 r, %%ctaid.x;") CHECK("mov.u32 r, %%ctaid.y;")
  CHECK("mov.u32 r, %%nctaid.x;") CHECK("mov.u32 r, %%nctaid.y;")
  CHECK("shfl.sync.up.b32 r|p, a, b, 0, -1;") CHECK("shfl.sync.up.b32 r|p, a, b, 31, -1;")
  CHECK("shfl.sync.up.b32 r|p, a, b, 0x1800, -1;") CHECK("shfl.sync.up.b32 r|p, a, b, 0x181F, -1;")
  CHECK("shfl.sync.up.b32 r|p, a, b, c, -1;") CHECK("shfl.sync.down.b32 r|p, a, b, 0, -1;")
  CHECK("shfl.sync.down.b32 r|p, a, b, 31, -1;") CHECK("shfl.sync.down.b32 r|p, a, b, 0x1800, -1;")
  CHECK("shfl.sync.down.b32 r|p, a, b, 0x181F, -1;") CHECK("shfl.sync.down.b32 r|p, a, b, c, -1;")
  CHECK("shfl.sync.bfly.b32 r|p, a, b, 0, -1;") CHECK("shfl.sync.bfly.b32 r|p, a, b, 31, -1;")
  CHECK("shfl.sync.bfly.b32 r|p, a, b, 0x1800, -1;")
  CHECK("shfl.sync.bfly.b32 r|p, a, b, 0x181F, -1;") CHECK("shfl.sync.bfly.b32 r|p, a, b, c, -1;")
  CHECK("shfl.sync.idx.b32 r|p, a, b, 0, -1;") CHECK("shfl.sync.idx.b32 r|p, a, b, 31, -1;")
  CHECK("shfl.sync.idx.b32 r|p, a, b, 0x1800, -1;")
  CHECK("shfl.sync.idx.b32 r|p, a, b, 0x181F, -1;") CHECK("shfl.sync.idx.b32 r|p, a, b, c, -1;")
  CHECK("shfl.sync.bfly.b32 r, a, 3, 31, d;")
  CHECK("setp.lt.u32 q, b, 90; vote.sync.all.pred p, q, -1;")
  CHECK("setp.lt.u32 q, b, 90; vote.sync.all.pred p, q, d;")
  CHECK("setp.lt.u32 q, b, 90; vote.sync.all.pred p, !q, -1;")
  CHECK("setp.lt.u32 q, b, 90; vote.sync.all.pred p, !q, d;")
  CHECK("setp.lt.u32 q, b, 90; vote.sync.any.pred p, q, -1;")
  CHECK("setp.lt.u32 q, b, 90; vote.sync.any.pred p, q, d;")
  CHECK("setp.lt.u32 q, b, 90; vote.sync.any.pred p, !q, -1;")
  CHECK("setp.lt.u32 q, b, 90; vote.sync.any.pred p, !q, d;")
  CHECK("setp.lt.u32 q, b, 90; vote.sync.uni.pred p, q, -1;")
  CHECK("setp.lt.u32 q, b, 90; vote.sync.uni.pred p, q, d;")
  CHECK("setp.lt.u32 q, b, 90; vote.sync.uni.pred p, !q, -1;")
  CHECK("setp.lt.u32 q, b, 90; vote.sync.uni.pred p, !q, d;")
  CHECK("setp.lt.s32 q, a, 0; vote.sync.ballot.b32 r, q, -1;")
  CHECK("setp.lt.s32 q, a, 0; vote.sync.ballot.b32 r, q, d;")
  CHECK("setp.lt.s32 q, a, 0; vote.sync.ballot.b32 r, !q, -1;")
  CHECK("setp.lt.s32 q, a, 0; vote.sync.ballot.b32 r, !q, d;")
  CHECK("activemask.b32 r;")
  CHECK("setp.lt.s32 q, a, 0; vote.sync.ballot.b32 t, q, -1; @q redux.sync.add.u32 r, b, t;")
  CHECK("and.b32 t, b, 3; match.any.sync.b32 r, t, -1;")
  CHECK("and.b32 t, b, 3; match.any.sync.b32 r, t, d;")
  CHECK("and.b64 R, A, 0x100000001; match.any.sync.b64 r, R, -1;")
  CHECK("div.u32 t, b, 90; match.all.sync.b32 r|p, t, -1;")
  CHECK("div.u32 t, b, 90; match.all.sync.b32 r|p, t, d;")
  CHECK("redux.sync.add.u32 r, a, -1;") CHECK("redux.sync.add.s32 r, a, -1;")
  CHECK("redux.sync.min.u32 r, a, -1;") CHECK("redux.sync.min.s32 r, a, -1;")
  CHECK("redux.sync.max.u32 r, a, -1;") CHECK("redux.sync.max.s32 r, a, -1;")
  CHECK("redux.sync.xor.b32 r, a, -1;") CHECK("redux.sync.and.b32 r, a, d;")
  CHECK("redux.sync.or.b32 r, a, d;")
}

// run: global=512 local=64 words=54
kernel void memory(global uint* out, global ulong* wide_reals) {
  INTEGERS
  G += id;  // 16 bytes each
  G[0] = wide_random(7);
  G[1] = wide_random(8);
  d = id % 64 < 32 ? 32 : -32;  // to a work-item of the other warp
  CHECK("ld.global.u8 R, [G+4];") CHECK("ld.global.s8 R, [G+4];") CHECK("ld.global.u16 R, [G+4];")
  CHECK("ld.global.s16 R, [G+4];") CHECK("ld.global.u32 R, [G+4];") CHECK("ld.global.s32 R, [G+4];")
  CHECK("ld.global.nc.b64 R, [G+8];") CHECK("ld.global.ca.b64 R, [G+8];")
  CHECK("ld.global.cg.b64 R, [G+8];") CHECK("ld.global.cs.b64 R, [G+8];")
  CHECK("ld.global.lu.b64 R, [G+8];") CHECK("ld.global.cv.b64 R, [G+8];")
  CHECK("ld.volatile.b64 R, [G+8];") CHECK("ld.relaxed.gpu.b64 R, [G+8];")
  CHECK("ld.acquire.sys.global.b64 R, [G+8];")
  CHECK("ld.global.nc.L1::no_allocate.L2::128B.b64 R, [G+8];")
  CHECK("ld.global.v4.u32 {_, r, t, _}, [G]; sub.u32 r, r, t;")
  CHECK("ld.global.v2.f64 {A, R}, [G]; xor.b64 R, R, A;")
  CHECK("add.u64 G, G, 16; ld.u32 r, [G+-4];")
  CHECK("prefetch.global.L2 [G]; nanosleep.u32 1; ld.u32 r, [G];")
  CHECK("st.global.wb.b32 [G+4], a; ld.b64 R, [G];")
  CHECK("st.global.cs.b32 [G+4], a; ld.b64 R, [G];")
  CHECK("st.volatile.b32 [G+4], a; ld.b64 R, [G];")
  CHECK("st.release.gpu.b32 [G+4], a; ld.b64 R, [G];")
  CHECK("st.global.u8 [G+1], A; ld.b32 r, [G];")
  CHECK("st.global.v4.b16 [G], {x, y, 7, z}; ld.b64 R, [G];")
  CHECK("setp.lt.s32 p, a, b; @p st.u32 [G], c; @!p ld.u32 r, [G]; ld.u64 R, [G];")
  CHECK("setp.lt.s32 p, a, b; @p atom.add.u32 r, [G], c; ld.u64 R, [G];")
  CHECK("red.global.add.u32 [G], a; membar.gl; red.relaxed.gpu.max.s32 [G], b; "
        "fence.acq_rel.gpu; ld.u32 r, [G];")
  CHECK("st.shared.b64 [S], A; bar.sync 0; mad.wide.s32 C, d, 8, S; ld.shared.b64 R, [C]; "
        "bar.sync 0;")
  CHECK("st.shared.b32 [S], a; cvta.shared.u64 C, S; ld.b32 r, [C];")
  CHECK("cvta.to.global.u64 C, G; ld.global.b32 r, [C];")
  CHECK("st.global.b32 [G], a; atom.global.add.u32 r, [G], b; ld.global.u32 R, [G];")
  CHECK("st.global.b32 [G], a; atom.global.min.u32 r, [G], b; ld.global.u32 R, [G];")
  CHECK("st.global.b32 [G], a; atom.global.min.s32 r, [G], b; ld.global.u32 R, [G];")
  CHECK("st.global.b32 [G], a; atom.global.max.u32 r, [G], b; ld.global.u32 R, [G];")
  CHECK("st.global.b32 [G], a; atom.global.max.s32 r, [G], b; ld.global.u32 R, [G];")
  CHECK("st.global.b32 [G], a; atom.global.inc.u32 r, [G], b; ld.global.u32 R, [G];")
  CHECK("st.global.b32 [G], a; atom.global.dec.u32 r, [G], b; ld.global.u32 R, [G];")
  CHECK("st.global.b32 [G], a; atom.global.and.b32 r, [G], b; ld.global.u32 R, [G];")
  CHECK("st.global.b32 [G], a; atom.global.or.b32 r, [G], b; ld.global.u32 R, [G];")
  CHECK("st.global.b32 [G], a; atom.global.xor.b32 r, [G], b; ld.global.u32 R, [G];")
  CHECK("st.global.b32 [G], a; atom.global.exch.b32 r, [G], b; ld.global.u32 R, [G];")
  CHECK("st.global.b32 [G], a; atom.global.cas.b32 r, [G], b, 5; ld.global.u32 R, [G];")
  CHECK("st.global.b16 [G], x; atom.global.cas.b16 s, [G], y, 5; ld.global.u16 r, [G];")
  CHECK("st.global.b64 [G], A; atom.global.add.u64 R, [G], B; ld.global.v2.b32 {r, t}, [G]; "
        "xor.b32 r, r, t;")
  CHECK("st.global.b64 [G], A; atom.global.min.s64 R, [G], B; ld.global.v2.b32 {r, t}, [G]; "
        "xor.b32 r, r, t;")
  CHECK("st.global.b64 [G], A; atom.global.max.u64 R, [G], B; ld.global.v2.b32 {r, t}, [G]; "
        "xor.b32 r, r, t;")
  CHECK("st.global.b64 [G], A; atom.global.xor.b64 R, [G], B; ld.global.v2.b32 {r, t}, [G]; "
        "xor.b32 r, r, t;")
  CHECK("st.global.b64 [G], A; atom.global.exch.b64 R, [G], B; ld.global.v2.b32 {r, t}, [G]; "
        "xor.b32 r, r, t;")
  CHECK("st.global.b64 [G], A; atom.global.cas.b64 R, [G], B, 5; ld.global.v2.b32 {r, t}, [G]; "
        "xor.b32 r, r, t;")
  CHECK("st.shared.b32 [S], a; atom.shared.add.u32 r, [S], b; ld.shared.u32 R, [S];")
  CHECK("st.shared.b32 [S], a; atom.shared.dec.u32 r, [S], b; ld.shared.u32 R, [S];")
  CHECK("st.shared.b64 [S], A; atom.shared.cas.b64 R, [S], B, 5; ld.shared.v2.b32 {r, t}, [S]; "
        "xor.b32 r, r, t;")
}

// run: global=1024 local=64 words=5
kernel void float_atomics(global uint* out, global ulong* wide_reals) {
  FLOATS
  CHECK("st.global.b32 [G], a; atom.global.add.f32 r, [G], b; ld.global.u32 R, [G];")
  CHECK("st.global.b64 [G], A; atom.global.add.f64 R, [G], B; ld.global.v2.b32 {r, t}, [G]; "
        "xor.b32 r, r, t;")
  CHECK("st.shared.b32 [S], a; atom.shared.add.f32 r, [S], b; ld.shared.u32 R, [S];")
  CHECK("st.shared.b64 [S], A; atom.shared.add.f64 R, [S], B; ld.shared.v2.b32 {r, t}, [S]; "
        "xor.b32 r, r, t;")
  CHECK("st.b32 [G], a; atom.add.f32 r, [G], b; ld.u32 R, [G];")
}

// Operands that are not words, and what lasts from one statement to the next.
// run: global=16 local=16 words=160
kernel void operands(global uint* out) {
  const uint id = get_global_id(0), a = random(0), b = random(1);
  out += 10 * id;
  uint low = a, high = b;
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(low) : "r"(b));
  asm volatile("addc.u32 %0, %0, %1;" : "+r"(high) : "n"(-2));
  vstore2((uint2)(low, high), 0, out);
  short half_word;
  asm("shr.s16 %0, %1, 3;" : "=h"(half_word) : "h"((short)a));
  out[2] = half_word;
  float single;
  asm("cvt.rn.f32.u32 %0, %1;" : "=f"(single) : "r"(a));
  double wide;
  asm("cvt.f64.f32 %0, %1; // widens\n" : "=d"(wide) : "f"(single));
  out[3] = as_uint(single);
  vstore2(as_uint2(wide), 2, out);
  asm volatile("ld.global.u32 %0, [%1+%2];" : "=r"(out[6]) : "l"((ulong)out), "n"(8)
               : "memory");
  asm volatile("" : "+r"(low) : : "memory");
  out[7] = low;
  // The address is null where the guard is false.
  asm volatile("{ .reg .pred %%p; setp.ne.u64 %%p, %0, 0; @%%p st.global.u32 [%0], %1; }"
               : : "l"(a & 1 ? out + 8 : 0), "r"(b) : "memory");
  asm volatile("bar.warp.sync 0xFFFF; vote.sync.ballot.b32 %0, 1, 0xFFFF;" : "=r"(out[9]));
}

// run: global=1024 local=64 words=12
kernel void syntax(global uint* out, global ulong* wide_reals) {
  INTEGERS
  CHECK("setp.lt.s32 p, a, b; @p bra SKIP; add.u32 r, a, c; SKIP: add.u32 r, r, 1;")
  CHECK("setp.lt.s32 p, a, b; @!p bra ELSE; mov.u32 r, c; bra END; ELSE:mov.u32 r, d; END: ")
  CHECK("setp.lt.s32 p, a, b; setp.lt.s32 q, c, d; @p bra FAR; @q bra NEAR; st.u32 [G], a; "
        "NEAR: @!q ld.u32 r, [G]; mov.b64 R, A; FAR: ")
  CHECK("mov.u32 r, a; bra.uni OVER; mov.u32 r, b; OVER: ")
  CHECK("lop3.b32 r, a, b, d, (0xF0 & 0xCC) ^ (~0xF0 & 0xAA);")
  CHECK("lop3.b32 r, a, b, d, 0xF0 | 0xCC & 0xAA;")
  CHECK("add.u32 r, a, 2 + 3 * 4 - (1 << 4 + 1) - -7;")
  CHECK("add.u64 R, A, (1 << 40) - 1;")
  CHECK("add.u64 R, A, 160 >> 2;")
  CHECK("and.b32 t, b, 31; rem.s32 c, d, 6; fns.b32 r, a, t, c;")
  CHECK("and.b32 t, b, 31; shfl.sync.idx.b32 r, a, t, 0x1f, 0;")
  CHECK("cvt.u32.u64 t, S; st.shared.b32 [t+4], a; ld.shared.b32 r, [S+4];")
}

uint add_with_carry(uint a, uint b) {
  uint sum;
  asm volatile("addc.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
  return sum;
}

// Each instruction is a statement of its own, as in libraries for long numbers.
// run: global=32 local=32 words=160
kernel void long_sums(global uint* out) {
  const uint id = get_global_id(0);
  const uint4 a = as_uint4((ulong2)(wide_random(0), wide_random(1)));
  const uint4 b = as_uint4((ulong2)(wide_random(2), wide_random(3)));
  uint4 sum;
  asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(sum.x) : "r"(a.x), "r"(b.x));
  sum.y = add_with_carry(a.y, ~a.y);
  sum.z = add_with_carry(a.z, b.z);
  sum.w = add_with_carry(a.w, b.w);
  out[5 * id + 4] = add_with_carry(0, 0);
  vstore4(sum, 0, out + 5 * id);
}

// The second warp is short, and the lanes of both part and meet again.
// run: global=48 local=48 words=144
kernel void parted_warps(global uint* out) {
  const uint id = get_global_id(0), all = id < 32 ? ~0u : 0xFFFF;
  uint chosen;
  asm volatile("{ .reg .pred p; setp.lt.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
               : "=r"(chosen) : "r"(random(0)), "r"(all));
  if ((int)random(0) < 0) {
    asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, %3;"
                 : "=r"(out[3 * id]) : "r"(id), "r"(31 - clz(chosen)), "r"(chosen));
  } else {
    asm volatile("redux.sync.add.u32 %0, %1, %2;"
                 : "=r"(out[3 * id]) : "r"(id), "r"(all & ~chosen));
  }
  float sum = as_float(random_float(1)), other;
  for (uint distance = 8; distance != 0; distance /= 2) {
    asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, %3;"
                 : "=f"(other) : "f"(sum), "r"(distance), "r"(all));
    sum += other;
  }
  out[3 * id + 1] = as_uint(sum);
  out[3 * id + 2] = chosen;
}
