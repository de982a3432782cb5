#include "mockicd/compiler/cache.hpp"

#include <algorithm>
#include <set>

#include "mockicd/compiler/binary.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/os/environment.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd::compiler {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t default_cache_bytes = std::uint64_t{512} << 20;
constexpr std::size_t max_included_bytes = std::size_t{256} << 20;
constexpr std::size_t max_rivals = 16384;
/// One for each first digit of a key. Each keeps its own share of the limits, so that a store
/// looks at few files.
constexpr std::uint64_t shelf_count = 16;
constexpr std::size_t max_shelf_entries = 512;

/// A source with one of these may give another unit tomorrow, from the same files.
constexpr std::string_view unsteady_words[] = {"__DATE__", "__TIME", "__has_include"};

std::uint64_t shelf_bytes() {
  const auto limit = parse_size(os::environment("CLPERSONA_CACHE_LIMIT"));
  return limit.value_or(default_cache_bytes) / shelf_count;
}

bool is_unsteady(std::string_view text) {
  return std::ranges::any_of(unsteady_words, [&](std::string_view word) {
    return text.find(word) != std::string_view::npos;
  });
}

bool is_unsteady_input(const UnitInput& input) {
  return is_unsteady(input.text) || is_unsteady(input.options) ||
         std::ranges::any_of(input.headers, is_unsteady, &Header::text);
}

bool is_as_it_was(const IncludedFile& file) { return look_at_file(file.path).hash == file.hash; }

/// Each included file's name, in each other folder where a file of that name could come first.
std::set<std::string> rival_paths(const Unit& unit, std::vector<std::string> search_folders) {
  search_folders.emplace_back(".");
  std::set<fs::path> folders(search_folders.begin(), search_folders.end());
  for (const IncludedFile& file : unit.included) {
    folders.insert((fs::path(".") / file.path).parent_path());
  }
  std::set<std::string> paths;
  for (const IncludedFile& file : unit.included) {
    for (const fs::path& home : folders) {
      const fs::path name =
          fs::path(file.path).lexically_normal().lexically_relative(home.lexically_normal());
      if (name.empty() || *name.begin() == "..") continue;
      for (const fs::path& folder : folders) paths.insert((folder / name).lexically_normal());
      if (paths.size() > max_rivals) fail("too many places to watch");
    }
  }
  for (const IncludedFile& file : unit.included) paths.erase(file.path);
  return paths;
}

/// Keeps the most recently used files. What a killed run left half written ages out as well.
void trim_shelf(const fs::path& shelf) {
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(shelf)) {
    std::error_code gone;
    const std::uintmax_t size = entry.file_size(gone);
    if (!gone) files.emplace_back(entry.last_write_time(gone), size, entry.path());
  }
  std::sort(files.rbegin(), files.rend());
  const std::uint64_t limit = shelf_bytes();
  std::uint64_t total = 0;
  std::size_t count = 0;
  for (const auto& [time, size, path] : files) {
    total += size;
    std::error_code gone;
    if (total > limit || ++count > max_shelf_entries) fs::remove(path, gone);
  }
}

}  // namespace

IncludedFile look_at_file(const std::string& path) {
  try {
    if (os::is_regular_file(path)) {
      return {path, hash_bytes(os::read_file(path, max_included_bytes))};
    }
  } catch (const Error&) {
    // As good as absent.
  }
  return {path, ""};
}

bool is_self_contained(const Unit& unit) {
  return unit.included.empty() && !is_unsteady_input(unit.input);
}

CacheEntry::CacheEntry(std::string_view recipe) : key_(hash_bytes(recipe)) {
  const std::string root = os::cache_directory();
  const std::string name = to_hex(key_);
  if (!root.empty() && shelf_bytes() != 0) {
    path_ = fs::path(root) / "programs" / name.substr(0, 1) / name;
  }
}

std::shared_ptr<const Unit> CacheEntry::load() const {
  if (!os::is_regular_file(path_)) return nullptr;
  try {
    const Binary entry = decode_binary(os::read_file(path_, shelf_bytes()), key_);
    const std::shared_ptr<const Unit>& unit = entry.units.at(0);
    if (!std::ranges::all_of(unit->included, is_as_it_was)) return nullptr;
    if (!std::ranges::all_of(entry.rivals, is_as_it_was)) return nullptr;
    std::error_code read_only;
    fs::last_write_time(path_, opened_, read_only);
    return unit;
  } catch (const std::exception&) {
    return nullptr;
  }
}

void CacheEntry::store(const std::shared_ptr<const Unit>& unit,
                       std::vector<std::string> folders) const {
  if (path_.empty() || is_unsteady_input(unit->input)) return;
  try {
    for (const IncludedFile& file : unit->included) {
      // clang may have read a file that has changed since.
      if (file.hash.empty() || fs::last_write_time(file.path) >= opened_) return;
      if (is_unsteady(os::read_file(file.path, max_included_bytes))) return;
    }
    Binary entry{.units = {unit}};
    for (const std::string& path : rival_paths(*unit, std::move(folders))) {
      entry.rivals.push_back(look_at_file(path));
    }
    const std::string bytes = encode_binary(entry, key_);
    if (bytes.size() > shelf_bytes()) return;
    os::make_directories(path_.parent_path());
    os::write_file(path_, bytes);
    trim_shelf(path_.parent_path());
  } catch (const std::exception&) {
    // The cache is read-only or full.
  }
}

}  // namespace clpersona::mockicd::compiler
