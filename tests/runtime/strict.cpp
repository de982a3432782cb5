#include "tests/runtime/session.hpp"

namespace {

constexpr cl_uint poison = 0xDEADBEEF;

}  // namespace

TEST_CASE_METHOD(Session, "Commands wait for a flush, a wait or a poll", "[strict]") {
  cl_mem memory = buffer(4);
  put(queue, memory, 3);
  cl_uint word = 0;
  cl_event read = nullptr;
  code = clEnqueueReadBuffer(queue, memory, CL_FALSE, 0, 4, &word, 0, nullptr, &read);
  keep(read);
  CHECK(word == 0);
  SECTION("flush") { OK(clFlush(queue)); }
  SECTION("wait") { OK(clWaitForEvents(1, &read)); }
  SECTION("poll") { CHECK(status_of(read) == CL_COMPLETE); }
  CHECK(word == 3);
}

TEST_CASE_METHOD(Session, "Fresh and invalidated memory holds poison", "[strict]") {
  CHECK(word_at(buffer(64 << 20), 32 << 20) == poison);
  cl_mem memory = buffer(4);
  put(queue, memory, 3);
  SECTION("map") {
    void* mapped = clEnqueueMapBuffer(queue, memory, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, 4,
                                      0, nullptr, nullptr, &code);
    OK(clEnqueueUnmapMemObject(queue, memory, mapped, 0, nullptr, nullptr));
  }
  SECTION("migration") {
    OK(clEnqueueMigrateMemObjects(queue, 1, &memory, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0,
                                  nullptr, nullptr));
  }
  CHECK(word_at(memory) == poison);
}

TEST_CASE_METHOD(Session, "Host-pointer memory is stale until it is mapped", "[strict][h100]") {
  static cl_uint host;
  host = 1;
  cl_mem memory = buffer(4, CL_MEM_USE_HOST_PTR, &host);
  put(queue, memory, 2);
  OK(clFinish(queue));
  CHECK(host == 1);
  CHECK(clEnqueueMapBuffer(queue, memory, CL_TRUE, CL_MAP_READ, 0, 4, 0, nullptr, nullptr, &code) ==
        &host);
  CHECK(host == 2);
  OK(clEnqueueUnmapMemObject(queue, memory, &host, 0, nullptr, nullptr));
}

TEST_CASE_METHOD(Session, "A short buffer is left alone", "[strict]") {
  char name[2] = {'x', 'y'};
  size_t size = 77;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, &size) == CL_INVALID_VALUE);
  CHECK(name[0] == 'x');
  CHECK(size == 77);
}
