#include "recorder/capture/application.hpp"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "persona/catalogue/catalogue.hpp"
#include "persona/json/program_json.hpp"
#include "recorder/capture/capture_format.hpp"
#include "support/opencl/icd.hpp"
#include "support/os/environment.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"

namespace clpersona::recorder {
namespace {

std::string prepend_to_list(const std::string& item, const char* variable) {
  const std::string others = os::environment(variable);
  return others.empty() ? item : item + ":" + others;
}

auto time_and_size(const std::string& path) {
  std::error_code missing;
  return std::pair(std::filesystem::last_write_time(path, missing),
                   std::filesystem::file_size(path, missing));
}

/// Reads the layer's files into a profile.
class CaptureReader {
 public:
  CaptureReader(std::string folder, persona::Profile& profile, const std::string& output,
                ResultsCache& earlier_results)
      : folder_(std::move(folder)),
        profile_(profile),
        earlier_results_(earlier_results),
        stem_(std::filesystem::path(output).replace_extension()) {}

  void add_programs() {
    for (const std::string& path : os::folder_entries(folder_)) {
      // A name with an extension is a temporary file that a crash left behind.
      if (!path.starts_with(folder_ + "/program-") ||
          path.find('.', folder_.size()) != std::string::npos)
        continue;
      const Json document = parse_json_object(os::read_file(path, SIZE_MAX));
      const persona::Node node(document);
      persona::RecordedPrograms one;
      persona::read_program(node.at("program"), one);
      ++captured.programs;
      captured.kernels += one.begin()->second.kernels.size();
      for (persona::Device* device : devices(node)) add_program(*one.begin(), *device);
    }
  }

  void add_events() {
    const std::string path = folder_ + "/events";
    std::string text = os::is_regular_file(path) ? os::read_file(path, SIZE_MAX) : "";
    text.resize(text.rfind('\n') + 1);
    for (const std::string& line : split(text, "\n")) {
      const Json document = parse_json_object(line);
      const persona::Node node(document);
      if (const auto note = node.find("note")) {
        if (std::ranges::count(captured.notes, note->text()) == 0)
          captured.notes.push_back(note->text());
      } else if (node.find("refused")) {
        add_refusal(node);
      } else {
        add_launch(node);
      }
    }
    for (auto& [key, seen] : outcomes_) {
      auto& all = seen.second;
      if (std::ranges::count(all, all.front()) == std::ssize(all)) all.resize(1);
      captured.results[key.first].launches[key.second] = std::move(all);
    }
  }

  CapturedData captured;

 private:
  std::vector<persona::Device*> devices(const persona::Node& event) const {
    const std::string& identity = event.at("device").text();
    std::vector<persona::Device*> found;
    for (persona::Platform& platform : profile_.platforms) {
      for (persona::Device& device : platform.devices) {
        if (device_identity(device.info.text(CL_DEVICE_NAME),
                            device.info.text(CL_DRIVER_VERSION)) == identity) {
          found.push_back(&device);
        }
      }
    }
    if (found.empty())
      fail("the command used {}, which is not in the profile; record to a new file", identity);
    return found;
  }

  static persona::RecordedKernel* kernel_named(persona::RecordedProgram& program,
                                               std::string_view name) {
    const auto found = std::ranges::find_if(
        program.kernels,
        [&](const persona::RecordedKernel& kernel) { return kernel.signature.name == name; });
    return found != program.kernels.end() ? &*found : nullptr;
  }

  /// Keeps the refused launches that earlier runs recorded.
  static void add_program(std::pair<std::string, persona::RecordedProgram> entry,
                          persona::Device& device) {
    persona::RecordedProgram& kept = device.programs[entry.first];
    for (persona::RecordedKernel& kernel : entry.second.kernels) {
      if (const auto* earlier = kernel_named(kept, kernel.signature.name))
        kernel.refused = earlier->refused;
    }
    kept = std::move(entry.second);
  }

  void add_refusal(const persona::Node& event) {
    const persona::RefusedLaunch launch = persona::read_refused_launch(event.at("refused"));
    ++captured.refusals;
    for (persona::Device* device : devices(event)) {
      const auto program = device->programs.find(event.at("key").text());
      if (program == device->programs.end()) continue;
      persona::RecordedKernel* kernel = kernel_named(program->second, event.at("kernel").text());
      if (kernel != nullptr && std::ranges::count(kernel->refused, launch) == 0)
        kernel->refused.push_back(launch);
    }
  }

  /// The first of NAME.results, NAME-2.results and so on that no device uses.
  std::string unused_results_path() const {
    std::set<std::string> taken;
    for (const persona::Platform& platform : profile_.platforms) {
      for (const persona::Device& device : platform.devices)
        taken.insert(std::filesystem::path(device.results).lexically_normal());
    }
    std::string path = stem_ + ".results";
    for (int number = 2; taken.contains(path); ++number)
      path = format("{}-{}.results", stem_, number);
    return path;
  }

