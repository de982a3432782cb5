#pragma once

// Plans a tiled matrix product for a device.

#include <CL/cl.h>

#include <cstddef>

struct Plan {
  bool uses_double;
  std::size_t work_group_side;  ///< Work-groups are square.
  std::size_t tile_side;

  /// Local memory holds one tile of each of the two input matrices.
  std::size_t local_bytes() const { return 2 * tile_side * tile_side * (uses_double ? 8 : 4); }
};

Plan plan_for(cl_device_id device);

/// Returns the first device of any platform, or null if there is none.
cl_device_id first_device();
