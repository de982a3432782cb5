#pragma once

#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/support/catch.hpp"

#define OK(call) REQUIRE((call) == CL_SUCCESS)

template <class Value, class Function, class Handle>
Value ask(Function function, Handle handle, cl_uint id) {
  Value value{};
  OK(function(handle, id, sizeof value, &value, nullptr));
  return value;
}

/// A context and a queue on one platform's first device. It releases what it was given to keep.
class Session {
 public:
  explicit Session(cl_platform_id chosen = nullptr) : platform(chosen) {
    if (platform == nullptr) OK(clGetPlatformIDs(1, &platform, nullptr));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    const auto listen = [](const char* text, const void*, size_t, void* self) {
      static_cast<Session*>(self)->heard.emplace_back(text);
    };
    context = keep(clCreateContext(nullptr, 1, &device, listen, this, &code));
    queue = new_queue(0);
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    for (; !releases_.empty(); releases_.pop_back()) releases_.back()();
  }

  /// Takes the result of a call that was passed &code.
  template <class Handle>
  Handle keep(Handle handle) {
    OK(code);
    releases_.emplace_back([handle] { release(handle); });
    return handle;
  }

  cl_command_queue new_queue(cl_command_queue_properties flags) {
    return keep(clCreateCommandQueue(context, device, flags, &code));
  }
  cl_mem buffer(size_t size, cl_mem_flags flags = CL_MEM_READ_WRITE, void* host = nullptr) {
    return keep(clCreateBuffer(context, flags, size, host, &code));
  }
  cl_event user_event() { return keep(clCreateUserEvent(context, &code)); }

  /// Writes a word that outlives the command, without blocking.
  cl_event put(cl_command_queue to, cl_mem memory, cl_uint word, std::vector<cl_event> after = {}) {
    cl_event event = nullptr;
    code = clEnqueueFillBuffer(to, memory, &word, 4, 0, 4, static_cast<cl_uint>(after.size()),
                               after.empty() ? nullptr : after.data(), &event);
    return keep(event);
  }

  cl_uint word_at(cl_mem memory, size_t offset = 0) const {
    cl_uint word = 0;
    OK(clEnqueueReadBuffer(queue, memory, CL_TRUE, offset, 4, &word, 0, nullptr, nullptr));
    return word;
  }

  cl_ulong limit(cl_device_info id) const { return ask<cl_ulong>(clGetDeviceInfo, device, id); }

  cl_int code = CL_SUCCESS;
  cl_platform_id platform;
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  std::vector<std::string> heard;  ///< by the context's callback

 private:
  static void release(cl_context handle) { clReleaseContext(handle); }
  static void release(cl_command_queue handle) { clReleaseCommandQueue(handle); }
  static void release(cl_mem handle) { clReleaseMemObject(handle); }
  static void release(cl_sampler handle) { clReleaseSampler(handle); }
  static void release(cl_event handle) { clReleaseEvent(handle); }
  static void release(cl_device_id handle) { clReleaseDevice(handle); }

  std::vector<std::function<void()>> releases_;
};

inline cl_int status_of(cl_event event) {
  return ask<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}
