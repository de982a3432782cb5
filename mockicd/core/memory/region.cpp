#include "mockicd/core/memory/region.hpp"

namespace clpersona::mockicd {

Layout Layout::of(const Extent& extent, std::size_t row_pitch, std::size_t slice_pitch) {
  if (row_pitch == 0) row_pitch = extent.bytes;
  return {0, row_pitch,
          slice_pitch != 0 ? slice_pitch : saturating_multiply(row_pitch, extent.rows)};
}

Extent Layout::joined(Extent extent, const Layout& first, const Layout& second) {
  if (first.row_pitch == extent.bytes && second.row_pitch == extent.bytes) {
    extent = {extent.bytes * extent.rows, 1, extent.slices};
  }
  if (extent.rows == 1 && first.slice_pitch == extent.bytes && second.slice_pitch == extent.bytes) {
    extent = {extent.bytes * extent.slices};
  }
  return extent;
}

bool overlap(const Layout& first, const Extent& first_extent, const Layout& second,
             const Extent& second_extent) {
  if (first_extent.empty() || second_extent.empty()) return false;
  if (first.end(first_extent) <= second.offset || second.end(second_extent) <= first.offset) {
    return false;
  }
  // The rows of each box ascend, so one walk along both finds any two that overlap.
  const auto row_start = [](const Layout& layout, const Extent& extent, std::size_t row) {
    return layout.moved(0, row % extent.rows, row / extent.rows).offset;
  };
  std::size_t first_row = 0;
  std::size_t second_row = 0;
  while (first_row / first_extent.rows < first_extent.slices &&
         second_row / second_extent.rows < second_extent.slices) {
    const std::size_t first_start = row_start(first, first_extent, first_row);
    const std::size_t second_start = row_start(second, second_extent, second_row);
    if (saturating_add(first_start, first_extent.bytes) <= second_start) {
      ++first_row;
    } else if (saturating_add(second_start, second_extent.bytes) <= first_start) {
      ++second_row;
    } else {
      return true;
    }
  }
  return false;
}

}  // namespace clpersona::mockicd
