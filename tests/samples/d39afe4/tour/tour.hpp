#pragma once

// The tour calls every modelled OpenCL function and checks each result against the specification.

#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <array>
#include <clpersona/testkit.hpp>
#include <functional>
#include <string>
#include <vector>

using Triple = std::array<size_t, 3>;
using Words = std::vector<cl_uint>;

void expect(bool holds, const char* text, const char* file, int line);
#define EXPECT(...) expect(__VA_ARGS__, #__VA_ARGS__, __FILE__, __LINE__)

/// The errcode_ret of every call.
inline cl_int code = CL_SUCCESS;
inline cl_int code_of(cl_int returned) { return returned; }
inline cl_int code_of(const void* /*returned*/) { return code; }

template <class Result>
Result succeeded(Result result, const char* text, const char* file, int line) {
  expect(code_of(result) == CL_SUCCESS, text, file, line);
  return result;
}
#define OK(...) succeeded(__VA_ARGS__, #__VA_ARGS__, __FILE__, __LINE__)
#define FAILS(error, ...) EXPECT(code_of(__VA_ARGS__) == (error))

/// Checks that a fault rule with this condition matches the call, and then makes the call again.
#define MATCHED(condition, ...)                                           \
  (EXPECT(clpersona_fail("*=CL_OUT_OF_RESOURCES,nth=1," condition) == 0), \
   FAILS(CL_OUT_OF_RESOURCES, __VA_ARGS__), OK(__VA_ARGS__))

/// The result of a clGet*Info function.
template <class Value, class Function, class... Subjects>
Value query(Function function, Subjects... subjects) {
  Value value{};
  size_t size = 0;
  OK(function(subjects..., sizeof value, &value, &size));
  EXPECT(size == sizeof value);
  return value;
}

template <class Function, class... Subjects>
std::string query_text(Function function, Subjects... subjects) {
  std::array<char, 1024> text{};
  OK(function(subjects..., text.size(), text.data(), nullptr));
  return text.data();
}

/// A fresh scope of the run's persona, with a context and a queue.
class Fixture {
 public:
  explicit Fixture(const std::vector<std::string>& edits = {});
  ~Fixture();

  /// A buffer that the fixture releases.
  cl_mem buffer(Words words);
  Words read(cl_mem buffer, size_t count) const;
  cl_program build(const char* source, const char* options) const;
  /// Checks the command type of `event`, waits for it and releases it.
  void complete(cl_command_type type);

  /// An extension function with the parameters of `Function`.
  template <class Function>
  Function* extension(const char* name) const {
    void* address = clGetExtensionFunctionAddressForPlatform(platform, name);
    EXPECT(address != nullptr);
    return reinterpret_cast<Function*>(address);
  }

  clpersona::ScopedPersona persona;
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  cl_event done = nullptr;   ///< a complete event, for wait lists
  cl_event event = nullptr;  ///< of the latest command

 private:
  std::vector<cl_mem> buffers_;
};

#define EXTENSION(name) f.extension<decltype(name)>(#name)
/// The last three arguments of a command.
#define EVENTS 1, &f.done, &f.event

/// A callback that counts its calls in the int at user_data.
template <class... Arguments>
void CL_CALLBACK count_call(Arguments... /*arguments*/, void* user_data) {
  ++*static_cast<int*>(user_data);
}
template <class Handle>
constexpr void(CL_CALLBACK* counter)(Handle, void*) = count_call<Handle>;

void tour_platforms_and_devices();
void tour_contexts_and_queues();
void tour_events();
void tour_buffers();
void tour_images();
void tour_samplers_and_pipes();
void tour_shared_virtual_memory();
void tour_unified_shared_memory();
void tour_programs();
void tour_kernels();
void tour_errors();
