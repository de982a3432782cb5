#pragma once

#include <cstdint>
#include <string>

#include "persona/spec/opencl.hpp"
#include "support/format.hpp"

namespace clpersona::mockicd {

/// What a fault rule injects was asked for, and so is never told as a finding.
enum class FindingKind : std::uint8_t { rejected, tolerated, unmodelled, injected };

/// Ends a call or a command with an error code. The message names the value and the limit.
struct Rejection {
  cl_int code = CL_SUCCESS;
  std::string message;
  FindingKind kind = FindingKind::rejected;
};

[[noreturn]] void throw_rejection(cl_int code, FindingKind kind, fmt::string_view pattern,
                                  fmt::format_args arguments);

/// For what no driver could accept. Where drivers differ, see apply_rule() in conduct.hpp.
template <class... Arguments>
[[noreturn]] void reject(cl_int code, fmt::format_string<const Arguments&...> pattern,
                         const Arguments&... arguments) {
  throw_rejection(code, FindingKind::rejected, pattern, fmt::make_format_args(arguments...));
}

/// For what the driver would do and we cannot.
template <class... Arguments>
[[noreturn]] void cannot_model(cl_int code, fmt::format_string<const Arguments&...> pattern,
                               const Arguments&... arguments) {
  throw_rejection(code, FindingKind::unmodelled, pattern, fmt::make_format_args(arguments...));
}

/// "24 GiB is over CL_DEVICE_MAX_MEM_ALLOC_SIZE (19.8 GiB)"; in bytes where both would read alike.
std::string exceeds_limit(std::uint64_t bytes, std::string_view limit_name, std::uint64_t limit);

/// The exception being handled, as a Rejection.
Rejection current_rejection();

}  // namespace clpersona::mockicd
