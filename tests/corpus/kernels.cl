// What is read from a built program. tests/clients/verdicts.py describes the format.

//// scalars and vectors | -cl-kernel-arg-info | builds
kernel void k(char a, unsigned short b, unsigned c, long d, float3 e, uchar16 g, signed char h, long int i) {}
//// qualifiers | -cl-kernel-arg-info | builds
kernel void k(const global int* restrict a, volatile local uint* b, constant float4* c, global void* d,
              global unsigned long* const e, global int g[], global int (*h)[4]) {}
//// named types | -cl-kernel-arg-info | builds
typedef struct { char a; long b; } pair; struct s { float3 v; char c; }; union u { int a; char b[5]; };
typedef uint word; enum e { one }; typedef global word* words; struct one { int a; };
struct __attribute__((packed)) p { char a; int b; }; struct __attribute__((aligned(32))) w { char a; };
kernel void k(pair a, struct s b, union u c, word d, enum e g, words h, global struct s* i, struct one j,
              struct p l, struct w m, global pair* n) {}
//// images and samplers | -cl-kernel-arg-info | unknown
typedef image2d_t picture;
kernel void k(picture a, write_only image2d_array_t b, image1d_buffer_t c, image3d_t d, sampler_t s) {}
//// pipes and queues | -cl-kernel-arg-info -cl-std=CL2.0 | unknown
kernel void k(read_only pipe float4 a, write_only pipe int b, queue_t q, global atomic_int* c) {}
//// attributes | | builds
__attribute__((reqd_work_group_size(4, 2, 1), vec_type_hint(uint4))) kernel void a(void) {}
__attribute__((work_group_size_hint(8, 1, 1), vec_type_hint(float))) kernel void b(void) {}
//// order of kernels | | builds
kernel void c(global int* x);
kernel void b(global int* x) { c(x); }
kernel void a(global int* x) { x[0] = 1; }
kernel void c(global int* x) { a(x); }
//// local arrays | / -cl-opt-disable | builds
KERNEL { local char a[3]; local float4 b[5]; local int c; a[x[0]] = 1; b[x[1]] = 2; c = x[2];
  barrier(CLK_LOCAL_MEM_FENCE); x[3] = a[x[4]] + b[x[5]].x + c; }
//// local array that is unused | | builds
KERNEL { local int a[64]; if (0) a[0] = 1; }
//// local array that is only written | | builds
KERNEL { local int a[64]; a[x[0]] = 1; }
//// local array with constant indices | | builds
KERNEL { local int a[64]; a[1] = x[0]; a[5] = x[1]; barrier(CLK_LOCAL_MEM_FENCE); x[2] = a[1] + a[5]; }
//// local struct | | builds
KERNEL { local struct { int a; float b[7]; long c; } s; s.a = x[0]; s.c = x[1]; barrier(CLK_LOCAL_MEM_FENCE); x[2] = s.a + s.c; }
//// local flag | | builds
KERNEL { local int flag; if (x[0]) flag = 1; barrier(CLK_LOCAL_MEM_FENCE); x[1] = flag; }
//// local array behind a constant condition | | builds
int wanted(void) { return 0; }
KERNEL { local int a[64]; if (wanted()) { a[x[0]] = 1; barrier(CLK_LOCAL_MEM_FENCE); x[1] = a[x[2]]; } }
//// local array that a function fills | | builds
void fill(local int* p, int n) { p[get_local_id(0)] = n; barrier(CLK_LOCAL_MEM_FENCE); }
KERNEL { local int a[256]; fill(a, x[0]); x[1] = a[x[2]]; }
//// local array of a called kernel | | unknown
kernel void inner(global int* x) { local int a[16]; a[x[0]] = 1; barrier(CLK_LOCAL_MEM_FENCE); x[1] = a[x[2]]; }
KERNEL { inner(x); }
//// local array over every limit | | unknown
KERNEL { volatile local int a[1 << 24]; a[x[0]] = 1; x[1] = a[x[2]]; }
//// constant array over a limit | | unknown
constant int table[1 << 15] = {1};
KERNEL { x[0] = table[x[1]]; }
//// program-scope variables | -cl-std=CL2.0 | builds
global float3 a[3]; global struct { char c; long l; } b = {1, 2}; static global int c;
KERNEL { x[0] = a[x[1]].x + b.l + c++ + get_local_size(0); printf("%d", 1); }
//// recursion | | unknown
int g(int a) { return a < 2 ? a : g(a - 1) + g(a - 2); }
KERNEL { x[0] = g(x[1]); }
//// recursion that a loop can replace | | unknown
int g(int a, int b) { return b == 0 ? a : g(b, a % b); }
KERNEL { x[0] = g(x[1], x[2]); }
//// undefined function | | unknown
int far(int a);
KERNEL { x[0] = far(1); }
//// undefined function in dead code | | unknown
int far(int a);
KERNEL { int never = 0; if (never) x[0] = far(1); }
//// inline function | | unknown
inline int g(int a) { return a; }
KERNEL { x[0] = g(1); }
//// function in another unit | | unknown
int far(int a);
KERNEL { x[0] = far(1); }
// another unit
int far(int a) { return a; }
//// kernels in two units | | builds
KERNEL { x[0] = 1; }
// another unit
kernel void other(global int* x) { x[0] = 2; }
//// kernel called from another unit | | unknown
kernel void other(global int* x);
KERNEL { other(x); }
// another unit
kernel void other(global int* x) { local int a[8]; a[x[0]] = 1; barrier(CLK_LOCAL_MEM_FENCE); x[1] = a[x[2]]; }
//// kernel defined in two units | | unknown
KERNEL { x[0] = 1; }
// another unit
KERNEL { x[0] = 2; }
//// function in no unit | | unknown
int far(int a);
KERNEL { x[0] = far(1); }
// another unit
kernel void other(void) {}
//// kernel that is declared and never defined | | unknown
kernel void other(global int* x);
KERNEL { other(x); }
//// kernel that calls itself | | unknown
KERNEL { if (x[0]) { k(x + 1, f); k(x + 2, f); x[1] = 1; } }
