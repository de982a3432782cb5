// The seeds of the fuzz target `code`. Each paragraph is a program.
kernel void k(global int* x, int n) {
  for (int i = get_global_id(0); i < 200; i += n) x[i] = x[i + 1] / n << i ^ rotate(i, x[0]) % 7;
}

int f(global int* x, int n) { return n > 0 ? f(x + 1, n - 1) ^ f(x, n - 2) : *x; }
kernel void k(global int* x, int n) {
  switch (get_local_id(0) % 4) {
    case 0: x[0] = f(x, n);
    case 2: x[1] = 1; break;
    default: return;
  }
}

typedef struct { char tag; long words[3]; global int* next; } Node;
constant short table[3] = {1, 2, 3};
constant short* constant middle = table + 1;
kernel void k(global Node* nodes, global int* x, int n) {
  Node node = nodes[get_global_id(0) % 4];
  node.words[n % 3] = middle[n & 1];
  node.next = (global int*)((size_t)x + n);
  nodes[n] = node;
  *nodes[3].next = 1;
}

kernel void k(global float4* x, global uchar* y) {
  local float4 tile[36];
  event_t copied = async_work_group_copy(tile, x, 36, 0);
  wait_group_events(1, &copied);
  barrier(CLK_LOCAL_MEM_FENCE);
  float4 whole, part = fract(tile[get_local_id(0)], &whole);
  vstore4(convert_uchar4_sat_rtp(mad(sin(part), whole, normalize(part))), get_local_id(0), y);
  vstore_half4(shuffle(part, convert_uint4(whole)), 1, (global half*)x);
}

kernel void k(volatile global uint* x) {
  while (atomic_cmpxchg(x, 0, 1) != 0) {}
  x[1] += work_group_scan_inclusive_add(x[2]);
  atomic_xchg(x, 0);
  printf("%s %5.2f %v2d\n", "text", 1.5, (int2)x[1]);
}

kernel void k(read_only image2d_t from, write_only image2d_t to, int n) {
  const sampler_t linear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
  const int2 at = (int2)(get_global_id(0), n);
  write_imagef(to, at, read_imagef(from, linear, convert_float2(at) / get_image_width(from)));
}

kernel void k(global uint* x, global double* y) {
  uint a = x[get_global_id(0)], b;
  asm("{ .reg .pred p; .reg .u32 t; add.cc.u32 t, %1, 5; addc.u32 t, t, %1; setp.lt.u32 p, t, 9;"
      "  @p prmt.b32 t, t, %1, 0x123; shfl.sync.bfly.b32 %0, t, 1, 31, -1; }" : "=r"(b) : "r"(a));
  asm volatile("atom.global.add.u32 %0, [%1], %2;" : "=r"(a) : "l"(x), "r"(b));
  y[a % 8] = ldexp(y[b % 8], (int)a) + mul_hi((long)a, -5l);
}
