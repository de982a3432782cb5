#include <CL/cl_icd.h>

#include "tests/runtime/session.hpp"

TEST_CASE_METHOD(Session, "A released handle is refused", "[both]") {
  cl_mem memory = clCreateBuffer(context, 0, 64, nullptr, &code);
  OK(clReleaseMemObject(memory));
  buffer(64);
  CHECK(clReleaseMemObject(memory) == CL_INVALID_MEM_OBJECT);
  cl_uint word = 0;
  CHECK(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, 4, &word, 0, nullptr, nullptr) ==
        CL_INVALID_MEM_OBJECT);
  REQUIRE(heard.size() == 1);
  CHECK_THAT(heard[0], mentions("clEnqueueReadBuffer: buffer has been released"));
}

TEST_CASE_METHOD(Session, "A foreign handle or one of another type is refused", "[both]") {
  cl_uint word = 0;
  for (void* wrong : {static_cast<void*>(context), static_cast<void*>(&word), (void*)0x10}) {
    CHECK(clEnqueueReadBuffer(queue, static_cast<cl_mem>(wrong), CL_TRUE, 0, 4, &word, 0, nullptr,
                              nullptr) == CL_INVALID_MEM_OBJECT);
    auto* event = static_cast<cl_event>(wrong);
    CHECK(clEnqueueMarkerWithWaitList(queue, 1, &event, nullptr) == CL_INVALID_EVENT_WAIT_LIST);
  }
  CHECK(clFinish(reinterpret_cast<cl_command_queue>(context)) == CL_INVALID_COMMAND_QUEUE);
}

TEST_CASE_METHOD(Session, "An object outlives its handle while another needs it", "[both]") {
  std::vector<int> ended;
  static std::vector<int>* log;
  log = &ended;
  cl_mem parent = clCreateBuffer(context, 0, 4096, nullptr, &code);
  OK(clSetMemObjectDestructorCallback(
      parent, [](cl_mem, void*) { log->push_back(1); }, nullptr));
  OK(clSetMemObjectDestructorCallback(
      parent, [](cl_mem, void*) { log->push_back(2); }, nullptr));
  const cl_buffer_region region{1024, 64};
  cl_mem part = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
  OK(clReleaseMemObject(parent));
  put(queue, part, 7);
  CHECK(word_at(part) == 7);
  CHECK(ended.empty());
  OK(clReleaseMemObject(part));
  CHECK(ended == std::vector{2, 1});
}

TEST_CASE_METHOD(Session, "No slot of the dispatch table is NULL", "[both]") {
  constexpr size_t slots_of_opencl_3_1 = 150;
  void* const* table = *reinterpret_cast<void* const* const*>(device);
  for (size_t slot = 0; slot < slots_of_opencl_3_1; ++slot) CHECK(table[slot] != nullptr);
}

TEST_CASE_METHOD(Session, "A function that is not modelled fails as its return type requires",
                 "[both]") {
  CHECK(clCreateFromGLBuffer(context, 0, 1, &code) == nullptr);
  CHECK(code == CL_INVALID_OPERATION);
  CHECK(clEnqueueAcquireGLObjects(queue, 0, nullptr, 0, nullptr, nullptr) == CL_INVALID_OPERATION);
  CHECK(clGetExtensionFunctionAddressForPlatform(platform, "clCreateCommandBufferKHR") != nullptr);
  CHECK(clGetExtensionFunctionAddressForPlatform(platform, "clImportMemoryARM") == nullptr);
}
