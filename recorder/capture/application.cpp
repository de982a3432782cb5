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

std::string put_first(const std::string& item, const char* variable) {
  const std::string others = os::environment(variable);
  return others.empty() ? item : item + ":" + others;
}

class Harvesting {
 public:
  Harvesting(std::string folder, persona::Profile& profile, const std::string& output)
      : folder_(std::move(folder)),
        profile_(profile),
        stem_(std::filesystem::path(output).replace_extension()) {}

  void add_programs() {
    for (const std::string& path : os::folder_entries(folder_)) {
      // A write that a crash cut short has a longer name.
      if (!path.starts_with(folder_ + "/program-") ||
          path.find('.', folder_.size()) != std::string::npos)
        continue;
      const Json document = parse_json_object(os::read_file(path, SIZE_MAX));
      const persona::Node node(document);
      persona::RecordedPrograms one;
      persona::read_program(node.at("program"), one);
      ++harvest.programs;
      harvest.kernels += one.begin()->second.kernels.size();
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
        if (std::ranges::count(harvest.notes, note->text()) == 0)
          harvest.notes.push_back(note->text());
      } else if (node.find("refused")) {
        add_refusal(node);
      } else {
        add_launch(node);
      }
    }
    for (auto& [key, seen] : outcomes_) {
      auto& all = seen.second;
      if (std::ranges::count(all, all.front()) == std::ssize(all)) all.resize(1);
      harvest.results[key.first].launches[key.second] = std::move(all);
    }
  }

  Harvest harvest;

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
      fail("the command used {}, which the profile lacks: record to a new file", identity);
    return found;
  }

  static persona::RecordedKernel* kernel_named(persona::RecordedProgram& program,
                                               std::string_view name) {
    const auto found = std::ranges::find_if(
        program.kernels,
        [&](const persona::RecordedKernel& kernel) { return kernel.signature.name == name; });
    return found != program.kernels.end() ? &*found : nullptr;
  }

  /// The launches that earlier runs saw refused stay.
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
    ++harvest.refusals;
    for (persona::Device* device : devices(event)) {
      const auto program = device->programs.find(event.at("key").text());
      if (program == device->programs.end()) continue;
      persona::RecordedKernel* kernel = kernel_named(program->second, event.at("kernel").text());
      if (kernel != nullptr && std::ranges::count(kernel->refused, launch) == 0)
        kernel->refused.push_back(launch);
    }
  }

  /// The first of NAME.results, NAME-2.results and so on that no device names.
  std::string free_results_path() const {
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

  /// Each kind of device has a file of its own, so that none answers with another's results.
  const std::string& results_path(const persona::Node& event) {
    const std::vector<persona::Device*> alike = devices(event);
    const std::string former = alike.front()->results;
    if (!harvest.results.contains(former)) {
      for (persona::Device* device : alike) device->results.clear();
      const std::string path = free_results_path();
      harvest.results[path] = former.empty() ? persona::Results() : persona::load_results(former);
      for (persona::Device* device : alike) device->results = path;
    }
    return alike.front()->results;
  }

  /// Replay counts equal launches within one process, so those of one process are kept.
  void add_launch(const persona::Node& event) {
    const std::string& path = results_path(event);
    auto [key, outcomes] = persona::read_launch(event.at("launch"));
    ++harvest.launches;
    for (const persona::Write& write : outcomes.front()) {
      std::string& frame = harvest.results[path].chunks[write.chunk];
      if (frame.empty()) frame = os::read_file(folder_ + "/chunk-" + write.chunk, SIZE_MAX);
    }
    const std::uint64_t process = event.at("process").number(UINT64_MAX);
    auto& [owner, all] = outcomes_[{path, key}];
    if (all.empty()) owner = process;
    if (owner == process) all.push_back(std::move(outcomes.front()));
  }

  std::string folder_;
  persona::Profile& profile_;
  std::string stem_;
  std::map<std::pair<std::string, persona::LaunchKey>,
           std::pair<std::uint64_t, std::vector<persona::Writes>>>
      outcomes_;
};

}  // namespace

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
      {"OPENCL_LAYERS", put_first(layer, "OPENCL_LAYERS")},
      // With cold caches applications build from source, and drivers write whole logs.
      {"XDG_CACHE_HOME", folder + "/cache"},
      {"OPENCV_OPENCL_CACHE_DIR", std::nullopt},
      {"CUDA_CACHE_DISABLE", "1"},
  };
  // A loader without layers takes the layer as one more driver; see layer/entry.cpp.
  const std::vector<std::string> drivers = icds.empty() ? installed_icds() : icds;
  os::write_file(folder + "/drivers", join(drivers, "\n"));
  // CUDA's loader cuts this list at its first colon in the live environment, so we join no list.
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

Harvest Capture::add_to(persona::Profile& profile, const std::string& output) const {
  Harvesting harvesting(folder_.path(), profile, output);
  harvesting.add_programs();
  harvesting.add_events();
  return std::move(harvesting.harvest);
}

}  // namespace clpersona::recorder
