#include "mockicd/observe/journal.hpp"

#include <array>
#include <utility>

#include "mockicd/core/hooks.hpp"
#include "mockicd/core/machine.hpp"
#include "persona/spec/symbols.hpp"
#include "support/error.hpp"
#include "support/json_text.hpp"
#include "support/os/environment.hpp"
#include "support/os/files.hpp"
#include "support/os/mailbox.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {
namespace {

/// In the order of FindingKind.
constexpr std::array<std::string_view, 5> finding_labels{"rejected", "tolerated", "cannot model",
                                                         "kernel", "inferred"};

void print_to_user(std::string_view text) { os::write_standard_error(message_line(text)); }

void print_finding(const Finding& finding, std::string_view suffix) {
  print_to_user(format("{}: {}: {}{}", finding_labels.at(static_cast<std::size_t>(finding.kind)),
                       finding.function, finding.message, suffix));
}

std::string finding_members(std::string_view function, const Rejection& told) {
  return format(
      R"("kind":"{}","function":"{}","cause":{},"error":{},"subject":{},"setting":{},"message":{})",
      persona::finding_kind_names.at(static_cast<std::size_t>(told.kind)), function,
      json_string(told.cause),
      json_string(told.code != CL_SUCCESS ? persona::error_name(told.code) : ""),
      json_string(told.subject), json_string(told.setting), json_string(told.message));
}

std::string finding_line(std::string_view members, std::size_t count) {
  return format(R"({{"event":"finding",{},"count":{}}})", members, count);
}

std::string journal_path() {
  std::string named = os::environment(persona::journal_variable);
  if (!named.empty()) return named;
  const std::string beside =
      format("{}/{}", os::environment("OCL_ICD_VENDORS"), persona::journal_name);
  return os::is_regular_file(beside) ? beside : "";
}

bool is_decimal_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool continues_word(char letter) {
  return is_decimal_digit(letter) || letter == '_' || static_cast<unsigned char>(letter) >= 0x80 ||
         (lower_letter(letter) >= 'a' && lower_letter(letter) <= 'z');
}

/// Removes numbers such as 19.8, 0x1f and 8x8x1. Digits in a name or between quotes stay.
std::string without_numbers(std::string_view text) {
  std::string kept;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    const char first = text[at];
    const bool is_number = is_decimal_digit(first);
    const bool opens_quote = (first == '"' || first == '\'') && at != 0 && text[at - 1] == ' ';
    end = at + 1;
    if (opens_quote) end = std::min(text.find(first, end), text.size() - 1) + 1;
    while (continues_word(first) && end < text.size() &&
           (continues_word(text[end]) || (is_number && text[end] == '.'))) {
      ++end;
    }
    if (!is_number) kept += text.substr(at, end - at);
  }
  return kept;
}

}  // namespace

void report_finding(std::string_view function, const Rejection& finding) {
  journal().add_finding(function, finding);
}

void count_suspicion(std::string_view function, const Rejection& finding, int change) {
  journal().count_suspicion(function, finding, change);
}

void suspect_last_query(const Rejection& finding) { journal().suspect_last_query(finding); }

void report_consulted_defect(const std::string& name) { journal().add_consulted_defect(name); }

void report_loss(std::string_view cause) { journal().add_loss(cause); }

Journal::Journal() : mailbox_(os::environment(persona::mailbox_variable)) {
  const std::string path = journal_path();
  if (path.empty()) return;
  try {
    counters_ = &file_.emplace(path).counters();
    Runtime::get().live_counts.in_run = counters_;
  } catch (const Error& error) {
    print_to_user(error.what());
    if (!mailbox_.empty() && !os::send_to_mailbox(mailbox_, error.what())) {
      unreported_failure_ = error.what();
    }
  }
}

void Journal::add_finding(std::string_view function, const Rejection& told) {
  if (told.kind == FindingKind::injected || told.kind == FindingKind::unanswered) return;
  if (told.code != CL_SUCCESS) forget_suspected_query();
  const std::string likeness = format("{} {} {}: {}", static_cast<int>(told.kind), function,
                                      told.place, without_numbers(told.message));
  add_finding_line(likeness, function, told);
  const auto [entry, is_new] = finding_indexes_.try_emplace(likeness, findings_.size());
  if (is_new) {
    print_finding(findings_.emplace_back(Finding{told.kind, std::string(function), told.message}),
                  "");
  } else {
    ++findings_.at(entry->second).repeats;
  }
}

