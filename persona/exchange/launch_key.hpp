#pragma once

// Everything that determines what a launch writes, as text that recording and replay both compute.
// Results files contain this text, so it must never change.

#include <compare>
#include <span>
#include <string>
#include <vector>

#include "persona/spec/opencl.hpp"

namespace clpersona::persona {

struct LaunchKey {
  std::string program;
  std::string kernel;
  std::string sizes;
  std::vector<std::string> arguments;  ///< followed by the memory accessed through pointers
  /// If the program has program-scope variables, the digest of its previous launch.
  std::string history;

  std::string digest() const;
  auto operator<=>(const LaunchKey&) const = default;
};

/// `offset` and `group` may be null.
std::string sizes_key_text(cl_uint dimensions, const std::size_t* offset, const std::size_t* global,
                           const std::size_t* group);

inline constexpr const char* null_key_text = "NULL";
/// The fourth element of a 3-component vector is padding, and is ignored.
std::string value_key_text(std::string_view bytes, bool is_vector_of_3);
std::string local_key_text(std::size_t bytes);
std::string sampler_key_text(cl_bool normalized, cl_addressing_mode addressing,
                             cl_filter_mode filter);

/// The memory that an argument refers to: a buffer, a whole SVM allocation, or an image's pixels.
struct MemoryView {
  std::string_view contents;
  std::string shape;           ///< an image's size and format, or a pointer's offset
  const void* root = nullptr;  ///< the same for arguments that share bytes
  std::size_t root_offset = 0;
};

std::string image_key_text(cl_image_format image_format, std::span<const std::size_t, 3> size);
std::string pointer_key_text(std::size_t offset);

/// `earlier` has the views of the preceding arguments, by argument index.
std::string memory_key_text(const MemoryView& view, std::span<const MemoryView> earlier);

/// How `launch` differs from `recorded`, as a clause for a finding.
std::string launch_difference(const LaunchKey& launch, const LaunchKey& recorded);

}  // namespace clpersona::persona
