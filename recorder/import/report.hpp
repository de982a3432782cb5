#pragma once

// What a report says, before anything is inferred.

#include "persona/model/profile.hpp"
#include "recorder/import/pasted_text.hpp"

namespace clpersona::recorder {

enum class ReportForm : std::uint8_t { human, raw, json, amd };

struct ReportedDevice {
  ReportForm form = ReportForm::human;
  persona::Answers info;
  std::optional<std::uint64_t> kernel_multiple;  ///< of the kernel that clinfo builds
  std::string kernel_failure;                    ///< the error that clinfo printed instead
  std::vector<std::string> hinted_extensions;    ///< named beside other answers
  std::vector<Line> unread;

  /// Every form prints the extensions last.
  bool is_complete() const { return info.listed.contains(CL_DEVICE_EXTENSIONS); }
};

struct ReportedPlatform {
  persona::Answers info;
  std::optional<std::uint64_t> device_count;
  std::vector<ReportedDevice> devices;
};

struct Report {
  std::size_t first_line = 0;
  std::optional<std::uint64_t> platform_count;
  std::vector<ReportedPlatform> platforms;
};

/// clinfo's human and raw forms, and AMD's clinfo.
std::vector<Report> read_text_reports(const std::vector<Line>& lines);

/// clinfo --json.
std::vector<Report> read_json_reports(const std::vector<Line>& lines);

}  // namespace clpersona::recorder
