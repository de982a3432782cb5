#include "mockicd/executor/engine_executor.hpp"

#include <atomic>
#include <chrono>

#include "mockicd/compiler/failure.hpp"
#include "mockicd/compiler/frontend/compile.hpp"
#include "mockicd/core/queue.hpp"
#include "mockicd/engine/engine.hpp"
#include "mockicd/executor/engine_arguments.hpp"
#include "mockicd/executor/kernel_findings.hpp"
#include "mockicd/executor/open_results.hpp"
#include "mockicd/observe/journal.hpp"
#include "mockicd/program/kernel_answers.hpp"
#include "persona/conduct/defects.hpp"
#include "support/os/files.hpp"
#include "support/os/host.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd::executor {
namespace {

constexpr std::uint64_t max_engine_threads = 1024;
/// Applications such as hashcat enlarge their launches until the profiling times grow. If those
/// did not follow the work, they would ask for as much as the real device can do.
constexpr cl_ulong nanoseconds_per_step = 8;

/// What neither a driver runs for us nor a recording replays, and the faults of a program.
constexpr std::string_view unrecordable_features =
    "__read_pipe*|__write_pipe*|__get_pipe*|__reserve_*|__commit_*|__enqueue_kernel*|__get_kernel_*"
    "|get_default_queue|ndrange_*|enqueue_marker|create_user_event|work-group-count|missing-"
    "arguments|mismatched-call";
/// What only the real device runs.
constexpr std::string_view hardware_features =
    "llvm.nvvm.*|llvm.amdgcn.*|__nvvm_*|__builtin_amdgcn_*|amd_*|ds_swizzle|dpp-control|wave-size|"
    "inactive-lane-read|recursion-depth|work-group-size|sub-group-size|yuv-*";

/// Ends a launch after Ctrl-C. A program such as Python acts on a signal only once our call has
/// returned. One that winds down by itself gets a moment in which its launch can finish.
class InterruptionWatch {
 public:
  /// Any thread may call it.
  bool should_stop() {
    if (journal_.interruptions() == earlier_interruptions_) return false;
    Clock::time_point deadline = Clock::time_point::max();
    deadline_.compare_exchange_strong(deadline, Clock::now() + std::chrono::seconds(1));
    return Clock::now() >= deadline;
  }

 private:
  using Clock = std::chrono::steady_clock;

  const Journal& journal_ = journal();
  const std::uint64_t earlier_interruptions_ = journal_.interruptions();
  std::atomic<Clock::time_point> deadline_ = Clock::time_point::max();
};

bool rounds_floats_toward_zero(const Device& device) {
  const std::uint64_t modes = device.number(CL_DEVICE_SINGLE_FP_CONFIG);
  return (modes & (CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO)) == CL_FP_ROUND_TO_ZERO;
}

std::unique_ptr<engine::Program> new_program(const KernelOnDevice& kernel) {
  const compiler::Target& target = kernel.device.target();
  const compiler::Units& units = kernel.build->binary.units;
  const engine::Settings settings{
      .pointer_size = static_cast<std::uint32_t>(target.pointer_size),
      .is_strict = kernel.device.strict,
      .open_results = open_results_of(kernel.device.profile, units),
      .rounds_floats_toward_zero = rounds_floats_toward_zero(kernel.device)};
  std::unique_ptr<engine::Program> program;
  try {
    Call::unlocked([&] {
      std::vector<std::shared_ptr<const engine::code::Module>> modules;
      for (const auto& unit : units) {
        modules.push_back(as_device_optimises(kernel.device.profile, *unit,
                                              compiler::lowered_code(target, *unit)));
      }
      program = std::make_unique<engine::Program>(std::move(modules), settings);
    });
  } catch (const compiler::Failure& failure) {
    cannot_prepare(kernel.built.name(), failure);
  }
  return program;
}

engine::Launch without_arguments(const Launch& launch) {
  const KernelOnDevice& kernel = launch.kernel;
  engine::Launch result{
      .dimensions = launch.range.dimensions,
      .sub_group_size = static_cast<std::uint32_t>(kernel_sub_group_size(kernel))};
  std::ranges::copy(launch.range.offset, result.offset.begin());
  std::ranges::copy(launch.range.global, result.global_size.begin());
  std::ranges::copy(local_size_of(launch.range, kernel), result.local_size.begin());
  const std::uint64_t asked = launch.context().printf_buffer_size;
  const std::uint64_t size =
      asked != 0 ? asked : kernel.device.number(CL_DEVICE_PRINTF_BUFFER_SIZE);
  if (size != 0) result.printf_buffer_size = size;
  return result;
}

void print_output(const Context& context, const std::string& output) {
  if (context.printf_callback == nullptr) {
    return Call::unlocked([&] { os::write_standard_output(output); });
  }
  Call::call_application([&, print = context.printf_callback, data = context.notify_data] {
    print(output.c_str(), output.size(), 1, data);  // 1 says that no more is to come
  });
}

Remedy remedy_for(const std::string& feature, const KernelOnDevice& kernel) {
  const auto is_one_of = [&](std::string_view patterns) {
    return persona::fits_pattern(patterns, feature);
  };
  if (is_one_of(unrecordable_features)) return Remedy::none;
  const bool suits_driver = !kernel.built.code.uses_assembly && !is_one_of(hardware_features) &&
                            kernel.device.target().pointer_size == sizeof(void*);
  return suits_driver ? Remedy::driver : Remedy::recording;
}

std::vector<KernelFinding> findings_of(const engine::Outcome& outcome) {
  std::vector<KernelFinding> findings;
  findings.reserve(outcome.findings.size());
  for (const engine::Finding& each : outcome.findings) {
    findings.push_back(
        {engine::name_of(each.problem), each.file, each.line, each.global_id, each.message});
  }
  return findings;
}

}  // namespace

