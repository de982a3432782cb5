#pragma once

// Helpers for the probes of kernel facts, which run kernels and compare their output with each
// value that the fact may have.

#include <bit>
#include <span>

#include "recorder/probes/programs.hpp"

namespace clpersona::recorder {

using Numbers = std::vector<std::uint64_t>;

inline std::uint64_t float_bits(float number) { return std::bit_cast<std::uint32_t>(number); }
inline float float_of(std::uint64_t bits) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

/// The first of the fact's values that explains the observations. Without one, nothing is recorded.
std::string explaining_value(KernelFact fact,
                             const std::function<bool(std::string_view)>& explains);

/// The kernel k of a program that the worker keeps. Its first parameter is `global ulong* data`.
cl_kernel observing_kernel(ProbeContext& probe, const std::string& source,
                           const std::string& options = "");

/// Returns what the launch makes of `data`. `local_size` may be null.
Numbers observe(ProbeContext& probe, cl_kernel kernel, Numbers data, cl_uint dimensions,
                const std::size_t* global_size, const std::size_t* local_size);

struct Operands {
  std::uint64_t a = 0;
  std::uint64_t b = 0;
  std::uint64_t c = 0;
};

/// Statements that share one kernel, because builds are slow. Each sets the ulong `r`. The operands
/// are `a`, `b` and `c`, and their low bits are the floats `x`, `y` and `z`.
using Statements = std::vector<std::string>;

/// The results of one of `all` for some operands.
struct Observation {
  Observation(ProbeContext& probe, const Statements& all, const std::string& statement,
              std::span<const Operands> given, const std::string& options = "");

  /// Only the low `size` bytes of the results count.
  bool is_explained_by(std::size_t size,
                       const std::function<std::uint64_t(const Operands&)>& predict) const;

  std::vector<Operands> operands;
  Numbers results;
};

}  // namespace clpersona::recorder
