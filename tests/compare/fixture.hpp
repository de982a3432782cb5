#pragma once

// The fixture of the boundary cases, on the loader's first device. Nothing is ever released; the
// process that runs the cases is short-lived.

#include <CL/cl.h>

#include <array>
#include <string>
#include <vector>

/// Ends a case with this outcome.
struct CaseEnded {
  std::string outcome;
};

/// Three sizes that can be passed to an OpenCL function as a temporary.
struct Size3 {
  Size3(size_t x, size_t y = 1, size_t z = 1) : sizes{x, y, z} {}
  operator const size_t*() const { return sizes.data(); }

  std::array<size_t, 3> sizes;
};

struct Fixture {
  static constexpr size_t bytes = 1000;

  Fixture();
  void start_case();

  /// Returns zero if the query fails.
  cl_ulong limit(cl_device_info id, size_t index = 0) const;
  static void only_if(bool applies);
  /// Ends the case, naming the call, unless a call before the last one succeeded.
  static void require_success(const char* name, cl_int result);
  /// The outcome of a call that was passed &code and returned this handle.
  std::string created(const void* handle) const;
  /// The outcome of a call that was passed &event, and of its command.
  std::string enqueued(cl_int result);

  cl_context new_context();
  cl_mem buffer(cl_mem_flags flags = CL_MEM_READ_WRITE, size_t size = bytes);
  cl_mem image(Size3 size, cl_mem_flags flags = CL_MEM_READ_WRITE,
               cl_channel_type channel = CL_UNSIGNED_INT8);
  cl_event user_event(cl_int status);

  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  cl_event event = nullptr;
  cl_int code = CL_SUCCESS;
  int version = 0;  ///< 12 for OpenCL 1.2
  char* host = nullptr;
  /// Set when the driver's state can no longer be trusted for the next case.
  bool needs_new_process = false;
};

/// "ok", or the error code as a number.
std::string code_text(cl_int code);

/// Names and outcomes must match those in samples/h100/boundary_cases.txt, which the card produced.
struct Case {
  const char* name;
  std::string (*run)(Fixture&);
};

#define CASE(name, ...)                                                   \
  Case {                                                                  \
    name, []([[maybe_unused]] Fixture& f) -> std::string { __VA_ARGS__; } \
  }

std::vector<Case> object_cases();
std::vector<Case> program_cases();
