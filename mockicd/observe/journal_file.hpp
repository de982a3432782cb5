#pragma once

#include <span>
#include <string>

#include "persona/exchange/journal_format.hpp"

namespace clpersona::mockicd {

/// This process's access to the journal of its run. See persona/exchange/journal_format.hpp.
class JournalFile {
 public:
  /// Throws Error.
  explicit JournalFile(const std::string& path);

  persona::RunCounters& counters() const { return *counters_; }

  /// Returns the line's count of repeats, or null if it has none. If the line cannot be written,
  /// the command notices that it is missing.
  std::uint64_t* add_line(const std::string& line) const;

 private:
  std::string overflow_path_;
  persona::RunCounters* counters_ = nullptr;
  std::span<std::byte> records_;
};

}  // namespace clpersona::mockicd
