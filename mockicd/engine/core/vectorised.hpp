#pragma once

// Compiles a handler for each of the processor's vector extensions, and chooses one at run time.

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

template <Handler body>
[[CLPERSONA_AVX2, gnu::flatten]] void with_avx2(const Step& step, Batch& batch) {
  body(step, batch);
}

template <Handler body>
[[CLPERSONA_AVX512, gnu::flatten]] void with_avx512(const Step& step, Batch& batch) {
  body(step, batch);
}

template <Handler body>
Handler vectorised() {
  const Handler handlers[] = {body, with_avx2<body>, with_avx512<body>};
  return handlers[static_cast<std::size_t>(vector_level())];
}
#else
template <Handler body>
Handler vectorised() {
  return body;
}
#endif

}  // namespace clpersona::mockicd::engine
