// Boundary cases for all objects except programs and kernels. Their sizes, values and functions
// differ from those of the recorder's probes, to test that a persona generalises from the probes.

#include <unistd.h>

#include <cstring>

#include "fixture.hpp"

namespace {

constexpr cl_bitfield unknown_flag = cl_bitfield{1} << 45;
constexpr int unknown_name = 0x6B21;
const Size3 zero{0, 0, 0};

std::string make_buffer(Fixture& f, cl_mem_flags flags, size_t size, void* host = nullptr) {
  return f.created(clCreateBuffer(f.context, flags, size, host, &f.code));
}

cl_mem sub_buffer_of(Fixture& f, cl_mem parent, size_t origin, size_t size,
                     cl_mem_flags flags = 0) {
  const cl_buffer_region region{origin, size};
  cl_mem part = clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &f.code);
  Fixture::require_success("sub-buffer", f.code);
  return part;
}

std::string read_from(Fixture& f, cl_mem from, size_t offset, size_t size) {
  return f.enqueued(
      clEnqueueReadBuffer(f.queue, from, CL_FALSE, offset, size, f.host, 0, nullptr, &f.event));
}

std::string write_to(Fixture& f, cl_mem to, size_t offset, size_t size) {
  return f.enqueued(
      clEnqueueWriteBuffer(f.queue, to, CL_FALSE, offset, size, f.host, 0, nullptr, &f.event));
}

std::string copy(Fixture& f, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                 size_t size) {
  return f.enqueued(
      clEnqueueCopyBuffer(f.queue, from, to, from_offset, to_offset, size, 0, nullptr, &f.event));
}

std::string fill(Fixture& f, size_t pattern, size_t offset, size_t size) {
  return f.enqueued(clEnqueueFillBuffer(f.queue, f.buffer(), f.host, pattern, offset, size, 0,
                                        nullptr, &f.event));
}

std::string write_rectangle(Fixture& f, Size3 origin, Size3 region, size_t row, size_t slice) {
  return f.enqueued(clEnqueueWriteBufferRect(f.queue, f.buffer(), CL_FALSE, origin, zero, region,
                                             row, slice, 0, 0, f.host, 0, nullptr, &f.event));
}

std::string map(Fixture& f, cl_mem memory, cl_map_flags flags, size_t offset, size_t size) {
  clEnqueueMapBuffer(f.queue, memory, CL_FALSE, flags, offset, size, 0, nullptr, &f.event, &f.code);
  return f.enqueued(f.code);
}

std::string write_pixels(Fixture& f, cl_mem image, Size3 origin, Size3 region, size_t row = 0,
                         size_t slice = 0) {
  return f.enqueued(clEnqueueWriteImage(f.queue, image, CL_FALSE, origin, region, row, slice,
                                        f.host, 0, nullptr, &f.event));
}

std::string use_image(Fixture& f, Size3 size) {
  return write_pixels(f, f.image(size), zero, {1, 1, 1});
}

std::string make_image(Fixture& f, cl_image_desc shape,
                       cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8}, void* host = nullptr) {
  Fixture::only_if(f.limit(CL_DEVICE_IMAGE_SUPPORT) != 0);
  return f.created(clCreateImage(f.context, host != nullptr ? CL_MEM_COPY_HOST_PTR : 0, &format,
                                 &shape, host, &f.code));
}

std::string make_queue(Fixture& f, std::vector<cl_queue_properties> list) {
  Fixture::only_if(f.version >= 20);
  list.push_back(0);
  return f.created(clCreateCommandQueueWithProperties(f.context, f.device, list.data(), &f.code));
}

std::string make_context(Fixture& f, cl_context_properties name, cl_context_properties value) {
  const cl_context_properties list[] = {
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(f.platform), name, value, 0};
  return f.created(clCreateContext(list, 1, &f.device, nullptr, nullptr, &f.code));
}

std::string split_equally(Fixture& f, cl_ulong units) {
  const cl_device_partition_property list[] = {CL_DEVICE_PARTITION_EQUALLY,
                                               static_cast<cl_device_partition_property>(units), 0};
  cl_device_id parts[512];
  cl_uint count = 0;
  Fixture::require_success("partition", clCreateSubDevices(f.device, list, 512, parts, &count));
  return std::to_string(count) + " parts";
}

