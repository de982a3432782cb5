#pragma once

// Compiles a function for each of the processor's vector extensions, and chooses one at run time.

#include "mockicd/engine/core/step.hpp"

namespace clpersona::mockicd::engine {

#if defined(__x86_64__) && defined(__OPTIMIZE__)
#define CLPERSONA_HAS_VECTOR_LEVELS 1
#define CLPERSONA_AVX2 gnu::target("avx2,fma,bmi,bmi2,lzcnt,popcnt")
#define CLPERSONA_AVX512 \
  gnu::target("avx2,fma,bmi,bmi2,lzcnt,popcnt,avx512f,avx512vl,avx512bw,avx512dq,avx512cd")

enum class VectorLevel : std::uint8_t { portable, avx2, avx512 };

/// The processor's best, unless CLPERSONA_VECTORS names a lower one.
VectorLevel vector_level();

template <auto body>
struct Variants;

template <class Result, class... Parameters, Result (*body)(Parameters...)>
struct Variants<body> {
  [[CLPERSONA_AVX2, gnu::flatten]] static Result avx2(Parameters... arguments) {
    return body(arguments...);
  }
  [[CLPERSONA_AVX512, gnu::flatten]] static Result avx512(Parameters... arguments) {
    return body(arguments...);
  }
};

template <auto body>
auto vectorised() {
  const decltype(body) variants[] = {body, Variants<body>::avx2, Variants<body>::avx512};
  return variants[static_cast<std::size_t>(vector_level())];
}
#else
template <auto body>
auto vectorised() {
  return body;
}
#endif

}  // namespace clpersona::mockicd::engine
