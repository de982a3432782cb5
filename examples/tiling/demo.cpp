// Prints the plan for the first device, and fails if its tiles do not fit.

#include <cstdio>

#include "tiling.hpp"

int main() {
  cl_device_id device = first_device();
  if (device == nullptr) return 2;
  const Plan plan = plan_for(device);
  cl_ulong local_mem_size = 0;
  clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_mem_size, &local_mem_size,
                  nullptr);
  std::printf("%s, work-groups of %zu, tiles of %zu bytes\n", plan.uses_double ? "double" : "float",
              plan.work_group_side * plan.work_group_side, plan.local_bytes());
  return plan.local_bytes() <= local_mem_size ? 0 : 1;
}
