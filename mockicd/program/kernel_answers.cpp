#include "mockicd/program/kernel_answers.hpp"

#include <algorithm>

#include "mockicd/compiler/target.hpp"
#include "mockicd/core/memory/region.hpp"
#include "mockicd/program/range.hpp"
#include "persona/model/kernel_overrides.hpp"

namespace clpersona::mockicd {
namespace {

using persona::CompilerFact;

const persona::Answer* answer_among(const std::map<cl_uint, persona::Answer>& answers, cl_uint id) {
  const auto found = answers.find(id);
  return found != answers.end() ? &found->second : nullptr;
}

std::optional<std::uint64_t> number_of(const persona::Answer* answer) {
  if (answer == nullptr || !answer->ok()) return std::nullopt;
  return persona::bytes_number(answer->bytes);
}

std::uint64_t local_bytes_with(const BuiltKernel& kernel, const Device& device,
                               std::uint64_t arrays, std::uint64_t arguments) {
  const persona::CompilerFacts& facts = device.target().facts;
  const std::uint64_t trivial = facts.number(CompilerFact::kernel_local_bytes);
  const std::uint64_t overhead = facts.number(CompilerFact::kernel_local_overhead);
  const std::uint64_t own = number_of(known_kernel_answer(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE))
                                .value_or(arrays != 0 ? saturating_add(arrays, overhead) : trivial);
  return arguments == 0 ? own : saturating_add(own == trivial ? overhead : own, arguments);
}

}  // namespace

const persona::Answer* known_kernel_answer(const BuiltKernel& kernel, const Device& device,
                                           cl_uint id) {
  if (const auto* answer = persona::kernel_answer(device.profile, kernel.name(), id)) return answer;
  return kernel.recorded != nullptr ? answer_among(kernel.recorded->info, id) : nullptr;
}

std::size_t kernel_work_group_size(const BuiltKernel& kernel, const Device& device) {
  if (const auto known =
          number_of(known_kernel_answer(kernel, device, CL_KERNEL_WORK_GROUP_SIZE))) {
    return *known;
  }
  const persona::CompilerFacts& facts = device.target().facts;
  const auto& required = kernel.code.signature.required_work_group_size;
  const std::size_t of_device = device.number(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  std::size_t limit = facts.number(CompilerFact::kernel_work_group_size);
  if (required[0] != 0 && facts.flag(CompilerFact::kernel_size_follows_required)) {
    limit = item_count(required);
  }
  return limit != 0 ? std::min(limit, of_device) : of_device;
}

std::size_t kernel_work_group_size_multiple(const BuiltKernel& kernel, const Device& device) {
  return number_of(
             known_kernel_answer(kernel, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE))
      .value_or(device.target().facts.number(CompilerFact::kernel_work_group_multiple));
}

std::uint64_t reported_local_bytes(const BuiltKernel& kernel, const Device& device,
                                   std::uint64_t argument_bytes) {
  const persona::CompilerFacts& facts = device.target().facts;
  return local_bytes_with(
      kernel, device,
      facts.flag(CompilerFact::kernel_local_counts_arrays) ? kernel.code.local_bytes : 0,
      facts.flag(CompilerFact::kernel_local_counts_arguments) ? argument_bytes : 0);
}

std::uint64_t needed_local_bytes(const BuiltKernel& kernel, const Device& device,
                                 std::uint64_t argument_bytes) {
  return local_bytes_with(kernel, device, kernel.code.local_bytes, argument_bytes);
}

std::size_t kernel_sub_group_size(const BuiltKernel& kernel, const Device& device) {
  if (kernel.recorded != nullptr) {
    const auto* answer =
        answer_among(kernel.recorded->sub_group_info, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE);
    if (const auto known = number_of(answer)) return *known;
  }
  const std::size_t required = kernel.code.signature.required_sub_group_size;
  if (required != 0) return required;
  const persona::CompilerFacts& facts = device.target().facts;
  const std::size_t size = facts.number(CompilerFact::kernel_sub_group_size);
  if (size != 0 || (device.number(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) == 0) return size;
  // A GPU that does not state its width shows it in the multiple that it prefers.
  const std::size_t multiple = facts.number(CompilerFact::kernel_work_group_multiple);
  return multiple > 1 ? multiple : 0;
}

}  // namespace clpersona::mockicd
