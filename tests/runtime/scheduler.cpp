#include <thread>

#include "tests/runtime/session.hpp"

TEST_CASE_METHOD(Session, "A command completes as soon as it may", "[prompt]") {
  cl_mem memory = buffer(4);
  put(queue, memory, 3);
  cl_uint word = 0;
  OK(clEnqueueReadBuffer(queue, memory, CL_FALSE, 0, 4, &word, 0, nullptr, nullptr));
  CHECK(word == 3);
}

TEST_CASE_METHOD(Session, "A user event holds back an in-order queue", "[both]") {
  cl_mem memory = buffer(4);
  cl_event gate = user_event();
  put(queue, memory, 1, {gate});
  cl_event second = put(queue, memory, 2);
  CHECK(status_of(second) > CL_RUNNING);
  std::thread opener([gate] { clSetUserEventStatus(gate, CL_COMPLETE); });
  CHECK(word_at(memory) == 2);
  opener.join();
}

TEST_CASE_METHOD(Session, "Out of order, only a barrier holds commands back", "[both]") {
  cl_command_queue loose = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_mem memory = buffer(4);
  cl_event gate = user_event();
  put(loose, memory, 1, {gate});
  CHECK(status_of(put(loose, memory, 2)) == CL_COMPLETE);
  OK(clEnqueueBarrierWithWaitList(loose, 0, nullptr, nullptr));
  CHECK(status_of(put(loose, memory, 3)) > CL_RUNNING);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clFinish(loose));
  CHECK(word_at(memory) == 3);
}

TEST_CASE_METHOD(Session, "A failure passes along wait lists", "[both]") {
  cl_mem memory = buffer(4);
  put(queue, memory, 1);
  cl_event gate = user_event();
  cl_event last = put(queue, memory, 3, {put(queue, memory, 2, {gate})});
  OK(clSetUserEventStatus(gate, CL_OUT_OF_RESOURCES));
  CHECK(clWaitForEvents(1, &last) == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  CHECK(status_of(last) < 0);
  CHECK(word_at(memory) == 1);
}

TEST_CASE_METHOD(Session, "Callbacks come in order, and may call OpenCL", "[both]") {
  cl_event gate = user_event();
  cl_event event = put(queue, buffer(4), 1, {gate});
  std::vector<cl_int> seen;
  const auto note = [](cl_event own, cl_int status, void* list) {
    clRetainEvent(own);
    clReleaseEvent(own);
    static_cast<std::vector<cl_int>*>(list)->push_back(status);
  };
  for (const cl_int trigger : {CL_COMPLETE, CL_SUBMITTED, CL_RUNNING}) {
    OK(clSetEventCallback(event, trigger, note, &seen));
  }
  CHECK(seen.empty());
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clFinish(queue));
  CHECK(seen == std::vector<cl_int>{CL_SUBMITTED, CL_RUNNING, CL_COMPLETE});
}

TEST_CASE_METHOD(Session, "Profiling times rise", "[both]") {
  cl_event event = put(new_queue(CL_QUEUE_PROFILING_ENABLE), buffer(4), 1);
  OK(clWaitForEvents(1, &event));
  cl_ulong before = 0;
  for (cl_uint id = CL_PROFILING_COMMAND_QUEUED; id <= CL_PROFILING_COMMAND_END; ++id) {
    const auto time = ask<cl_ulong>(clGetEventProfilingInfo, event, id);
    CHECK(time > before);
    before = time;
  }
}

TEST_CASE_METHOD(Session, "A long chain behind a user event does not exhaust the stack", "[both]") {
  cl_event gate = user_event();
  cl_mem memory = buffer(4);
  put(queue, memory, 0, {gate});
  cl_int codes = CL_SUCCESS;
  for (cl_uint word = 1; word <= 50000; ++word) {
    codes |= clEnqueueFillBuffer(queue, memory, &word, 4, 0, 4, 0, nullptr, nullptr);
  }
  OK(codes);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(word_at(memory) == 50000);
}
