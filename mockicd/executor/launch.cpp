#include "mockicd/executor/launch.hpp"

#include "mockicd/program/build_errors.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd::executor {
namespace {

/// In the order of Remedy.
constexpr std::string_view remedy_texts[] = {
    "", "; `clpersona record --results` on the real device saves its results for replay",
    "; try --execute without a value, which is clpersona's own engine, or replay the real device's "
    "results with `clpersona record --results`",
    "; try --execute=pocl, or replay the real device's results with `clpersona record --results`"};

}  // namespace

void cannot_run(std::string_view cause, Remedy remedy, const std::string& message) {
  cannot_model(cause, CL_OUT_OF_RESOURCES, "{}{}", message,
               remedy_texts[static_cast<std::size_t>(remedy)]);
}

void cannot_run_built_in(const std::string& kernel) {
  cannot_run("built-in-kernel", Remedy::none,
             format("the built-in kernel {} has no source to run", kernel));
}

void cannot_prepare(const std::string& kernel, const compiler::Failure& failure) {
  // A recorded program may be one that only the real compiler builds.
  const bool is_refused = failure.cause != compiler::Failure::Cause::unmodelled;
  cannot_run(is_refused ? "recorded-source" : failure.subject,
             is_refused || failure.subject == "lowering" ? Remedy::recording : Remedy::none,
             format("kernel {} cannot be prepared: {}{}", kernel,
                    trim(failure.log.substr(0, failure.log.find('\n'))), advice_for(failure)));
}

void Operand::check_can_be_passed() const {
  using ParameterKind = persona::Parameter::Kind;
  if (parameter->kind == ParameterKind::pipe || parameter->kind == ParameterKind::queue)
    cannot_run(parameter->kind == ParameterKind::pipe ? "pipes" : "device-queues", Remedy::none,
               "no executor can pass a pipe or a device queue to a kernel");
  if (parameter->kind == ParameterKind::image &&
      (image == nullptr || type != parameter->image_type))
    cannot_run("wrong-image-argument", Remedy::none,
               format("the argument {} is not set to an image of its type", parameter->name));
}

bool Operand::may_be_written() const {
  return !is_read_only && parameter->address != CL_KERNEL_ARG_ADDRESS_CONSTANT &&
         parameter->access != CL_KERNEL_ARG_ACCESS_READ_ONLY &&
         (parameter->qualifiers & CL_KERNEL_ARG_TYPE_CONST) == 0;
}

Launch::Launch(Kernel& kernel_object, const KernelOnDevice& on, const NDRange& initial_range)
    : kernel(on),
      range(initial_range),
      indirect_access(kernel_object.indirect_access),
      program_(kernel_object.program) {
  for (std::size_t index = 0; index < kernel_object.arguments.size(); ++index) {
    const KernelArgument& argument = kernel_object.arguments[index];
    const persona::Parameter& parameter = on.built.code.signature.parameters[index];
    Bound& bound = bound_.emplace_back(Bound{{&parameter, argument.value, argument.local_bytes}});
    if (argument.form == KernelArgument::Form::pointer) {
      bind_pointer(bound, argument.address);
    } else if (parameter.kind != persona::Parameter::Kind::sampler) {
      bound.memory = static_cast<Memory*>(Object::find(argument.address, Kind::memory));
    } else if (argument.sampler) {
      bound.operand.sampler = *argument.sampler;
    } else {
      reject("invalid-sampler", CL_INVALID_SAMPLER,
             "kernel {}: argument {} is not set to a valid cl_sampler", on.built.name(), index);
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
      cannot_model("argument-outside-parent", CL_OUT_OF_RESOURCES,
                   "a kernel argument extends past the end of its parent buffer");
    operand.bytes = {start, memory.size};
    operand.whole = {start - memory.root_offset(), memory.root().size};
    const cl_mem_flags root_flags = memory.root().is_unrestricted() ? 0 : memory.root().flags;
    operand.is_read_only = ((memory.flags | root_flags) & CL_MEM_READ_ONLY) != 0;
    operand.is_host_pointer = operand.whole.data() == memory.root().host_pointer;
    operand.image = memory.image.get();
    operand.type = memory.type;
  }
  return all;
}

void Launch::before_work(std::span<const Operand> operands) const {
  for (std::size_t index = 0; index < bound_.size(); ++index) {
    HostCopyWatch* watch = bound_[index].watch();
    if (watch == nullptr) continue;
    watch->note_use();
    if (operands[index].may_be_written())
      watch->before_launch(operands[index].bytes, kernel.built.name(), index);
  }
}

void Launch::after_work(std::span<const Operand> operands) const {
  for (std::size_t index = 0; index < bound_.size(); ++index) {
    HostCopyWatch* watch = bound_[index].watch();
    if (watch != nullptr && operands[index].may_be_written())
      watch->after_launch(operands[index].bytes, kernel.built.name(), index, function);
  }
}

}  // namespace clpersona::mockicd::executor
