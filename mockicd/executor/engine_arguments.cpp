#include "mockicd/executor/engine_arguments.hpp"

#include <map>

#include "support/os/memory.hpp"

namespace clpersona::mockicd::executor {
namespace {

using ArgumentKind = engine::Argument::Kind;

std::uintptr_t address_of(const std::byte* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

/// As OpenCL C's CLK_ constants combine.
std::uint64_t sampler_bits(const SamplerState& sampler) {
  if (sampler.addressing < CL_ADDRESS_NONE || sampler.addressing > CL_ADDRESS_MIRRORED_REPEAT ||
      (sampler.filter != CL_FILTER_NEAREST && sampler.filter != CL_FILTER_LINEAR)) {
    cannot_run("unknown-sampler-mode", Remedy::none,
               "a sampler has an unknown addressing mode or filter mode");
  }
  return (sampler.normalized != CL_FALSE ? 1U : 0U) | (sampler.addressing - CL_ADDRESS_NONE) << 1U |
         (sampler.filter == CL_FILTER_LINEAR ? 0x20U : 0x10U);
}

engine::Image image_of(const Operand& operand) {
  const ImageShape& shape = *operand.image;
  return {.type = operand.type,
          .channel_order = shape.format.image_channel_order,
          .channel_type = shape.format.image_channel_data_type,
          .element_size = static_cast<std::uint32_t>(shape.element_size),
          .size = {shape.size[0], shape.size[1], shape.size[2]},
          .row_pitch = shape.layout.row_pitch,
          .slice_pitch = shape.layout.slice_pitch};
}

/// The flag of clSetKernelExecInfo that lets a kernel reach every allocation of this type.
cl_kernel_exec_info indirect_access_flag(const SharedAllocation& allocation) {
  switch (allocation.unified_type) {
    case CL_MEM_TYPE_HOST_INTEL:
      return CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL;
    case CL_MEM_TYPE_DEVICE_INTEL:
      return CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL;
    case CL_MEM_TYPE_SHARED_INTEL:
      return CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL;
    default:
      return CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM;
  }
}

class EngineArguments {
 public:
  EngineArguments(engine::Launch& work, const Launch& launch)
      : work_(work),
        launch_(launch),
        is_strict_(launch.kernel.device.strict),
        has_system_svm_((launch.kernel.device.number(CL_DEVICE_SVM_CAPABILITIES) &
                         CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0) {}

  SharedAllocations add(std::span<const Operand> operands) {
    for (const Operand& operand : operands) {
      if (operand.parameter != nullptr) {
        work_.arguments.push_back(argument_of(operand));
      } else if (!operand.whole.empty()) {
        add_shared(operand.whole, "an allocation that clSetKernelExecInfo names");
      }
    }
    add_context_allocations();
    if (uses_system_memory(operands)) add_system_memory();
    return std::move(kept_);
  }

 private:
  engine::Argument argument_of(const Operand& operand) {
    using ParameterKind = persona::Parameter::Kind;
    const persona::Parameter& parameter = *operand.parameter;
    operand.check_can_be_passed();
    engine::Argument argument{.name = format("argument {}", work_.arguments.size())};
    if (!parameter.name.empty()) argument.name += format(" ({})", parameter.name);
    if (parameter.is_by_value()) {
      argument.bytes = operand.value;
    } else if (parameter.kind == ParameterKind::local) {
      argument.kind = ArgumentKind::local;
      argument.number = operand.local_bytes;
    } else if (parameter.kind == ParameterKind::sampler) {
      argument.kind = ArgumentKind::address;
      argument.number = sampler_bits(operand.sampler);
    } else if (operand.whole.empty()) {
      argument.kind = ArgumentKind::address;
      argument.number = address_of(operand.bytes.data());
    } else {
      point_to_memory(argument, operand);
    }
    return argument;
  }

  void point_to_memory(engine::Argument& argument, const Operand& operand) {
    argument.kind = ArgumentKind::memory;
    const bool is_image = operand.parameter->kind == persona::Parameter::Kind::image;
    if (const std::span<std::byte> shared = shared_memory_of(operand);
        !shared.empty() && !is_image) {
      argument.allocation = add_shared(shared, argument.name);
      argument.number = operand.bytes.data() - shared.data();
      return;
    }
    const std::span<std::byte> bytes = operand.bytes.subspan(
        is_image ? std::min(operand.image->layout.offset, operand.bytes.size()) : 0);
    argument.allocation = work_.allocations.size();
    work_.allocations.push_back(
        {.name = argument.name,
         .host = bytes.data(),
         .size = bytes.size(),
         .parent = operand.whole.data(),
         .parent_size = operand.whole.size(),
         // Devices let such a write pass, but the application's pages may be protected.
         .is_writable = !operand.is_read_only || !(operand.is_host_pointer || is_strict_),
         .image = is_image ? std::optional(image_of(operand)) : std::nullopt});
  }

  /// The allocation that a pointer, or a buffer with CL_MEM_USE_HOST_PTR, lies in.
  std::span<std::byte> shared_memory_of(const Operand& operand) {
    if (operand.is_pointer) return operand.whole;
    if (!operand.is_host_pointer) return {};
    const auto allocation = find_shared_allocation(launch_.context(), operand.bytes.data());
    if (!allocation) return {};
    kept_.push_back(allocation);
    return {allocation->start, allocation->size};
  }

  std::size_t add_shared(std::span<std::byte> bytes, std::string_view name,
                         bool is_writable = true) {
    const auto [entry, is_new] =
        shared_.try_emplace(address_of(bytes.data()), work_.allocations.size());
    if (is_new) {
      work_.allocations.push_back({.name = std::string(name),
                                   .host = bytes.data(),
                                   .size = bytes.size(),
                                   .is_shared = true,
                                   .is_writable = is_writable});
    }
    return entry->second;
  }

  /// Real devices reach these whether or not they were told.
  void add_context_allocations() {
    for (const auto& [start, allocation] : launch_.context().shared_allocations) {
      if (is_strict_ && !has_system_svm_ &&
          !launch_.indirect_access.contains(indirect_access_flag(*allocation))) {
        continue;
      }
      kept_.push_back(allocation);
      add_shared({allocation->start, allocation->size}, "an allocation of shared memory");
    }
  }

  bool uses_system_memory(std::span<const Operand> operands) const {
    const auto is_system_pointer = [](const Operand& operand) {
      return operand.is_pointer && operand.whole.empty() && operand.bytes.data() != nullptr;
    };
    return has_system_svm_ &&
           (launch_.indirect_access.contains(CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM) ||
            std::ranges::any_of(operands, is_system_pointer));
  }

  /// Nobody tells us the bounds of the application's objects, so its mappings stand in for them.
  void add_system_memory() {
    for (const os::MappedRange& range : os::readable_ranges()) {
      // Allocations keep their own bounds, so only the gaps between them are added.
      for (std::uintptr_t start = range.start; start < range.end;) {
        const auto next = shared_.lower_bound(start);
        if (next != shared_.end() && next->first == start) {
          start += std::max<std::uint64_t>(work_.allocations[next->second].size, 1);
          continue;
        }
        const std::uintptr_t end =
            next != shared_.end() ? std::min(next->first, range.end) : range.end;
        add_shared({reinterpret_cast<std::byte*>(start), end - start}, "the application's memory",
                   range.is_writable);
        start = end;
      }
    }
    for (std::size_t index = 0; index < work_.arguments.size(); ++index) {
      const auto& parameters = launch_.kernel.built.code.signature.parameters;
      if (parameters[index].kind != persona::Parameter::Kind::sampler)
        resolve_address(work_.arguments[index]);
    }
  }

  void resolve_address(engine::Argument& argument) const {
    const auto next = shared_.upper_bound(argument.number);
    if (argument.kind != ArgumentKind::address || next == shared_.begin()) return;
    const auto& [start, index] = *std::prev(next);
    if (argument.number - start > work_.allocations[index].size) return;
    argument.kind = ArgumentKind::memory;
    argument.allocation = index;
    argument.number -= start;
  }

  engine::Launch& work_;
  const Launch& launch_;
  const bool is_strict_;
  const bool has_system_svm_;
  std::map<std::uintptr_t, std::size_t> shared_;  ///< indexes of allocations, by their start
  SharedAllocations kept_;
};

}  // namespace

SharedAllocations add_arguments(engine::Launch& work, const Launch& launch,
                                std::span<const Operand> operands) {
  return EngineArguments(work, launch).add(operands);
}

}  // namespace clpersona::mockicd::executor
