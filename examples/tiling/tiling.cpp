#include "tiling.hpp"

#include <string>
#include <vector>

Plan plan_for(cl_device_id device) {
  std::size_t size = 0;
  clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, nullptr, &size);
  std::string extensions(size, '\0');
  clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, size, extensions.data(), nullptr);
  std::size_t max_work_items = 1;
  clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof max_work_items, &max_work_items,
                  nullptr);

  Plan plan{extensions.find("cl_khr_fp64") != std::string::npos, 16, 64};
  while (plan.work_group_side > 1 && plan.work_group_side * plan.work_group_side > max_work_items)
    plan.work_group_side /= 2;
  // The deliberate bug: this assumes 32 KiB of local memory instead of querying the device.
  while (plan.local_bytes() > 32 * 1024) plan.tile_side /= 2;
  return plan;
}

cl_device_id first_device() {
  cl_uint count = 0;
  clGetPlatformIDs(0, nullptr, &count);
  std::vector<cl_platform_id> platforms(count);
  if (count != 0) clGetPlatformIDs(count, platforms.data(), nullptr);
  for (cl_platform_id platform : platforms) {
    cl_device_id device = nullptr;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) == CL_SUCCESS)
      return device;
  }
  return nullptr;
}
