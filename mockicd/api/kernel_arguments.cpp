// Setting a kernel's arguments.

#include "mockicd/api/common/core_calls.hpp"
#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/svm.hpp"
#include "mockicd/core/memory/memory.hpp"
#include "mockicd/core/queue.hpp"
#include "mockicd/core/sampler.hpp"
#include "mockicd/program/kernel.hpp"
#include "persona/spec/symbols.hpp"

namespace clpersona::mockicd {
namespace {

using ArgumentForm = KernelArgument::Form;
using persona::Parameter;

/// Checks a value against one parameter. If the driver accepts a wrong value, as much of it as fits
/// is set.
class ArgumentSetter {
 public:
  ArgumentSetter(Kernel& kernel, cl_uint index)
      : kernel_(kernel),
        device_(kernel.first().device),
        index_(index),
        parameter_(kernel.signature().parameters[index]),
        argument_(kernel.arguments[index]) {}

  void set(std::size_t size, const void* value) {
    begin_checks();
    details_ = details_if(value == nullptr, Detail::null) | details_if(size == 0, Detail::zero);
    if (parameter_.is_by_value()) return set_value(size, value);
    if (parameter_.kind == Parameter::Kind::local) return set_local(size, value);
    const bool is_sampler = parameter_.kind == Parameter::Kind::sampler;
    void* handle = nullptr;
    if (size != sizeof handle) {
      apply_rule_here(
          is_sampler ? Rule::argument_sampler_wrong_size : Rule::argument_buffer_wrong_size,
          format("arg_size ({}) is not the size of a handle ({})", size, sizeof handle),
          details_if(size < sizeof handle, Detail::smaller) |
              details_if(parameter_.kind == Parameter::Kind::image, Detail::image));
    }
    if (value != nullptr) std::memcpy(&handle, value, std::min(size, sizeof handle));
    // Part of a handle says nothing more about a call that is refused for its size.
    if (value != nullptr && size < sizeof handle && Call::current().ranking.holds_rejection())
      return;
    std::optional<SamplerState> sampler;
    if (Object* object = Object::find(handle, Kind::sampler)) {
      sampler = static_cast<const Sampler&>(*object);
      if (is_sampler) check_context(*object, Rule::argument_sampler_of_other_context);
    }
    if (is_sampler) {
      if (!sampler)
        apply_rule_here(Rule::argument_sampler_invalid, "arg_value is not a valid cl_sampler",
                        details_if(handle == nullptr, Detail::zero));
    } else if (parameter_.kind == Parameter::Kind::queue) {
      if (!from_handle<Queue>(static_cast<cl_command_queue>(handle), "arg_value",
                              CL_INVALID_DEVICE_QUEUE)
               .is_on_device()) {
        reject("not-device-queue", CL_INVALID_DEVICE_QUEUE, "{}: arg_value is not a device queue",
               subject());
      }
    } else {
      check_memory(handle);
    }
    end_checks(device_);
    argument_ = {.form = ArgumentForm::handle, .address = handle, .sampler = sampler};
  }

  void set_pointer(const void* pointer) {
    if (parameter_.kind != Parameter::Kind::buffer) {
      return apply_rule_here(Rule::argument_svm_for_value,
                             "the argument is not a __global or __constant pointer");
    }
    argument_ = {.form = ArgumentForm::pointer, .address = const_cast<void*>(pointer)};
  }

 private:
  std::string subject() const {
    return format("argument {} of {} ({} {})", index_, kernel_.name(), parameter_.type_name,
                  parameter_.name);
  }

  void apply_rule_here(Rule rule, std::string_view problem, Details more = {}) const {
    apply_rule(rule, RuleContext(device_).with(details_ | more), "{}: {}", subject(), problem);
  }

  void check_context(Object& object, Rule rule) const {
    if (object.owning_context() != kernel_.context.get())
      apply_rule_here(rule, "arg_value belongs to another context than the kernel");
  }

  Rule size_rule(std::size_t size) const {
    const bool is_short = size < parameter_.size;
    if (parameter_.kind == Parameter::Kind::structure) {
      return is_short ? Rule::argument_struct_too_small : Rule::argument_struct_too_large;
    }
    if (parameter_.is_vector_of_3() && size == parameter_.size / 4 * 3)
      return Rule::argument_vector_unpadded;
    return is_short ? Rule::argument_value_too_small : Rule::argument_value_too_large;
  }

