#pragma once

// What launches wrote on a real device, and the file that stores it. docs/applications.md describes
// the format.

#include <functional>
#include <map>

#include "persona/exchange/launch_key.hpp"
#include "persona/model/profile.hpp"

namespace clpersona::persona {

inline constexpr std::size_t max_results_bytes = std::size_t{512} << 20;
inline constexpr std::size_t max_results_index_bytes = std::size_t{128} << 20;
inline constexpr std::size_t max_results_values = 2'000'000;
/// The limit on the total size of one launch's arguments.
inline constexpr std::size_t max_launch_bytes = std::size_t{2} << 30;
/// Memory is compared and stored in chunks of this size.
inline constexpr std::size_t chunk_bytes = std::size_t{64} << 10;

/// A chunk of memory that a launch changed.
struct Write {
  std::size_t argument = 0;
  std::size_t offset = 0;
  std::string chunk;  ///< the hash of its contents, in hex

  bool operator==(const Write&) const = default;
};

using Writes = std::vector<Write>;

/// What counts against the limits of a results file.
struct ResultsSize {
  std::uint64_t file_bytes = 0;
  std::uint64_t index_bytes = 0;  ///< unpacked
  std::uint64_t launches = 0;
  std::uint64_t values = 0;  ///< the launches' arguments, outcomes and writes
  std::uint64_t chunks = 0;
  std::uint64_t unpacked_chunk_bytes = 0;
  /// Multiplies every limit but that of the file's size.
  std::uint64_t allowance = 1;

  /// These two add at least as much as the file grows.
  void add_launch(const LaunchKey& key, const std::vector<Writes>& outcomes);
  void add_chunk(std::string_view frame);

  /// Throws Error, naming the first limit that is exceeded.
  void check() const;
};

struct Results {
  /// The list has one element if all launches with the key wrote the same, and otherwise one per
  /// launch, in order.
  std::map<LaunchKey, std::vector<Writes>> launches;
  /// zstd frames, by the hash of their contents.
  std::map<std::string, std::string> chunks;

  /// Returns a chunk's contents. Throws Error if it is damaged.
  std::string chunk(const std::string& hash) const;
};

/// Throws Error, naming the file, if it is truncated, altered or too large.
Results load_results(const std::string& path);
Results parse_results(std::string_view bytes);

/// Unpacking every chunk takes time in proportion to the data. Replay checks each that it uses.
enum class ResultsCheck : std::uint8_t { without_unpacking_chunks, whole };

/// Checks each results file of the profile in the same way, and keeps nothing of it.
void check_results(const Profile& profile,
                   ResultsCheck depth = ResultsCheck::without_unpacking_chunks);

/// The file's contents, with only the chunks that a launch uses. The caller keeps to the limits.
std::string results_bytes(const Results& results);

}  // namespace clpersona::persona
