// Prints what the loader's platforms and devices return for every query id up to 0x1FFFF, their
// device lists and their image formats: one "query: reply" per line.

#include <CL/cl.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

namespace {

using Getter = std::function<cl_int(cl_uint, size_t, void*, size_t*)>;

constexpr cl_uint last_id = 0x1FFFF;
constexpr size_t unset = 987654321;
constexpr char filler = '\xEE';

std::vector<const void*> handles;

std::string hex(const std::string& bytes) {
  std::string digits;
  for (const unsigned char byte : bytes) {
    digits += "0123456789abcdef"[byte >> 4];
    digits += "0123456789abcdef"[byte & 15];
  }
  return digits;
}

std::string handle_name(const void* handle) {
  const auto found = std::find(handles.begin(), handles.end(), handle);
  return found != handles.end() ? "handle" + std::to_string(found - handles.begin()) : "";
}

/// The error code, the size returned, and the buffer as far as the driver changed it.
std::string reply(const Getter& get, cl_uint id, size_t capacity) {
  std::string buffer(capacity + 16, filler);
  size_t size = unset;
  const cl_int code = get(id, capacity, capacity != 0 ? buffer.data() : nullptr, &size);
  const void* word = nullptr;
  std::memcpy(&word, buffer.data(), sizeof word);
  buffer.erase(buffer.find_last_not_of(filler) + 1);
  const std::string handle = size == sizeof word ? handle_name(word) : "";
  return std::to_string(code) + ' ' + (size == unset ? "-" : std::to_string(size)) + ' ' +
         (handle.empty() ? "x" + hex(buffer) : handle);
}

void dump_queries(const std::string& owner, const Getter& get) {
  const auto failure = [&](cl_uint id) { return reply(get, id, 0) + ", " + reply(get, id, 64); };
  const std::string usual = failure(last_id);
  std::printf("%s other ids: %s\n", owner.c_str(), usual.c_str());
  for (cl_uint id = 0; id < last_id; ++id) {
    size_t size = 0;
    if (get(id, 0, nullptr, &size) != CL_SUCCESS) {
      const std::string text = failure(id);
      if (text != usual) std::printf("%s error %#06x: %s\n", owner.c_str(), id, text.c_str());
      continue;
    }
    std::printf("%s answer %#06x: %s\n", owner.c_str(), id, reply(get, id, size).c_str());
    if (size < 2) continue;
    std::printf("%s short %#06x: %s\n", owner.c_str(), id, reply(get, id, size - 1).c_str());
  }
}

std::vector<cl_device_id> dump_device_list(const std::string& owner, cl_platform_id platform,
                                           cl_device_type type) {
  std::vector<cl_device_id> devices(64);
  cl_uint count = unset;
  const cl_int code = clGetDeviceIDs(platform, type, 64, devices.data(), &count);
  devices.resize(code == CL_SUCCESS ? count : 0);
  std::printf("%s devices %#lx: %d %u", owner.c_str(), static_cast<unsigned long>(type), code,
              count);
  for (cl_device_id device : devices) {
    if (handle_name(device).empty()) handles.push_back(device);
    std::printf(" %s", handle_name(device).c_str());
  }
  std::printf("\n");
  return devices;
}

void dump_formats(const std::string& owner, cl_device_id device) {
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  if (context == nullptr) return;
  for (cl_uint type = CL_MEM_OBJECT_IMAGE2D; type <= CL_MEM_OBJECT_IMAGE1D_BUFFER; ++type) {
    for (const cl_uint flags :
         {CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY, CL_MEM_READ_ONLY, CL_MEM_KERNEL_READ_AND_WRITE}) {
      std::vector<cl_image_format> formats(1024);
      cl_uint count = 0;
      const cl_int code =
          clGetSupportedImageFormats(context, flags, type, 1024, formats.data(), &count);
      formats.resize(code == CL_SUCCESS ? count : 0);
      std::printf("%s formats %#x %#x: %d", owner.c_str(), type, flags, code);
      for (const cl_image_format& format : formats) {
        std::printf(" %x/%x", format.image_channel_order, format.image_channel_data_type);
      }
      std::printf("\n");
    }
  }
  clReleaseContext(context);
}

}  // namespace

int main() {
  std::vector<cl_platform_id> platforms(64);
  cl_uint count = 0;
  if (clGetPlatformIDs(64, platforms.data(), &count) != CL_SUCCESS) return 1;
  platforms.resize(count);
  handles.assign(platforms.begin(), platforms.end());
  for (cl_platform_id platform : platforms) {
    const std::string owner = "platform " + handle_name(platform);
    const std::vector<cl_device_id> devices = dump_device_list(owner, platform, CL_DEVICE_TYPE_ALL);
    for (cl_device_type type = 0; type <= 32; ++type) dump_device_list(owner, platform, type);
    dump_queries(owner, std::bind_front(clGetPlatformInfo, platform));
    for (cl_device_id device : devices) {
      dump_queries("device " + handle_name(device), std::bind_front(clGetDeviceInfo, device));
      dump_formats("device " + handle_name(device), device);
    }
  }
}
