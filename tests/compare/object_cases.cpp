// Boundary cases for every object but programs and kernels. They use other sizes, values and
// sibling functions than the recorder's probes do, so they test what a persona makes of those.

#include <cstring>

#include "fixture.hpp"

namespace {

constexpr cl_bitfield strange_flag = cl_bitfield{1} << 45;
constexpr int strange_name = 0x6B21;
const Box zero{0, 0, 0};

std::string make_buffer(Rig& r, cl_mem_flags flags, size_t size, void* host = nullptr) {
  return r.created(clCreateBuffer(r.context, flags, size, host, &r.code));
}

cl_mem part_of(Rig& r, cl_mem whole, size_t origin, size_t size, cl_mem_flags flags = 0) {
  const cl_buffer_region region{origin, size};
  cl_mem part = clCreateSubBuffer(whole, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &r.code);
  Rig::step("sub-buffer", r.code);
  return part;
}

std::string read_from(Rig& r, cl_mem from, size_t offset, size_t size) {
  return r.ran(
      clEnqueueReadBuffer(r.queue, from, CL_FALSE, offset, size, r.host, 0, nullptr, &r.event));
}

std::string write_to(Rig& r, cl_mem to, size_t offset, size_t size) {
  return r.ran(
      clEnqueueWriteBuffer(r.queue, to, CL_FALSE, offset, size, r.host, 0, nullptr, &r.event));
}

std::string copy(Rig& r, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                 size_t size) {
  return r.ran(
      clEnqueueCopyBuffer(r.queue, from, to, from_offset, to_offset, size, 0, nullptr, &r.event));
}

std::string fill(Rig& r, size_t pattern, size_t offset, size_t size) {
  return r.ran(clEnqueueFillBuffer(r.queue, r.buffer(), r.host, pattern, offset, size, 0, nullptr,
                                   &r.event));
}

std::string write_rectangle(Rig& r, Box origin, Box region, size_t row, size_t slice) {
  return r.ran(clEnqueueWriteBufferRect(r.queue, r.buffer(), CL_FALSE, origin, zero, region, row,
                                        slice, 0, 0, r.host, 0, nullptr, &r.event));
}

std::string map(Rig& r, cl_mem memory, cl_map_flags flags, size_t offset, size_t size) {
  clEnqueueMapBuffer(r.queue, memory, CL_FALSE, flags, offset, size, 0, nullptr, &r.event, &r.code);
  return r.ran(r.code);
}

std::string write_pixels(Rig& r, cl_mem image, Box origin, Box region, size_t row = 0,
                         size_t slice = 0) {
  return r.ran(clEnqueueWriteImage(r.queue, image, CL_FALSE, origin, region, row, slice, r.host, 0,
                                   nullptr, &r.event));
}

std::string use_image(Rig& r, Box size) { return write_pixels(r, r.image(size), zero, {1, 1, 1}); }

std::string make_image(Rig& r, cl_image_desc shape,
                       cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8}, void* host = nullptr) {
  Rig::only_if(r.limit(CL_DEVICE_IMAGE_SUPPORT) != 0);
  return r.created(clCreateImage(r.context, host != nullptr ? CL_MEM_COPY_HOST_PTR : 0, &format,
                                 &shape, host, &r.code));
}

std::string make_queue(Rig& r, std::vector<cl_queue_properties> list) {
  Rig::only_if(r.version >= 20);
  list.push_back(0);
  return r.created(clCreateCommandQueueWithProperties(r.context, r.device, list.data(), &r.code));
}

std::string make_context(Rig& r, cl_context_properties name, cl_context_properties value) {
  const cl_context_properties list[] = {
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(r.platform), name, value, 0};
  return r.created(clCreateContext(list, 1, &r.device, nullptr, nullptr, &r.code));
}

std::string split_equally(Rig& r, cl_ulong units) {
  const cl_device_partition_property list[] = {CL_DEVICE_PARTITION_EQUALLY,
                                               static_cast<cl_device_partition_property>(units), 0};
  cl_device_id parts[512];
  cl_uint count = 0;
  Rig::step("partition", clCreateSubDevices(r.device, list, 512, parts, &count));
  return std::to_string(count) + " parts";
}

