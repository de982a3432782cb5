#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "persona/conduct/conduct.hpp"
#include "support/format.hpp"

namespace clpersona::mockicd {

/// The last two are never reported as findings: an error that a fault rule injects was requested,
/// and the error of a query that the driver does not answer is no fault of the application.
enum class FindingKind : std::uint8_t {
  rejected,
  tolerated,
  unmodelled,
  kernel,
  inferred,
  injected,
  unanswered
};

/// A fact that nobody observed.
struct Guess {
  std::string fact;
  std::string origin;
  std::string setting;  ///< the argument of --set that changes it
};
using Guesses = std::vector<Guess>;

/// The exception that ends a call or a command with an error code. The message names the argument,
/// its value and the limit. A finding beside a call that succeeds has the code CL_SUCCESS.
struct Rejection {
  /// One word that tells this mistake from the function's others: the name of a rule, a defect or a
  /// fact, or else words with hyphens. Users' baselines store it, so it must never change.
  std::string cause;
  cl_int code = CL_SUCCESS;
  std::string message;
  FindingKind kind = FindingKind::rejected;
  /// A kernel, a query or an identifier. If it is empty, that of the call or the launch is used.
  std::string subject;
  std::string place;    ///< see report_finding()
  std::string setting;  ///< for the kind `inferred`: see Guess
  Guesses guesses;      ///< that it rests on; each becomes a finding of its own
};

/// An error that the driver returns not from the call that caused it, but at a later stage.
struct DeferredError {
  Rejection rejection;
  persona::Outcome::Stage stage;
};

/// Holds a call's first deferred error, until the command or memory object that the call creates
/// takes it out. Every call has one, and clearing an optional of this size would slow it.
using DeferredErrorSlot = std::unique_ptr<DeferredError>;

[[noreturn]] void throw_rejection(std::string_view cause, cl_int code, FindingKind kind,
                                  fmt::string_view pattern, fmt::format_args arguments);

/// For a call that no driver could accept. Where drivers differ, see apply_rule() in conduct.hpp.
template <class... Arguments>
[[noreturn]] void reject(std::string_view cause, cl_int code,
                         fmt::format_string<const Arguments&...> pattern,
                         const Arguments&... arguments) {
  throw_rejection(cause, code, FindingKind::rejected, pattern, fmt::make_format_args(arguments...));
}

/// For something that the real driver would do, and the mock cannot.
template <class... Arguments>
[[noreturn]] void cannot_model(std::string_view cause, cl_int code,
                               fmt::format_string<const Arguments&...> pattern,
                               const Arguments&... arguments) {
  throw_rejection(cause, code, FindingKind::unmodelled, pattern,
                  fmt::make_format_args(arguments...));
}

/// For a well-formed query to which the driver has no answer.
template <class... Arguments>
[[noreturn]] void leave_unanswered(cl_int code, fmt::format_string<const Arguments&...> pattern,
                                   const Arguments&... arguments) {
  throw_rejection({}, code, FindingKind::unanswered, pattern, fmt::make_format_args(arguments...));
}

/// "size (24 GiB) exceeds CL_DEVICE_MAX_MEM_ALLOC_SIZE (19.8 GiB)". It uses bytes if both sizes
/// would round to the same text.
std::string exceeds_limit(std::string_view subject, std::uint64_t bytes,
                          std::string_view limit_name, std::uint64_t limit);

/// The exception being handled, as a Rejection. The unwinding of a cancelled thread goes on.
Rejection current_rejection();

}  // namespace clpersona::mockicd