  void set_value(std::size_t size, const void* value) {
    const std::size_t needed = parameter_.size != 0 ? parameter_.size : size;
    if (value == nullptr) apply_rule_here(Rule::argument_value_null, "arg_value is NULL");
    if (size != needed) {
      apply_rule_here(size_rule(size),
                      format("arg_size ({}) is not the size of the type ({})", size, needed),
                      details_if(size * 4 == needed * 3, Detail::three_quarters));
    } else if (parameter_.padding == Parameter::Padding::structure) {
      apply_rule_here(Rule::argument_struct_padded, "the struct ends in padding");
    }
    end_checks(device_);
    argument_.form = ArgumentForm::value;
    argument_.value.assign(needed, '\0');
    if (value != nullptr) std::memcpy(argument_.value.data(), value, std::min(size, needed));
  }

  void set_local(std::size_t size, const void* value) {
    if (value != nullptr)
      apply_rule_here(Rule::argument_local_with_value,
                      "arg_value must be NULL for a __local argument");
    if (size == 0 && device_.api_version < 310)
      apply_rule_here(Rule::argument_local_zero_size, "arg_size is 0");
    end_checks(device_);
    argument_ = {.form = ArgumentForm::local, .local_bytes = size};
  }

  void check_memory(void* handle) const {
    auto* memory = static_cast<Memory*>(Object::find(handle, Kind::memory));
    if (memory != nullptr) check_context(*memory, Rule::argument_of_other_context);
    if (handle != nullptr && memory == nullptr) {
      apply_rule_here(Rule::argument_buffer_invalid, "arg_value is not a valid cl_mem");
    } else if (parameter_.kind == Parameter::Kind::image) {
      check_image(memory);
    } else if (parameter_.kind == Parameter::Kind::pipe) {
      if (memory == nullptr || memory->type != CL_MEM_OBJECT_PIPE) {
        reject("not-pipe", CL_INVALID_MEM_OBJECT, "{}: arg_value is not a pipe", subject());
      }
    } else if (memory != nullptr && memory->type != CL_MEM_OBJECT_BUFFER) {
      apply_rule_here(Rule::argument_buffer_given_image, "arg_value is not a buffer");
    }
  }

  void check_image(const Memory* memory) const {
    if (memory == nullptr) return apply_rule_here(Rule::argument_image_null, "arg_value is NULL");
    if (!memory->image)
      return apply_rule_here(Rule::argument_image_given_buffer, "arg_value is not an image");
    if (memory->type != parameter_.image_type) {
      apply_rule_here(Rule::argument_image_wrong_type,
                      "arg_value is a " +
                          persona::symbol_name(persona::Symbols::mem_object_type, memory->type));
    }
    if (parameter_.type_name.ends_with("_depth_t") !=
        (memory->image->format.image_channel_order == CL_DEPTH)) {
      apply_rule_here(Rule::argument_image_wrong_depth,
                      "only one of the image and the argument has depth");
    }
    const bool reads = parameter_.access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    const bool writes = parameter_.access != CL_KERNEL_ARG_ACCESS_READ_ONLY;
    if ((reads && (memory->flags & CL_MEM_WRITE_ONLY) != 0) ||
        (writes && (memory->flags & CL_MEM_READ_ONLY) != 0)) {
      apply_rule_here(Rule::argument_image_wrong_access,
                      "the image's flags conflict with the argument's access qualifier",
                      details_if(writes, Detail::writing));
    }
  }

