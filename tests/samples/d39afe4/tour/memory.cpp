// Buffers, images, samplers, pipes and shared memory.

#include <algorithm>

#include "tour.hpp"

namespace {

constexpr Triple zero{0, 0, 0};
constexpr cl_image_format one_word{CL_R, CL_UNSIGNED_INT32};

void tour_rectangles(Fixture& f) {
  // Each buffer has three rows of two words, and the region is a column of two.
  const Triple column{4, 2, 1};
  const Triple right{4, 0, 0};
  const Triple below{0, 1, 0};
  cl_mem first = f.buffer(Words(6));
  cl_mem second = f.buffer(Words(6));
  Words host{1, 2, 3, 4};
  MATCHED("size=8", clEnqueueWriteBufferRect(f.queue, first, CL_FALSE, below.data(), right.data(),
                                             column.data(), 8, 24, 8, 16, host.data(), EVENTS));
  f.complete(CL_COMMAND_WRITE_BUFFER_RECT);
  EXPECT(f.read(first, 6) == Words{0, 0, 2, 0, 4, 0});
  MATCHED("size=8", clEnqueueCopyBufferRect(f.queue, first, second, below.data(), right.data(),
                                            column.data(), 8, 0, 8, 24, EVENTS));
  f.complete(CL_COMMAND_COPY_BUFFER_RECT);
  EXPECT(f.read(second, 6) == Words{0, 2, 0, 4, 0, 0});
  MATCHED("size=8", clEnqueueReadBufferRect(f.queue, second, CL_TRUE, right.data(), zero.data(),
                                            column.data(), 8, 0, 4, 0, host.data(), EVENTS));
  f.complete(CL_COMMAND_READ_BUFFER_RECT);
  EXPECT(host == Words{2, 4, 3, 4});
}

void tour_image_creation(Fixture& f) {
  cl_uint count = 0;
  OK(clGetSupportedImageFormats(f.context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, 0, nullptr,
                                &count));
  std::vector<cl_image_format> formats(count);
  OK(clGetSupportedImageFormats(f.context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, count,
                                formats.data(), nullptr));
  EXPECT(std::any_of(formats.begin(), formats.end(), [](cl_image_format format) {
    return format.image_channel_order == CL_RGBA && format.image_channel_data_type == CL_FLOAT;
  }));

  cl_mem volume = MATCHED("size=24", clCreateImage3D(f.context, CL_MEM_READ_ONLY, &one_word, 2, 3,
                                                     4, 0, 0, nullptr, &code));
  EXPECT(query<size_t>(clGetImageInfo, volume, CL_IMAGE_DEPTH) == 4);
  OK(clReleaseMemObject(volume));

  const cl_image_format colour{CL_RGBA, CL_UNORM_INT8};
  cl_image_desc description{};
  description.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY;
  description.image_width = 2;
  description.image_height = 3;
  description.image_array_size = 5;
  const cl_mem_properties none[] = {0};
  cl_mem array =
      MATCHED("size=30", clCreateImageWithProperties(f.context, none, CL_MEM_WRITE_ONLY, &colour,
                                                     &description, nullptr, &code));
  EXPECT(query<size_t>(clGetImageInfo, array, CL_IMAGE_ARRAY_SIZE) == 5);
  EXPECT(query<size_t>(clGetImageInfo, array, CL_IMAGE_ELEMENT_SIZE) == 4);
  OK(clReleaseMemObject(array));
}

/// `suffix` chooses the core functions or those of cl_arm_shared_virtual_memory.
void tour_svm_functions(Fixture& f, const std::string& suffix) {
#define SVM(name) (suffix.empty() ? name : f.extension<decltype(name)>((#name + suffix).c_str()))
  f.persona.fail("*=CL_OUT_OF_RESOURCES,nth=1,size=16");
  EXPECT(SVM(clSVMAlloc)(f.context, CL_MEM_READ_WRITE, 16, 64) == nullptr);
  auto* first = static_cast<cl_uint*>(SVM(clSVMAlloc)(f.context, CL_MEM_READ_WRITE, 16, 64));
  void* second = SVM(clSVMAlloc)(f.context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, 8, 0);
  EXPECT(first != nullptr && reinterpret_cast<uintptr_t>(first) % 64 == 0);
  const cl_uint seven = 7;
  const Words pair{1, 2};
  MATCHED("size=16", SVM(clEnqueueSVMMemFill)(f.queue, first, &seven, 4, 16, EVENTS));
  f.complete(CL_COMMAND_SVM_MEMFILL);
  MATCHED("size=8", SVM(clEnqueueSVMMemcpy)(f.queue, CL_FALSE, first + 1, pair.data(), 8, EVENTS));
  f.complete(CL_COMMAND_SVM_MEMCPY);
  MATCHED("size=16", SVM(clEnqueueSVMMap)(f.queue, CL_TRUE, CL_MAP_READ, first, 16, EVENTS));
  f.complete(CL_COMMAND_SVM_MAP);
  EXPECT(Words(first, first + 4) == Words{7, 1, 2, 7});
  OK(SVM(clEnqueueSVMUnmap)(f.queue, first, EVENTS));
  f.complete(CL_COMMAND_SVM_UNMAP);
  const void* pointers[] = {first, second};
  const size_t sizes[] = {16, 0};
  OK(clEnqueueSVMMigrateMem(f.queue, 2, pointers, sizes, CL_MIGRATE_MEM_OBJECT_HOST, EVENTS));
  f.complete(CL_COMMAND_SVM_MIGRATE_MEM);
  OK(SVM(clEnqueueSVMFree)(f.queue, 1, &second, nullptr, nullptr, EVENTS));
  f.complete(CL_COMMAND_SVM_FREE);
  EXPECT(f.persona.live_objects("shared memory") == 1);
  SVM(clSVMFree)(f.context, first);
#undef SVM
}

}  // namespace

