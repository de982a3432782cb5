// Syntax, keywords and macros that came after C99. tests/clients/verdicts.py describes the format.

//// declaration after a label | / -w | accepts_label_without_statement
KERNEL { goto next; next: int a = 1; x[0] = a; }
//// declarations after cases | | accepts_label_without_statement
KERNEL {
  switch (x[0]) {
    case 1:  // a comment
      int a = 1; x[1] = a; break;
    case 2: /* another */ float b = 2; f[0] = b; break;
    default: const uint c = 3; x[1] = c;
  }
}
//// label at the end of a block | | accepts_label_without_statement
KERNEL { if (x[0]) goto done; x[1] = 1; done: }
//// default at the end of a switch | | accepts_label_without_statement
KERNEL { switch (x[0]) { case 1: x[1] = 1; default: } }
//// label without a statement, as an error | -Werror | refused
KERNEL { goto done; done: }
//// conditional without its last operand | | refused
KERNEL { x[0] = x[1] ? 1 : }
//// parameter without a name | / -Werror | unknown
int g(int) { return 1; }
KERNEL { x[0] = g(1); }
//// empty initialiser of an array | / -Werror | unknown
KERNEL { int a[2] = {}; x[0] = a[x[1]]; }
//// attribute in brackets | / -w | unknown
KERNEL { [[maybe_unused]] int a = 1; }
//// binary literal | -Werror | unknown
KERNEL { x[0] = 0b101; }
//// octal literal | -Werror | builds
KERNEL { x[0] = 017; }
//// octal literal with a prefix | | unknown
KERNEL { x[0] = 0o17; }
//// digit separator | | unknown
KERNEL { x[0] = 1'000'000; }
//// escapes in braces | / -Werror | unknown
KERNEL { x[0] = '\x{41}'; }
//// mathematical letter in a name | | unknown
KERNEL { int ∂x = 1; x[0] = ∂x; }
//// elifdef | / -Werror | unknown
#if 0
#elifdef KERNEL
KERNEL {}
#endif
//// embed | | unknown
constant char bytes[] = {
#embed "/dev/null" if_empty(0)
};
KERNEL { x[0] = bytes[0]; }
//// newer keywords as names | -Werror | builds
KERNEL { int nullptr = 1, constexpr = 2, alignas = 3, static_assert = 4, thread_local = 5, typeof_unqual = 6, defer = 7;
  x[0] = nullptr + constexpr + alignas + static_assert + thread_local + typeof_unqual + defer; }
//// typeof | | unknown
KERNEL { typeof(x[0] + 1) a = 1; x[0] = a; }
//// typeof with underscores | -Werror | unknown
KERNEL { __typeof__(x[0] + 1) a = 1; __auto_type b = a; x[0] = b; }
//// auto | | refused
KERNEL { auto a = 1; x[0] = a; }
//// static assertion | -Werror | unknown
_Static_assert(sizeof(int) == 4, "int");
KERNEL {}
//// static assertion without a message | / -Werror | unknown
_Static_assert(sizeof(int) == 4);
KERNEL {}
//// generic selection | | unknown
KERNEL { x[0] = _Generic(1.0f, float: 1, default: 2); }
//// generic selection of a type | | unknown
KERNEL { x[0] = _Generic(float, float: 1, default: 2); }
//// unreachable generic selection | -Werror | unknown
KERNEL { x[0] = _Generic(1, const int: 1, default: 2); }
//// countof | | unknown
KERNEL { int a[2]; x[0] = _Countof(a); }
//// case range | -Werror | unknown
KERNEL { switch (x[0]) { case 1 ... 3: x[1] = 1; } }
//// enum with a type | / -Werror | unknown
enum e : uchar { one = 1 };
KERNEL { x[0] = sizeof(enum e); }
//// integer of some bits | | unknown
KERNEL { _BitInt(7) a = 1; x[0] = a; }
//// literal of some bits | | unknown
KERNEL { x[0] = 3wb; }
//// flexible member in a union | | unknown
union u { int a; int b[]; };
KERNEL { x[0] = sizeof(union u); }
//// const in a static initialiser | -Werror | unknown
constant int a = 1;
constant int b = a + 1;
KERNEL { x[0] = b; }
//// the program's own __half | | unknown
typedef struct { ushort bits; } __half;
KERNEL { __half a = {1}; x[0] = a.bits; }
//// built-in functions of GCC | -Werror | unknown
KERNEL { x[0] = __builtin_popcount(x[1]) + __builtin_clz(x[1]) + __builtin_expect(x[2], 0); }
//// the program's own macros with newer names | -Werror | unknown
#define __MEMORY_SCOPE_DEVICE 7
#define __FPCLASS_QNAN 7
#define __INT64_C(c) 7
KERNEL {}
//// macros of newer compilers | / -cl-std=CL2.0 | unknown
#if defined __ELF__ || defined __MEMORY_SCOPE_DEVICE || defined __FLT_NORM_MAX__
kernel void a(void) {}
#endif
#if defined __STDC_EMBED_FOUND__ || defined __has_embed || defined __GCC_DESTRUCTIVE_SIZE
kernel void b(void) {}
#endif
#if defined __FLT16_MAX__
kernel void c(void) {}
#endif
#if defined __opencl_c_named_address_space_builtins
kernel void d(void) {}
#endif
#if __BOOL_WIDTH__ == 8
kernel void e(void) {}
#endif
KERNEL {}
//// evaluation method | | unknown
KERNEL { x[0] = __FLT_EVAL_METHOD__; }
