#include "testkit/kit.hpp"

#include <clpersona/testkit.h>

#include <array>

#include "mockicd/core/call.hpp"
#include "support/error.hpp"

namespace clpersona::testkit {
namespace {

thread_local std::string last_error;

}  // namespace

int guarded(const std::function<void()>& work) noexcept {
  const cl_int code = mockicd::run_internal_call("the test kit", [&] {
    try {
      work();
      return CL_SUCCESS;
    } catch (const std::exception& error) {
      last_error = error.what();
      return CL_INVALID_VALUE;
    }
  });
  return code == CL_SUCCESS ? 0 : -1;
}

std::string_view required(const char* text, std::string_view what) {
  if (text == nullptr) fail("{} is NULL", what);
  return text;
}

const char* thread_local_copy(std::string_view text, std::size_t slot) {
  thread_local std::array<std::string, 3> slots;
  return slots.at(slot).assign(text).c_str();
}

KIT_ENTRY const char* clpersona_error() { return last_error.c_str(); }

}  // namespace clpersona::testkit