void tour_buffers() {
  Fixture f;
  cl_mem buffer = MATCHED(
      "size=1024",
      clCreateBuffer(f.context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, 1024, nullptr, &code));
  cl_mem other =
      MATCHED("size=16", clCreateBufferWithProperties(f.context, nullptr, 0, 16, nullptr, &code));
  EXPECT(query<size_t>(clGetMemObjectInfo, other, CL_MEM_SIZE) == 16);

  const cl_uint seven = 7;
  Words host{1, 2};
  MATCHED("size=1024", clEnqueueFillBuffer(f.queue, buffer, &seven, 4, 0, 1024, EVENTS));
  f.complete(CL_COMMAND_FILL_BUFFER);
  MATCHED("size=8", clEnqueueWriteBuffer(f.queue, buffer, CL_FALSE, 132, 8, host.data(), EVENTS));
  f.complete(CL_COMMAND_WRITE_BUFFER);
  MATCHED("size=16", clEnqueueCopyBuffer(f.queue, buffer, other, 128, 0, 16, EVENTS));
  f.complete(CL_COMMAND_COPY_BUFFER);
  MATCHED("size=8", clEnqueueReadBuffer(f.queue, other, CL_TRUE, 8, 8, host.data(), EVENTS));
  f.complete(CL_COMMAND_READ_BUFFER);
  EXPECT(host == Words{2, 7});

  const cl_buffer_region region{128, 16};
  cl_mem part =
      OK(clCreateSubBuffer(buffer, CL_MEM_READ_ONLY, CL_BUFFER_CREATE_TYPE_REGION, &region, &code));
  EXPECT(query<cl_mem>(clGetMemObjectInfo, part, CL_MEM_ASSOCIATED_MEMOBJECT) == buffer);
  void* mapped = MATCHED(
      "size=4",
      clEnqueueMapBuffer(f.queue, part, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 4, 4, EVENTS, &code));
  f.complete(CL_COMMAND_MAP_BUFFER);
  *static_cast<cl_uint*>(mapped) += 10;
  OK(clEnqueueUnmapMemObject(f.queue, part, mapped, EVENTS));
  f.complete(CL_COMMAND_UNMAP_MEM_OBJECT);

  const cl_mem both[] = {part, other};
  OK(clEnqueueMigrateMemObjects(f.queue, 2, both, CL_MIGRATE_MEM_OBJECT_HOST, EVENTS));
  f.complete(CL_COMMAND_MIGRATE_MEM_OBJECTS);
  OK(EXTENSION(clEnqueueMigrateMemObjectEXT)(f.queue, 1, both, 0, 0, nullptr, nullptr));
  EXPECT(f.read(part, 4) == Words{7, 11, 2, 7});

  int destroyed = 0;
  OK(clSetMemObjectDestructorCallback(other, counter<cl_mem>, &destroyed));
  OK(EXTENSION(clSetMemObjectDestructorAPPLE)(other, counter<cl_mem>, &destroyed));
  OK(clRetainMemObject(other));
  OK(clReleaseMemObject(other));
  EXPECT(destroyed == 0);
  for (cl_mem each : {part, buffer, other}) OK(clReleaseMemObject(each));
  EXPECT(destroyed == 2);
  tour_rectangles(f);
}

