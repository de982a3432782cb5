// Expected values are the specification's.

#include "tests/runtime/session.hpp"

#define EXTENSION_FUNCTION(name) \
  reinterpret_cast<name##_fn>(clGetExtensionFunctionAddressForPlatform(platform, #name))

TEST_CASE_METHOD(Session, "A sub-device reports its part of the device", "[both]") {
  const cl_device_partition_property scheme[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  cl_uint count = 0;
  OK(clCreateSubDevices(device, scheme, 0, nullptr, &count));
  REQUIRE(count == limit(CL_DEVICE_MAX_COMPUTE_UNITS));
  std::vector<cl_device_id> parts(count);
  OK(clCreateSubDevices(device, scheme, count, parts.data(), nullptr));
  for (cl_device_id part : parts) keep(part);
  CHECK(ask<cl_uint>(clGetDeviceInfo, parts[0], CL_DEVICE_MAX_COMPUTE_UNITS) == 1);
  CHECK(ask<cl_device_id>(clGetDeviceInfo, parts[0], CL_DEVICE_PARENT_DEVICE) == device);
  CHECK(ask<cl_platform_id>(clGetDeviceInfo, parts[0], CL_DEVICE_PLATFORM) == platform);
  OK(clRetainDevice(keep(parts[0])));
  CHECK(ask<cl_uint>(clGetDeviceInfo, parts[0], CL_DEVICE_REFERENCE_COUNT) == 2);
  cl_context own = keep(clCreateContext(nullptr, 1, parts.data(), nullptr, nullptr, &code));
  CHECK(ask<cl_device_id>(clGetContextInfo, own, CL_CONTEXT_DEVICES) == parts[0]);
}

TEST_CASE_METHOD(Session, "There is one default queue on the device", "[both]") {
  const cl_queue_properties list[] = {
      CL_QUEUE_PROPERTIES,
      CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  cl_command_queue first = keep(clCreateCommandQueueWithProperties(context, device, list, &code));
  CHECK(keep(clCreateCommandQueueWithProperties(context, device, list, &code)) == first);
  CHECK(ask<cl_command_queue>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE_DEFAULT) == first);
  CHECK(ask<cl_uint>(clGetCommandQueueInfo, first, CL_QUEUE_SIZE) ==
        limit(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE));
  CHECK(clFinish(first) == CL_INVALID_COMMAND_QUEUE);
}

TEST_CASE_METHOD(Session, "Pipes and samplers report how they were created", "[both]") {
  cl_mem pipe = keep(clCreatePipe(context, 0, 16, 100, nullptr, &code));
  CHECK(ask<cl_uint>(clGetPipeInfo, pipe, CL_PIPE_PACKET_SIZE) == 16);
  CHECK(ask<cl_uint>(clGetPipeInfo, pipe, CL_PIPE_MAX_PACKETS) == 100);
  CHECK(ask<cl_uint>(clGetMemObjectInfo, pipe, CL_MEM_TYPE) == CL_MEM_OBJECT_PIPE);
  const cl_sampler_properties list[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};
  cl_sampler sampler = keep(clCreateSamplerWithProperties(context, list, &code));
  CHECK(ask<cl_uint>(clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR);
  CHECK(ask<cl_uint>(clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE) == CL_ADDRESS_CLAMP);
}

TEST_CASE_METHOD(Session, "SVM holds data, and can back a buffer", "[both]") {
  auto* words = static_cast<cl_uint*>(clSVMAlloc(context, CL_MEM_READ_WRITE, 4096, 0));
  REQUIRE(words != nullptr);
  const cl_uint pattern = 9;
  OK(clEnqueueSVMMemFill(queue, words, &pattern, 4, 64, 0, nullptr, nullptr));
  OK(clEnqueueSVMMemcpy(queue, CL_FALSE, words + 100, words, 64, 0, nullptr, nullptr));
  OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, words, 4096, 0, nullptr, nullptr));
  CHECK(words[115] == 9);
  OK(clEnqueueSVMUnmap(queue, words, 0, nullptr, nullptr));
  cl_mem over = buffer(4096, CL_MEM_USE_HOST_PTR, words);
  CHECK(ask<cl_bool>(clGetMemObjectInfo, over, CL_MEM_USES_SVM_POINTER) == CL_TRUE);
  CHECK(word_at(over, 400) == 9);
  void* pointers[] = {words};
  OK(clEnqueueSVMFree(queue, 1, pointers, nullptr, nullptr, 0, nullptr, nullptr));
  OK(clFinish(queue));
}

TEST_CASE_METHOD(Session, "A buffer must fit the SVM allocation that backs it", "[both]") {
  auto* bytes = static_cast<char*>(clSVMAlloc(context, CL_MEM_READ_WRITE, 4096, 0));
  REQUIRE(bytes != nullptr);
  CHECK(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 3073, bytes + 1024, &code) == nullptr);
  CHECK(code == CL_INVALID_BUFFER_SIZE);
  OK(clReleaseMemObject(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 3072, bytes + 1024, &code)));
  clSVMFree(context, bytes);
}

TEST_CASE_METHOD(Session, "Unified shared memory holds data", "[both]") {
  auto* bytes = static_cast<char*>(
      EXTENSION_FUNCTION(clDeviceMemAllocINTEL)(context, device, nullptr, 256, 0, &code));
  OK(code);
  char back[4] = {};
  OK(EXTENSION_FUNCTION(clEnqueueMemFillINTEL)(queue, bytes, "ab", 2, 256, 0, nullptr, nullptr));
  OK(EXTENSION_FUNCTION(clEnqueueMemcpyINTEL)(queue, CL_TRUE, back, bytes + 1, 3, 0, nullptr,
                                              nullptr));
  CHECK(std::string(back) == "bab");
  void* base = nullptr;
  OK(EXTENSION_FUNCTION(clGetMemAllocInfoINTEL)(context, bytes + 9, CL_MEM_ALLOC_BASE_PTR_INTEL,
                                                sizeof base, &base, nullptr));
  CHECK(base == static_cast<void*>(bytes));
  CHECK(EXTENSION_FUNCTION(clMemFreeINTEL)(context, bytes + 9) == CL_INVALID_VALUE);
  OK(EXTENSION_FUNCTION(clMemFreeINTEL)(context, bytes));
}

TEST_CASE_METHOD(Session, "An image over a buffer shares its bytes", "[both]") {
  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  cl_image_desc description{CL_MEM_OBJECT_IMAGE1D_BUFFER, 16};
  description.buffer = buffer(64);
  cl_mem image = keep(clCreateImage(context, 0, &format, &description, nullptr, &code));
  const float color[] = {1, 0, 0.2F, 2};
  const size_t origin[] = {2, 0, 0};
  const size_t region[] = {1, 1, 1};
  OK(clEnqueueFillImage(queue, image, color, origin, region, 0, nullptr, nullptr));
  CHECK(word_at(description.buffer, 8) == 0xFF3300FF);
}
