#include "mockicd/executor/oclgrind_log.hpp"

#include <cinttypes>
#include <cstdio>
#include <iterator>
#include <set>

#include "support/error.hpp"
#include "support/opencl/executors.hpp"
#include "support/os/environment.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd::executor {
namespace {

constexpr std::string_view fatal_title = "OCLGRIND FATAL ERROR";

/// By a phrase in the title of a report. The first row that fits holds.
constexpr std::pair<std::string_view, std::string_view> faults_by_title[] = {
    {"Invalid read of size", engine::name_of(engine::Problem::out_of_bounds_read)},
    {"Invalid write of size", engine::name_of(engine::Problem::out_of_bounds_write)},
    {"data race", engine::name_of(engine::Problem::race)},
    {"divergence", engine::name_of(engine::Problem::divergent_barrier)},
    {"ninitialized", engine::name_of(engine::Problem::unwritten_memory)},
    {"not aligned", engine::name_of(engine::Problem::misaligned_access)},
    {"Unaligned", engine::name_of(engine::Problem::misaligned_access)},
    {"exceeds static array size", "array-index"},
    {"from write-only buffer", "read-of-write-only"},
    {"to read-only buffer", "write-to-read-only"},
    {"mapped buffer region", "mapped-memory"},
    {"", "oclgrind-report"}};

std::string_view fault_of(std::string_view title) {
  return std::ranges::find_if(
             faults_by_title,
             [&](const auto& row) { return title.find(row.first) != std::string_view::npos; })
      ->second;
}

/// A race has two work-items and two places, of which the first are kept.
void add_oclgrind_detail(KernelFinding& finding, const std::string& line) {
  if (const std::size_t at = line.find("Global("); at != std::string::npos && !finding.work_item) {
    engine::Extent id{};
    if (std::sscanf(&line[at], "Global(%" SCNu64 ",%" SCNu64 ",%" SCNu64, id.data(), &id[1],
                    &id[2]) == 3) {
      finding.work_item = id;
    }
  }
  // "At line 3 (column 30) of file.cl:"
  const std::vector<std::string> words = split(line);
  if (finding.line != 0 || !trim(line).starts_with("At line ") || words.size() < 7) return;
  finding.line = static_cast<std::uint32_t>(parse_unsigned(words[2]).value_or(0));
  finding.file = join({words.begin() + 6, words.end()}, " ");
  finding.file.pop_back();
}

/// A report is a title, followed by lines that start with a tab.
std::vector<KernelFinding> parse_oclgrind_reports(std::string_view text) {
  std::vector<KernelFinding> findings;
  for (const std::string& line : split(text, "\n")) {
    if (!line.starts_with('\t')) {
      findings.push_back(
          {.fault = fault_of(line), .message = format("makes Oclgrind report: {}", trim(line))});
    } else if (!findings.empty()) {
      add_oclgrind_detail(findings.back(), line);
    }
  }
  return findings;
}

/// Oclgrind reports each work-item. Like the engine, we keep the first for each line and fault.
std::vector<KernelFinding> first_of_each_fault(std::vector<KernelFinding> all) {
  std::vector<KernelFinding> first;
  std::set<std::string> seen;
  for (KernelFinding& each : all) {
    const std::string before_address = each.message.substr(0, each.message.find("0x"));
    if (seen.insert(format("{}:{} {}", each.file, each.line, before_address)).second) {
      first.push_back(std::move(each));
    }
  }
  return first;
}

}  // namespace

std::string oclgrind_fatal_error(std::string_view text) {
  const std::size_t at = text.find(fatal_title);
  if (at == std::string_view::npos) return {};
  const std::vector<std::string> lines = split(text.substr(at), "\n");
  return std::string(trim(lines[std::min<std::size_t>(1, lines.size() - 1)]));
}

OclgrindLog::OclgrindLog(const std::function<void()>& create_context) try
    : users_log_(os::environment(oclgrind_log_variable)) {
  const os::ScratchDirectory folder;  // both ends stay open after it is removed
  const std::string path = folder.path() + "/oclgrind.log";
  os::write_file(path, "");
  file_.open(path);
  if (!file_) fail("{}: cannot be read", path);
  if (!users_log_.empty()) os::write_file(users_log_, "");
  os::set_environment(oclgrind_log_variable, path.c_str());
  create_context();
  os::set_environment(oclgrind_log_variable, users_log_.c_str());
} catch (const Error& error) {
  cannot_model("oclgrind-log", CL_OUT_OF_RESOURCES, "Oclgrind's reports cannot be collected: {}",
               error.what());
}

std::vector<KernelFinding> OclgrindLog::take_findings() {
  const std::string text{std::istreambuf_iterator<char>(file_), {}};
  if (text.empty()) return {};
  try {
    if (!users_log_.empty()) os::append_to_file(users_log_, text);
  } catch (const Error& error) {
    os::write_standard_error(message_line(error.what()));
  }
  if (const std::string cause = oclgrind_fatal_error(text); !cause.empty())
    cannot_run("oclgrind-gave-up", Remedy::engine, "the executor, Oclgrind, gave up: " + cause);
  return first_of_each_fault(parse_oclgrind_reports(text));
}

}  // namespace clpersona::mockicd::executor
