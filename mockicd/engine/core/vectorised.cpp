#include "mockicd/engine/core/vectorised.hpp"

#include "support/os/environment.hpp"

namespace clpersona::mockicd::engine {

#ifdef CLPERSONA_HAS_VECTOR_LEVELS
namespace {

VectorLevel best_level() {
  __builtin_cpu_init();
  const std::string limit = os::environment("CLPERSONA_VECTORS");
  if (limit == "portable" || !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2")) {
    return VectorLevel::portable;
  }
  const bool has_avx512 = __builtin_cpu_supports("avx512vl") &&
                          __builtin_cpu_supports("avx512bw") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512cd");
  return has_avx512 && limit != "avx2" ? VectorLevel::avx512 : VectorLevel::avx2;
}

}  // namespace

VectorLevel vector_level() {
  static const VectorLevel level = best_level();
  return level;
}
#endif

}  // namespace clpersona::mockicd::engine
