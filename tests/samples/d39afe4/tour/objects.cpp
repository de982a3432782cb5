// Platforms, devices, contexts, queues and events, and calls that fail.

#include <CL/cl_gl.h>

#include "tour.hpp"

struct _cl_command_buffer_khr;

void tour_platforms_and_devices() {
  Fixture f;
  cl_uint count = 0;
  OK(clGetPlatformIDs(0, nullptr, &count));
  EXPECT(count == 1);
  cl_platform_id same = nullptr;
  OK(f.extension<decltype(clGetPlatformIDs)>("clIcdGetPlatformIDsKHR")(1, &same, nullptr));
  EXPECT(same == f.platform);
  EXPECT(clGetExtensionFunctionAddress("clMemFreeINTEL") != nullptr);
  EXPECT(clGetExtensionFunctionAddress("clNoSuchFunction") == nullptr);
  FAILS(CL_DEVICE_NOT_FOUND,
        clGetDeviceIDs(f.platform, CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR, 0, nullptr,
                       &count));
  OK(clUnloadPlatformCompiler(f.platform));

  // One answer of each type, since the trace spells out their values.
  EXPECT(query_text(clGetPlatformInfo, f.platform, CL_PLATFORM_PROFILE) == "FULL_PROFILE");
  EXPECT(query<cl_version>(clGetPlatformInfo, f.platform, CL_PLATFORM_NUMERIC_VERSION) ==
         CL_MAKE_VERSION(3, 1, 0));
  EXPECT(query<cl_platform_id>(clGetDeviceInfo, f.device, CL_DEVICE_PLATFORM) == f.platform);
  EXPECT(query<cl_device_type>(clGetDeviceInfo, f.device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU);
  for (const cl_device_info name :
       {CL_DEVICE_VENDOR, CL_DEVICE_IMAGE_SUPPORT, CL_DEVICE_LOCAL_MEM_SIZE,
        CL_DEVICE_LOCAL_MEM_TYPE, CL_DEVICE_MAX_WORK_ITEM_SIZES, CL_DEVICE_SINGLE_FP_CONFIG,
        CL_DEVICE_ILS_WITH_VERSION, CL_DEVICE_PARTITION_PROPERTIES, CL_DEVICE_UUID_KHR,
        CL_DEVICE_PARENT_DEVICE, CL_DEVICE_SUB_GROUP_SIZES_INTEL, 0x4259,
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR}) {
    size_t size = 0;
    OK(clGetDeviceInfo(f.device, name, 0, nullptr, &size));
    std::vector<char> bytes(size);
    OK(clGetDeviceInfo(f.device, name, size, bytes.data(), nullptr));
  }
  size_t size = 0;
  FAILS(CL_INVALID_VALUE, clGetDeviceInfo(f.device, 0x7777, 0, nullptr, &size));

  cl_ulong device_time = 0;
  cl_ulong earlier = 0;
  cl_ulong later = 0;
  OK(clGetDeviceAndHostTimer(f.device, &device_time, &earlier));
  MATCHED("device=0", clGetHostTimer(f.device, &later));
  EXPECT(earlier != 0 && later >= earlier);

  const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  std::array<cl_device_id, 2> parts{};
  OK(clCreateSubDevices(f.device, equally, 2, parts.data(), &count));
  EXPECT(count == 2);
  EXPECT(query<cl_device_id>(clGetDeviceInfo, parts[1], CL_DEVICE_PARENT_DEVICE) == f.device);
  MATCHED("device=0", clRetainDevice(parts[0]));
  OK(EXTENSION(clRetainDeviceEXT)(parts[0]));
  EXPECT(query<cl_uint>(clGetDeviceInfo, parts[0], CL_DEVICE_REFERENCE_COUNT) == 3);
  OK(EXTENSION(clReleaseDeviceEXT)(parts[0]));
  OK(clReleaseDevice(parts[0]));
  cl_context both =
      MATCHED("device=0", clCreateContext(nullptr, 2, parts.data(), nullptr, nullptr, &code));
  EXPECT(query<cl_uint>(clGetContextInfo, both, CL_CONTEXT_NUM_DEVICES) == 2);
  OK(clReleaseContext(both));
  for (cl_device_id part : parts) OK(clReleaseDevice(part));
}

void tour_contexts_and_queues() {
  Fixture f({"queue_set_property=accepted"});
  const cl_context_properties properties[] = {
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(f.platform), 0};
  int errors = 0;
  int destroyed = 0;
  cl_context context =
      OK(clCreateContextFromType(properties, CL_DEVICE_TYPE_DEFAULT,
                                 count_call<const char*, const void*, size_t>, &errors, &code));
  EXPECT(query<cl_device_id>(clGetContextInfo, context, CL_CONTEXT_DEVICES) == f.device);
  OK(clSetContextDestructorCallback(context, counter<cl_context>, &destroyed));
  FAILS(CL_INVALID_BUFFER_SIZE, clCreateBuffer(context, 0, 0, nullptr, &code));
  EXPECT(errors == 1);
  MATCHED("device=0", clRetainContext(context));
  OK(clReleaseContext(context));
  EXPECT(destroyed == 0);
  OK(clReleaseContext(context));
  EXPECT(destroyed == 1);

  const auto properties_of = [](cl_command_queue queue) {
    return query<cl_command_queue_properties>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
  };
  const cl_queue_properties unordered[] = {CL_QUEUE_PROPERTIES,
                                           CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  for (const auto create :
       {clCreateCommandQueueWithProperties, EXTENSION(clCreateCommandQueueWithPropertiesKHR)}) {
    cl_command_queue queue = OK(create(f.context, f.device, unordered, &code));
    cl_command_queue_properties before = 0;
    OK(clSetCommandQueueProperty(queue, CL_QUEUE_PROFILING_ENABLE, CL_TRUE, &before));
    EXPECT(before == CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    EXPECT(properties_of(queue) == (before | CL_QUEUE_PROFILING_ENABLE));
    OK(clRetainCommandQueue(queue));
    EXPECT(query<cl_uint>(clGetCommandQueueInfo, queue, CL_QUEUE_REFERENCE_COUNT) == 2);
    MATCHED("device=0", clFlush(queue));
    OK(clFinish(queue));
    OK(clReleaseCommandQueue(queue));
    OK(clReleaseCommandQueue(queue));
  }

  const cl_queue_properties on_device[] = {
      CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  cl_command_queue queue =
      OK(clCreateCommandQueueWithProperties(f.context, f.device, on_device, &code));
  OK(clSetDefaultDeviceCommandQueue(f.context, f.device, queue));
  EXPECT(query<cl_command_queue>(clGetCommandQueueInfo, f.queue, CL_QUEUE_DEVICE_DEFAULT) == queue);
  OK(clReleaseCommandQueue(queue));
}

void tour_events() {
  Fixture f;
  const auto status = [](cl_event event) {
    return query<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  };
  cl_event gate = OK(clCreateUserEvent(f.context, &code));
  const std::array<cl_event, 2> list{f.done, gate};
  OK(clEnqueueWaitForEvents(f.queue, 1, &f.done));
  OK(clEnqueueBarrierWithWaitList(f.queue, 2, list.data(), nullptr));
  OK(clEnqueueBarrier(f.queue));
  OK(clEnqueueMarker(f.queue, &f.event));
  int calls = 0;
  OK(clSetEventCallback(f.event, CL_COMPLETE, count_call<cl_event, cl_int>, &calls));
  EXPECT(status(f.event) > CL_COMPLETE && calls == 0);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  MATCHED("device=0", clWaitForEvents(1, &f.event));
  EXPECT(status(f.event) == CL_COMPLETE && calls == 1);
  const auto start = query<cl_ulong>(clGetEventProfilingInfo, f.event, CL_PROFILING_COMMAND_START);
  EXPECT(start <= query<cl_ulong>(clGetEventProfilingInfo, f.event, CL_PROFILING_COMMAND_END));
  f.complete(CL_COMMAND_MARKER);

  OK(clEnqueueMarkerWithWaitList(f.queue, EVENTS));
  f.complete(CL_COMMAND_MARKER);
  OK(clEnqueueBarrierWithWaitList(f.queue, EVENTS));
  f.complete(CL_COMMAND_BARRIER);
  // The trace lists the first 16 handles.
  const std::vector<cl_event> many(20, gate);
  OK(clWaitForEvents(20, many.data()));
  OK(clRetainEvent(gate));
  EXPECT(query<cl_uint>(clGetEventInfo, gate, CL_EVENT_REFERENCE_COUNT) == 2);
  OK(clReleaseEvent(gate));
  OK(clReleaseEvent(gate));

  cl_event failed = OK(clCreateUserEvent(f.context, &code));
  OK(clSetUserEventStatus(failed, -1234));
  FAILS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &failed));
  OK(clReleaseEvent(failed));
}

void tour_errors() {
  Fixture f({"buffer_over_max_alloc=accepted", "CL_DEVICE_MAX_MEM_ALLOC_SIZE=128MiB"});
  OK(clReleaseMemObject(OK(clCreateBuffer(f.context, 0, 129 << 20, nullptr, &code))));
  EXPECT(f.persona.findings().size() == 1 && f.persona.findings()[0].kind == "tolerated");

  cl_mem released = OK(clCreateBuffer(f.context, 0, 4, nullptr, &code));
  OK(clReleaseMemObject(released));
  FAILS(CL_INVALID_MEM_OBJECT, clRetainMemObject(released));
  FAILS(CL_INVALID_MEM_OBJECT, clRetainMemObject(reinterpret_cast<cl_mem>(f.queue)));
  FAILS(CL_INVALID_COMMAND_QUEUE, clFinish(nullptr));
  FAILS(CL_INVALID_CONTEXT,
        clCreateBuffer(nullptr, cl_mem_flags{1} << 40 | CL_MEM_READ_ONLY, 4, nullptr, &code));
  FAILS(CL_INVALID_VALUE, clGetContextInfo(f.context, 0x7777, 0, nullptr, nullptr));

  FAILS(CL_INVALID_OPERATION, clCreateFromGLBuffer(f.context, CL_MEM_READ_WRITE, 1, &code));
  FAILS(CL_INVALID_OPERATION, clGetGLObjectInfo(f.buffer({0}), nullptr, nullptr));
  using CreateCommandBuffer =
      _cl_command_buffer_khr*(cl_uint, const cl_command_queue*, const cl_properties*, cl_int*);
  FAILS(CL_INVALID_OPERATION,
        f.extension<CreateCommandBuffer>("clCreateCommandBufferKHR")(1, &f.queue, nullptr, &code));
  EXPECT(f.persona.findings().back().kind == "unmodelled");

  f.persona.fail("clEnqueueMarkerWithWaitList=CL_OUT_OF_RESOURCES,nth=1,late");
  OK(clEnqueueMarkerWithWaitList(f.queue, EVENTS));
  FAILS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &f.event));
  OK(clReleaseEvent(f.event));
  f.persona.fail("clFlush=-9999,nth=1,lost");
  FAILS(-9999, clFlush(f.queue));
  FAILS(-9999, clCreateBuffer(f.context, 0, 4, nullptr, &code));
}
