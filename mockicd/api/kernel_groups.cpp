// A kernel's queries about its work-groups and sub-groups.

#include "mockicd/api/common/entry_point.hpp"
#include "mockicd/api/common/info.hpp"
#include "mockicd/program/kernel_answers.hpp"
#include "mockicd/program/range.hpp"

namespace clpersona::mockicd {
namespace {

constexpr std::string_view required_sub_group_extension = "cl_intel_required_subgroup_size";

struct WorkGroupQuerySubject {
  const Kernel& kernel;
  const KernelOnDevice& on;
  const BuiltKernel& built;
  const Device& device;

  std::uint64_t fact(persona::CompilerFact which) const {
    return device.target().facts.number(which);
  }
};

std::string global_size_limit(const WorkGroupQuerySubject& it) {
  if (it.built.is_built_in) {
    cannot_model("built-in-kernel", CL_INVALID_VALUE,
                 "the global size of the built-in kernel {} is not known", it.built.name());
  }
  apply_rule(Rule::kernel_global_size_query, it.device,
             "CL_KERNEL_GLOBAL_WORK_SIZE is valid only for built-in kernels and custom devices");
  return bytes_of(Sizes{});
}

constexpr ObjectQuery<const WorkGroupQuerySubject> group_queries[] = {
    {CL_KERNEL_WORK_GROUP_SIZE, 100,
     [](const WorkGroupQuerySubject& it) { return bytes_of(kernel_work_group_size(it.on)); }},
    {CL_KERNEL_COMPILE_WORK_GROUP_SIZE, 100,
     [](const WorkGroupQuerySubject& it) {
       return bytes_of(it.built.code.signature.required_work_group_size);
     }},
    {CL_KERNEL_LOCAL_MEM_SIZE, 100,
     [](const WorkGroupQuerySubject& it) {
       return bytes_of(reported_local_bytes(it.built, it.device, it.kernel.local_argument_bytes()));
     }},
    {CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 110,
     [](const WorkGroupQuerySubject& it) {
       return bytes_of(kernel_work_group_size_multiple(it.on));
     }},
    {CL_KERNEL_PRIVATE_MEM_SIZE, 110,
     [](const WorkGroupQuerySubject& it) {
       return bytes_of(it.fact(persona::CompilerFact::kernel_private_bytes));
     }},
    {CL_KERNEL_GLOBAL_WORK_SIZE, 120, global_size_limit},
};

class SubGroups {
 public:
  SubGroups(const KernelOnDevice& kernel, std::string_view input)
      : kernel_(kernel), input_(input) {}

  /// Nothing for an id that the device does not know.
  std::optional<std::string> answer(cl_uint id, std::size_t param_value_size) const {
    if (id == CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE) return bytes_of(width(given_items()));
    if (id == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE) return bytes_of(count(given_items()));
    if (id == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT) return group_for_count(param_value_size);
    if (id == CL_KERNEL_MAX_NUM_SUB_GROUPS) return bytes_of(max_count());
    if (id == CL_KERNEL_COMPILE_NUM_SUB_GROUPS) return bytes_of(std::size_t{0});
    if (id == CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL &&
        kernel_.device.has_extension(required_sub_group_extension)) {
      return bytes_of(kernel_.built.code.signature.required_sub_group_size);
    }
    return std::nullopt;
  }

 private:
  std::size_t width(std::size_t items) const {
    const std::size_t size = kernel_sub_group_size(kernel_);
    return size != 0 ? size : std::max<std::size_t>(items, 1);
  }

  std::size_t count(std::size_t items) const {
    return items / width(items) + (items % width(items) != 0 ? 1 : 0);
  }

  std::size_t max_count() const {
    const std::size_t known =
        kernel_.device.target().facts.number(persona::CompilerFact::kernel_max_sub_groups);
    return known != 0 ? known : count(kernel_work_group_size(kernel_));
  }

  std::size_t given_items() const {
    Sizes sizes{1, 1, 1};
    if (input_.empty() || input_.size() > sizeof sizes || input_.size() % sizeof sizes[0] != 0) {
      apply_rule(Rule::sub_group_query_no_input, kernel_.device,
                 "input_value ({} bytes) is not a local work size", input_.size());
      return 1;
    }
    std::memcpy(sizes.data(), input_.data(), input_.size());
    return item_count(sizes);
  }

