#pragma once

// The real driver that runs kernels under --execute. It is used with the runtime's lock released,
// and fails with "cannot model" rejections.

#include <memory>
#include <mutex>
#include <set>

#include "mockicd/core/rejection.hpp"
#include "support/opencl/icd.hpp"

namespace clpersona::mockicd::executor {

[[noreturn]] void cannot_run(const std::string& cause);

/// An object of the driver, released with its last owner.
template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

class Driver {
 public:
  /// Loads CLPERSONA_EXECUTE at the first call in this process.
  static Driver& get();

  /// The start of an answer; zero where the query fails.
  std::uint64_t number(cl_device_info id) const;
  bool has_extension(const std::string& extension) const { return extensions_.contains(extension); }

  /// Fails, naming the step, unless the code is CL_SUCCESS.
  void check(cl_int code, std::string_view step) const;

  /// `make` is given errcode_ret.
  template <class Make, class Handle>
  Owned<Handle> own(const Make& make, cl_int(CL_API_CALL* release)(Handle),
                    std::string_view step) const {
    cl_int code = CL_SUCCESS;
    Handle handle = make(&code);
    check(code, step);
    return {handle, [this, release](Handle it) {
              if (is_of_this_process()) release(it);
            }};
  }

  cl_icd_dispatch cl{};
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  std::string name;  ///< the platform's
  /// One launch at a time: a kernel has every core anyway.
  std::mutex turn;

 private:
  explicit Driver(bool after_fork);
  bool is_of_this_process() const;

  std::set<std::string> extensions_;
};

}  // namespace clpersona::mockicd::executor
