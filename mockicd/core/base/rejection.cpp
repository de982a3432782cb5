#include "mockicd/core/base/rejection.hpp"

#include <exception>
#include <new>

#include "support/os/threads.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {

void throw_rejection(std::string_view cause, cl_int code, FindingKind kind,
                     fmt::string_view pattern, fmt::format_args arguments) {
  throw Rejection{std::string(cause), code, format_arguments(pattern, arguments), kind};
}

std::string exceeds_limit(std::string_view subject, std::uint64_t bytes,
                          std::string_view limit_name, std::uint64_t limit) {
  if (byte_size(bytes) == byte_size(limit)) {
    return format("{} ({} bytes) exceeds {} ({} bytes)", subject, bytes, limit_name, limit);
  }
  return format("{} ({}) exceeds {} ({})", subject, byte_size(bytes), limit_name, byte_size(limit));
}

Rejection current_rejection() {
  os::rethrow_if_thread_is_ending();
  try {
    throw;
  } catch (const Rejection& rejection) {
    return rejection;
  } catch (const std::bad_alloc&) {
    return {"host-memory", CL_OUT_OF_HOST_MEMORY, "the host ran out of memory",
            FindingKind::unmodelled};
  } catch (const std::exception& error) {
    return {"host-failure", CL_OUT_OF_RESOURCES, error.what(), FindingKind::unmodelled};
  } catch (...) {
    return {"application-exception", CL_OUT_OF_RESOURCES,
            "the application's code threw an exception", FindingKind::unmodelled};
  }
}

}  // namespace clpersona::mockicd
