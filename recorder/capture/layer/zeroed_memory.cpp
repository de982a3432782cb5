#include "recorder/capture/layer/zeroed_memory.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <unordered_set>

#include "persona/exchange/results.hpp"
#include "recorder/capture/layer/callbacks.hpp"
#include "recorder/capture/layer/capture.hpp"
#include "recorder/capture/layer/hooks.hpp"
#include "recorder/capture/layer/locks.hpp"
#include "support/os/memory.hpp"

namespace clpersona::recorder::layer {
namespace {

/// The size of each SVM allocation, by address.
auto& allocations() {
  static auto& instance = *new std::map<std::byte*, std::size_t>;
  return instance;
}

/// The objects that we created with CL_MEM_COPY_HOST_PTR, which the application must not see. An
/// entry stays until the driver reuses its handle.
auto& zeroed_objects() {
  static auto& instance = *new std::unordered_set<cl_mem>;
  return instance;
}

/// Zero if the object's contents come from elsewhere.
std::size_t bytes_to_zero(cl_mem memory, cl_mem_flags flags) {
  const auto& cl = next_dispatch(memory);
  const auto get_info = cl.clGetMemObjectInfo;
  if ((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0 ||
      info_value<cl_mem>(get_info, memory, CL_MEM_ASSOCIATED_MEMOBJECT) != nullptr)
    return 0;
  if (info_value<cl_mem_object_type>(get_info, memory, CL_MEM_TYPE) == CL_MEM_OBJECT_BUFFER)
    return info_value<std::size_t>(get_info, memory, CL_MEM_SIZE);
  const std::array<std::size_t, 3> region = image_region(memory);
  return region[0] * region[1] * region[2] *
         info_value<std::size_t>(cl.clGetImageInfo, memory, CL_IMAGE_ELEMENT_SIZE);
}

/// Creates the object as the application asked, so that the driver judges that very call, and then
/// replaces it with one that is copied from zeros. A fill command would have to be waited for.
/// `create` takes flags, host_ptr and errcode_ret. An object that `is_special` is left as it is.
template <class Create>
cl_mem create_zeroed(cl_mem_flags flags, void* host_ptr, cl_int* code, bool is_special,
                     const Create& create) {
  cl_mem memory = create(flags, host_ptr, code);
  if (memory == nullptr) return nullptr;
  contain_errors([&] {
    const std::size_t size = is_special ? 0 : bytes_to_zero(memory, flags);
    bool is_zeroed = false;
    if (size != 0 && size <= persona::max_launch_bytes) {
      const auto& cl = next_dispatch(memory);
      const auto default_access =
          info_value<cl_mem_flags>(cl.clGetMemObjectInfo, memory, CL_MEM_FLAGS) & CL_MEM_READ_WRITE;
      // A planar image has more bytes than its first plane. Pages that are only read cost nothing.
      std::byte* const zeros = os::reserve_pages(2 * size);
      cl.clReleaseMemObject(memory);
      memory = create(flags | default_access | CL_MEM_COPY_HOST_PTR, zeros, nullptr);
      os::release_pages(zeros, 2 * size);
      is_zeroed = memory != nullptr;
      // That shows in replay, as a launch without recorded results.
      if (!is_zeroed) memory = create(flags, host_ptr, code);
    }
    const Lock lock(Guarded::tables);
    zeroed_objects().erase(memory);
    if (is_zeroed) zeroed_objects().insert(memory);
  });
  return memory;
}

/// Properties may name external memory.
bool has_properties(const cl_mem_properties* properties) {
  return properties != nullptr && properties[0] != 0;
}

bool has_pitch(const cl_image_desc* shape) {
  return shape != nullptr && (shape->image_row_pitch != 0 || shape->image_slice_pitch != 0);
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void* host_ptr,
                     cl_int* code) {
  return create_zeroed(flags, host_ptr, code, false, [&](cl_mem_flags with, auto... rest) {
    return next_dispatch(context).clCreateBuffer(context, with, size, rest...);
  });
}

cl_mem create_buffer_with(cl_context context, const cl_mem_properties* properties,
                          cl_mem_flags flags, size_t size, void* host_ptr, cl_int* code) {
  return create_zeroed(flags, host_ptr, code, has_properties(properties),
                       [&](cl_mem_flags with, auto... rest) {
                         return next_dispatch(context).clCreateBufferWithProperties(
                             context, properties, with, size, rest...);
                       });
}

cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format* pixel,
                    const cl_image_desc* shape, void* host_ptr, cl_int* code) {
  return create_zeroed(
      flags, host_ptr, code, has_pitch(shape), [&](cl_mem_flags with, auto... rest) {
        return next_dispatch(context).clCreateImage(context, with, pixel, shape, rest...);
      });
}

cl_mem create_image_with(cl_context context, const cl_mem_properties* properties,
                         cl_mem_flags flags, const cl_image_format* pixel,
                         const cl_image_desc* shape, void* host_ptr, cl_int* code) {
  return create_zeroed(flags, host_ptr, code, has_properties(properties) || has_pitch(shape),
                       [&](cl_mem_flags with, auto... rest) {
                         return next_dispatch(context).clCreateImageWithProperties(
                             context, properties, with, pixel, shape, rest...);
                       });
}

cl_mem create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format* pixel,
                       size_t width, size_t height, size_t row_pitch, void* host_ptr,
                       cl_int* code) {
  return create_zeroed(flags, host_ptr, code, row_pitch != 0, [&](cl_mem_flags with, auto... rest) {
    return next_dispatch(context).clCreateImage2D(context, with, pixel, width, height, row_pitch,
                                                  rest...);
  });
}

cl_mem create_image_3d(cl_context context, cl_mem_flags flags, const cl_image_format* pixel,
                       size_t width, size_t height, size_t depth, size_t row_pitch,
                       size_t slice_pitch, void* host_ptr, cl_int* code) {
  return create_zeroed(flags, host_ptr, code, row_pitch != 0 || slice_pitch != 0,
                       [&](cl_mem_flags with, auto... rest) {
                         return next_dispatch(context).clCreateImage3D(context, with, pixel, width,
                                                                       height, depth, row_pitch,
                                                                       slice_pitch, rest...);
                       });
}

cl_int memory_info(cl_mem memory, cl_mem_info id, size_t size, void* value, size_t* size_ret) {
  const auto get_info = next_dispatch(memory).clGetMemObjectInfo;
  const cl_int code = get_info(memory, id, size, value, size_ret);
  if (code != CL_SUCCESS || id != CL_MEM_FLAGS || value == nullptr) return code;
  contain_errors([&] {
    // An object inherits the flag from the one that it was made of.
    while (cl_mem parent = info_value<cl_mem>(get_info, memory, CL_MEM_ASSOCIATED_MEMOBJECT))
      memory = parent;
    const Lock lock(Guarded::tables);
    if (zeroed_objects().contains(memory))
      *static_cast<cl_mem_flags*>(value) &= ~cl_mem_flags{CL_MEM_COPY_HOST_PTR};
  });
  return code;
}

/// Errors are ignored here. They show in replay, as a launch without recorded results.
void clear_allocation(cl_context context, cl_svm_mem_flags flags, std::span<std::byte> allocation) {
  if (allocation.size() > persona::max_launch_bytes) return;
  const auto& cl = next_dispatch(context);
  const auto devices = info_list<cl_device_id>(cl.clGetContextInfo, context, CL_CONTEXT_DEVICES);
  const bool is_host_memory = std::ranges::all_of(devices, [&](cl_device_id device) {
    return (info_value<cl_device_type>(cl.clGetDeviceInfo, device, CL_DEVICE_TYPE) &
            CL_DEVICE_TYPE_CPU) != 0;
  });
  if (is_host_memory || (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0) {
    std::memset(allocation.data(), 0, allocation.size());
    return;
  }
  // Only a command can reach this memory, and it must be complete before the application's are.
  if (is_any_callback_running()) fail("SVM that was allocated while a callback ran was not zeroed");
  cl_command_queue queue = cl.clCreateCommandQueue(context, devices.at(0), 0, nullptr);
  if (queue == nullptr) return;
  static constexpr char zero = 0;
  cl.clEnqueueSVMMemFill(queue, allocation.data(), &zero, 1, allocation.size(), 0, nullptr,
                         nullptr);
  cl.clFinish(queue);
  cl.clReleaseCommandQueue(queue);
}

void* allocate_cleared(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  auto* start =
      static_cast<std::byte*>(next_dispatch(context).clSVMAlloc(context, flags, size, alignment));
  if (start == nullptr) return nullptr;
  contain_errors([&] { clear_allocation(context, flags, {start, size}); });
  contain_errors([&] {
    // Any known allocations that overlap the new one must have been freed.
    const std::span<std::byte> earlier = allocation_of(start);
    const Lock lock(Guarded::tables);
    allocations().erase(allocations().lower_bound(earlier.empty() ? start : earlier.data()),
                        allocations().lower_bound(start + size));
    allocations()[start] = size;
  });
  return start;
}

void free_allocation(cl_context context, void* start) {
  contain_errors([&] {
    const Lock lock(Guarded::tables);
    allocations().erase(static_cast<std::byte*>(start));
  });
  next_dispatch(context).clSVMFree(context, start);
}

}  // namespace

std::span<std::byte> allocation_of(const void* address) {
  auto* const byte = static_cast<std::byte*>(const_cast<void*>(address));
  const Lock lock(Guarded::tables);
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
      HOOK(clCreateBuffer, create_buffer, 100),
      HOOK(clCreateBufferWithProperties, create_buffer_with, 300),
      HOOK(clCreateImage, create_image, 120),
      HOOK(clCreateImage2D, create_image_2d, 100),
      HOOK(clCreateImage3D, create_image_3d, 100),
      HOOK(clCreateImageWithProperties, create_image_with, 300),
      HOOK(clGetMemObjectInfo, memory_info, 100),
      HOOK(clSVMAlloc, allocate_cleared, 200),
      HOOK(clSVMFree, free_allocation, 200),
  };
}

}  // namespace clpersona::recorder::layer
