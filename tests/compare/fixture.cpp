#include "fixture.hpp"

#include <cstring>

namespace {

alignas(4096) char host_memory[1 << 20];

}  // namespace

std::string said(cl_int code) { return code == CL_SUCCESS ? "ok" : std::to_string(code); }

Rig::Rig() : host(host_memory) {
  step("platform", clGetPlatformIDs(1, &platform, nullptr));
  step("device", clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
  char text[256] = "";
  step("version", clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof text, text, nullptr));
  version = (text[7] - '0') * 10 + (text[9] - '0');  // "OpenCL 1.2 ..."
  context = new_context();
}

void Rig::start_case() {
  std::memset(host_memory, 0, sizeof host_memory);
  event = nullptr;
  queue = clCreateCommandQueue(context, device, 0, &code);
  step("queue", code);
}

cl_ulong Rig::limit(cl_device_info id, size_t index) const {
  cl_ulong values[16] = {};
  return clGetDeviceInfo(device, id, sizeof values, values, nullptr) == CL_SUCCESS ? values[index]
                                                                                   : 0;
}

void Rig::only_if(bool applies) {
  if (!applies) throw Ended{"does not apply"};
}

void Rig::step(const char* name, cl_int result) {
  if (result != CL_SUCCESS) throw Ended{said(result) + " at " + name};
}

std::string Rig::created(const void* handle) const {
  return (handle != nullptr) == (code == CL_SUCCESS) ? said(code)
                                                     : said(code) + ", which the handle belies";
}

std::string Rig::ran(cl_int result) {
  if (result != CL_SUCCESS) return said(result);
  result = clFinish(queue);
  cl_int status = CL_COMPLETE;
  if (event != nullptr) {
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  }
  if (status < 0) result = status;
  tainted = tainted || result != CL_SUCCESS;
  step("completion", result);
  return "ok";
}

cl_context Rig::new_context() {
  cl_context made = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &code);
  step("context", code);
  return made;
}

cl_mem Rig::buffer(cl_mem_flags flags, size_t size) {
  cl_mem made = clCreateBuffer(context, flags, size, nullptr, &code);
  step("buffer", code);
  return made;
}

cl_mem Rig::image(Box size, cl_mem_flags flags, cl_channel_type channel) {
  only_if(limit(CL_DEVICE_IMAGE_SUPPORT) != 0);
  const cl_image_format format{CL_RGBA, channel};
  cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, size[0], size[1]};
  if (size[2] > 1) shape = {CL_MEM_OBJECT_IMAGE3D, size[0], size[1], size[2]};
  cl_mem made = clCreateImage(context, flags, &format, &shape, nullptr, &code);
  step("image", code);
  return made;
}

cl_event Rig::user_event(cl_int status) {
  cl_event made = clCreateUserEvent(context, &code);
  step("user event", code);
  if (status != CL_SUBMITTED) step("user event's status", clSetUserEventStatus(made, status));
  return made;
}
