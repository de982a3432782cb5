// Prints the nanoseconds from the first clGetPlatformIDs to the first device, and the peak memory
// in KiB. Both can only be measured in a new process.

#include <CL/cl.h>

#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>

int main() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  const auto start = std::chrono::steady_clock::now();
  if (clGetPlatformIDs(1, &platform, nullptr) != CL_SUCCESS ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) != CL_SUCCESS) {
    return 1;
  }
  const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
  // getrusage would count the process that this one was forked from.
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") continue;
  status >> word;
  std::printf("%.0f %s\n", taken.count(), word.c_str());
}
