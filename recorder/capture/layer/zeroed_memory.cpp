#include "recorder/capture/layer/zeroed_memory.hpp"

#include <algorithm>
#include <map>

#include "persona/exchange/results.hpp"
#include "recorder/capture/layer/capture.hpp"
#include "recorder/capture/layer/hooks.hpp"

namespace clpersona::recorder::layer {
namespace {

/// The size of each SVM allocation, by address.
auto& allocations() {
  static auto& instance = *new std::map<std::byte*, std::size_t>;
  return instance;
}

/// Errors are ignored here. They show in replay, as a launch without recorded results.
template <class Fill>
void clear_on_own_queue(cl_context context, std::size_t size, const Fill& fill) {
  if (size > persona::max_launch_bytes) return;
  const auto& cl = next_dispatch(context);
  auto* const device =
      info_list<cl_device_id>(cl.clGetContextInfo, context, CL_CONTEXT_DEVICES).at(0);
  cl_command_queue queue = cl.clCreateCommandQueue(context, device, 0, nullptr);
  if (queue == nullptr) return;
  static constexpr cl_uint4 zeros{};
  fill(cl, queue, &zeros);
  cl.clFinish(queue);
  cl.clReleaseCommandQueue(queue);
}

void clear_memory(cl_context context, cl_mem memory) {
  const auto get_info = next_dispatch(context).clGetMemObjectInfo;
  if ((info_value<cl_mem_flags>(get_info, memory, CL_MEM_FLAGS) &
       (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0 ||
      info_value<cl_mem>(get_info, memory, CL_MEM_ASSOCIATED_MEMOBJECT) != nullptr) {
    return;
  }
  const auto size = info_value<std::size_t>(get_info, memory, CL_MEM_SIZE);
  clear_on_own_queue(
      context, size, [&](const cl_icd_dispatch& cl, cl_command_queue queue, const void* zeros) {
        if (info_value<cl_mem_object_type>(get_info, memory, CL_MEM_TYPE) == CL_MEM_OBJECT_BUFFER) {
          cl.clEnqueueFillBuffer(queue, memory, zeros, size % 4 == 0 ? 4 : 1, 0, size, 0, nullptr,
                                 nullptr);
        } else {
          constexpr std::array<std::size_t, 3> origin{};
          cl.clEnqueueFillImage(queue, memory, zeros, origin.data(), image_region(memory).data(), 0,
                                nullptr, nullptr);
        }
      });
}

/// A hook for any function that creates a memory object. `function` is its dispatch table member.
template <auto function, class... Arguments>
cl_mem create_cleared(cl_context context, Arguments... arguments) {
  cl_mem memory = (next_dispatch(context).*function)(context, arguments...);
  if (memory != nullptr) contain_errors([&] { clear_memory(context, memory); });
  return memory;
}

void* allocate_cleared(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  auto* start =
      static_cast<std::byte*>(next_dispatch(context).clSVMAlloc(context, flags, size, alignment));
  if (start == nullptr) return nullptr;
  contain_errors([&] {
    clear_on_own_queue(context, size,
                       [&](const cl_icd_dispatch& cl, cl_command_queue queue, const void* zeros) {
                         cl.clEnqueueSVMMemFill(queue, start, zeros, 1, size, 0, nullptr, nullptr);
                       });
    // Any known allocations that overlap the new one must have been freed.
    const std::span<std::byte> earlier = allocation_of(start);
    const std::scoped_lock lock(tables_lock());
    allocations().erase(allocations().lower_bound(earlier.empty() ? start : earlier.data()),
                        allocations().lower_bound(start + size));
    allocations()[start] = size;
  });
  return start;
}

void free_allocation(cl_context context, void* start) {
  contain_errors([&] {
    const std::scoped_lock lock(tables_lock());
    allocations().erase(static_cast<std::byte*>(start));
  });
  next_dispatch(context).clSVMFree(context, start);
}

}  // namespace

std::span<std::byte> allocation_of(const void* address) {
  auto* const byte = static_cast<std::byte*>(const_cast<void*>(address));
  const std::scoped_lock lock(tables_lock());
  const auto following = allocations().upper_bound(byte);
  if (following == allocations().begin()) return {};
  const auto& [start, size] = *std::prev(following);
  return byte < start + size ? std::span(start, size) : std::span<std::byte>();
}

std::array<std::size_t, 3> image_region(cl_mem image) {
  std::array<std::size_t, 3> region{1, 1, 1};
  std::size_t used = 0;
  for (const cl_image_info id :
       {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE}) {
    const auto size = info_value<std::size_t>(next_dispatch(image).clGetImageInfo, image, id);
    if (size != 0 && used < region.size()) region.at(used++) = size;
  }
  return region;
}

std::vector<Hook> zeroed_memory_hooks() {
  return {
      HOOK(clCreateBuffer, create_cleared<&cl_icd_dispatch::clCreateBuffer>, 100),
      HOOK(clCreateBufferWithProperties,
           create_cleared<&cl_icd_dispatch::clCreateBufferWithProperties>, 300),
      HOOK(clCreateImage, create_cleared<&cl_icd_dispatch::clCreateImage>, 120),
      HOOK(clCreateImage2D, create_cleared<&cl_icd_dispatch::clCreateImage2D>, 100),
      HOOK(clCreateImage3D, create_cleared<&cl_icd_dispatch::clCreateImage3D>, 100),
      HOOK(clCreateImageWithProperties,
           create_cleared<&cl_icd_dispatch::clCreateImageWithProperties>, 300),
      HOOK(clSVMAlloc, allocate_cleared, 200),
      HOOK(clSVMFree, free_allocation, 200),
  };
}

}  // namespace clpersona::recorder::layer
