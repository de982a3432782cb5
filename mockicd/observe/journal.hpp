#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mockicd/core/base/launch_tally.hpp"
#include "mockicd/core/base/rejection.hpp"
#include "mockicd/core/runtime.hpp"
#include "mockicd/observe/journal_file.hpp"
#include "persona/exchange/journal_format.hpp"

namespace clpersona::mockicd {

class Device;

struct Finding {
  FindingKind kind;
  std::string function;
  std::string message;  ///< of its first occurrence
  std::size_t repeats = 0;
};

/// What the user should know about a run. It goes to standard error, and to the file that
/// CLPERSONA_JOURNAL names.
class Journal final : public RuntimePart {
 public:
  static constexpr Id id = Id::journal;

  Journal();

  void add_finding(std::string_view function, const Rejection& told);
  /// Those since the last reset, in the order of their first occurrence.
  std::span<const Finding> findings() const { return findings_; }

  /// A fault rule has fired for the first time.
  void add_fault(std::string_view function, std::string_view rule);

  /// See count_suspicion().
  void count_suspicion(std::string_view function, const Rejection& told, int change);
  void suspect_last_query(const Rejection& told);

  /// See report_consulted_defect().
  void add_consulted_defect(const std::string& name);

  /// See report_loss().
  void add_loss(std::string_view cause);

  /// Not empty if the command needs to hear from this process, and cannot. Every call must then
  /// fail.
  const std::string& unreported_failure() const { return unreported_failure_; }

  void count_trace_bytes(std::size_t size) {
    persona::add_to_counter(counters_->trace_bytes, size);
  }
  void count_build(bool succeeded);
  /// A context was created for this device.
  void count_used_device(const Device& device);
  void count_queried_device(const Device& device);
  LaunchTally& tally_of(std::string_view kernel);
  /// A kernel launch was accepted.
  void count_launch(LaunchTally& tally) {
    if (suspected_query_) forget_suspected_query();
    increment(counters_->launches);
    if (++tally.unrun == 1) set_unrun(tally, true);
  }
  /// An executor was given a launch.
  void count_launch_tried() { increment(counters_->launches_tried); }
  /// An executor has done the work of a launch.
  void count_launch_run(LaunchTally& tally) {
    increment(counters_->launches_run);
    if (--tally.unrun == 0) set_unrun(tally, false);
  }
  /// `function_index` is an index into all_functions().
  void count_call(std::size_t function_index) { increment(counters_->calls.at(function_index)); }
  /// A platform or a device was asked this query.
  void count_query(std::uint64_t query);
  /// Returns the number of this process among those of the run, from 1.
  std::uint64_t count_process() { return increment(counters_->processes); }

  /// How often the command that started the run has been interrupted. It needs no lock.
  std::uint64_t interruptions() const {
    return std::atomic_ref(counters_->interruptions).load(std::memory_order_relaxed);
  }

  /// The counts of the whole run if there is a journal file, or else of this process.
  const persona::RunCounters& counters() const { return *counters_; }

  /// Reports how often each finding was repeated, and forgets the findings.
  void reset() override;
  void after_fork_in_child() override;
  void at_exit() override;

 private:
  struct FindingLine {
    std::string members;  ///< of its JSON, but for the count
    std::size_t repeats = 0;
    std::uint64_t* repeats_in_file = nullptr;
  };

  void add_finding_line(std::string_view likeness, std::string_view function,
                        const Rejection& told);
  std::uint64_t increment(std::uint64_t& counter);
  /// The application has gone on to other work, so that query does not explain a later failure.
  void forget_suspected_query();
  void set_unrun(LaunchTally& tally, bool is_unrun);
  /// Turns a line on or off. `members` are those of its JSON but for the count.
  void switch_line(std::uint64_t*& repeats_in_file, std::string_view members, bool is_on);

  std::optional<JournalFile> file_;
  std::string mailbox_;
  std::string unreported_failure_;
  persona::RunCounters own_counters_{};
  persona::RunCounters* counters_ = &own_counters_;
  std::vector<Finding> findings_;
  std::map<std::string, std::size_t> finding_indexes_;
  std::map<std::string, FindingLine> finding_lines_;
  std::map<std::string, LaunchTally, std::less<>> tallies_;
  /// By the members of their lines: how many objects are suspect, and the repeats in the file.
  std::map<std::string, std::pair<std::int64_t, std::uint64_t*>> suspicions_;
  std::optional<Rejection> suspected_query_;
  std::set<std::string> consulted_defects_;
};

inline Journal& journal() { return Runtime::get().part<Journal>(); }

}  // namespace clpersona::mockicd