char* allocate_svm(Fixture& f, cl_svm_mem_flags flags = CL_MEM_READ_WRITE, size_t size = 512,
                   cl_uint alignment = 0) {
  Fixture::only_if(f.version >= 20);
  void* pointer = clSVMAlloc(f.context, flags, size, alignment);
  if (pointer == nullptr) throw CaseEnded{"no allocation"};
  return static_cast<char*>(pointer);
}

std::string write_after(Fixture& f, cl_uint count, const cl_event* list) {
  return f.enqueued(
      clEnqueueWriteBuffer(f.queue, f.buffer(), CL_FALSE, 0, 8, f.host, count, list, &f.event));
}

cl_event finished_command(Fixture& f) {
  write_to(f, f.buffer(), 0, 8);
  return f.event;
}

std::string query_end_time(cl_event event) {
  cl_ulong time = 0;
  return code_text(
      clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr));
}

template <class Function, class Handle>
std::string number_of(Function function, Handle handle, cl_uint id) {
  cl_ulong value = 0;
  size_t size = 0;
  Fixture::require_success("query", function(handle, id, sizeof value, &value, &size));
  return std::to_string(value) + " in " + std::to_string(size) + " bytes";
}

std::string host_memory_follows_device(Fixture& f) {
  cl_mem shared = clCreateBuffer(f.context, CL_MEM_USE_HOST_PTR, 8192, f.host + 8192, &f.code);
  Fixture::require_success("buffer", f.code);
  cl_mem source = f.buffer();
  std::memset(f.host, 'y', 16);
  write_to(f, source, 0, 16);
  copy(f, source, shared, 0, 32, 16);
  return f.host[8192 + 32] == 'y' ? "changed" : "stale";
}

std::string device_follows_host_memory(Fixture& f) {
  cl_mem shared = clCreateBuffer(f.context, CL_MEM_USE_HOST_PTR, 8192, f.host + 8192, &f.code);
  Fixture::require_success("buffer", f.code);
  cl_mem target = f.buffer();
  f.host[8192] = 'y';
  copy(f, shared, target, 0, 0, 16);
  read_from(f, target, 0, 16);
  return f.host[0] == 'y' ? "changed" : "stale";
}

}  // namespace

