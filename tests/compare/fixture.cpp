#include "fixture.hpp"

#include <cstring>

namespace {

alignas(4096) char host_memory[1 << 20];

}  // namespace

std::string code_text(cl_int code) { return code == CL_SUCCESS ? "ok" : std::to_string(code); }

Fixture::Fixture() : host(host_memory) {
  require_success("platform", clGetPlatformIDs(1, &platform, nullptr));
  require_success("device", clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
  char text[256] = "";
  require_success("version",
                  clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof text, text, nullptr));
  version = (text[7] - '0') * 10 + (text[9] - '0');  // "OpenCL 1.2 ..."
  context = new_context();
}

void Fixture::start_case() {
  std::memset(host_memory, 0, sizeof host_memory);
  event = nullptr;
  queue = clCreateCommandQueue(context, device, 0, &code);
  require_success("queue", code);
}

cl_ulong Fixture::limit(cl_device_info id, size_t index) const {
  cl_ulong values[16] = {};
  return clGetDeviceInfo(device, id, sizeof values, values, nullptr) == CL_SUCCESS ? values[index]
                                                                                   : 0;
}

void Fixture::only_if(bool applies) {
  if (!applies) throw CaseEnded{"does not apply"};
}

void Fixture::require_success(const char* name, cl_int result) {
  if (result != CL_SUCCESS) throw CaseEnded{code_text(result) + " at " + name};
}

std::string Fixture::created(const void* handle) const {
  return (handle != nullptr) == (code == CL_SUCCESS)
             ? code_text(code)
             : code_text(code) + ", but the handle disagrees";
}

std::string Fixture::enqueued(cl_int result) {
  if (result != CL_SUCCESS) return code_text(result);
  result = clFinish(queue);
  cl_int status = CL_COMPLETE;
  if (event != nullptr) {
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  }
  if (status < 0) result = status;
  needs_new_process = needs_new_process || result != CL_SUCCESS;
  require_success("completion", result);
  return "ok";
}

cl_context Fixture::new_context() {
  cl_context object = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &code);
  require_success("context", code);
  return object;
}

cl_mem Fixture::buffer(cl_mem_flags flags, size_t size) {
  cl_mem object = clCreateBuffer(context, flags, size, nullptr, &code);
  require_success("buffer", code);
  return object;
}

cl_mem Fixture::image(Size3 size, cl_mem_flags flags, cl_channel_type channel) {
  only_if(limit(CL_DEVICE_IMAGE_SUPPORT) != 0);
  const cl_image_format format{CL_RGBA, channel};
  cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, size[0], size[1]};
  if (size[2] > 1) shape = {CL_MEM_OBJECT_IMAGE3D, size[0], size[1], size[2]};
  cl_mem object = clCreateImage(context, flags, &format, &shape, nullptr, &code);
  require_success("image", code);
  return object;
}

cl_event Fixture::user_event(cl_int status) {
  cl_event object = clCreateUserEvent(context, &code);
  require_success("user event", code);
  if (status != CL_SUBMITTED)
    require_success("user event's status", clSetUserEventStatus(object, status));
  return object;
}
