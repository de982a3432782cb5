#pragma once

// What launches wrote on a real device, and the file that stores it. docs/applications.md describes
// the format.

#include <map>

#include "persona/exchange/launch_key.hpp"
#include "persona/json/json_node.hpp"
#include "persona/model/profile.hpp"

namespace clpersona::persona {

inline constexpr std::size_t max_results_bytes = std::size_t{512} << 20;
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

struct Results {
  /// The list has one element if all launches with the key wrote the same, and otherwise one per
  /// launch, in order.
  std::map<LaunchKey, std::vector<Writes>> launches;
  /// zstd frames, by the hash of their contents.
  std::map<std::string, std::string> chunks;

  /// Returns a chunk's contents. Throws Error if it is missing or damaged.
  std::string chunk(const std::string& hash) const;
};

/// Throws Error, naming the file, if it is truncated, altered or too large.
Results load_results(const std::string& path);
Results parse_results(std::string_view bytes);

/// Checks each results file of the profile in the same way, without parsing the launches.
void check_results(const Profile& profile);

/// The file's contents, with only the chunks that a launch uses. Throws Error if it is too large.
std::string results_bytes(const Results& results);

OrderedJson launch_json(const LaunchKey& key, const std::vector<Writes>& outcomes);
std::pair<LaunchKey, std::vector<Writes>> read_launch(const Node& node);

}  // namespace clpersona::persona
