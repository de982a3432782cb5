#pragma once

// The real driver that runs kernels under --execute=ICD. It is used without the runtime's lock, and
// its failures are "cannot model" rejections.

#include <functional>
#include <memory>
#include <mutex>
#include <set>

#include "mockicd/executor/launch.hpp"
#include "mockicd/executor/oclgrind_log.hpp"
#include "support/opencl/icd.hpp"

namespace clpersona::mockicd::executor {

/// An object of the driver, released with its last owner.
template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

class Driver {
 public:
  /// `executor` is what --execute takes. After a fork, only a device without threads works.
  Driver(const std::string& executor, bool after_fork);

  /// In a forked child: the driver's threads are gone, so its objects must not even be released.
  void abandon() { is_abandoned_ = true; }

  /// The first 8 bytes of an answer, or zero if the query fails.
  std::uint64_t number(cl_device_info id) const;
  bool has_extension(const std::string& extension) const { return extensions_.contains(extension); }

  /// Fails, naming the step, unless the code is CL_SUCCESS.
  void check(cl_int code, std::string_view step) const;

  /// Runs one call that compiles, and keeps the driver's remarks off standard error. Returns the
  /// cause that Oclgrind gives there, if any.
  std::string quietly(const std::function<void()>& call) const;

  /// `make` takes errcode_ret and returns the new object.
  template <class Make, class Handle>
  Owned<Handle> own(const Make& make, cl_int(CL_API_CALL* release)(Handle),
                    std::string_view step) const {
    cl_int code = CL_SUCCESS;
    Handle handle = make(&code);
    check(code, step);
    return {handle, [this, release](Handle it) {
              if (!is_abandoned_) release(it);
            }};
  }

  cl_icd_dispatch cl{};
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  std::string name;  ///< the platform's
  std::optional<OclgrindLog> oclgrind_log;
  /// Launches run one at a time, because each uses every core anyway.
  std::mutex launch_mutex;

 private:
  bool is_abandoned_ = false;

  std::set<std::string> extensions_;
};

}  // namespace clpersona::mockicd::executor
