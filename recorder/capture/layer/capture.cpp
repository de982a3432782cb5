#include "recorder/capture/layer/capture.hpp"

#include <nlohmann/json.hpp>

#include "persona/json/program_json.hpp"
#include "recorder/capture/capture_format.hpp"
#include "recorder/capture/layer/hooks.hpp"
#include "support/compression.hpp"
#include "support/hash.hpp"
#include "support/opencl/icd.hpp"
#include "support/os/environment.hpp"
#include "support/os/files.hpp"
#include "support/os/processes.hpp"
#include "support/text.hpp"

namespace clpersona::recorder::layer {
namespace {

std::string capture_path(std::string_view kind, std::string_view content) {
  return format("{}/{}-{}", capture_folder(), kind, to_hex(hash_bytes(content)));
}

constinit std::mutex tables_mutex;

__attribute__((constructor)) void guard_tables_across_forks() {
  os::around_fork([] { tables_mutex.lock(); }, [] { tables_mutex.unlock(); },
                  [] { tables_mutex.unlock(); });
}

}  // namespace

const std::string& capture_folder() {
  static const auto& folder = *new std::string(os::environment(capture_variable));
  return folder;
}

bool captures_results() {
  static const bool wanted = !os::environment(capture_results_variable).empty();
  return wanted;
}

std::mutex& tables_lock() { return tables_mutex; }

void contain_errors(const std::function<void()>& work) noexcept {
  try {
    try {
      work();
    } catch (const std::exception& error) {
      os::write_standard_error(format("clpersona: not recorded: {}\n", printable(error.what())));
      capture_note(error.what());
    }
  } catch (...) {
    // The folder is full or gone. The failure is already on standard error.
  }
}

void capture_note(std::string_view text) { capture_event({{"note", text}}); }

void capture_event(const OrderedJson& event) {
  os::append_to_file(capture_folder() + "/events", json_line(event) + '\n');
}

std::string identity_of(cl_device_id device) {
  const auto get_info = next_dispatch(device).clGetDeviceInfo;
  return device_identity(text_answer(get_info, device, CL_DEVICE_NAME),
                         text_answer(get_info, device, CL_DRIVER_VERSION));
}

void capture_program(const std::string& device, const std::string& key,
                     const persona::RecordedProgram& program) {
  os::write_file(capture_path("program", device + key),
                 json_line({{"device", device}, {"program", persona::program_json(key, program)}}));
}

std::shared_ptr<const persona::RecordedProgram> captured_program(const std::string& device,
                                                                 const std::string& key) {
  static auto& known = *new std::map<std::string, std::shared_ptr<const persona::RecordedProgram>>;
  const std::string path = capture_path("program", device + key);
  const std::scoped_lock lock(tables_lock());
  auto& program = known[path];
  if (program || !os::is_regular_file(path)) return program;
  const Json document = parse_json_object(os::read_file(path, SIZE_MAX));
  persona::RecordedPrograms one;
  persona::read_program(persona::Node(document).at("program"), one);
  return program = std::make_shared<persona::RecordedProgram>(std::move(one.at(key)));
}

void capture_binary(std::string_view bytes, const std::string& key) {
  os::write_file(capture_path("binary", bytes), key);
}

std::string key_of_binary(std::string_view bytes) {
  const std::string path = capture_path("binary", bytes);
  return os::is_regular_file(path) ? os::read_file(path, SIZE_MAX) : "";
}

std::string capture_chunk(std::string_view content) {
  const std::string path = capture_path("chunk", content);
  if (!os::is_regular_file(path)) os::write_file(path, compress(content));
  return path.substr(path.rfind('-') + 1);
}

}  // namespace clpersona::recorder::layer
