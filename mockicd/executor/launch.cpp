#include "mockicd/executor/launch.hpp"

#include "mockicd/executor/driver_executor.hpp"
#include "mockicd/executor/replay.hpp"
#include "mockicd/observe/journal.hpp"
#include "support/os/environment.hpp"

namespace clpersona::mockicd::executor {
namespace {

bool is_executing() {
  static const bool wanted = !os::environment("CLPERSONA_EXECUTE").empty();
  return wanted;
}

void run_stand_in(const StandIn& function, const Launch& launch,
                  std::span<const Operand> operands) {
  NDRange range = launch.range;
  range.local = local_size_of(range, launch.kernel);
  cl_int code = CL_SUCCESS;
  Call::current().unlocked([&] {
    code = function(range, operands.first(launch.kernel.built.code.signature.parameters.size()));
  });
  if (code >= CL_SUCCESS) return;
  throw Rejection{code, format("the stand-in for {} failed", launch.kernel.built.name()),
                  FindingKind::injected};
}

}  // namespace

Launch::Launch(Kernel& kernel_object, const KernelOnDevice& on, const NDRange& initial_range)
    : kernel(on), range(initial_range), program_(kernel_object.program) {
  for (std::size_t index = 0; index < kernel_object.arguments.size(); ++index) {
    const KernelArgument& argument = kernel_object.arguments[index];
    const persona::Parameter& parameter = on.built.code.signature.parameters[index];
    Bound& bound = bound_.emplace_back(Bound{{&parameter, argument.value, argument.local_bytes}});
    if (argument.form == KernelArgument::Form::pointer) {
      bind_pointer(bound, argument.address);
    } else if (parameter.kind != persona::Parameter::Kind::sampler) {
      bound.memory = static_cast<Memory*>(Object::find(argument.address, Kind::memory));
    } else if (const Object* sampler = Object::find(argument.address, Kind::sampler)) {
      bound.operand.sampler = static_cast<const Sampler&>(*sampler);
    } else {
      reject(CL_INVALID_SAMPLER, "kernel {}: the sampler of argument {} is not alive",
             on.built.name(), index);
    }
  }
  for (void* pointer : kernel_object.indirect_pointers)
    bind_pointer(bound_.emplace_back(), pointer);
}

void Launch::bind_pointer(Bound& bound, void* pointer) const {
  auto* start = static_cast<std::byte*>(pointer);
  bound.operand.is_pointer = true;
  bound.operand.bytes = {start, start};
  bound.allocation = find_shared_allocation(*program_->context, pointer);
  if (!bound.allocation) return;
  bound.operand.whole = {bound.allocation->start, bound.allocation->size};
  bound.operand.bytes = bound.operand.whole.subspan(start - bound.allocation->start);
}

std::vector<Operand> Launch::operands() const {
  std::vector<Operand> all;
  for (const Bound& bound : bound_) {
    Operand& operand = all.emplace_back(bound.operand);
    if (!bound.memory) continue;
    Memory& memory = *bound.memory;
    std::byte* start = memory.bytes();
    if (start == nullptr)
      cannot_model(CL_OUT_OF_RESOURCES, "a kernel's argument reaches outside its parent buffer");
    operand.bytes = {start, memory.size};
    operand.whole = {start - memory.root_offset(), memory.root().size};
    operand.image = memory.image.get();
    operand.type = memory.type;
  }
  return all;
}

std::map<std::string, StandIn, std::less<>>& stand_ins() {
  static auto& only = *new std::map<std::string, StandIn, std::less<>>;
  return only;
}

bool has_work(const KernelOnDevice& kernel) {
  return is_executing() || !kernel.device.profile.results.empty() ||
         stand_ins().contains(kernel.built.name());
}

void run(const Launch& launch) {
  std::shared_ptr<ProgramState>& state = launch.kernel.build->executor_state;
  if (!state) state = std::make_shared<ProgramState>();
  const std::vector<Operand> operands = launch.operands();
  if (const auto found = stand_ins().find(launch.kernel.built.name()); found != stand_ins().end()) {
    run_stand_in(StandIn(found->second), launch, operands);
  } else if (!replay_results(launch, operands, *state, is_executing())) {
    if (!is_executing()) return;  // its stand-in has been taken away since the enqueue
    run_on_driver(launch, operands, *state);
  }
  count_launch_run();
}

}  // namespace clpersona::mockicd::executor
