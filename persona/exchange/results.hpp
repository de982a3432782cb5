#pragma once

// What launches wrote on a real card, and the file that keeps it. docs/applications.md has its
// form.

#include <map>

#include "persona/exchange/launch_key.hpp"
#include "persona/json/json_node.hpp"
#include "persona/model/profile.hpp"

namespace clpersona::persona {

inline constexpr std::size_t max_results_bytes = std::size_t{512} << 20;
/// Of one launch's arguments together.
inline constexpr std::size_t max_launch_bytes = std::size_t{2} << 30;
/// Memory is compared and kept in pieces of this size.
inline constexpr std::size_t chunk_bytes = std::size_t{64} << 10;

/// A piece of memory that a launch changed.
struct Write {
  std::size_t argument = 0;
  std::size_t offset = 0;
  std::string chunk;  ///< the hash of its contents, in hex

  bool operator==(const Write&) const = default;
};

using Writes = std::vector<Write>;

struct Results {
  /// One entry where every such launch wrote the same. Otherwise one for each, in their order.
  std::map<LaunchKey, std::vector<Writes>> launches;
  /// zstd frames, by the hash of their contents.
  std::map<std::string, std::string> chunks;

  /// Throws Error for one that is missing or damaged.
  std::string chunk(const std::string& hash) const;
};

/// Throws Error, naming the file, when it is cut, altered or too large.
Results load_results(const std::string& path);
Results parse_results(std::string_view bytes);

/// The same checks of each file that the profile names, without reading the launches.
void check_results(const Profile& profile);

/// With only the chunks that a launch names. Throws Error past the limit.
std::string results_bytes(const Results& results);

OrderedJson launch_json(const LaunchKey& key, const std::vector<Writes>& outcomes);
std::pair<LaunchKey, std::vector<Writes>> read_launch(const Node& node);

}  // namespace clpersona::persona