char* shared_bytes(Rig& r, cl_svm_mem_flags flags = CL_MEM_READ_WRITE, size_t size = 512,
                   cl_uint alignment = 0) {
  Rig::only_if(r.version >= 20);
  void* pointer = clSVMAlloc(r.context, flags, size, alignment);
  if (pointer == nullptr) throw Ended{"no allocation"};
  return static_cast<char*>(pointer);
}

std::string marker_after(Rig& r, cl_uint count, const cl_event* list) {
  return r.ran(
      clEnqueueWriteBuffer(r.queue, r.buffer(), CL_FALSE, 0, 8, r.host, count, list, &r.event));
}

cl_event finished_command(Rig& r) {
  write_to(r, r.buffer(), 0, 8);
  return r.event;
}

std::string ask_end_time(cl_event event) {
  cl_ulong time = 0;
  return said(
      clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr));
}

template <class Function, class Handle>
std::string number_of(Function function, Handle handle, cl_uint id) {
  cl_ulong value = 0;
  size_t size = 0;
  Rig::step("query", function(handle, id, sizeof value, &value, &size));
  return std::to_string(value) + " in " + std::to_string(size) + " bytes";
}

std::string host_memory_follows_device(Rig& r) {
  cl_mem shared = clCreateBuffer(r.context, CL_MEM_USE_HOST_PTR, 8192, r.host + 8192, &r.code);
  Rig::step("buffer", r.code);
  cl_mem source = r.buffer();
  std::memset(r.host, 'y', 16);
  write_to(r, source, 0, 16);
  copy(r, source, shared, 0, 32, 16);
  return r.host[8192 + 32] == 'y' ? "changed" : "stale";
}

std::string device_follows_host_memory(Rig& r) {
  cl_mem shared = clCreateBuffer(r.context, CL_MEM_USE_HOST_PTR, 8192, r.host + 8192, &r.code);
  Rig::step("buffer", r.code);
  cl_mem target = r.buffer();
  r.host[8192] = 'y';
  copy(r, shared, target, 0, 0, 16);
  read_from(r, target, 0, 16);
  return r.host[0] == 'y' ? "changed" : "stale";
}

}  // namespace