void tour_images() {
  Fixture f;
  tour_image_creation(f);
  cl_image_desc description{};
  description.image_type = CL_MEM_OBJECT_IMAGE2D;
  description.image_width = 3;
  description.image_height = 2;
  Words host{1, 2, 3, 4, 5, 6};
  cl_mem first = MATCHED("size=6", clCreateImage(f.context, CL_MEM_COPY_HOST_PTR, &one_word,
                                                 &description, host.data(), &code));
  cl_mem second =
      MATCHED("size=6", clCreateImage2D(f.context, 0, &one_word, 3, 2, 0, nullptr, &code));
  const Triple whole{3, 2, 1};
  const Triple column{1, 2, 1};
  const Triple middle{1, 0, 0};
  const Triple last{2, 0, 0};
  const cl_uint nine[] = {9, 0, 0, 0};
  MATCHED("size=6", clEnqueueFillImage(f.queue, second, nine, zero.data(), whole.data(), EVENTS));
  f.complete(CL_COMMAND_FILL_IMAGE);
  MATCHED("size=2", clEnqueueCopyImage(f.queue, first, second, last.data(), middle.data(),
                                       column.data(), EVENTS));
  f.complete(CL_COMMAND_COPY_IMAGE);
  MATCHED("size=2", clEnqueueWriteImage(f.queue, second, CL_FALSE, last.data(), column.data(), 12,
                                        0, host.data(), EVENTS));
  f.complete(CL_COMMAND_WRITE_IMAGE);
  MATCHED("size=6", clEnqueueReadImage(f.queue, second, CL_TRUE, zero.data(), whole.data(), 0, 0,
                                       host.data(), EVENTS));
  f.complete(CL_COMMAND_READ_IMAGE);
  EXPECT(host == Words{9, 3, 1, 9, 6, 4});

  cl_mem buffer = f.buffer({20, 0, 0});
  MATCHED("size=2", clEnqueueCopyImageToBuffer(f.queue, first, buffer, middle.data(), column.data(),
                                               4, EVENTS));
  f.complete(CL_COMMAND_COPY_IMAGE_TO_BUFFER);
  EXPECT(f.read(buffer, 3) == Words{20, 2, 5});
  MATCHED("size=2", clEnqueueCopyBufferToImage(f.queue, buffer, first, 0, last.data(),
                                               column.data(), EVENTS));
  f.complete(CL_COMMAND_COPY_BUFFER_TO_IMAGE);
  size_t row_pitch = 0;
  void* mapped =
      MATCHED("size=2", clEnqueueMapImage(f.queue, first, CL_TRUE, CL_MAP_READ, last.data(),
                                          column.data(), &row_pitch, nullptr, EVENTS, &code));
  f.complete(CL_COMMAND_MAP_IMAGE);
  EXPECT(static_cast<cl_uint*>(mapped)[0] == 20 &&
         static_cast<cl_uint*>(mapped)[row_pitch / 4] == 2);
  OK(clEnqueueUnmapMemObject(f.queue, first, mapped, 0, nullptr, nullptr));
  for (cl_mem each : {first, second}) OK(clReleaseMemObject(each));
}

