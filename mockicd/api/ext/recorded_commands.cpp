// The clCommand* functions, which record a command into a command-buffer. They validate it as the
// clEnqueue* function does.

#include "mockicd/api/common/core_calls.hpp"
#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/pointer_commands.hpp"
#include "mockicd/api/ext/command_buffer.hpp"
#include "mockicd/api/ext/functions.hpp"

namespace clpersona::mockicd {
namespace {

constexpr cl_int invalid_sync_points_error = -1139;

/// The arguments that all of these functions have.
struct RecordingArguments {
  CommandBufferHandle command_buffer;
  cl_command_queue command_queue;
  const cl_properties* properties;
  cl_uint num_sync_points;
  const cl_uint* sync_point_wait_list;
  cl_uint* sync_point;
  void** mutable_handle;
  bool is_launch = false;
};

void check_recording_queue(const CommandBuffer& buffer, cl_command_queue given) {
  if (given == nullptr) return;
  if (!buffer.queue->device->has_extension("cl_khr_command_buffer_multi_device")) {
    reject("queue-given", CL_INVALID_COMMAND_QUEUE, "command_queue is not NULL");
  }
  if (&from_handle<Queue>(given) != buffer.queue.get()) {
    reject("other-queue", CL_INVALID_COMMAND_QUEUE,
           "command_buffer was not created for command_queue");
  }
}

/// Only cl_khr_command_buffer_mutable_dispatch has a use for the properties and the handle.
void check_immutable(const Device& device, const RecordingArguments& given) {
  if (given.properties != nullptr && *given.properties != 0) {
    if (given.is_launch) extension_name(device, Place::launch_property, *given.properties);
    apply_rule(Rule::recorded_unknown_property, device,
               "properties contains {:#x}, which the device does not support", *given.properties);
  }
  if (given.mutable_handle == nullptr) return;
  if (given.is_launch && device.has_extension("cl_khr_command_buffer_mutable_dispatch")) {
    cannot_model("mutable-commands", CL_INVALID_OPERATION,
                 "clpersona has no model of mutable commands");
  }
  reject("mutable-handle-given", CL_INVALID_VALUE, "mutable_handle is not NULL");
}

std::vector<cl_uint> checked_sync_points(const CommandBuffer& buffer,
                                         const RecordingArguments& given) {
  if ((given.num_sync_points == 0) != (given.sync_point_wait_list == nullptr)) {
    reject("sync-point-count", invalid_sync_points_error,
           "sync_point_wait_list is inconsistent with num_sync_points_in_wait_list ({})",
           given.num_sync_points);
  }
  std::vector<cl_uint> list;
  for (const cl_uint point : std::span(given.sync_point_wait_list, given.num_sync_points)) {
    if (point == 0 || point > buffer.recorded.size()) {
      reject("unknown-sync-point", invalid_sync_points_error,
             "sync_point_wait_list contains {}, which is no sync-point of command_buffer", point);
    }
    list.push_back(point);
  }
  return list;
}

/// clEnqueueCopyBuffer for clCommandCopyBufferKHR.
std::string enqueuing_function(std::string_view recording) {
  recording.remove_prefix(std::string_view("clCommand").size());
  recording.remove_suffix(std::string_view("KHR").size());
  return format("clEnqueue{}", recording);
}

cl_int record_command(DeferredErrorSlot& deferred, const RecordingArguments& given,
                      const std::function<cl_int(Submission&)>& submit) {
  auto& buffer = from_handle<CommandBuffer>(given.command_buffer);
  const Ref<CommandBuffer> alive = &buffer;  // checking a launch may release the lock
  check_recording_queue(buffer, given.command_queue);
  check_immutable(*buffer.queue->device, given);
  if (buffer.is_finalized())
    reject("finalized", CL_INVALID_OPERATION, "command_buffer has been finalized");
  std::vector<cl_uint> wait_list = checked_sync_points(buffer, given);
  Call::current().take_conduct_of(enqueuing_function(Call::current().function()));
  Submission command(deferred, *buffer.queue, buffer.recorded);
  if (const cl_int code = submit(command); code != CL_SUCCESS) return code;
  buffer.wait_lists.resize(buffer.recorded.size());
  buffer.wait_lists.back() = std::move(wait_list);
  if (given.sync_point != nullptr) *given.sync_point = static_cast<cl_uint>(buffer.recorded.size());
  return CL_SUCCESS;
}

// The parameters before and after a command's own, and then their names.
#define FIRST_PARAMETERS                                              \
  CommandBufferHandle command_buffer, cl_command_queue command_queue, \
      const cl_properties *properties
#define LAST_PARAMETERS                                                              \
  cl_uint num_sync_points, const cl_uint *sync_point_wait_list, cl_uint *sync_point, \
      void **mutable_handle
#define FIRST_ARGUMENTS command_buffer, command_queue, properties
#define LAST_ARGUMENTS num_sync_points, sync_point_wait_list, sync_point, mutable_handle

cl_int CL_API_CALL clCommandBarrierWithWaitListKHR(FIRST_PARAMETERS, LAST_PARAMETERS) {
  return CL_CALL(FIRST_ARGUMENTS, LAST_ARGUMENTS)([&](DeferredErrorSlot& deferred) {
    return record_command(deferred, {FIRST_ARGUMENTS, LAST_ARGUMENTS},
                          [&](Submission& command) { return command.submit(CL_COMMAND_BARRIER); });
  });
}

cl_int CL_API_CALL clCommandCopyBufferKHR(FIRST_PARAMETERS, cl_mem src_buffer, cl_mem dst_buffer,
                                          size_t src_offset, size_t dst_offset, size_t size,
                                          LAST_PARAMETERS) {
  return CL_CALL(FIRST_ARGUMENTS, src_buffer, dst_buffer, src_offset, dst_offset, size,
                 LAST_ARGUMENTS)([&](DeferredErrorSlot& deferred) {
    return record_command(deferred, {FIRST_ARGUMENTS, LAST_ARGUMENTS}, [&](Submission& command) {
      return submit_buffer_copy(command, src_buffer, dst_buffer, src_offset, dst_offset, size);
    });
  });
}

cl_int CL_API_CALL clCommandCopyBufferRectKHR(FIRST_PARAMETERS, cl_mem src_buffer,
                                              cl_mem dst_buffer, const size_t* src_origin,
                                              const size_t* dst_origin, const size_t* region,
                                              size_t src_row_pitch, size_t src_slice_pitch,
                                              size_t dst_row_pitch, size_t dst_slice_pitch,
                                              LAST_PARAMETERS) {
  return CL_CALL(FIRST_ARGUMENTS, src_buffer, dst_buffer, src_origin, dst_origin, region,
                 src_row_pitch, src_slice_pitch, dst_row_pitch, dst_slice_pitch,
                 LAST_ARGUMENTS)([&](DeferredErrorSlot& deferred) {
    return record_command(deferred, {FIRST_ARGUMENTS, LAST_ARGUMENTS}, [&](Submission& command) {
      return submit_rect_copy(command, src_buffer, dst_buffer, region,
                              {"src", src_origin, src_row_pitch, src_slice_pitch},
                              {"dst", dst_origin, dst_row_pitch, dst_slice_pitch});
    });
  });
}

cl_int CL_API_CALL clCommandCopyBufferToImageKHR(FIRST_PARAMETERS, cl_mem src_buffer,
                                                 cl_mem dst_image, size_t src_offset,
                                                 const size_t* dst_origin, const size_t* region,
                                                 LAST_PARAMETERS) {
  return CL_CALL(FIRST_ARGUMENTS, src_buffer, dst_image, src_offset, dst_origin, region,
                 LAST_ARGUMENTS)([&](DeferredErrorSlot& deferred) {
    return record_command(deferred, {FIRST_ARGUMENTS, LAST_ARGUMENTS}, [&](Submission& command) {
      return submit_buffer_to_image(command, src_buffer, dst_image, src_offset, dst_origin, region);
    });
  });
}

cl_int CL_API_CALL clCommandCopyImageKHR(FIRST_PARAMETERS, cl_mem src_image, cl_mem dst_image,
                                         const size_t* src_origin, const size_t* dst_origin,
                                         const size_t* region, LAST_PARAMETERS) {
  return CL_CALL(FIRST_ARGUMENTS, src_image, dst_image, src_origin, dst_origin, region,
                 LAST_ARGUMENTS)([&](DeferredErrorSlot& deferred) {
    return record_command(deferred, {FIRST_ARGUMENTS, LAST_ARGUMENTS}, [&](Submission& command) {
      return submit_image_copy(command, src_image, dst_image, src_origin, dst_origin, region);
    });
  });
}

cl_int CL_API_CALL clCommandCopyImageToBufferKHR(FIRST_PARAMETERS, cl_mem src_image,
                                                 cl_mem dst_buffer, const size_t* src_origin,
                                                 const size_t* region, size_t dst_offset,
                                                 LAST_PARAMETERS) {
  return CL_CALL(FIRST_ARGUMENTS, src_image, dst_buffer, src_origin, region, dst_offset,
                 LAST_ARGUMENTS)([&](DeferredErrorSlot& deferred) {
    return record_command(deferred, {FIRST_ARGUMENTS, LAST_ARGUMENTS}, [&](Submission& command) {
      return submit_image_to_buffer(command, src_image, dst_buffer, src_origin, region, dst_offset);
    });
  });
}

cl_int CL_API_CALL clCommandFillBufferKHR(FIRST_PARAMETERS, cl_mem buffer, const void* pattern,
                                          size_t pattern_size, size_t offset, size_t size,
                                          LAST_PARAMETERS) {
  return CL_CALL(FIRST_ARGUMENTS, buffer, pattern, pattern_size, offset, size,
                 LAST_ARGUMENTS)([&](DeferredErrorSlot& deferred) {
    return record_command(deferred, {FIRST_ARGUMENTS, LAST_ARGUMENTS}, [&](Submission& command) {
      return submit_buffer_fill(command, buffer, pattern, pattern_size, offset, size);
    });
  });
}

cl_int CL_API_CALL clCommandFillImageKHR(FIRST_PARAMETERS, cl_mem image, const void* fill_color,
                                         const size_t* origin, const size_t* region,
                                         LAST_PARAMETERS) {
  return CL_CALL(FIRST_ARGUMENTS, image, fill_color, origin, region,
                 LAST_ARGUMENTS)([&](DeferredErrorSlot& deferred) {
    return record_command(deferred, {FIRST_ARGUMENTS, LAST_ARGUMENTS}, [&](Submission& command) {
      return submit_image_fill(command, image, fill_color, origin, region);
    });
  });
}

cl_int CL_API_CALL clCommandSVMMemcpyKHR(FIRST_PARAMETERS, void* dst_ptr, const void* src_ptr,
                                         size_t size, LAST_PARAMETERS) {
  return CL_CALL(FIRST_ARGUMENTS, dst_ptr, src_ptr, size,
                 LAST_ARGUMENTS)([&](DeferredErrorSlot& deferred) {
    return record_command(deferred, {FIRST_ARGUMENTS, LAST_ARGUMENTS}, [&](Submission& command) {
      require_svm(command);
      return submit_pointer_copy(command, CL_COMMAND_SVM_MEMCPY, CL_FALSE, dst_ptr, src_ptr, size);
    });
  });
}

cl_int CL_API_CALL clCommandSVMMemFillKHR(FIRST_PARAMETERS, void* svm_ptr, const void* pattern,
                                          size_t pattern_size, size_t size, LAST_PARAMETERS) {
  return CL_CALL(FIRST_ARGUMENTS, svm_ptr, pattern, pattern_size, size,
                 LAST_ARGUMENTS)([&](DeferredErrorSlot& deferred) {
    return record_command(deferred, {FIRST_ARGUMENTS, LAST_ARGUMENTS}, [&](Submission& command) {
      require_svm(command);
      return submit_pointer_fill(command, CL_COMMAND_SVM_MEMFILL, "svm_ptr", svm_ptr, pattern,
                                 pattern_size, size);
    });
  });
}

cl_int CL_API_CALL clCommandNDRangeKernelKHR(FIRST_PARAMETERS, cl_kernel kernel, cl_uint work_dim,
                                             const size_t* global_work_offset,
                                             const size_t* global_work_size,
                                             const size_t* local_work_size, LAST_PARAMETERS) {
  return CL_CALL(FIRST_ARGUMENTS, kernel, work_dim, global_work_offset, global_work_size,
                 local_work_size, LAST_ARGUMENTS)([&](DeferredErrorSlot& deferred) {
    return record_command(
        deferred, {FIRST_ARGUMENTS, LAST_ARGUMENTS, true}, [&](Submission& command) {
          const Ref<CommandBuffer> buffer = &from_handle<CommandBuffer>(command_buffer);
          const cl_int code =
              enqueue_kernel(std::move(command), kernel,
                             {work_dim, global_work_offset, global_work_size, local_work_size},
                             CL_COMMAND_NDRANGE_KERNEL);
          if (auto* recorded = static_cast<Kernel*>(Object::find(kernel, Kind::kernel)))
            buffer->kernels.emplace_back(recorded, recorded->arguments);
          return code;
        });
  });
}

#undef FIRST_PARAMETERS
#undef LAST_PARAMETERS
#undef FIRST_ARGUMENTS
#undef LAST_ARGUMENTS

/// The function as it was before it gained `properties`.
template <auto function>
struct WithoutProperties;

template <class... Rest, cl_int(CL_API_CALL* function)(CommandBufferHandle, cl_command_queue,
                                                       const cl_properties*, Rest...)>
struct WithoutProperties<function> {
  static cl_int CL_API_CALL call(CommandBufferHandle buffer, cl_command_queue queue, Rest... rest) {
    return function(buffer, queue, nullptr, rest...);
  }
};

}  // namespace

std::vector<NamedFunction> recording_functions(const Platform& platform) {
  const bool has_properties = std::ranges::all_of(platform.devices, [](const Ref<Device>& device) {
    return has_change(*device, CommandBufferChange::recording_properties);
  });
#define VERSIONED(name)                                               \
  NamedFunction(#name, has_properties ? reinterpret_cast<void*>(name) \
                                      : reinterpret_cast<void*>(WithoutProperties<name>::call))
  // A launch has always had properties.
  return {NAMED_FUNCTION(clCommandNDRangeKernelKHR), VERSIONED(clCommandBarrierWithWaitListKHR),
          VERSIONED(clCommandCopyBufferKHR),         VERSIONED(clCommandCopyBufferRectKHR),
          VERSIONED(clCommandCopyBufferToImageKHR),  VERSIONED(clCommandCopyImageKHR),
          VERSIONED(clCommandCopyImageToBufferKHR),  VERSIONED(clCommandFillBufferKHR),
          VERSIONED(clCommandFillImageKHR),          VERSIONED(clCommandSVMMemcpyKHR),
          VERSIONED(clCommandSVMMemFillKHR)};
#undef VERSIONED
}

}  // namespace clpersona::mockicd