// clang-format off
std::vector<Case> object_cases() {
  return {
    CASE("device list with no outputs", return said(clGetDeviceIDs(r.platform, CL_DEVICE_TYPE_ALL, 3, nullptr, nullptr))),
    CASE("device list of no entries", cl_device_id one; return said(clGetDeviceIDs(r.platform, CL_DEVICE_TYPE_DEFAULT, 0, &one, nullptr))),
    CASE("partition into single units", return split_equally(r, 1)),
    CASE("partition into too many units", return split_equally(r, 3 * r.limit(CL_DEVICE_MAX_COMPUTE_UNITS))),
    CASE("host timer", Rig::only_if(r.version >= 21); cl_ulong time; return said(clGetHostTimer(r.device, &time))),
    CASE("context with a strange property", return make_context(r, strange_name, 7)),
    CASE("context with the platform twice", return make_context(r, CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(r.platform))),
    CASE("context with interop sync 9", return make_context(r, CL_CONTEXT_INTEROP_USER_SYNC, 9)),
    CASE("context with user data alone", return r.created(clCreateContext(nullptr, 1, &r.device, nullptr, &r, &r.code))),
    CASE("strange query of a context", return number_of(clGetContextInfo, r.context, strange_name)),
    CASE("strange query of a buffer", return number_of(clGetMemObjectInfo, r.buffer(), strange_name)),
    CASE("short query of a buffer", size_t size = 99; const cl_int code = clGetMemObjectInfo(r.buffer(), CL_MEM_SIZE, 2, r.host, &size); return said(code) + ", size " + std::to_string(size)),

    CASE("queue with a strange flag", return r.created(clCreateCommandQueue(r.context, r.device, strange_flag, &r.code))),
    CASE("queue out of order", return r.created(clCreateCommandQueue(r.context, r.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &r.code))),
    CASE("queue with a strange property", return make_queue(r, {strange_name, 4})),
    CASE("queue with a size on the host", return make_queue(r, {CL_QUEUE_SIZE, 32768})),
    CASE("queue as default on the host", return make_queue(r, {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE_DEFAULT})),
    CASE("queue on the device", return make_queue(r, {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE})),
    CASE("size of a host queue", Rig::only_if(r.version >= 20); return said(clGetCommandQueueInfo(r.queue, CL_QUEUE_SIZE, 4, r.host, nullptr))),

    CASE("buffer of no bytes", return make_buffer(r, CL_MEM_READ_ONLY, 0)),
    CASE("buffer at the allocation limit", r.tainted = true; return make_buffer(r, 0, r.limit(CL_DEVICE_MAX_MEM_ALLOC_SIZE))),
    CASE("buffer over the allocation limit", r.tainted = true; return make_buffer(r, 0, r.limit(CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 4096)),
    CASE("buffer over global memory", r.tainted = true; return make_buffer(r, 0, r.limit(CL_DEVICE_GLOBAL_MEM_SIZE) + 4096)),
    CASE("buffer with a strange flag", return make_buffer(r, strange_flag, 24)),
    CASE("buffer with two access flags", return make_buffer(r, CL_MEM_READ_WRITE | CL_MEM_READ_ONLY, 24)),
    CASE("buffer with two host access flags", return make_buffer(r, CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY, 24)),
    CASE("buffer that uses and copies", return make_buffer(r, CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 24, r.host)),
    CASE("buffer that uses and allocates", return make_buffer(r, CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, 24, r.host)),
    CASE("buffer that allocates and copies", return make_buffer(r, CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR, 24, r.host)),
    CASE("buffer that uses no pointer", return make_buffer(r, CL_MEM_USE_HOST_PTR, 24)),
    CASE("buffer with an unasked pointer", return make_buffer(r, CL_MEM_READ_ONLY, 24, r.host)),
    CASE("flags of a plain buffer", return number_of(clGetMemObjectInfo, r.buffer(0), CL_MEM_FLAGS)),
    CASE("host memory after a device's write", return host_memory_follows_device(r)),
    CASE("device memory after the host's write", return device_follows_host_memory(r)),
    CASE("misaligned sub-buffer", return write_to(r, part_of(r, r.buffer(), 4, 100), 0, 4)),
    CASE("sub-buffer of no bytes", return r.created(part_of(r, r.buffer(), 0, 0))),
    CASE("sub-buffer past its parent", return r.created(part_of(r, r.buffer(), 0, Rig::bytes + 1))),
    CASE("sub-buffer of a sub-buffer", return r.created(part_of(r, part_of(r, r.buffer(), 0, 500), 0, 10))),
    CASE("sub-buffer with wider access", return r.created(part_of(r, r.buffer(CL_MEM_WRITE_ONLY), 0, 10, CL_MEM_READ_ONLY))),
    CASE("size of a sub-buffer", return number_of(clGetMemObjectInfo, part_of(r, r.buffer(), 0, 10), CL_MEM_SIZE)),

    CASE("read of the last byte", return read_from(r, r.buffer(), Rig::bytes - 1, 1)),
    CASE("read past the end", return read_from(r, r.buffer(), Rig::bytes - 1, 2)),
    CASE("read of no bytes", return read_from(r, r.buffer(), 8, 0)),
    CASE("read that the host may not do", return read_from(r, r.buffer(CL_MEM_HOST_NO_ACCESS), 0, 8)),
    CASE("write past the end", return write_to(r, r.buffer(), 1, Rig::bytes)),
    CASE("write of no bytes", return write_to(r, r.buffer(), 8, 0)),
    CASE("write that the host may not do", return write_to(r, r.buffer(CL_MEM_HOST_NO_ACCESS), 0, 8)),
    CASE("write to another context's buffer", return write_to(r, clCreateBuffer(r.new_context(), 0, 24, nullptr, nullptr), 0, 8)),
    CASE("copy from past the end", return copy(r, r.buffer(), r.buffer(), Rig::bytes - 4, 0, 8)),
    CASE("copy of no bytes", return copy(r, r.buffer(), r.buffer(), 4, 4, 0)),
    CASE("copy onto itself", cl_mem one = r.buffer(); return copy(r, one, one, 10, 1, 10)),
    CASE("copy next to itself", cl_mem one = r.buffer(); return copy(r, one, one, 10, 0, 10)),
    CASE("copy between overlapping sub-buffers", cl_mem one = r.buffer(); return copy(r, part_of(r, one, 0, 100), part_of(r, one, 0, 200), 0, 8, 16)),
    CASE("fill with 128 bytes", return fill(r, 128, 128, 256)),
    CASE("fill with 256 bytes", return fill(r, 256, 256, 256)),
    CASE("fill with 6 bytes", return fill(r, 6, 0, 60)),
    CASE("fill past the end", return fill(r, 8, 8, Rig::bytes)),
    CASE("fill of no bytes", return fill(r, 8, 8, 0)),
    CASE("fill at an odd offset", return fill(r, 8, 4, 16)),
    CASE("fill of an odd size", return fill(r, 8, 0, 20)),
    CASE("rectangle to the last byte", return write_rectangle(r, {0, 0, 0}, {10, 10, 10}, 10, 100)),
    CASE("rectangle past the end", return write_rectangle(r, {1, 0, 0}, {10, 10, 10}, 10, 100)),
    CASE("rectangle of no width", return write_rectangle(r, zero, {0, 2, 2}, 10, 100)),
    CASE("rectangle with a short row pitch", return write_rectangle(r, zero, {12, 2, 2}, 10, 100)),
    CASE("rectangle with a short slice pitch", return write_rectangle(r, zero, {10, 3, 2}, 10, 20)),
    CASE("rectangle with an uneven slice pitch", return write_rectangle(r, zero, {10, 3, 2}, 10, 45)),
    CASE("map past the end", return map(r, r.buffer(), CL_MAP_WRITE, 1, Rig::bytes)),
    CASE("map of no bytes", return map(r, r.buffer(), CL_MAP_WRITE, 0, 0)),
    CASE("map with a strange flag", return map(r, r.buffer(), CL_MAP_WRITE | strange_flag, 0, 8)),
    CASE("map that invalidates and writes", return map(r, r.buffer(), CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION, 0, 8)),
    CASE("map that the host may not do", return map(r, r.buffer(CL_MEM_HOST_READ_ONLY), CL_MAP_WRITE, 0, 8)),
    CASE("two overlapping maps for writing", cl_mem one = r.buffer(); map(r, one, CL_MAP_WRITE, 0, 100); return map(r, one, CL_MAP_WRITE, 99, 10)),
    CASE("two overlapping maps for reading", cl_mem one = r.buffer(); map(r, one, CL_MAP_READ, 0, 100); return map(r, one, CL_MAP_READ, 99, 10)),
    CASE("unmap of a stranger", return r.ran(clEnqueueUnmapMemObject(r.queue, r.buffer(), r.host + 64, 0, nullptr, &r.event))),
    CASE("migration to the host", cl_mem one = r.buffer(); return r.ran(clEnqueueMigrateMemObjects(r.queue, 1, &one, CL_MIGRATE_MEM_OBJECT_HOST, 0, nullptr, &r.event))),
    CASE("migration with a strange flag", cl_mem one = r.buffer(); return r.ran(clEnqueueMigrateMemObjects(r.queue, 1, &one, strange_flag, 0, nullptr, &r.event))),

    CASE("image at the width limit", return use_image(r, {r.limit(CL_DEVICE_IMAGE2D_MAX_WIDTH), 3})),
    CASE("image over the width limit", return use_image(r, {r.limit(CL_DEVICE_IMAGE2D_MAX_WIDTH) + 1, 3})),
    CASE("image of twice the width limit", return use_image(r, {2 * r.limit(CL_DEVICE_IMAGE2D_MAX_WIDTH), 3})),
    CASE("image at the height limit", return use_image(r, {3, r.limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT)})),
    CASE("image over the height limit", return use_image(r, {3, r.limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT) + 1})),
    CASE("volume over the width limit", return use_image(r, {r.limit(CL_DEVICE_IMAGE3D_MAX_WIDTH) + 1, 3, 3})),
    CASE("volume over the depth limit", return use_image(r, {3, 3, r.limit(CL_DEVICE_IMAGE3D_MAX_DEPTH) + 1})),
    CASE("image array over the limit", return make_image(r, {CL_MEM_OBJECT_IMAGE2D_ARRAY, 3, 3, 0, r.limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE) + 1})),
    CASE("image of no width", return make_image(r, {CL_MEM_OBJECT_IMAGE2D, 0, 5})),
    CASE("image of a strange type", return make_image(r, {strange_name, 5, 5})),
    CASE("image of a strange channel order", return make_image(r, {CL_MEM_OBJECT_IMAGE2D, 5, 5}, {strange_name, CL_FLOAT})),
    CASE("image of an illegal format", return make_image(r, {CL_MEM_OBJECT_IMAGE2D, 5, 5}, {CL_RGB, CL_SIGNED_INT32})),
    CASE("image of a rare format", return make_image(r, {CL_MEM_OBJECT_IMAGE2D, 5, 5}, {CL_RGB, CL_UNORM_SHORT_565})),
    CASE("image with a pitch and no pointer", return make_image(r, {CL_MEM_OBJECT_IMAGE2D, 5, 5, 0, 0, 512})),
    CASE("image with a short pitch", return make_image(r, {CL_MEM_OBJECT_IMAGE2D, 5, 5, 0, 0, 16}, {CL_RGBA, CL_UNSIGNED_INT8}, r.host)),
    CASE("image with an uneven pitch", return make_image(r, {CL_MEM_OBJECT_IMAGE2D, 5, 5, 0, 0, 23}, {CL_RGBA, CL_UNSIGNED_INT8}, r.host)),
    CASE("image with mip levels", return make_image(r, {CL_MEM_OBJECT_IMAGE2D, 8, 8, 0, 0, 0, 0, 3})),
    CASE("buffer image without a buffer", return make_image(r, {CL_MEM_OBJECT_IMAGE1D_BUFFER, 5})),
    CASE("buffer image past its buffer", cl_image_desc shape{CL_MEM_OBJECT_IMAGE1D_BUFFER, Rig::bytes / 4 + 1}; shape.buffer = r.buffer(); return make_image(r, shape)),
    CASE("element size of an image", return number_of(clGetImageInfo, r.image({5, 5}, 0, CL_FLOAT), CL_IMAGE_ELEMENT_SIZE)),
    CASE("pixels past the bottom", return write_pixels(r, r.image({6, 6}), {0, 1, 0}, {6, 6, 1})),
    CASE("pixels of no width", return write_pixels(r, r.image({6, 6}), zero, {0, 6, 1})),
    CASE("pixels with a short row pitch", return write_pixels(r, r.image({6, 6}), zero, {6, 2, 1}, 20)),
    CASE("pixels with a short slice pitch", return write_pixels(r, r.image({6, 6, 6}), zero, {6, 4, 2}, 24, 48)),
    CASE("flat pixels with a slice pitch", return write_pixels(r, r.image({6, 6}), zero, {6, 2, 1}, 24, 48)),
    CASE("copy between two formats", return r.ran(clEnqueueCopyImage(r.queue, r.image({6, 6}), r.image({6, 6}, 0, CL_SIGNED_INT8), zero, zero, Box(2, 2), 0, nullptr, &r.event))),
    CASE("copy of an image onto itself", cl_mem one = r.image({6, 6}); return r.ran(clEnqueueCopyImage(r.queue, one, one, Box(1, 1, 0), zero, Box(2, 2), 0, nullptr, &r.event))),
    CASE("copy to an image from past a buffer", return r.ran(clEnqueueCopyBufferToImage(r.queue, r.buffer(), r.image({6, 6}), Rig::bytes - 4, zero, Box(2, 1), 0, nullptr, &r.event))),
    CASE("fill of part of an image", return r.ran(clEnqueueFillImage(r.queue, r.image({6, 6}), r.host, Box(1, 1, 0), Box(2, 2), 0, nullptr, &r.event))),
    CASE("sampler with strange addressing", return r.created(clCreateSampler(r.context, CL_TRUE, strange_name, CL_FILTER_LINEAR, &r.code))),
    CASE("sampler with a strange filter", return r.created(clCreateSampler(r.context, CL_TRUE, CL_ADDRESS_NONE, strange_name, &r.code))),
    CASE("sampler that repeats unnormalized", return r.created(clCreateSampler(r.context, CL_FALSE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, &r.code))),

    CASE("pipe", Rig::only_if(r.version >= 20); return r.created(clCreatePipe(r.context, 0, 8, 5, nullptr, &r.code))),
    CASE("pipe of no packets", Rig::only_if(r.version >= 20); return r.created(clCreatePipe(r.context, 0, 8, 0, nullptr, &r.code))),
    CASE("shared memory", shared_bytes(r); return "ok"),
    CASE("shared memory of no bytes", shared_bytes(r, CL_MEM_READ_ONLY, 0); return "ok"),
    CASE("shared memory of fine grain", shared_bytes(r, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER); return "ok"),
    CASE("shared memory aligned to 48", shared_bytes(r, CL_MEM_READ_WRITE, 512, 48); return "ok"),
    CASE("shared memory copied onto itself", char* at = shared_bytes(r); return r.ran(clEnqueueSVMMemcpy(r.queue, CL_FALSE, at, at + 8, 16, 0, nullptr, &r.event))),
    CASE("shared memory filled at an odd address", return r.ran(clEnqueueSVMMemFill(r.queue, shared_bytes(r) + 4, r.host, 8, 16, 0, nullptr, &r.event))),
    CASE("shared memory mapped for no bytes", return r.ran(clEnqueueSVMMap(r.queue, CL_FALSE, CL_MAP_WRITE, shared_bytes(r), 0, 0, nullptr, &r.event))),

    CASE("wait list that is missing", return marker_after(r, 2, nullptr)),
    CASE("wait list of no events", cl_event done = r.user_event(CL_COMPLETE); return marker_after(r, 0, &done)),
    CASE("wait list with a null event", const cl_event list[] = {r.user_event(CL_COMPLETE), nullptr}; return marker_after(r, 2, list)),
    CASE("wait for a failed event", cl_event failed = r.user_event(-77); return said(clWaitForEvents(1, &failed))),
    CASE("user event set to submitted", r.tainted = true; return said(clSetUserEventStatus(r.user_event(CL_SUBMITTED), CL_SUBMITTED))),
    CASE("user event set twice", return said(clSetUserEventStatus(r.user_event(CL_COMPLETE), -77))),
    CASE("status of a new user event", return number_of(clGetEventInfo, r.user_event(CL_SUBMITTED), CL_EVENT_COMMAND_EXECUTION_STATUS)),
    CASE("type of a command", return number_of(clGetEventInfo, finished_command(r), CL_EVENT_COMMAND_TYPE)),
    CASE("command's event set as a user's", return said(clSetUserEventStatus(finished_command(r), CL_COMPLETE))),
    CASE("event callback that is null", return said(clSetEventCallback(r.user_event(CL_COMPLETE), CL_COMPLETE, nullptr, nullptr))),
    CASE("times without profiling", return ask_end_time(finished_command(r))),
    CASE("times of a user event", return ask_end_time(r.user_event(CL_COMPLETE))),
  };
}
// clang-format on
