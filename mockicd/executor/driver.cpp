#include "mockicd/executor/driver.hpp"

#include <array>

#include "persona/spec/symbols.hpp"
#include "support/error.hpp"
#include "support/opencl/executors.hpp"
#include "support/os/environment.hpp"
#include "support/os/files.hpp"
#include "support/os/signals.hpp"
#include "support/os/threads.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd::executor {
namespace {

std::vector<DriverPlatform> executor_platforms(const std::string& executor) {
  for (const auto& [name, value] : executor_variables) os::set_default_environment(name, value);
  try {
    return load_executor(executor);
  } catch (const Error& error) {
    cannot_model("no-executor", CL_OUT_OF_RESOURCES, "CLPERSONA_EXECUTE: {}", error.what());
  }
}

}  // namespace

Driver::Driver(const std::string& executor, bool after_fork) {
  std::uint64_t max_units = 0;
  cl_device_id chosen = nullptr;
  const DriverPlatform platform = executor_platforms(executor).front();
  cl = platform.cl;
  name = text_answer(cl.clGetPlatformInfo, platform.handle, CL_PLATFORM_NAME);
  if (waits_for_linker(name) && os::ignores_child_processes()) {
    cannot_model(
        "ignored-sigchld", CL_OUT_OF_RESOURCES,
        "this process ignores SIGCHLD, and the executor, {}, aborts when it cannot wait for its "
        "linker; --execute=oclgrind needs none, nor does --execute without a value",
        name);
  }
  std::array<cl_device_id, 16> devices{};
  cl.clGetDeviceIDs(platform.handle, CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), nullptr);
  for (cl_device_id candidate : devices) {
    if (candidate == nullptr) break;
    device = candidate;
    const std::uint64_t units = number(CL_DEVICE_MAX_COMPUTE_UNITS);
    if (after_fork ? units == 1 && chosen == nullptr : units >= max_units) chosen = candidate;
    max_units = std::max(max_units, units);
  }
  if (chosen == nullptr) {
    cannot_model("no-executor-device", CL_OUT_OF_RESOURCES, "the executor, {}, has no device{}",
                 name,
                 after_fork ? " that works in a process forked after a launch; --execute without a "
                              "value has no such limit"
                 : name == "rusticl" ? "; set RUSTICL_ENABLE=llvmpipe"
                                     : "");
  }
  device = chosen;
  const auto listed = split(text_answer(cl.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS));
  extensions_ = {listed.begin(), listed.end()};
  cl_int code = CL_SUCCESS;
  const auto create_context = [&] {
    context = cl.clCreateContext(nullptr, 1, &device, nullptr, nullptr, &code);
  };
  if (name == "Oclgrind") {
    oclgrind_log.emplace(create_context);
  } else {
    create_context();
  }
  check(code, "create a context");
  queue = cl.clCreateCommandQueue(context, device, 0, &code);
  check(code, "create a command-queue");
}

std::uint64_t Driver::number(cl_device_info id) const {
  std::array<std::uint64_t, 16> value{};
  const cl_int code = cl.clGetDeviceInfo(device, id, sizeof value, value.data(), nullptr);
  return code == CL_SUCCESS ? value[0] : 0;
}

std::string Driver::quietly(const std::function<void()>& call) const {
  // These two are known to print, and to need no open file or new thread for it.
  if (!oclgrind_log && !waits_for_linker(name)) {
    call();
    return {};
  }
  const std::string text = os::capture_standard_error(call);
  if (std::string cause = oclgrind_fatal_error(text); !cause.empty()) return cause;
  // The rest is output that the user asked for, as with POCL_DEBUG.
  for (const std::string& line : split(text, "\n")) {
    if (!line.ends_with(" generated.")) os::write_standard_error(line + '\n');
  }
  return {};
}

void Driver::check(cl_int code, std::string_view step) const {
  if (code == CL_SUCCESS) return;
  cannot_run("executor-error", Remedy::engine,
             format("the executor, {}, cannot {}: {}", name, step, persona::error_name(code)));
}

}  // namespace clpersona::mockicd::executor
