#include "recorder/record.hpp"

#include <iostream>
#include <memory>

#include "persona/profile_file.hpp"
#include "support/error.hpp"
#include "support/host.hpp"
#include "support/os.hpp"
#include "support/text.hpp"
#include "tools/command.hpp"

namespace clpersona::tools {
namespace {

struct RecordArguments {
  std::string output;
  std::string name;
  std::string description;
  unsigned time_limit = 10;
  recorder::Settings settings;
};

/// One line on a terminal's standard error, which is gone when the recording ends.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { show(""); }

  void show(std::string_view activity) const {
    if (columns_ == 0) return;
    os::write_standard_error(format("\r{}\x1B[K", activity.substr(0, columns_ - 1)));
  }

 private:
  std::size_t columns_ = os::error_terminal_columns();
};

persona::Profile record_with_progress(recorder::Settings settings) {
  const ProgressLine line;
  settings.show_progress = [&](std::string_view activity) { line.show(activity); };
  return recorder::record_machine(std::move(settings));
}

std::string answer_counts(const persona::Answers& answers) {
  std::size_t given = 0;
  std::size_t lost = answers.others.loss != persona::Loss::none ? 1 : 0;
  for (const auto& [id, answer] : answers.listed) {
    if (answer.ok()) ++given;
    if (answer.loss != persona::Loss::none) ++lost;
  }
  return format("{} answers", given) +
         (lost != 0 ? format(", {} lost to a crash or hang", lost) : "");
}

std::string recording_summary(const persona::Profile& profile) {
  std::string lines;
  for (const persona::Platform& platform : profile.platforms) {
    lines += format("{}: {}{}\n", platform.info.text(CL_PLATFORM_NAME),
                    answer_counts(platform.info), platform.devices.empty() ? ", no device" : "");
    for (const persona::Device& device : platform.devices) {
      lines += format("  {}: {}, {} facts of conduct, {} of its compiler\n",
                      device.info.text(CL_DEVICE_NAME), answer_counts(device.info),
                      device.conduct.entries.size(), device.compiler.entries.size());
    }
  }
  for (const std::string& note : profile.origin.notes) lines += "note: " + note + '\n';
  return printable(lines);
}

int run_record(RecordArguments arguments) {
  const bool to_file = !arguments.output.empty() && arguments.output != "-";
  if (arguments.time_limit == 0) fail("--time-limit must be at least 1");
  if (arguments.settings.quick && arguments.settings.fill_memory) {
    fail("--fill-memory adds probes, and --quick runs none: give one of them");
  }
  if (to_file) os::check_writable(arguments.output);
  arguments.settings.time_limit = std::chrono::seconds(arguments.time_limit);

  persona::Profile profile = record_with_progress(arguments.settings);
  profile.name = arguments.name;
  profile.description = arguments.description;
  const std::string text = persona::profile_text(profile);
  if (to_file) {
    os::write_file(arguments.output, text);
  } else {
    std::cout << text;
  }
  os::write_standard_error(recording_summary(profile));
  return 0;
}

}  // namespace

Command record_command() {
  const auto arguments = std::make_shared<RecordArguments>();
  recorder::Settings& settings = arguments->settings;
  return {
      .name = "record",
      .summary = "Record this machine's OpenCL drivers as a profile",
      .examples = {"clpersona record -o lab.json", "clpersona record --quick -o lab.json",
                   "clpersona record --icd libnvidia-opencl.so.1 --fill-memory -o card.json"},
      .options = {{"-o,--output", &arguments->output, "Write here, not to standard output", "FILE"},
                  {"--icd", &settings.icds,
                   "Record this library or .icd file, without the loader; may be repeated",
                   "LIBRARY"},
                  {"--name", &arguments->name, "The persona's name (default: its file's)", "NAME"},
                  {"--description", &arguments->description, "One line about it", "TEXT"},
                  {"--keep-ids", &settings.keep_ids, "Keep real UUIDs, LUIDs and PCI addresses"},
                  {"--quick", &settings.quick, "Ask the queries only; run no probes"},
                  {"--fill-memory", &settings.fill_memory,
                   "Also run the probes that use up the device's memory"},
                  {"--simulated", &settings.simulated,
                   "The driver runs without its hardware: say so, and skip probes that need it"},
                  {"--time-limit", &arguments->time_limit,
                   "After this long a query or probe counts as hung (default: 10)", "SECONDS"}},
      .run = [arguments] { return run_record(*arguments); }};
}

}  // namespace clpersona::tools
