#pragma once

// What the probes of several kinds of object share.

#include <algorithm>
#include <array>

#include "recorder/probes/probe.hpp"

namespace clpersona::recorder {

/// No specification or vendor gives these a meaning.
inline constexpr int undefined_name = 0x7A7A;
inline constexpr cl_bitfield undefined_flag = cl_bitfield{1} << 47;

/// An origin or a region, which stays alive to the end of the call that it is given to.
struct Triple {
  Triple(std::size_t x, std::size_t y, std::size_t z) : items{x, y, z} {}
  operator const std::size_t*() const { return items.data(); }

  std::array<std::size_t, 3> items;
};

inline const Triple origin_zero{0, 0, 0};

/// For a memory object of `size` bytes that was just created with &b.errcode. If that succeeded,
/// `use` enqueues a small write, which makes a driver that allocates late do so. Where that would
/// take much of the device's memory, it is done only with Settings::fill_memory.
Outcome created_and_used(ProbeContext& probe, cl_mem memory, std::uint64_t size,
                         cl_int (*use)(ProbeContext&, cl_mem));

cl_int write_first_word(ProbeContext& probe, cl_mem buffer);

cl_mem sub_buffer(ProbeContext& probe, cl_mem parent, std::size_t origin, std::size_t size);

/// CL_DEVICE_MEM_BASE_ADDR_ALIGN, in bytes.
std::size_t base_alignment(const ProbeContext& probe);

/// Four bytes a pixel, and offered by every device with images.
inline constexpr cl_image_format plain_format{CL_RGBA, CL_UNORM_INT8};
inline constexpr std::size_t plain_pixel = 4;

/// 16 pixels, or images, in each of the type's dimensions.
cl_image_desc plain_image(cl_mem_object_type type);

/// The probe does not apply unless the device lists the format for read-write images of the type.
void require_format(const ProbeContext& probe, cl_mem_object_type type,
                    cl_image_format image_format);

/// Null where the profile has none.
const persona::FormatList* listed_formats(const ProbeContext& probe, cl_mem_object_type type);

}  // namespace clpersona::recorder
