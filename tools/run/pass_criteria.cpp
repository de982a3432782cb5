#include "tools/run/pass_criteria.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "support/error.hpp"
#include "support/os/environment.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"
#include "tools/baseline/baseline.hpp"
#include "tools/common/output_files.hpp"

namespace clpersona::tools {

std::vector<Option> PassCriteria::gate_options() {
  return {
      {"--deny", &deny,
       "Fail the run on any of these, separated by commas: rejected, tolerated, unmodelled, "
       "kernel, inferred, unrun, leaks, all",
       "KINDS"},
      {"--expect-launches", &expected_launches, "Fail the run if it launches fewer than N kernels",
       "N"},
      {"--baseline", &baseline, "Accept the findings, leaks and failures that this file lists",
       "FILE"},
      {"--test-name", &test_name, "Tell this command from others that share the baseline", "NAME"},
  };
}

std::vector<Option> PassCriteria::options() {
  return joined(
      {gate_options(),
       {{"--write-baseline", &new_baseline,
         "Accept everything that goes wrong, and list it in this file", "FILE"},
        {"--inconclusive", &inconclusive,
         "What to do about a failure that follows a gap or a guess of clpersona (default: fail)",
         "fail|skip"},
        {"--report", &report, "Write the verdict as JSON", "FILE"}}});
}

void PassCriteria::read_environment() {
  constexpr const char* variable = "CLPERSONA_WRITE_BASELINE";
  const std::string value = os::environment(variable);
  const std::optional<bool> writes = parse_switch(value);
  if (!writes) fail("{}: expected 1 or 0, not {}", variable, value);
  if (*writes && new_baseline.empty()) new_baseline = std::exchange(baseline, {});
}

void PassCriteria::check() {
  denied();
  skips_inconclusive();
  check_report_file(report);
  if (!report.empty()) os::check_can_write_file(report);
  check_is_not_baseline(report);
  check_report_file(new_baseline);
  if (!new_baseline.empty()) check_can_update_baseline(new_baseline);
  if (baseline.empty() || baseline == new_baseline) return;
  if (!std::filesystem::exists(baseline)) {
    fail("{}: no such file; --write-baseline makes one", baseline);
  }
  known = read_baseline(baseline);
}

void PassCriteria::check_is_not_baseline(const std::string& output) const {
  if (are_same_file(output, baseline) || are_same_file(output, new_baseline)) {
    fail("{}: this file is the baseline; choose another name", output);
  }
}

std::vector<std::string> PassCriteria::denied() const {
  std::vector<std::string> kinds = deniable_kinds();
  const std::string choices = join(kinds, ", ") + ", all";
  const std::vector<std::string> words = split(lower_case(join(deny, ",")), ", ");
  if (words.empty() && !deny.empty()) fail("--deny needs one or more of {}", choices);
  for (const std::string& word : words) {
    if (word != "all" && std::ranges::count(kinds, word) == 0) {
      fail("--deny: \"{}\" is not one of {}", word, choices);
    }
  }
  if (std::ranges::count(words, "all") != 0) return kinds;
  std::erase_if(kinds, [&](const auto& kind) { return std::ranges::count(words, kind) == 0; });
  return kinds;
}

bool PassCriteria::skips_inconclusive() const {
  const std::string word = lower_case(inconclusive);
  if (!word.empty() && word != "fail" && word != "skip") {
    fail("--inconclusive: expected fail or skip, not {}", inconclusive);
  }
  return word == "skip";
}

}  // namespace clpersona::tools
