// C that compilers have grown stricter about. tests/clients/verdicts.py describes the format.

//// pointer to another type | / -w / -cl-std=CL2.0 | accepts_incompatible_pointers
KERNEL { global float* p = x; p[0] = 1; }
//// pointer to another type as an argument | | accepts_incompatible_pointers
void g(global float* p) { p[0] = 1; }
KERNEL { g(x); }
//// pointer to a vector for a scalar | | accepts_incompatible_pointers
KERNEL { global float4* p = f; p[0] = 1; }
//// pointer to another type returned | | accepts_incompatible_pointers
global float* g(global int* p) { return p; }
KERNEL { g(x)[0] = 1; }
//// pointer to another type, as an error | -Werror | refused
KERNEL { global float* p = x; p[0] = 1; }
//// pointer to another type, with errors silenced | -Werror -w | accepts_incompatible_pointers
KERNEL { global float* p = x; p[0] = 1; }
//// pointer to another type, excused by a pragma | / -Werror | builds
#pragma clang diagnostic ignored "-Wincompatible-pointer-types"
KERNEL { global float* p = x; p[0] = 1; }
//// pointers to two types in a conditional | / -Werror | unknown
KERNEL { global void* p = x[0] ? x : f; x[1] = p != 0; }
//// pointers to two types compared | | unknown
KERNEL { x[0] = x == f; }
//// pointer that drops const | / -Werror | unknown
KERNEL { const global int* c = x; global int* p = c; p[0] = 1; }
//// pointer that drops const at depth | | unknown
KERNEL { int a = 1; int* p = &a; const int** q = &p; x[0] = **q; }
//// pointer of another sign | / -Werror | unknown
KERNEL { global uint* p = x; p[0] = 1; }
//// pointer to another address space | / -cl-std=CL2.0 | refused
KERNEL { local int* p = x; p[0] = 1; }
//// pointer into an integer | / -w / -cl-std=CL1.1 | accepts_pointer_integer_conversion
KERNEL { long a = x; x[0] = a; }
//// integer into a pointer | | accepts_pointer_integer_conversion
KERNEL { global int* p = x[0]; p[0] = 1; }
//// pointer for an integer argument | | accepts_pointer_integer_conversion
int g(int a) { return a; }
KERNEL { x[0] = g(x); }
//// pointer into an integer, as an error | -Werror | refused
KERNEL { long a = x; x[0] = a; }
//// pointer or integer in a conditional | | unknown
KERNEL { global int* p = x[0] ? x : 1; p[0] = 1; }
//// pointer compared with an integer | | unknown
KERNEL { x[0] = x == 5; }
//// pointer cast to a small integer | / -Werror | unknown
KERNEL { x[0] = (int)x; }
//// implicit int of a variable | / -w / -cl-std=CL2.0 | accepts_implicit_int
KERNEL { const a = 1; x[0] = a; }
//// implicit int of a function | | accepts_implicit_int
g(int a) { return a; }
KERNEL { x[0] = g(1); }
//// implicit int of a parameter | | accepts_implicit_int
int g(const a) { return a; }
KERNEL { x[0] = g(1); }
//// implicit int of a kernel's argument | | accepts_implicit_int
kernel void k(global int* x, const n) { x[0] = n; }
//// implicit int of a typedef | | accepts_implicit_int
typedef number;
KERNEL { number a = 1; x[0] = a; }
//// implicit int, as an error | -Werror | refused
KERNEL { const a = 1; x[0] = a; }
//// K&R definition | / -Werror | unknown
int g(a) int a; { return a; }
KERNEL { x[0] = g(1); }
//// K&R definition without types | / -Werror | unknown
int g(a) { return a; }
KERNEL { x[0] = g(1); }
//// empty parameter list | / -Werror | builds
int g() { return 1; }
KERNEL { x[0] = g(); }
//// arguments for an empty parameter list | / -Werror | unknown
int g() { return 1; }
KERNEL { x[0] = g(2); }
//// declaration without a prototype | / -Werror | unknown
int g();
KERNEL { x[0] = g(2); }
int g(int a) { return a; }
//// call before any declaration | / -cl-std=CL2.0 | unknown
KERNEL { x[0] = g(2); }
int g(int a) { return a; }
//// call of the C library | -w | refused
KERNEL { f[0] = sqrtf(f[1]); }
//// no value returned | / -w | unknown
int g(void) { return; }
KERNEL { x[0] = g(); }
//// value returned from a kernel | / -w | unknown
KERNEL { return 1; }
//// end of a function without a return | / -Werror | unknown
int g(int a) { if (a) return 1; }
KERNEL { x[0] = g(x[1]); }
//// function pointer | | refused
int g(int a) { return a; }
KERNEL { int (*p)(int) = g; x[0] = p(1); }
//// function pointer of another type | | unknown
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
int g(int a) { return a; }
KERNEL { int (*p)(float) = g; x[0] = p(1); }
//// one enum for another | / -Werror | unknown
enum A { a0 }; enum B { b0 };
KERNEL { enum A a = b0; x[0] = a + (a0 == b0); }
//// enums mixed in arithmetic | -Werror | unknown
enum A { a0 = 1 }; enum B { b0 = 2 };
KERNEL { x[0] = a0 | b0; f[0] = a0 * 1.5f; x[1] = x[2] ? a0 : b0; }
//// enum beyond int | / -Werror | unknown
enum { large = 0x7fffffff, larger };
KERNEL { x[0] = sizeof larger; }
//// comparison in an enum | -Werror | builds
enum { bit = 1 < 2 };
KERNEL { x[0] = bit; }
//// chained comparison | / -w / -Werror | unknown
KERNEL { x[0] = x[1] < x[2] < x[3]; }
//// assignment as a condition | -Werror | unknown
KERNEL { if (x[0] = x[1]) x[2] = 1; }
//// const without a value | / -Werror | unknown
struct s { const int a; };
KERNEL { const int a; struct s b; x[0] = sizeof a + sizeof b; }
//// float compared with an inexact double | -Werror | unknown
KERNEL { x[0] = f[0] == 0.1; }
//// infinity with finite math | -Werror -cl-fast-relaxed-math / -Werror -cl-finite-math-only | unknown
KERNEL { f[0] = isnan(f[1]) ? INFINITY : NAN; }
//// misspelt directive in skipped text | -Werror | unknown
#if 0
#elsif 1
#endif
KERNEL {}
//// warning directive | / -Werror / -Werror -w | unknown
#warning look
KERNEL {}
//// message pragma | -Werror | unknown
#pragma message("k.cl:1:1: warning: look")
KERNEL {}
//// text of a diagnostic on a line with a warning | | builds
KERNEL { x[0] == 1; /*
k.cl:1:1: error: look */ x[0] == 2; }
//// pragma for a newer warning | -Werror | unknown
#pragma clang diagnostic ignored "-Wdeprecated-non-prototype"
KERNEL {}
//// const and pure | -Werror | unknown
__attribute__((const, pure)) int g(int a) { return a; }
KERNEL { x[0] = g(1); }
//// pure without a result | -Werror | unknown
__attribute__((pure)) void g(int a) {}
__attribute__((const)) void h(int a) {}
KERNEL { g(1); h(1); }
//// unknown attribute | / -Werror | unknown
__attribute__((always_inlin)) int g(int a) { return a; }
KERNEL { x[0] = g(1); }
//// array parameters of two sizes | -Werror | unknown
int g(int a[]);
int g(int a[2]) { return a[1]; }
KERNEL { int a[2] = {1, 2}; x[0] = g(a); }
//// unused results and variables | -Werror | unknown
KERNEL { int a = 0; a++; min(x[0], 1); }
//// constant that does not fit | / -Werror | unknown
KERNEL { char c = 300; int i = 1.5f; x[0] = c + i; }
//// index beyond an array | / -Werror | unknown
KERNEL { int a[2] = {0}; x[0] = a[2]; }
//// shift beyond the width | -Werror | builds
KERNEL { x[0] = x[1] << 33; }
//// string without room for its end | -Werror | builds
constant char text[2] = "ab";
KERNEL { x[0] = text[x[1]]; }
//// array of variable length | | refused
KERNEL { int a[x[0]]; a[0] = 1; }
//// array with a const length | / -Werror | unknown
KERNEL { const int n = 4; int a[n]; a[x[0]] = 1; x[1] = a[0]; }
//// bit field | | refused
struct s { int a : 1; };
KERNEL { struct s b = {1}; x[0] = b.a; }
//// variadic macro | / -cl-std=CL2.0 -Werror | unknown
#define FIRST(a, ...) a
KERNEL { x[0] = FIRST(1, 2); }
//// vector of another type | | refused
KERNEL { int4 a = 1; float4 b = a; f[0] = b.x; }
//// vector and a wider scalar | | unknown
KERNEL { float4 a = 1; a = a * 0.5; char2 c = 1; c = c + 1; f[0] = a.x + c.x; }
//// colour components | / -cl-std=CL1.2 -Werror | unknown
KERNEL { float4 a = 1; f[0] = a.r; }
//// printf with the wrong types | / -Werror | unknown
KERNEL { printf("%d %v4f %zu\n", f[0], (float4)1, get_global_id(0)); }
//// printf of a vector | -Werror | unknown
KERNEL { printf("%v4hlf %s %f\n", (float4)1, "a", f[0]); }
//// static and extern | -cl-std=CL1.1 / -cl-std=CL1.2 | unknown
static int g(void) { return 1; }
extern constant int far;
KERNEL { x[0] = g(); }
//// sampler without const | / -cl-std=CL2.0 | unknown
sampler_t s = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST | CLK_ADDRESS_NONE;
KERNEL {}
//// the program's own overload of a built-in function | | unknown
float clamp(float a, float b, float c) { return a; }
KERNEL { f[0] = clamp(f[1], f[2], f[3]); }
//// the program's own function with a newer built-in's name | | unknown
int sub_group_rotate(int a) { return a; }
int clock_read_device(int a) { return a; }
KERNEL { x[0] = sub_group_rotate(clock_read_device(1)); }
//// local variable in a nested scope | | refused
KERNEL { if (x[0]) { local int a; a = 1; } }
//// size_t as an argument | | refused
kernel void k(size_t n) {}
//// pointer to a pointer as an argument | -cl-std=CL1.2 / -cl-std=CL2.0 | unknown
kernel void k(global int* global* p) {}
//// two access qualifiers | | unknown
kernel void k(read_only read_only image2d_t a) {}
//// const image | | unknown
kernel void k(const read_only image2d_t a) {}
//// unknown extension | / -Werror | unknown
#pragma OPENCL EXTENSION cl_no_such : enable
KERNEL {}
//// extensions that became core | -Werror / -Werror -cl-std=CL2.0 | unknown
#pragma OPENCL EXTENSION cl_khr_byte_addressable_store : enable
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION all : disable
KERNEL {}
//// extensions that newer compilers know | -Werror | unknown
#pragma OPENCL EXTENSION cl_khr_subgroup_rotate : enable
KERNEL {}
//// unroll pragmas | -Werror | unknown
KERNEL {
#pragma unroll 4
  for (int i = 0; i < x[0]; ++i) f[i] = 0;
#pragma OPENCL FP_CONTRACT OFF
}
