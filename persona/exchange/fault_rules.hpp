#pragma once

// The rules of --fail: FUNCTION=ERROR[,CONDITION]... docs/commands.md describes them.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "persona/spec/opencl.hpp"

namespace clpersona::persona {

inline constexpr std::uint64_t unbounded = UINT64_MAX;
inline constexpr std::size_t max_fault_rules = 1024;

struct FaultRule {
  std::string text;             ///< as it was given
  std::vector<bool> functions;  ///< in the order of all_functions()
  cl_int error = CL_SUCCESS;
  /// Of the calls that satisfy the conditions below, `count` fail, starting with the `nth` (from
  /// 1).
  std::uint64_t nth = 1;
  std::uint64_t count = unbounded;
  std::string device;  ///< a number, or a pattern for the name
  std::string kernel;  ///< a pattern
  std::uint64_t min_size = 0;
  std::uint64_t max_size = unbounded;
  bool late = false;  ///< the call succeeds, and its command or the memory's first use fails
  bool lost = false;  ///< the device is lost from then on
};

/// Reads rules that are separated by semicolons. Throws Error, suggesting similar names.
std::vector<FaultRule> parse_fault_rules(std::string_view text);

}  // namespace clpersona::persona
