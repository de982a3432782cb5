#include "mockicd/core/defects.hpp"

#include "mockicd/core/hooks.hpp"
#include "persona/conduct/defects.hpp"

namespace clpersona::mockicd {
namespace {

/// These neither wait nor take long, so a write that returned early may still be under way.
constexpr std::string_view quick_functions =
    "clRetain*|clRelease*|clCreateCommandQueue*|clGetCommandQueueInfo|clGetContextInfo|"
    "clGetMemObjectInfo|clSetKernelArg|clFlush|clEnqueueReadBuffer|clEnqueueCopyBuffer|"
    "clEnqueueNDRangeKernel|clEnqueueTask";

}  // namespace

Guesses defect_guess(const NamedDefect& named) {
  if (!named.second.is_shipped) return {};
  return {{named.first, "reported in " + named.second.source, named.first + "=off"}};
}

Rejection defect_rejection(const NamedDefect& named, cl_int code, const std::string& reason) {
  return {.cause = named.first,
          .code = code,
          .message = reason + persona::defect_notice(named),
          .guesses = defect_guess(named)};
}

const NamedDefect* defect_of_call(const Device& device) {
  const Call& call = Call::current();
  return find_defect(device, persona::Defect::Trigger::calls, [&](const persona::Defect& defect) {
    if (!persona::fits_any_pattern(defect.patterns, call.function())) return false;
    const std::uint64_t size = size_of_call(call.api_call()).value_or(0);
    return size >= defect.min_size && size <= defect.max_size;
  });
}

void apply_call_defects(RuleContext rules) {
  const NamedDefect* named = defect_of_call(rules.device);
  if (named == nullptr || named->second.outcome == persona::returns_early) return;
  Call& call = Call::current();
  const std::optional<std::uint64_t> size = size_of_call(call.api_call());
  const std::string reason = size ? format("the arguments are valid, with a size of {}", *size)
                                  : "the arguments are valid";
  if (call.context() != nullptr) lose_context(*call.context(), *named);
  const Outcome outcome = persona::parse_outcome(named->second.outcome);
  if (outcome.stage == Outcome::Stage::call)
    return fail_by_defect(*named, reason, CL_OUT_OF_RESOURCES);
  defer_error(rules.deferred, {defect_rejection(*named, outcome.code, reason), outcome.stage});
}

void fail_by_defect(const NamedDefect& named, const std::string& reason, cl_int usual,
                    std::string_view subject) {
  const Outcome outcome = persona::parse_outcome(named.second.outcome);
  if (outcome.kind == Outcome::Kind::wrong_data) {
    return Call::current().report_beside_success(
        named.first,
        format("{}, and the real driver gives wrong results here{}", reason,
               persona::defect_notice(named)),
        subject);
  }
  Rejection rejection = outcome.kind == Outcome::Kind::rejected
                            ? defect_rejection(named, outcome.code, reason)
                            : defect_rejection(named, usual,
                                               format("{}, and the real driver {} here", reason,
                                                      named.second.outcome));
  rejection.subject = subject;
  throw Rejection(std::move(rejection));
}

void lose_context(Context& context, const NamedDefect& named) {
  if (!named.second.afterwards.empty() && context.lost_to == nullptr) context.lost_to = &named;
}

void apply_aftermath(Context& context, const char* function) {
  if (context.early_write && !persona::fits_pattern(quick_functions, function))
    context.early_write.reset();
  const NamedDefect* named = context.lost_to;
  if (named != nullptr && persona::fits_any_pattern(named->second.afterwards, function)) {
    throw defect_rejection(*named, persona::parse_outcome(named->second.outcome).code,
                           "an earlier command lost the device");
  }
}

}  // namespace clpersona::mockicd
