#include "mockicd/executor/portable_source.hpp"

#include <set>

#include "support/format.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd::executor {
namespace {

/// The persona has accepted the source. The executor's clang must not refuse it, even with -w.
constexpr std::string_view lenient_diagnostics = R"(
#pragma clang diagnostic ignored "-Wimplicit-int"
#pragma clang diagnostic ignored "-Wincompatible-pointer-types"
#pragma clang diagnostic ignored "-Wint-conversion"
#pragma clang diagnostic ignored "-Wparentheses"
)";

/// CLPERSONA_FUNCTION defines a scalar function of three arguments, and its vector overloads.
constexpr std::string_view function_macros = R"(
#define CLPERSONA_PORTABLE static inline __attribute__((overloadable))
#define CLPERSONA_VECTOR(f, A, B, n, first, second) \
  CLPERSONA_PORTABLE A##n f(A##n a, B##n b, B##n c) { \
    return (A##n)(f(a.first, b.first, c.first), f(a.second, b.second, c.second)); }
#define CLPERSONA_FUNCTION(f, A, B, ...) \
  CLPERSONA_PORTABLE A f(A a, B b, B c) { return __VA_ARGS__; } \
  CLPERSONA_VECTOR(f, A, B, 2, lo, hi) CLPERSONA_VECTOR(f, A, B, 3, xy, z) \
  CLPERSONA_VECTOR(f, A, B, 4, lo, hi) CLPERSONA_VECTOR(f, A, B, 8, lo, hi) \
  CLPERSONA_VECTOR(f, A, B, 16, lo, hi)
#define CLPERSONA_UNSIGNED(f, ...) CLPERSONA_FUNCTION(f, uint, uint, __VA_ARGS__)
#define CLPERSONA_NUMERIC(f, ...) CLPERSONA_UNSIGNED(f, __VA_ARGS__) \
  CLPERSONA_FUNCTION(f, int, int, __VA_ARGS__) CLPERSONA_FUNCTION(f, float, float, __VA_ARGS__)
#define CLPERSONA_WIDTHS(each, ...) each(, __VA_ARGS__) each(2, __VA_ARGS__) each(3, __VA_ARGS__) \
  each(4, __VA_ARGS__) each(8, __VA_ARGS__) each(16, __VA_ARGS__)
)";

/// The functions of cl_amd_media_ops and cl_amd_media_ops2. amd_pack is left out, because the
/// specification truncates where the hardware instruction saturates. Write each amd_ name in full,
/// without token pasting, so that media_operation_renames() finds it.
constexpr std::string_view media_operations = R"(
static inline uint clpersona_sum(uchar4 v) { return v.x + v.y + v.z + v.w; }
static inline uchar4 clpersona_byte_differences(uint a, uint b) {
  return abs_diff(as_uchar4(a), as_uchar4(b));
}
CLPERSONA_UNSIGNED(amd_bitalign, (uint)(upsample(a, b) >> c % 32))
CLPERSONA_UNSIGNED(amd_bytealign, amd_bitalign(a, b, c * 8))
CLPERSONA_UNSIGNED(amd_lerp,
  as_uint(hadd(as_uchar4(a), as_uchar4(b))) + ((a ^ b) & c & 0x01010101u))
CLPERSONA_UNSIGNED(amd_sad, c + clpersona_sum(clpersona_byte_differences(a, b)))
CLPERSONA_UNSIGNED(amd_sadhi, c + (amd_sad(a, b, 0u) << 16))
CLPERSONA_UNSIGNED(amd_msad, amd_sad(a & as_uint(as_uchar4(b) != (uchar4)0), b, c))
CLPERSONA_UNSIGNED(amd_sadw, c + abs_diff(a >> 16, b >> 16) + abs_diff(a % 65536, b % 65536))
CLPERSONA_UNSIGNED(amd_sadd, c + abs_diff(a, b))
CLPERSONA_UNSIGNED(amd_bfe, a >> b % 32 & (1u << c % 32) - 1)
CLPERSONA_FUNCTION(amd_bfe, int, uint,
  c % 32 == 0 ? 0 : (int)((uint)(a >> b % 32) << (32 - c % 32)) >> (32 - c % 32))
CLPERSONA_NUMERIC(amd_min3, min(a, min(b, c)))
CLPERSONA_NUMERIC(amd_max3, max(a, max(b, c)))
CLPERSONA_NUMERIC(amd_median3, max(min(a, b), min(max(a, b), c)))
CLPERSONA_PORTABLE uint amd_sad4(uint4 a, uint4 b, uint c) {
  uint4 each = amd_sad(a, b, (uint4)0);
  return c + each.x + each.y + each.z + each.w;
}
#define CLPERSONA_MASK(n, f) \
  CLPERSONA_PORTABLE uint##n f(uint##n a, uint##n b) { return ((uint##n)1 << a) - 1u << b; }
CLPERSONA_WIDTHS(CLPERSONA_MASK, amd_bfm)
#define CLPERSONA_UNPACK(n, f, byte) CLPERSONA_PORTABLE float##n f(uint##n a) { \
  return convert_float##n(a >> 8 * byte & 255u); }