  const Kernel& kernel_;
  const Device& device_;
  cl_uint index_;
  const Parameter& parameter_;
  KernelArgument& argument_;
  Details details_;
};

/// Whether there is such an argument to set. A built-in kernel accepts and ignores any argument.
bool has_argument(const Kernel& kernel, cl_uint index) {
  if (index < kernel.arguments.size()) return true;
  if (!kernel.first().built.is_built_in) {
    apply_rule(Rule::argument_bad_index, kernel.first().device,
               "arg_index ({}) is out of range: kernel {} has {} arguments", index, kernel.name(),
               kernel.arguments.size());
  }
  return false;
}

}  // namespace

void set_exec_info(Kernel& kernel, cl_kernel_exec_info param_name, std::size_t param_value_size,
                   const void* param_value) {
  const Device& device = kernel.first().device;
  const cl_device_svm_capabilities offered = svm_capabilities(*kernel.context);
  const std::optional<Treatment> added = extension_name(device, Place::exec_info, param_name);
  if (added == Treatment::hint) {
    if (param_value == nullptr || param_value_size != sizeof(cl_uint))
      reject("bad-value", CL_INVALID_VALUE,
             "param_value is NULL or param_value_size is not sizeof(cl_uint)");
    return;
  }
  const bool is_unified = added.has_value();
  const bool declines_system_svm = param_name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM &&
                                   param_value != nullptr && param_value_size == sizeof(cl_bool) &&
                                   *static_cast<const cl_bool*>(param_value) == CL_FALSE;
  if (declines_system_svm && (offered & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) == 0 &&
      applies(Rule::exec_info_flag_unsupported, device, {})) {
    apply_rule(Rule::exec_info_flag_unsupported, device,
               "CL_DEVICE_SVM_CAPABILITIES lacks CL_DEVICE_SVM_FINE_GRAIN_SYSTEM");
  } else if (offered == 0 && !is_unified) {
    apply_rule(Rule::exec_info_unsupported, device, "CL_DEVICE_SVM_CAPABILITIES is 0");
  }
  const RuleContext rules =
      RuleContext(device).with(details_if(param_value == nullptr, Detail::null));
  const bool lists_pointers = param_name == CL_KERNEL_EXEC_INFO_SVM_PTRS ||
                              (is_unified && param_name == CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL);
  if (lists_pointers) {
    if ((param_value == nullptr && param_value_size != 0) ||
        param_value_size % sizeof(void*) != 0) {
      return apply_rule(Rule::exec_info_bad_value, rules.with(Detail::list),
                        "param_value and param_value_size do not describe an array of pointers");
    }
    const auto* pointers = static_cast<void* const*>(param_value);
    kernel.indirect_pointers.assign(pointers, pointers + param_value_size / sizeof(void*));
    return;
  }
  if (param_name != CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && !is_unified) {
    return apply_rule(Rule::exec_info_unknown, device, "param_name ({:#x}) is not valid",
                      param_name);
  }
  if (param_value == nullptr || param_value_size != sizeof(cl_bool)) {
    return apply_rule(Rule::exec_info_bad_value, rules,
                      "param_value is NULL or param_value_size is not sizeof(cl_bool)");
  }
  if (*static_cast<const cl_bool*>(param_value) == CL_FALSE) {
    kernel.indirect_access.erase(param_name);
    return;
  }
  if (!is_unified && (offered & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) == 0) {
    apply_rule(Rule::exec_info_system_svm_unsupported, device,
               "CL_DEVICE_SVM_CAPABILITIES lacks CL_DEVICE_SVM_FINE_GRAIN_SYSTEM");
  }
  kernel.indirect_access.insert(param_name);
}

CL_ENTRY cl_int CL_API_CALL clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size,
                                           const void* arg_value) {
  return CL_CALL(kernel, arg_index, arg_size, arg_value)([&] {
    auto& it = from_handle<Kernel>(kernel);
    if (has_argument(it, arg_index)) ArgumentSetter(it, arg_index).set(arg_size, arg_value);
  });
}

CL_ENTRY cl_int CL_API_CALL clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index,
                                                     const void* arg_value) {
  return CL_CALL(kernel, arg_index, arg_value)([&] {
    auto& it = from_handle<Kernel>(kernel);
    if (svm_capabilities(*it.context) == 0) {
      apply_rule(Rule::argument_svm_unsupported, it.first().device,
                 "CL_DEVICE_SVM_CAPABILITIES is 0");
    }
    if (has_argument(it, arg_index)) ArgumentSetter(it, arg_index).set_pointer(arg_value);
  });
}

CL_ENTRY cl_int CL_API_CALL clSetKernelArgMemPointerINTEL(cl_kernel kernel, cl_uint arg_index,
                                                          const void* arg_value) {
  return CL_CALL(kernel, arg_index, arg_value)([&] {
    auto& it = from_handle<Kernel>(kernel);
    if (has_argument(it, arg_index)) ArgumentSetter(it, arg_index).set_pointer(arg_value);
  });
}

CL_ENTRY cl_int CL_API_CALL clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info param_name,
                                                size_t param_value_size, const void* param_value) {
  return CL_CALL(kernel, param_name, param_value_size, param_value)([&] {
    set_exec_info(from_handle<Kernel>(kernel), param_name, param_value_size, param_value);
  });
}

}  // namespace clpersona::mockicd
