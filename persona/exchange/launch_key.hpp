#pragma once

// All that decides what a launch writes, in words that the recorder and the replay both arrive at.
// Results files hold these words, so they must never change.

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
  std::vector<std::string> arguments;  ///< then the memory that it reaches through pointers
  /// Where the program has variables of its own: a digest of its launch before this one.
  std::string history;

  std::string digest() const;
  auto operator<=>(const LaunchKey&) const = default;
};

/// `offset` and `group` may be null.
std::string sizes_words(cl_uint dimensions, const std::size_t* offset, const std::size_t* global,
                        const std::size_t* group);

inline constexpr const char* null_words = "NULL";
/// The fourth element of a vector of 3 is padding, and does not count.
std::string value_words(std::string_view bytes, bool is_vector_of_3);
std::string local_words(std::size_t bytes);
std::string sampler_words(cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter);

/// The memory behind an argument: a buffer, a whole SVM allocation, or an image's pixels.
struct MemoryView {
  std::string_view contents;
  std::string shape;           ///< of an image, or the pointer's offset
  const void* root = nullptr;  ///< the same for arguments that share bytes
  std::size_t root_offset = 0;
};

std::string image_words(cl_image_format image_format, std::span<const std::size_t, 3> size);
std::string pointer_words(std::size_t offset);

/// `earlier` are those of the arguments before it, in their places.
std::string memory_words(const MemoryView& view, std::span<const MemoryView> earlier);

/// What sets `launch` apart from `recorded`, as the end of a sentence.
std::string launch_difference(const LaunchKey& launch, const LaunchKey& recorded);

}  // namespace clpersona::persona
