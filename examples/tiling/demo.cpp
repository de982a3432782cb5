// Prints the plan for the first device, and fails if its tiles do not fit.

#include <cstdio>

#include "tiling.hpp"

int main() {
  cl_device_id device = first_device();
  if (device == nullptr) return 2;
  const Plan plan = plan_for(device);
  cl_ulong room = 0;
  clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof room, &room, nullptr);
  std::printf("%s, groups of %zu, tiles of %zu bytes\n", plan.uses_double ? "double" : "float",
              plan.group_side * plan.group_side, plan.local_bytes());
  return plan.local_bytes() <= room ? 0 : 1;
}