void tour_samplers_and_pipes() {
  Fixture f;
  cl_sampler first =
      OK(clCreateSampler(f.context, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, &code));
  EXPECT(query<cl_uint>(clGetSamplerInfo, first, CL_SAMPLER_ADDRESSING_MODE) == CL_ADDRESS_REPEAT);
  const cl_sampler_properties properties[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, 0};
  cl_sampler second = OK(clCreateSamplerWithProperties(f.context, properties, &code));
  EXPECT(query<cl_bool>(clGetSamplerInfo, second, CL_SAMPLER_NORMALIZED_COORDS) == CL_FALSE);
  EXPECT(query<cl_uint>(clGetSamplerInfo, second, CL_SAMPLER_FILTER_MODE) == CL_FILTER_NEAREST);
  OK(clRetainSampler(first));
  EXPECT(query<cl_uint>(clGetSamplerInfo, first, CL_SAMPLER_REFERENCE_COUNT) == 2);
  for (cl_sampler each : {first, first, second}) OK(clReleaseSampler(each));

  cl_mem pipe = OK(clCreatePipe(f.context, CL_MEM_HOST_NO_ACCESS, 8, 32, nullptr, &code));
  EXPECT(query<cl_uint>(clGetPipeInfo, pipe, CL_PIPE_PACKET_SIZE) == 8);
  EXPECT(query<cl_uint>(clGetPipeInfo, pipe, CL_PIPE_MAX_PACKETS) == 32);
  OK(clReleaseMemObject(pipe));
}

void tour_shared_virtual_memory() {
  Fixture f;
  tour_svm_functions(f, "");
  tour_svm_functions(f, "ARM");
}

void tour_unified_shared_memory() {
  Fixture f;
  const cl_mem_properties_intel properties[] = {CL_MEM_ALLOC_FLAGS_INTEL,
                                                CL_MEM_ALLOC_WRITE_COMBINED_INTEL, 0};
  const auto allocate_host = EXTENSION(clHostMemAllocINTEL);
  auto* host =
      static_cast<cl_uint*>(MATCHED("size=12", allocate_host(f.context, nullptr, 12, 0, &code)));
  auto* device = static_cast<cl_uint*>(MATCHED(
      "size=16", EXTENSION(clDeviceMemAllocINTEL)(f.context, f.device, properties, 16, 16, &code)));
  void* shared = MATCHED(
      "size=32", EXTENSION(clSharedMemAllocINTEL)(f.context, f.device, nullptr, 32, 0, &code));
  const auto info = EXTENSION(clGetMemAllocInfoINTEL);
  EXPECT(query<cl_uint>(info, f.context, shared, CL_MEM_ALLOC_TYPE_INTEL) ==
         CL_MEM_TYPE_SHARED_INTEL);
  EXPECT(query<void*>(info, f.context, device + 1, CL_MEM_ALLOC_BASE_PTR_INTEL) == device);
  EXPECT(query<size_t>(info, f.context, host, CL_MEM_ALLOC_SIZE_INTEL) == 12);

  const cl_uint seven = 7;
  MATCHED("size=16", EXTENSION(clEnqueueMemFillINTEL)(f.queue, device, &seven, 4, 16, EVENTS));
  f.complete(CL_COMMAND_MEMFILL_INTEL);
  MATCHED("size=4",
          EXTENSION(clEnqueueMemsetINTEL)(f.queue, device + 1, -1, 4, 0, nullptr, nullptr));
  MATCHED("size=12", EXTENSION(clEnqueueMemcpyINTEL)(f.queue, CL_TRUE, host, device, 12, EVENTS));
  f.complete(CL_COMMAND_MEMCPY_INTEL);
  EXPECT(Words(host, host + 3) == Words{7, 0xFFFFFFFF, 7});
  MATCHED("size=32", EXTENSION(clEnqueueMigrateMemINTEL)(f.queue, shared, 32,
                                                         CL_MIGRATE_MEM_OBJECT_HOST, EVENTS));
  f.complete(CL_COMMAND_MIGRATEMEM_INTEL);
  MATCHED("size=32", EXTENSION(clEnqueueMemAdviseINTEL)(f.queue, shared, 32, 0, EVENTS));
  f.complete(CL_COMMAND_MEMADVISE_INTEL);

  OK(EXTENSION(clMemBlockingFreeINTEL)(f.context, device));
  EXPECT(query<cl_uint>(info, f.context, device, CL_MEM_ALLOC_TYPE_INTEL) ==
         CL_MEM_TYPE_UNKNOWN_INTEL);
  for (void* each : {shared, static_cast<void*>(host)})
    OK(EXTENSION(clMemFreeINTEL)(f.context, each));
}
