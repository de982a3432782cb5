#pragma once

// Plans a tiled matrix product for a device.

#include <CL/cl.h>

#include <cstddef>

struct Plan {
  bool uses_double;
  std::size_t group_side;  ///< groups are square
  std::size_t tile_side;

  /// A tile of each factor lies in local memory.
  std::size_t local_bytes() const { return 2 * tile_side * tile_side * (uses_double ? 8 : 4); }
};

Plan plan_for(cl_device_id device);

/// The first device of any platform; null if there is none.
cl_device_id first_device();