  std::string group_for_count(std::size_t param_value_size) const {
    if (input_.size() != sizeof(std::size_t))
      reject("bad-input", CL_INVALID_VALUE, "input_value is not a number of sub-groups");
    const std::size_t wanted = persona::bytes_number(input_);
    const std::size_t largest = kernel_work_group_size(kernel_);
    const std::size_t items = saturating_multiply(wanted, width(largest));
    const bool fits = wanted != 0 && items <= largest;
    const std::size_t dimensions =
        param_value_size == 0 ? 3 : std::clamp<std::size_t>(param_value_size / sizeof items, 1, 3);
    return bytes_of(fits ? Sizes{items, 1, 1} : Sizes{}).substr(0, dimensions * sizeof items);
  }

  const KernelOnDevice& kernel_;
  std::string_view input_;
};

/// The answers that depend on no input_value are replayed as they were recorded.
const persona::Answer* recorded_sub_group_answer(const BuiltKernel& kernel, cl_uint id) {
  if (kernel.recorded == nullptr || id == CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE) return nullptr;
  const auto found = kernel.recorded->sub_group_info.find(id);
  return found != kernel.recorded->sub_group_info.end() ? &found->second : nullptr;
}

cl_int write_known_answer(const persona::Answer& answer, const InfoOutput& output,
                          const Device& device, cl_uint id) {
  if (answer.ok()) output.write(answer.bytes, device, id);
  return answer.error;
}

}  // namespace

CL_ENTRY cl_int CL_API_CALL clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                                     cl_kernel_work_group_info param_name,
                                                     size_t param_value_size, void* param_value,
                                                     size_t* param_value_size_ret) {
  return CL_CALL(kernel, device, param_name, param_value_size, param_value,
                 param_value_size_ret)([&] {
    const auto& asked = from_handle<Kernel>(kernel);
    const KernelOnDevice& on = asked.at(device);
    if (device == nullptr) apply_rule(Rule::kernel_query_null_device, on.device, "device is NULL");
    const InfoOutput output{param_value_size, param_value, param_value_size_ret};
    const persona::Answer* known = known_kernel_answer(on.built, on.device, param_name);
    if (known != nullptr && param_name != CL_KERNEL_LOCAL_MEM_SIZE) {
      return write_known_answer(*known, output, on.device, param_name);
    }
    if (param_name == CL_KERNEL_SPILL_MEM_SIZE_INTEL &&
        on.device.has_extension(required_sub_group_extension)) {
      cannot_model("spill-size", CL_INVALID_VALUE,
                   "only a recording of this kernel can answer CL_KERNEL_SPILL_MEM_SIZE_INTEL");
    }
    const WorkGroupQuerySubject subject{asked, on, on.built, on.device};
    answer_query(group_queries, subject, on.device, param_name, output);
    return CL_SUCCESS;
  });
}

CL_ENTRY cl_int CL_API_CALL clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device,
                                                    cl_kernel_sub_group_info param_name,
                                                    size_t input_value_size,
                                                    const void* input_value,
                                                    size_t param_value_size, void* param_value,
                                                    size_t* param_value_size_ret) {
  return CL_CALL(kernel, device, param_name, input_value_size, input_value, param_value_size,
                 param_value, param_value_size_ret)([&] {
    const KernelOnDevice& on = from_handle<Kernel>(kernel).at(device);
    const InfoOutput output{param_value_size, param_value, param_value_size_ret};
    if (!persona::has_sub_groups(on.device.profile)) {
      apply_rule(Rule::sub_group_query_unsupported, on.device, "the device has no sub-groups");
    }
    if (const persona::Answer* known = recorded_sub_group_answer(on.built, param_name)) {
      return write_known_answer(*known, output, on.device, param_name);
    }
    const SubGroups groups(
        on, {static_cast<const char*>(input_value), input_value != nullptr ? input_value_size : 0});
    if (const auto bytes =
            groups.answer(param_name, param_value != nullptr ? param_value_size : 0)) {
      output.write(*bytes, on.device, param_name);
    } else {
      apply_unknown_query_rule(on.device, param_name);
    }
    return CL_SUCCESS;
  });
}

}  // namespace clpersona::mockicd
