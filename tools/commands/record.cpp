#include "recorder/record.hpp"

#include <filesystem>
#include <iostream>
#include <memory>

#include "persona/catalogue/profile_loader.hpp"
#include "persona/json/profile_writer.hpp"
#include "recorder/capture/application.hpp"
#include "support/error.hpp"
#include "support/os/files.hpp"
#include "support/os/host.hpp"
#include "support/os/interruption.hpp"
#include "support/text.hpp"
#include "tools/common/command.hpp"

namespace clpersona::tools {
namespace {

struct RecordArguments {
  std::string output;
  std::string name;
  std::string description;
  unsigned time_limit = 10;
  recorder::Settings settings;
  bool results = false;
  std::vector<std::string> command;
};

/// A status line on standard error, if that is a terminal. It is erased when the recording ends.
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

persona::Profile record_with_progress(const recorder::Settings& settings) {
  const ProgressLine line;
  return recorder::record_machine(settings,
                                  [&](std::string_view activity) { line.show(activity); });
}

std::string answer_counts(const persona::Answers& answers) {
  std::size_t answered = 0;
  std::size_t lost = answers.others.driver_failure != persona::DriverFailure::none ? 1 : 0;
  for (const auto& [id, answer] : answers.listed) {
    if (answer.ok()) ++answered;
    if (answer.driver_failure != persona::DriverFailure::none) ++lost;
  }
  return format("{} answers", answered) +
         (lost != 0 ? format(", {} lost to a crash or hang", lost) : "");
}

std::string recording_summary(const persona::Profile& profile) {
  std::string lines;
  for (const persona::Platform& platform : profile.platforms) {
    lines += format("{}: {}{}\n", platform.info.text(CL_PLATFORM_NAME),
                    answer_counts(platform.info), platform.devices.empty() ? ", no device" : "");
    for (const persona::Device& device : platform.devices) {
      lines += format("  {}: {}, {} conduct facts, {} compiler facts\n",
                      device.info.text(CL_DEVICE_NAME), answer_counts(device.info),
                      device.conduct.entries.size(), device.compiler.entries.size());
    }
  }
  for (const std::string& note : profile.origin.notes) lines += "note: " + note + '\n';
  return printable(lines);
}

void apply_name_and_description(const RecordArguments& arguments, persona::Profile& profile) {
  if (!arguments.name.empty()) profile.name = arguments.name;
  if (!arguments.description.empty()) profile.description = arguments.description;
}

bool has_content(const std::string& path) {
  return os::is_regular_file(path) && std::filesystem::file_size(path) != 0;
}

void write_recording(persona::Profile profile, const recorder::CapturedData& captured,
                     const std::filesystem::path& output) {
  for (persona::Platform& platform : profile.platforms) {
    for (persona::Device& device : platform.devices) {
      device.results = std::filesystem::path(device.results)
                           .lexically_normal()
                           .lexically_relative(output.parent_path());
    }
  }
  const std::string text = persona::profile_text(profile);
  if (text.size() > persona::max_profile_bytes) {
    fail("{}: the profile's size ({} bytes) would exceed the limit ({})", output.string(),
         text.size(), byte_size(persona::max_profile_bytes));
  }
  for (const auto& [path, results] : captured.results)
    os::write_file(path, persona::results_bytes(results));
  os::write_file(output, text);
}

/// Extends the output file. The machine is recorded only if that file is missing or empty.
int record_application(const RecordArguments& arguments) {
  const auto output = std::filesystem::absolute(arguments.output).lexically_normal();
  const bool extends_file = has_content(output);
  if (os::find_program(arguments.command[0]).empty())
    fail("{}: command not found", arguments.command[0]);
  persona::Profile profile = extends_file ? persona::load_profile(output.string())
                                          : record_with_progress(arguments.settings);
  recorder::ResultsCache earlier_results;
  if (arguments.results) earlier_results.load(profile);

  os::relay_interruptions();
  const recorder::Capture capture;
  const os::ProcessResult ending =
      os::run_process({.arguments = arguments.command,
                       .environment = capture.variables(arguments.settings.icds, arguments.results),
                       .output = {os::Stream::Kind::inherited},
                       .errors = {os::Stream::Kind::inherited},
                       .foreground = true,
                       .signal_target = &os::relay_slot(0)});
  // Another recording may have added to the file while the command ran.
  const os::FolderLock lock(output.parent_path());
  if (has_content(output)) profile = persona::load_profile(output.string());
  apply_name_and_description(arguments, profile);
  const recorder::CapturedData captured = capture.add_to(profile, output, earlier_results);
  std::string summary = extends_file ? "" : recording_summary(profile);
  for (const std::string& note : captured.notes) summary += printable("note: " + note + '\n');
  os::write_standard_error(summary);
  if (captured.programs == 0) {
    fail("nothing was recorded: {} built no OpenCL program, and ended with {}",
         arguments.command[0], ending.ending());
  }
  write_recording(std::move(profile), captured, output);
  os::write_standard_error(
      format("recorded: {}, {}, refused launches: {}, launches with results: {}\n",
             counted(captured.programs, "program"), counted(captured.kernels, "kernel"),
             captured.refusals, captured.launches));
  if (!ending.succeeded())
    os::write_standard_error(format("the command ended with {}\n", ending.ending()));
  return ending.status;
}

int run_record(RecordArguments arguments) {
  const bool to_file = !arguments.output.empty() && arguments.output != "-";
  if (arguments.time_limit == 0) fail("--time-limit must be at least 1");
  if (arguments.settings.quick && arguments.settings.fill_memory) {
    fail("--fill-memory adds probes, and --quick runs none; use only one of them");
  }
  if (to_file) os::check_can_write_file(arguments.output);
  arguments.settings.time_limit = std::chrono::seconds(arguments.time_limit);
  if (!arguments.command.empty()) {
    if (!to_file) fail("recording a command needs -o FILE");
    return record_application(arguments);
  }
  if (arguments.results) fail("--results needs a command after --");

  persona::Profile profile = record_with_progress(arguments.settings);
  apply_name_and_description(arguments, profile);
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
      .summary = "Record this machine's OpenCL drivers, and optionally an application",
      .examples = {"clpersona record -o lab.json", "clpersona record --quick -o lab.json",
                   "clpersona record --icd libnvidia-opencl.so.1 --fill-memory -o card.json",
                   "clpersona record -o app.json --results -- ./app"},
      .options = {{"-o,--output", &arguments->output,
                   "Write to this file instead of standard output", "FILE"},
                  {"--icd", &settings.icds,
                   "Record this library or .icd file, without the ICD loader; may be repeated",
                   "LIBRARY"},
                  {"--name", &arguments->name, "The persona's name (default: the file's name)",
                   "NAME"},
                  {"--description", &arguments->description,
                   "A one-line description of the persona", "TEXT"},
                  {"--keep-ids", &settings.keep_ids, "Keep real UUIDs, LUIDs and PCI addresses"},
                  {"--quick", &settings.quick, "Record the queries only, and run no probes"},
                  {"--fill-memory", &settings.fill_memory,
                   "Also run the probes that exhaust the device's memory"},
                  {"--simulated", &settings.simulated,
                   "Mark the driver as running without its hardware, and skip probes that need it"},
                  {"--time-limit", &arguments->time_limit,
                   "The time after which a query or probe counts as hung (default: 10)", "SECONDS"},
                  {"--results", &arguments->results,
                   "Also record what the command's kernel launches write"},
                  {"COMMAND", &arguments->command,
                   "An application to run, after --; its programs are recorded too"}},
      .run = [arguments] { return run_record(*arguments); }};
}

}  // namespace clpersona::tools