  /// Each device identity has its own file, so that no device replays another's results.
  const std::string& results_path(const persona::Node& event) {
    const std::vector<persona::Device*> identical = devices(event);
    const std::string previous_path = identical.front()->results;
    if (!captured.results.contains(previous_path)) {
      for (persona::Device* device : identical) device->results.clear();
      const std::string path = unused_results_path();
      captured.results[path] =
          previous_path.empty() ? persona::Results() : earlier_results_.take(previous_path);
      for (persona::Device* device : identical) device->results = path;
    }
    return identical.front()->results;
  }

  /// Replay counts identical launches per process, so only the first process to make one is kept.
  void add_launch(const persona::Node& event) {
    const std::string& path = results_path(event);
    auto [key, outcomes] = persona::read_launch(event.at("launch"));
    ++captured.launches;
    for (const persona::Write& write : outcomes.front()) {
      std::string& frame = captured.results[path].chunks[write.chunk];
      if (frame.empty()) frame = os::read_file(folder_ + "/chunk-" + write.chunk, SIZE_MAX);
    }
    const std::uint64_t process = event.at("process").number(UINT64_MAX);
    auto& [first_process, all] = outcomes_[{path, key}];
    if (all.empty()) first_process = process;
    if (first_process == process) all.push_back(std::move(outcomes.front()));
  }

  std::string folder_;
  persona::Profile& profile_;
  ResultsCache& earlier_results_;
  std::string stem_;
  std::map<std::pair<std::string, persona::LaunchKey>,
           std::pair<std::uint64_t, std::vector<persona::Writes>>>
      outcomes_;
};

}  // namespace

void ResultsCache::load(const persona::Profile& profile) {
  for (const persona::Platform& platform : profile.platforms) {
    for (const persona::Device& device : platform.devices) {
      const std::string& path = device.results;
      if (path.empty() || entries_.contains(path)) continue;
      entries_[path] = {time_and_size(path), persona::load_results(path)};
    }
  }
}

persona::Results ResultsCache::take(const std::string& path) {
  auto entry = entries_.extract(path);
  const bool is_current = entry && entry.mapped().time_and_size == time_and_size(path);
  return is_current ? std::move(entry.mapped().results) : persona::load_results(path);
}

os::EnvironmentChanges Capture::variables(const std::vector<std::string>& icds,
                                          bool with_results) const {
  const std::string layer = persona::installed_path(CLPERSONA_LAYER_PATH);
  if (!os::is_regular_file(layer)) fail("{} is missing from this installation", layer);
  const std::string folder = os::absolute_path(folder_.path());
  os::make_directories(folder + "/cache");
  os::EnvironmentChanges changes{
      {capture_variable, folder},
      {capture_results_variable, with_results ? std::optional("1") : std::nullopt},
      // ocl-icd passes only the first layer on to child processes.
      {"OPENCL_LAYERS", prepend_to_list(layer, "OPENCL_LAYERS")},
      // With empty caches, applications build from source and drivers write complete logs.
      {"XDG_CACHE_HOME", folder + "/cache"},
      {"OPENCV_OPENCL_CACHE_DIR", std::nullopt},
      {"CUDA_CACHE_DISABLE", "1"},
  };
  // A loader without layer support loads the layer as a driver; see layer/entry.cpp.
  const std::vector<std::string> drivers = icds.empty() ? installed_icds() : icds;
  os::write_file(folder + "/drivers", join(drivers, "\n"));
  // CUDA's loader truncates this variable in place at its first colon, so we never extend it.
  const bool has_own_list = icds.empty() && !os::environment("OCL_ICD_FILENAMES").empty();
  if (!has_own_list) changes["OCL_ICD_FILENAMES"] = layer;
  if (!has_own_list && icds.empty()) return changes;

  const std::string vendors = folder + "/vendors/";
  os::make_directories(vendors);
  if (has_own_list) os::write_file(vendors + "layer.icd", layer + '\n');
  for (std::size_t index = 0; index < drivers.size(); ++index) {
    if (has_own_list && !drivers[index].ends_with(".icd")) continue;
    os::write_file(format("{}{}.icd", vendors, index), library_named_by(drivers[index]) + '\n');
  }
  changes["OCL_ICD_VENDORS"] = vendors;
  return changes;
}

CapturedData Capture::add_to(persona::Profile& profile, const std::string& output,
                             ResultsCache& earlier_results) const {
  CaptureReader reader(folder_.path(), profile, output, earlier_results);
  reader.add_programs();
  reader.add_events();
  return std::move(reader.captured);
}

}  // namespace clpersona::recorder
