// What libOpenCL exports and the runtime has no function of that name for. It includes no OpenCL
// header, whose declarations would differ from these.

#include <cstdint>

#include "mockicd/api/dispatch.hpp"

namespace {

/// Every argument of OpenCL is an integer or a pointer, and none of these functions has over ten.
using Word = std::uintptr_t;
using AnyFunction = Word (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

}  // namespace

#define UNMODELLED_SLOT(name)                                                                 \
  extern "C" __attribute__((visibility("default"), no_sanitize("address", "undefined"))) Word \
  name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j) {      \
    const auto function =                                                                     \
        reinterpret_cast<AnyFunction>(clpersona::mockicd::function_named(#name));             \
    return function(a, b, c, d, e, f, g, h, i, j);                                            \
  }
#define ALIAS_SLOT(name, ours) UNMODELLED_SLOT(name)
#define SLOT(name)
#define EXTENSION(name)
#define ALIAS(name, ours)
#include "mockicd/core/entry_points.def"
