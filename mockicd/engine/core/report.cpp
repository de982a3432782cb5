#include "mockicd/engine/core/report.hpp"

#include "support/format.hpp"

namespace clpersona::mockicd::engine {

void Report::add(const WorkGroup& group, std::uint32_t item, code::Location location,
                 Problem problem, std::string_view subject,
                 const std::function<std::string()>& message) {
  Key key{location.file, location.line, problem, subject};
  auto found = findings_.find(key);
  if (found == findings_.end()) {
    std::get<std::string_view>(key) = *subjects_.emplace(subject).first;
    found = findings_.emplace(key, Entry{}).first;
  } else if (found->second.group <= group.linear_id) {
    return;
  }
  found->second = {group.linear_id, {problem, "", location.line, group.global_id(item), message()}};
}

bool Report::print(const WorkGroup& group, std::string_view text) {
  const std::uint64_t limit = group.launch.printf_buffer_size;
  if ((printed_bytes_ += text.size()) <= limit) {
    output_[group.linear_id] += text;
    return true;
  }
  add(group, 0, {}, Problem::printf_overflow, "printf", [&] {
    return format("or another of its work-group overflows printf's buffer of {} bytes", limit);
  });
  return false;
}

Outcome Report::merge(std::span<Report* const> reports, const std::vector<std::string>& files) {
  Report& all = *reports.front();
  for (Report* other : reports.subspan(1)) {
    all.output_.merge(other->output_);
    for (const auto& [key, entry] : other->findings_) {
      Entry& kept = all.findings_.try_emplace(key, entry).first->second;
      if (entry.group < kept.group) kept = entry;
    }
  }
  Outcome outcome;
  for (const auto& [group, text] : all.output_) outcome.output += text;
  for (auto& [key, entry] : all.findings_) {
    const std::uint32_t file = std::get<0>(key);
    if (file < files.size()) entry.finding.file = files[file];
    outcome.findings.push_back(std::move(entry.finding));
  }
  return outcome;
}

void set_unmodelled(Outcome& outcome, const Unmodelled& unmodelled,
                    const std::vector<std::string>& files) {
  const auto [file, line] = unmodelled.location;
  const std::string what =
      unmodelled.what.empty() ? "code that is not well formed" : unmodelled.what;
  outcome.missing_feature = unmodelled.feature.empty() ? "malformed-code" : unmodelled.feature;
  outcome.unmodelled =
      line != 0 && file < files.size() ? format("{}:{}: {}", files[file], line, what) : what;
}

}  // namespace clpersona::mockicd::engine
