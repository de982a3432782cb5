#include "mockicd/api/ext/unmodelled.hpp"

#include <algorithm>
#include <utility>

#include "mockicd/core/call.hpp"
#include "persona/spec/functions.hpp"

namespace clpersona::mockicd {
namespace {

constexpr persona::Function every_function[] = {
#define FUNCTION(name, since, extension) {name, since, extension},
#include "persona/spec/tables/functions.def"
#undef FUNCTION
    {"an unknown function", 0, ""},
};

/// The functions that return an object, by their number of arguments. The last is errcode_ret.
constexpr std::pair<std::string_view, std::size_t> creators[] = {
    {"clCreateAcceleratorINTEL", 5},
    {"clCreateBufferNV", 6},
    {"clCreateBufferWithPropertiesINTEL", 6},
    {"clCreateCommandBufferKHR", 4},
    {"clCreateEventFromEGLSyncKHR", 4},
    {"clCreateEventFromGLsyncKHR", 3},
    {"clCreateFromD3D10BufferKHR", 4},
    {"clCreateFromD3D10Texture2DKHR", 5},
    {"clCreateFromD3D10Texture3DKHR", 5},
    {"clCreateFromD3D11BufferKHR", 4},
    {"clCreateFromD3D11Texture2DKHR", 5},
    {"clCreateFromD3D11Texture3DKHR", 5},
    {"clCreateFromDX9MediaSurfaceINTEL", 6},
    {"clCreateFromDX9MediaSurfaceKHR", 6},
    {"clCreateFromEGLImageKHR", 6},
    {"clCreateFromGLBuffer", 4},
    {"clCreateFromGLRenderbuffer", 4},
    {"clCreateFromGLTexture", 6},
    {"clCreateFromGLTexture2D", 6},
    {"clCreateFromGLTexture3D", 6},
    {"clCreateFromVA_APIMediaSurfaceINTEL", 5},
    {"clCreateImageWithPropertiesINTEL", 7},
    {"clCreatePerfCountersCommandQueueINTEL", 5},
    {"clCreateSemaphoreWithPropertiesKHR", 3},
    {"clImportMemoryARM", 6},
    {"clRemapCommandBufferKHR", 8},
    {"clSVMAllocWithPropertiesKHR", 5},
};

constexpr std::size_t creator_arguments(std::string_view name) {
  for (const auto& [creator, count] : creators) {
    if (creator == name) return count;
  }
  return 0;
}

cl_int refuse_function(const persona::Function& function) {
  return Entry(function.name.data(), "")([&] {
    cannot_model(CL_INVALID_OPERATION, "clpersona has no model of this function{}{}",
                 function.extension.empty() ? "" : " of ", function.extension);
  });
}

template <std::size_t>
using Word = std::uintptr_t;

/// Every argument of OpenCL is an integer or a pointer, so words can stand for those before
/// errcode_ret, and a caller's further arguments do no harm.
template <std::size_t index, std::size_t... before>
void* refuse_creation(Word<before>... /*arguments*/, cl_int* errcode_ret) {
  const cl_int code = refuse_function(every_function[index]);
  if (errcode_ret != nullptr) *errcode_ret = code;
  return nullptr;
}

template <std::size_t index>
cl_int refuse_call() {
  return refuse_function(every_function[index]);
}

template <std::size_t index, std::size_t... before>
void* creation_stub(std::index_sequence<before...> /*places*/) {
  void* (*stub)(Word<before>..., cl_int*) = refuse_creation<index, before...>;
  return reinterpret_cast<void*>(stub);
}

template <std::size_t index>
void* stub_of() {
  constexpr std::size_t count = creator_arguments(every_function[index].name);
  if constexpr (count == 0) {
    return reinterpret_cast<void*>(refuse_call<index>);
  } else {
    return creation_stub<index>(std::make_index_sequence<count - 1>());
  }
}

template <std::size_t... index>
void* stub_at(std::size_t wanted, std::index_sequence<index...> /*all*/) {
  static const std::array<void*, sizeof...(index)> stubs{stub_of<index>()...};
  return stubs.at(wanted);
}

}  // namespace

void* unmodelled_function(std::string_view name) {
  const auto* found = std::find_if(std::begin(every_function), std::end(every_function) - 1,
                                   [&](const persona::Function& row) { return row.name == name; });
  return stub_at(found - every_function, std::make_index_sequence<std::size(every_function)>());
}

}  // namespace clpersona::mockicd
