#pragma once

// What a boundary case works with: the loader's first device. Nothing is ever released; the
// process that runs the cases is short-lived.

#include <CL/cl.h>

#include <array>
#include <string>
#include <vector>

/// Ends a case with this outcome.
struct Ended {
  std::string outcome;
};

/// Three sizes that live to the end of the call that they are given to.
struct Box {
  Box(size_t x, size_t y = 1, size_t z = 1) : sizes{x, y, z} {}
  operator const size_t*() const { return sizes.data(); }

  std::array<size_t, 3> sizes;
};

struct Rig {
  static constexpr size_t bytes = 1000;

  Rig();
  void start_case();

  /// Zero where the query fails.
  cl_ulong limit(cl_device_info id, size_t index = 0) const;
  static void only_if(bool applies);
  /// Ends the case unless the step, which is not the last, succeeds.
  static void step(const char* name, cl_int result);
  /// The outcome of the call that was given &code, and returned the handle.
  std::string created(const void* handle) const;
  /// The outcome of a call that was given &event, and of its command.
  std::string ran(cl_int result);

  cl_context new_context();
  cl_mem buffer(cl_mem_flags flags = CL_MEM_READ_WRITE, size_t size = bytes);
  cl_mem image(Box size, cl_mem_flags flags = CL_MEM_READ_WRITE,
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
  /// The next case needs a new process.
  bool tainted = false;
};

/// "ok", or the error's number.
std::string said(cl_int code);

struct Case {
  const char* name;
  std::string (*run)(Rig&);
};

#define CASE(name, ...)                                               \
  Case {                                                              \
    name, []([[maybe_unused]] Rig& r) -> std::string { __VA_ARGS__; } \
  }

std::vector<Case> object_cases();
std::vector<Case> program_cases();
