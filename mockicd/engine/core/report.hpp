#pragma once

// Collects the findings and the printed text of one thread, and merges those of all threads.

#include <atomic>
#include <map>
#include <set>
#include <span>

#include "mockicd/engine/core/batch.hpp"

namespace clpersona::mockicd::engine {

class Report {
 public:
  /// `printed_bytes` counts for all threads.
  explicit Report(std::atomic<std::uint64_t>& printed_bytes) : printed_bytes_(printed_bytes) {}

  /// See Batch::report(). `item` is a linear local id.
  void add(const WorkGroup& group, std::uint32_t item, code::Location location, Problem problem,
           std::string_view subject, const std::function<std::string()>& message);

  bool print(const WorkGroup& group, std::string_view text);

  /// `files` are the names that locations refer to.
  static Outcome merge(std::span<Report* const> reports, const std::vector<std::string>& files);

 private:
  /// The file, the line, the problem and the subject, which is one of `subjects_`.
  using Key = std::tuple<std::uint32_t, std::uint32_t, Problem, std::string_view>;

  struct Entry {
    std::uint64_t group = 0;
    Finding finding;
  };

  std::atomic<std::uint64_t>& printed_bytes_;
  std::set<std::string, std::less<>> subjects_;
  std::map<Key, Entry> findings_;
  std::map<std::uint64_t, std::string> output_;  ///< by work-group
};

/// Says in the outcome why the launch was abandoned.
void set_unmodelled(Outcome& outcome, const Unmodelled& unmodelled,
                    const std::vector<std::string>& files);

}  // namespace clpersona::mockicd::engine
