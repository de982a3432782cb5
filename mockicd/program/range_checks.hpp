#pragma once

#include <optional>

#include "mockicd/program/range.hpp"

namespace clpersona::mockicd {

/// The application's arguments. Each list may be NULL.
struct RangeArguments {
  cl_uint dimensions;
  const std::size_t* offset;
  const std::size_t* global;
  const std::size_t* local;
};

/// Applies every rule that the sizes break. Returns nothing if the driver carries on with no work.
std::optional<NDRange> checked_range(RuleContext rules, const RangeArguments& given,
                                     const KernelOnDevice& kernel);

}  // namespace clpersona::mockicd