/// Findings that read alike are printed as one, but a baseline must still tell them apart.
void Journal::add_finding_line(std::string_view likeness, std::string_view function,
                               const Rejection& told) {
  if (!file_) return;
  const auto [entry, is_new] = finding_lines_.try_emplace(
      format("{} {} {} {}", told.cause, told.code, told.subject, likeness));
  FindingLine& line = entry->second;
  if (is_new) {
    line.members = finding_members(function, told);
    line.repeats_in_file = file_->add_line(finding_line(line.members, 1));
    return;
  }
  ++line.repeats;
  if (line.repeats_in_file != nullptr) *line.repeats_in_file = line.repeats;
}

void Journal::add_fault(std::string_view function, std::string_view rule) {
  if (file_) file_->add_line(format(R"({{"event":"fault","rule":{}}})", json_string(rule)));
  print_to_user(format("injected: {}: {}", function, rule));
}

void Journal::add_consulted_defect(const std::string& name) {
  if (!file_ || counters_->counts_calls == 0 || !consulted_defects_.insert(name).second) return;
  file_->add_line(format(R"({{"event":"defect","name":{}}})", json_string(name)));
}

void Journal::add_loss(std::string_view cause) {
  if (file_) file_->add_line(format(R"({{"event":"loss","message":{}}})", json_string(cause)));
  print_to_user(cause);
}

void Journal::count_build(bool succeeded) {
  forget_suspected_query();
  increment(counters_->builds);
  if (!succeeded) increment(counters_->failed_builds);
}

void Journal::count_used_device(const Device& device) {
  forget_suspected_query();
  counters_->used_devices.add(device.platform.machine.number_of(device));
}

void Journal::count_queried_device(const Device& device) {
  counters_->queried_devices.add(device.platform.machine.number_of(device));
}

LaunchTally& Journal::tally_of(std::string_view kernel) {
  const std::string name(kernel);
  return tallies_.try_emplace(name, LaunchTally{name}).first->second;
}

void Journal::set_unrun(LaunchTally& tally, bool is_unrun) {
  const bool needs_line = file_ && tally.count_in_file == nullptr;
  switch_line(tally.count_in_file,
              needs_line ? format(R"("event":"unrun","kernel":{})", json_string(tally.kernel)) : "",
              is_unrun);
}

void Journal::count_suspicion(std::string_view function, const Rejection& told, int change) {
  const std::string members = R"("event":"suspicion",)" + finding_members(function, told);
  auto& [count, repeats_in_file] = suspicions_[members];
  const bool was_on = count > 0;
  count += change;
  if (was_on != (count > 0)) switch_line(repeats_in_file, members, !was_on);
}

void Journal::suspect_last_query(const Rejection& told) {
  forget_suspected_query();
  count_suspicion("clGetDeviceInfo", suspected_query_.emplace(told), 1);
}

void Journal::forget_suspected_query() {
  if (const auto query = std::exchange(suspected_query_, std::nullopt))
    count_suspicion("clGetDeviceInfo", *query, -1);
}

/// The command adds up the counts. A line in the second file cannot change, so another follows it.
void Journal::switch_line(std::uint64_t*& repeats_in_file, std::string_view members, bool is_on) {
  if (repeats_in_file != nullptr) {
    *repeats_in_file = is_on ? 0 : static_cast<std::uint64_t>(-1);
  } else if (file_) {
    repeats_in_file = file_->add_line(format(R"({{{},"count":{}}})", members, is_on ? 1 : -1));
  }
}

void Journal::count_query(std::uint64_t query) { counters_->asked.add(query); }

void Journal::reset() {
  finding_indexes_.clear();
  for (const Finding& finding : std::exchange(findings_, {})) {
    if (finding.repeats != 0)
      print_finding(finding, format(" (and {} more like it)", finding.repeats));
  }
  for (const auto& [key, line] : std::exchange(finding_lines_, {})) {
    if (file_ && line.repeats != 0 && line.repeats_in_file == nullptr)
      file_->add_line(finding_line(line.members, line.repeats));
  }
}

/// The findings so far are for the parent to report.
void Journal::after_fork_in_child() {
  findings_.clear();
  finding_indexes_.clear();
  finding_lines_.clear();
  suspicions_.clear();
  suspected_query_.reset();
  own_counters_ = {};
  for (auto& [name, tally] : tallies_) tally = {name};
}

void Journal::at_exit() {
  reset();
  if (!unreported_failure_.empty()) os::send_to_mailbox(mailbox_, unreported_failure_);
  // With a journal file, the command that reads it prints this note for the whole run.
  const std::string note = persona::unrun_launches_note(own_counters_);
  if (!note.empty()) print_to_user(note);
}

/// Other processes count in the mapped counters too. The threads of this one hold the lock.
std::uint64_t Journal::increment(std::uint64_t& counter) {
  return file_ ? persona::add_to_counter(counter, 1) + 1 : ++counter;
}

}  // namespace clpersona::mockicd