EngineExecutor::EngineExecutor() : threads_setting_(os::environment("CLPERSONA_THREADS")) {}

void EngineExecutor::before_fork() { engine::translation_mutex().lock(); }
void EngineExecutor::after_fork_in_parent() { engine::translation_mutex().unlock(); }
void EngineExecutor::after_fork_in_child() { engine::translation_mutex().unlock(); }

unsigned EngineExecutor::thread_count() const {
  if (threads_setting_.empty()) return os::available_processors();
  const std::uint64_t count = parse_unsigned(threads_setting_).value_or(0);
  if (count == 0 || count > max_engine_threads) {
    cannot_model("CLPERSONA_THREADS", CL_OUT_OF_RESOURCES,
                 "CLPERSONA_THREADS (\"{}\") is not a number from 1 to {}", threads_setting_,
                 max_engine_threads);
  }
  return static_cast<unsigned>(count);
}

engine::Program& EngineExecutor::program_of(const KernelOnDevice& kernel) {
  auto& program = state_of<std::unique_ptr<engine::Program>>(*kernel.build);
  if (program) return *program;
  std::unique_ptr<engine::Program> made = new_program(kernel);
  if (!program) program = std::move(made);  // another thread may have been faster
  return *program;
}

bool EngineExecutor::run(const Launch& launch, std::span<const Operand> operands,
                         bool /*has_fallback*/) {
  const std::string& name = launch.kernel.built.name();
  if (launch.kernel.built.is_built_in) cannot_run_built_in(name);
  if (const auto& missing = launch.kernel.built.code.undefined_variables; !missing.empty())
    cannot_run("undefined-variable", Remedy::none,
               format("kernel {} uses {}, which is not defined", name, *missing.begin()));
  InterruptionWatch watch;
  engine::Program& program = program_of(launch.kernel);
  engine::Launch work = without_arguments(launch);
  const SharedAllocations kept_alive = add_arguments(work, launch, operands);
  work.page_size = faulting_page_size(launch.kernel.device);
  work.threads = thread_count();
  work.should_stop = [&watch] { return watch.should_stop(); };

  engine::Outcome outcome;
  Call::unlocked([&] { outcome = program.run(name, work); });
  if (!outcome.output.empty()) print_output(launch.context(), outcome.output);
  report_kernel_findings(launch, findings_of(outcome));
  spend_time(launch.kernel.device, outcome.steps * nanoseconds_per_step);
  if (outcome.unmodelled.empty()) return true;
  if (watch.should_stop())
    cannot_model("interrupted", CL_OUT_OF_RESOURCES,
                 "kernel {} was stopped, because the run was interrupted", name);
  cannot_run(outcome.missing_feature, remedy_for(outcome.missing_feature, launch.kernel),
             format("kernel {}: {}", name, outcome.unmodelled));
}

}  // namespace clpersona::mockicd::executor
