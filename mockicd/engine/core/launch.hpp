#pragma once

// What a launch gives the engine, and what it gets back.

#include <array>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "mockicd/engine/code/type.hpp"

namespace clpersona::mockicd::engine {

using Extent = std::array<std::uint64_t, 3>;

/// The layout of an image's memory. The codes are the values of OpenCL's CL_ constants.
struct Image {
  std::uint32_t type = 0;
  std::uint32_t channel_order = 0;
  std::uint32_t channel_type = 0;
  std::uint32_t element_size = 0;
  /// In elements. An array's images are slices, and a dimension that is not used is 1.
  Extent size{1, 1, 1};
  std::uint64_t row_pitch = 0;
  std::uint64_t slice_pitch = 0;
};

/// Global memory that a kernel may reach.
struct Allocation {
  std::string name;  ///< for findings: "argument 1 (output)"
  std::byte* host = nullptr;
  std::uint64_t size = 0;
  /// The start of the buffer that this is a part of, or null. Its parts' addresses keep their
  /// distances.
  const std::byte* parent = nullptr;
  std::uint64_t parent_size = 0;
  bool is_shared = false;  ///< the kernel sees the host's addresses, as for SVM
  bool is_writable = true;
  std::optional<Image> image;
};

struct Argument {
  enum class Kind : std::uint8_t {
    value,    ///< `bytes`
    memory,   ///< Launch::allocations[allocation], at the offset `number`
    local,    ///< `number` bytes of local memory
    address,  ///< `number`, outside all memory: a null pointer, or a sampler's CLK_ bits
  };

  Kind kind = Kind::value;
  std::string name;  ///< for findings about a value or local memory
  std::string bytes;
  std::size_t allocation = 0;
  std::uint64_t number = 0;
};

struct Launch {
  std::uint32_t dimensions = 1;
  Extent offset{};
  Extent global_size{1, 1, 1};
  Extent local_size{1, 1, 1};  ///< need not divide the global size
  /// 0 if a sub-group is a whole work-group, whose work-items then do not keep step.
  std::uint32_t sub_group_size = 1;
  std::vector<Argument> arguments;
  std::vector<Allocation> allocations;
  std::uint64_t printf_buffer_size = 1 << 20;
  /// If it is not 0, an access outside the pages of a buffer is a Problem::page_fault.
  std::uint64_t page_size = 0;
  unsigned threads = 1;
  /// If it is not 0, the launch is abandoned after about this many steps on one thread.
  std::uint64_t step_limit = 0;
  /// If it is set, any thread may ask it now and then whether to abandon the launch.
  std::function<bool()> should_stop;
};

/// Something undefined that a kernel did.
enum class Problem : std::uint8_t {
  out_of_bounds_read,
  out_of_bounds_write,
  page_fault,  ///< so far out of bounds that the device notices
  race,
  divergent_barrier,
  unwritten_memory,
  image_misuse,
  misaligned_access,
  bad_printf,
  printf_overflow,
  unreachable,
  inactive_lane,
  starvation,
};

/// In the order of Problem. Users' baselines store these names.
inline constexpr std::string_view problem_names[] = {
    "out-of-bounds-read", "out-of-bounds-write", "page-fault",   "race",
    "divergent-barrier",  "unwritten-memory",    "image-misuse", "misaligned-access",
    "bad-printf",         "printf-overflow",     "unreachable",  "inactive-lane",
    "starvation"};
static_assert(std::size(problem_names) == static_cast<std::size_t>(Problem::starvation) + 1);

constexpr std::string_view name_of(Problem problem) {
  return problem_names[static_cast<std::size_t>(problem)];
}

constexpr Problem out_of_bounds(bool is_write) {
  return is_write ? Problem::out_of_bounds_write : Problem::out_of_bounds_read;
}

struct Finding {
  Problem problem{};
  std::string file;
  std::uint32_t line = 0;  ///< 0 if it is unknown
  Extent global_id{};      ///< of the first work-item that did it
  std::string message;     ///< continues "work-item N ...": "writes 4 bytes at offset 64 of ..."
};

struct Outcome {
  /// One for each problem, source line and region, in an order that threads do not change.
  std::vector<Finding> findings;
  /// What printf wrote, in the order of the work-groups.
  std::string output;
  /// Why the launch was abandoned, such as "kernel.cl:3: the built-in function read_pipe". Empty
  /// if it ran to its end.
  std::string unmodelled;
  std::string missing_feature;  ///< the same in one word: "read_pipe"
  /// The steps that all batches ran. Threads do not change it, unless lanes wait for others.
  std::uint64_t steps = 0;
};

}  // namespace clpersona::mockicd::engine