CLPERSONA_WIDTHS(CLPERSONA_UNPACK, amd_unpack0, 0)
CLPERSONA_WIDTHS(CLPERSONA_UNPACK, amd_unpack1, 1)
CLPERSONA_WIDTHS(CLPERSONA_UNPACK, amd_unpack2, 2)
CLPERSONA_WIDTHS(CLPERSONA_UNPACK, amd_unpack3, 3)
#define __builtin_amdgcn_alignbit(a, b, c) amd_bitalign((uint)(a), (uint)(b), (uint)(c))
#define __builtin_amdgcn_alignbyte(a, b, c) amd_bytealign((uint)(a), (uint)(b), (uint)(c))
#define __builtin_amdgcn_ubfe(a, b, c) amd_bfe((uint)(a), (uint)(b), (uint)(c))
#define __builtin_amdgcn_sbfe(a, b, c) ((uint)amd_bfe((int)(a), (uint)(b), (uint)(c)))
)";

/// Macros that rename every function above, because Intel's CPU runtime declares the same names.
std::string media_operation_renames() {
  const std::vector<std::string> tokens = split(media_operations, " \n(),");
  std::string macros;
  for (const std::string& token : std::set(tokens.begin(), tokens.end())) {
    if (token.starts_with("amd_")) macros += format("#define {0} clpersona_{0}\n", token);
  }
  return macros;
}

/// The `begin` pragma makes clang treat the extension as supported. The executor has no built-in
/// functions for half, so the common ones are computed in float.
constexpr std::string_view half_arithmetic = R"(
#pragma OPENCL EXTENSION cl_khr_fp16 : begin
#pragma OPENCL EXTENSION cl_khr_fp16 : end
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define CLPERSONA_HALF_TYPE(n) typedef half half##n __attribute__((ext_vector_type(n))); \
  CLPERSONA_PORTABLE float##n clpersona_to_float(half##n a) { \
    return __builtin_convertvector(a, float##n); } \
  CLPERSONA_PORTABLE half##n clpersona_to_half(float##n a) { \
    return __builtin_convertvector(a, half##n); }
CLPERSONA_PORTABLE float clpersona_to_float(half a) { return a; }
CLPERSONA_PORTABLE half clpersona_to_half(float a) { return a; }
CLPERSONA_HALF_TYPE(2) CLPERSONA_HALF_TYPE(3) CLPERSONA_HALF_TYPE(4)
CLPERSONA_HALF_TYPE(8) CLPERSONA_HALF_TYPE(16)
#define CLPERSONA_HALF_1(n, f) \
  CLPERSONA_PORTABLE half##n f(half##n a) { return clpersona_to_half(f(clpersona_to_float(a))); }
#define CLPERSONA_HALF_2(n, f) CLPERSONA_PORTABLE half##n f(half##n a, half##n b) { \
  return clpersona_to_half(f(clpersona_to_float(a), clpersona_to_float(b))); }
#define CLPERSONA_HALF_MAD(n, f) \
  CLPERSONA_PORTABLE half##n f(half##n a, half##n b, half##n c) { return a * b + c; }
CLPERSONA_WIDTHS(CLPERSONA_HALF_1, fabs) CLPERSONA_WIDTHS(CLPERSONA_HALF_1, sqrt)
CLPERSONA_WIDTHS(CLPERSONA_HALF_1, exp) CLPERSONA_WIDTHS(CLPERSONA_HALF_1, log)
CLPERSONA_WIDTHS(CLPERSONA_HALF_2, fmin) CLPERSONA_WIDTHS(CLPERSONA_HALF_2, fmax)
CLPERSONA_WIDTHS(CLPERSONA_HALF_MAD, mad)
)";

constexpr std::string_view assembly_keywords[] = {"asm", "__asm", "__asm__"};
constexpr std::string_view assembly_qualifiers[] = {"volatile", "__volatile", "__volatile__",
                                                    "inline",   "__inline",   "__inline__"};

bool is_word_letter(char letter) {
  return letter == '_' || (letter >= '0' && letter <= '9') ||
         (lower_letter(letter) >= 'a' && lower_letter(letter) <= 'z');
}

/// The word, literal or single character at the start of preprocessed text, which is not empty.
std::string_view first_token(std::string_view text) {
  std::size_t end = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
      end += text[end] == '\\' ? 2 : 1;
    }
    return text.substr(0, end + 1);
  }
  while (is_word_letter(text[0]) && end < text.size() && is_word_letter(text[end])) ++end;
  return text.substr(0, end);
}

/// Each assembly statement becomes one that does nothing. Macros cannot remove its qualifiers,
/// because those words have other uses.
std::string without_assembly(std::string_view text) {
  std::string result;
  bool follows_keyword = false;
  while (!text.empty()) {
    const std::string_view token = first_token(text);
    text.remove_prefix(token.size());
    if (follows_keyword && std::ranges::count(assembly_qualifiers, token) != 0) continue;
    const bool is_keyword = std::ranges::count(assembly_keywords, token) != 0;
    if (!trim(token).empty()) follows_keyword = is_keyword;
    result += is_keyword ? "clpersona_asm" : token;
  }
  return result;
}

}  // namespace

std::string portable_source(std::string_view preprocessed, const SourceAdaptations& adaptations) {
  std::string text = std::string(lenient_diagnostics).append(function_macros);
  if (adaptations.media_operations) text.append(media_operation_renames()).append(media_operations);
  if (adaptations.half_arithmetic) text += half_arithmetic;
  if (adaptations.drops_assembly) text += "#define clpersona_asm(...) 0\n";
  if (adaptations.sub_group_size != 0) {
    text += format(
        "#define __kernel __kernel __attribute__((intel_reqd_sub_group_size({})))\n"
        "#define kernel __kernel\n",
        adaptations.sub_group_size);
  }
  text += "#line 1\n";
  return adaptations.drops_assembly ? text + without_assembly(preprocessed)
                                    : text.append(preprocessed);
}

}  // namespace clpersona::mockicd::executor