// clang-format off
std::vector<Case> object_cases() {
  return {
    CASE("device list with no outputs", return code_text(clGetDeviceIDs(f.platform, CL_DEVICE_TYPE_ALL, 3, nullptr, nullptr))),
    CASE("device list of no entries", cl_device_id one; return code_text(clGetDeviceIDs(f.platform, CL_DEVICE_TYPE_DEFAULT, 0, &one, nullptr))),
    CASE("partition into single units", return split_equally(f, 1)),
    CASE("partition into too many units", return split_equally(f, 3 * f.limit(CL_DEVICE_MAX_COMPUTE_UNITS))),
    CASE("host timer", Fixture::only_if(f.version >= 21); cl_ulong time; return code_text(clGetHostTimer(f.device, &time))),
    CASE("context with a strange property", return make_context(f, unknown_name, 7)),
    CASE("context with the platform twice", return make_context(f, CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(f.platform))),
    CASE("context with interop sync 9", return make_context(f, CL_CONTEXT_INTEROP_USER_SYNC, 9)),
    CASE("context with user data alone", return f.created(clCreateContext(nullptr, 1, &f.device, nullptr, &f, &f.code))),
    CASE("strange query of a context", return number_of(clGetContextInfo, f.context, unknown_name)),
    CASE("strange query of a buffer", return number_of(clGetMemObjectInfo, f.buffer(), unknown_name)),
    CASE("short query of a buffer", size_t size = 99; const cl_int code = clGetMemObjectInfo(f.buffer(), CL_MEM_SIZE, 2, f.host, &size); return code_text(code) + ", size " + std::to_string(size)),

    CASE("queue with a strange flag", return f.created(clCreateCommandQueue(f.context, f.device, unknown_flag, &f.code))),
    CASE("queue out of order", return f.created(clCreateCommandQueue(f.context, f.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &f.code))),
    CASE("queue with a strange property", return make_queue(f, {unknown_name, 4})),
    CASE("queue with a size on the host", return make_queue(f, {CL_QUEUE_SIZE, 32768})),
    CASE("queue as default on the host", return make_queue(f, {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE_DEFAULT})),
    CASE("queue on the device", return make_queue(f, {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE})),
    CASE("size of a host queue", Fixture::only_if(f.version >= 20); return code_text(clGetCommandQueueInfo(f.queue, CL_QUEUE_SIZE, 4, f.host, nullptr))),

    CASE("buffer of no bytes", return make_buffer(f, CL_MEM_READ_ONLY, 0)),
    // Mesa 25 clears the buffer, which takes longer than the time limit and is no hang.
    CASE("buffer at the allocation limit", f.needs_new_process = true; alarm(60); return make_buffer(f, 0, f.limit(CL_DEVICE_MAX_MEM_ALLOC_SIZE))),
    CASE("buffer over the allocation limit", f.needs_new_process = true; return make_buffer(f, 0, f.limit(CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 4096)),
    CASE("buffer over global memory", f.needs_new_process = true; return make_buffer(f, 0, f.limit(CL_DEVICE_GLOBAL_MEM_SIZE) + 4096)),
    CASE("buffer with a strange flag", return make_buffer(f, unknown_flag, 24)),
    CASE("buffer with two access flags", return make_buffer(f, CL_MEM_READ_WRITE | CL_MEM_READ_ONLY, 24)),
    CASE("buffer with two host access flags", return make_buffer(f, CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY, 24)),
    CASE("buffer that uses and copies", return make_buffer(f, CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 24, f.host)),
    CASE("buffer that uses and allocates", return make_buffer(f, CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, 24, f.host)),
    CASE("buffer that allocates and copies", return make_buffer(f, CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR, 24, f.host)),
    CASE("buffer that uses no pointer", return make_buffer(f, CL_MEM_USE_HOST_PTR, 24)),
    CASE("buffer with an unasked pointer", return make_buffer(f, CL_MEM_READ_ONLY, 24, f.host)),
    CASE("flags of a plain buffer", return number_of(clGetMemObjectInfo, f.buffer(0), CL_MEM_FLAGS)),
    CASE("host memory after a device's write", return host_memory_follows_device(f)),
    CASE("device memory after the host's write", return device_follows_host_memory(f)),
    CASE("misaligned sub-buffer", return write_to(f, sub_buffer_of(f, f.buffer(), 4, 100), 0, 4)),
    CASE("sub-buffer of no bytes", return f.created(sub_buffer_of(f, f.buffer(), 0, 0))),
    CASE("sub-buffer past its parent", return f.created(sub_buffer_of(f, f.buffer(), 0, Fixture::bytes + 1))),
    CASE("sub-buffer of a sub-buffer", return f.created(sub_buffer_of(f, sub_buffer_of(f, f.buffer(), 0, 500), 0, 10))),
    CASE("sub-buffer with wider access", return f.created(sub_buffer_of(f, f.buffer(CL_MEM_WRITE_ONLY), 0, 10, CL_MEM_READ_ONLY))),
    CASE("size of a sub-buffer", return number_of(clGetMemObjectInfo, sub_buffer_of(f, f.buffer(), 0, 10), CL_MEM_SIZE)),

    CASE("read of the last byte", return read_from(f, f.buffer(), Fixture::bytes - 1, 1)),
    CASE("read past the end", return read_from(f, f.buffer(), Fixture::bytes - 1, 2)),
    CASE("read of no bytes", return read_from(f, f.buffer(), 8, 0)),
    CASE("read that the host may not do", return read_from(f, f.buffer(CL_MEM_HOST_NO_ACCESS), 0, 8)),
    CASE("write past the end", return write_to(f, f.buffer(), 1, Fixture::bytes)),
    CASE("write of no bytes", return write_to(f, f.buffer(), 8, 0)),
    CASE("write that the host may not do", return write_to(f, f.buffer(CL_MEM_HOST_NO_ACCESS), 0, 8)),
    CASE("write to another context's buffer", return write_to(f, clCreateBuffer(f.new_context(), 0, 24, nullptr, nullptr), 0, 8)),
    CASE("copy from past the end", return copy(f, f.buffer(), f.buffer(), Fixture::bytes - 4, 0, 8)),
    CASE("copy of no bytes", return copy(f, f.buffer(), f.buffer(), 4, 4, 0)),
    CASE("copy onto itself", cl_mem one = f.buffer(); return copy(f, one, one, 10, 1, 10)),
    CASE("copy next to itself", cl_mem one = f.buffer(); return copy(f, one, one, 10, 0, 10)),
    CASE("copy between overlapping sub-buffers", cl_mem one = f.buffer(); return copy(f, sub_buffer_of(f, one, 0, 100), sub_buffer_of(f, one, 0, 200), 0, 8, 16)),
    CASE("fill with 128 bytes", return fill(f, 128, 128, 256)),
    CASE("fill with 256 bytes", return fill(f, 256, 256, 256)),
    CASE("fill with 6 bytes", return fill(f, 6, 0, 60)),
    CASE("fill past the end", return fill(f, 8, 8, Fixture::bytes)),
    CASE("fill of no bytes", return fill(f, 8, 8, 0)),
    CASE("fill at an odd offset", return fill(f, 8, 4, 16)),
    CASE("fill of an odd size", return fill(f, 8, 0, 20)),
    CASE("rectangle to the last byte", return write_rectangle(f, {0, 0, 0}, {10, 10, 10}, 10, 100)),
    CASE("rectangle past the end", return write_rectangle(f, {1, 0, 0}, {10, 10, 10}, 10, 100)),
    CASE("rectangle of no width", return write_rectangle(f, zero, {0, 2, 2}, 10, 100)),
    CASE("rectangle with a short row pitch", return write_rectangle(f, zero, {12, 2, 2}, 10, 100)),
    CASE("rectangle with a short slice pitch", return write_rectangle(f, zero, {10, 3, 2}, 10, 20)),
    CASE("rectangle with an uneven slice pitch", return write_rectangle(f, zero, {10, 3, 2}, 10, 45)),
    CASE("map past the end", return map(f, f.buffer(), CL_MAP_WRITE, 1, Fixture::bytes)),
    CASE("map of no bytes", return map(f, f.buffer(), CL_MAP_WRITE, 0, 0)),
    CASE("map with a strange flag", return map(f, f.buffer(), CL_MAP_WRITE | unknown_flag, 0, 8)),
    CASE("map that invalidates and writes", return map(f, f.buffer(), CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION, 0, 8)),
    CASE("map that the host may not do", return map(f, f.buffer(CL_MEM_HOST_READ_ONLY), CL_MAP_WRITE, 0, 8)),
    CASE("two overlapping maps for writing", cl_mem one = f.buffer(); map(f, one, CL_MAP_WRITE, 0, 100); return map(f, one, CL_MAP_WRITE, 99, 10)),
    CASE("two overlapping maps for reading", cl_mem one = f.buffer(); map(f, one, CL_MAP_READ, 0, 100); return map(f, one, CL_MAP_READ, 99, 10)),
    CASE("unmap of a stranger", return f.enqueued(clEnqueueUnmapMemObject(f.queue, f.buffer(), f.host + 64, 0, nullptr, &f.event))),
    CASE("migration to the host", cl_mem one = f.buffer(); return f.enqueued(clEnqueueMigrateMemObjects(f.queue, 1, &one, CL_MIGRATE_MEM_OBJECT_HOST, 0, nullptr, &f.event))),
    CASE("migration with a strange flag", cl_mem one = f.buffer(); return f.enqueued(clEnqueueMigrateMemObjects(f.queue, 1, &one, unknown_flag, 0, nullptr, &f.event))),

    CASE("image at the width limit", return use_image(f, {f.limit(CL_DEVICE_IMAGE2D_MAX_WIDTH), 3})),
    CASE("image over the width limit", return use_image(f, {f.limit(CL_DEVICE_IMAGE2D_MAX_WIDTH) + 1, 3})),
    CASE("image of twice the width limit", return use_image(f, {2 * f.limit(CL_DEVICE_IMAGE2D_MAX_WIDTH), 3})),
    CASE("image at the height limit", return use_image(f, {3, f.limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT)})),
    CASE("image over the height limit", return use_image(f, {3, f.limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT) + 1})),
    CASE("volume over the width limit", return use_image(f, {f.limit(CL_DEVICE_IMAGE3D_MAX_WIDTH) + 1, 3, 3})),
    CASE("volume over the depth limit", return use_image(f, {3, 3, f.limit(CL_DEVICE_IMAGE3D_MAX_DEPTH) + 1})),
    CASE("image array over the limit", return make_image(f, {CL_MEM_OBJECT_IMAGE2D_ARRAY, 3, 3, 0, f.limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE) + 1})),
    CASE("image of no width", return make_image(f, {CL_MEM_OBJECT_IMAGE2D, 0, 5})),
    CASE("image of a strange type", return make_image(f, {unknown_name, 5, 5})),
    CASE("image of a strange channel order", return make_image(f, {CL_MEM_OBJECT_IMAGE2D, 5, 5}, {unknown_name, CL_FLOAT})),
    CASE("image of an illegal format", return make_image(f, {CL_MEM_OBJECT_IMAGE2D, 5, 5}, {CL_RGB, CL_SIGNED_INT32})),
    CASE("image of a rare format", return make_image(f, {CL_MEM_OBJECT_IMAGE2D, 5, 5}, {CL_RGB, CL_UNORM_SHORT_565})),
    CASE("image with a pitch and no pointer", return make_image(f, {CL_MEM_OBJECT_IMAGE2D, 5, 5, 0, 0, 512})),
    CASE("image with a short pitch", return make_image(f, {CL_MEM_OBJECT_IMAGE2D, 5, 5, 0, 0, 16}, {CL_RGBA, CL_UNSIGNED_INT8}, f.host)),
    CASE("image with an uneven pitch", return make_image(f, {CL_MEM_OBJECT_IMAGE2D, 5, 5, 0, 0, 23}, {CL_RGBA, CL_UNSIGNED_INT8}, f.host)),
    CASE("image with mip levels", return make_image(f, {CL_MEM_OBJECT_IMAGE2D, 8, 8, 0, 0, 0, 0, 3})),
    CASE("buffer image without a buffer", return make_image(f, {CL_MEM_OBJECT_IMAGE1D_BUFFER, 5})),
    CASE("buffer image past its buffer", cl_image_desc shape{CL_MEM_OBJECT_IMAGE1D_BUFFER, Fixture::bytes / 4 + 1}; shape.buffer = f.buffer(); return make_image(f, shape)),
    CASE("element size of an image", return number_of(clGetImageInfo, f.image({5, 5}, 0, CL_FLOAT), CL_IMAGE_ELEMENT_SIZE)),
    CASE("pixels past the bottom", return write_pixels(f, f.image({6, 6}), {0, 1, 0}, {6, 6, 1})),
    CASE("pixels of no width", return write_pixels(f, f.image({6, 6}), zero, {0, 6, 1})),
    CASE("pixels with a short row pitch", return write_pixels(f, f.image({6, 6}), zero, {6, 2, 1}, 20)),
    CASE("pixels with a short slice pitch", return write_pixels(f, f.image({6, 6, 6}), zero, {6, 4, 2}, 24, 48)),
    CASE("flat pixels with a slice pitch", return write_pixels(f, f.image({6, 6}), zero, {6, 2, 1}, 24, 48)),
    CASE("copy between two formats", return f.enqueued(clEnqueueCopyImage(f.queue, f.image({6, 6}), f.image({6, 6}, 0, CL_SIGNED_INT8), zero, zero, Size3(2, 2), 0, nullptr, &f.event))),
    CASE("copy of an image onto itself", cl_mem one = f.image({6, 6}); return f.enqueued(clEnqueueCopyImage(f.queue, one, one, Size3(1, 1, 0), zero, Size3(2, 2), 0, nullptr, &f.event))),
    CASE("copy to an image from past a buffer", return f.enqueued(clEnqueueCopyBufferToImage(f.queue, f.buffer(), f.image({6, 6}), Fixture::bytes - 4, zero, Size3(2, 1), 0, nullptr, &f.event))),
    CASE("fill of part of an image", return f.enqueued(clEnqueueFillImage(f.queue, f.image({6, 6}), f.host, Size3(1, 1, 0), Size3(2, 2), 0, nullptr, &f.event))),
    CASE("sampler with strange addressing", return f.created(clCreateSampler(f.context, CL_TRUE, unknown_name, CL_FILTER_LINEAR, &f.code))),
    CASE("sampler with a strange filter", return f.created(clCreateSampler(f.context, CL_TRUE, CL_ADDRESS_NONE, unknown_name, &f.code))),
    CASE("sampler that repeats unnormalized", return f.created(clCreateSampler(f.context, CL_FALSE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, &f.code))),

    CASE("pipe", Fixture::only_if(f.version >= 20); return f.created(clCreatePipe(f.context, 0, 8, 5, nullptr, &f.code))),
    CASE("pipe of no packets", Fixture::only_if(f.version >= 20); return f.created(clCreatePipe(f.context, 0, 8, 0, nullptr, &f.code))),
    CASE("shared memory", allocate_svm(f); return "ok"),
    CASE("shared memory of no bytes", allocate_svm(f, CL_MEM_READ_ONLY, 0); return "ok"),
    CASE("shared memory of fine grain", allocate_svm(f, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER); return "ok"),
    CASE("shared memory aligned to 48", allocate_svm(f, CL_MEM_READ_WRITE, 512, 48); return "ok"),
    CASE("shared memory copied onto itself", char* at = allocate_svm(f); return f.enqueued(clEnqueueSVMMemcpy(f.queue, CL_FALSE, at, at + 8, 16, 0, nullptr, &f.event))),
    CASE("shared memory filled at an odd address", return f.enqueued(clEnqueueSVMMemFill(f.queue, allocate_svm(f) + 4, f.host, 8, 16, 0, nullptr, &f.event))),
    CASE("shared memory mapped for no bytes", return f.enqueued(clEnqueueSVMMap(f.queue, CL_FALSE, CL_MAP_WRITE, allocate_svm(f), 0, 0, nullptr, &f.event))),

    CASE("wait list that is missing", return write_after(f, 2, nullptr)),
    CASE("wait list of no events", cl_event done = f.user_event(CL_COMPLETE); return write_after(f, 0, &done)),
    CASE("wait list with a null event", const cl_event list[] = {f.user_event(CL_COMPLETE), nullptr}; return write_after(f, 2, list)),
    CASE("wait for a failed event", cl_event failed = f.user_event(-77); return code_text(clWaitForEvents(1, &failed))),
    CASE("user event set to submitted", f.needs_new_process = true; return code_text(clSetUserEventStatus(f.user_event(CL_SUBMITTED), CL_SUBMITTED))),
    CASE("user event set twice", return code_text(clSetUserEventStatus(f.user_event(CL_COMPLETE), -77))),
    CASE("status of a new user event", return number_of(clGetEventInfo, f.user_event(CL_SUBMITTED), CL_EVENT_COMMAND_EXECUTION_STATUS)),
    CASE("type of a command", return number_of(clGetEventInfo, finished_command(f), CL_EVENT_COMMAND_TYPE)),
    CASE("command's event set as a user's", return code_text(clSetUserEventStatus(finished_command(f), CL_COMPLETE))),
    CASE("event callback that is null", return code_text(clSetEventCallback(f.user_event(CL_COMPLETE), CL_COMPLETE, nullptr, nullptr))),
    CASE("times without profiling", return query_end_time(finished_command(f))),
    CASE("times of a user event", return query_end_time(f.user_event(CL_COMPLETE))),
  };
}
// clang-format on
