#pragma once

// Compiled units on disk. Whatever goes wrong here only costs time.

#include <filesystem>

#include "mockicd/compiler/unit.hpp"

namespace clpersona::mockicd::compiler {

/// The file's hash, or nothing for one that cannot be read.
IncludedFile look_at_file(const std::string& path);

/// Whether the same input gives the same unit at any time, whatever the files.
bool is_self_contained(const Unit& unit);

class CacheEntry {
 public:
  /// `recipe` is all that decides the unit, but for the files that it includes.
  explicit CacheEntry(std::string_view recipe);

  /// Null unless there is one, and its included files are as they were.
  std::shared_ptr<const Unit> load() const;

  /// `folders` are those in which the unit's compiler looked for files.
  void store(const std::shared_ptr<const Unit>& unit, std::vector<std::string> folders) const;

 private:
  std::string key_;
  std::filesystem::path path_;  ///< empty when there is no cache
  std::filesystem::file_time_type opened_ = std::filesystem::file_time_type::clock::now();
};

}  // namespace clpersona::mockicd::compiler
