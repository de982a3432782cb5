#include "mockicd/compiler/spirv.hpp"

#include <algorithm>
#include <cstring>

#include "mockicd/compiler/failure.hpp"
#include "persona/model/capabilities.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd::compiler {
namespace {

// These values come from the SPIR-V specification.
constexpr std::uint32_t spirv_magic = 0x07230203;
constexpr std::size_t spirv_header_words = 5;
constexpr std::uint32_t op_memory_model = 14;
constexpr std::uint32_t op_capability = 17;
constexpr std::uint32_t op_type_int = 21;
constexpr std::uint32_t op_type_float = 22;
constexpr std::uint32_t op_spec_constant_true = 48;
constexpr std::uint32_t op_spec_constant_false = 49;
constexpr std::uint32_t op_spec_constant = 50;
constexpr std::uint32_t op_decorate = 71;
constexpr std::uint32_t decoration_spec_id = 1;

struct CapabilityRequirement {
  std::uint32_t capability;
  std::string_view name;
  std::string_view macro;  ///< defined by devices that have the capability
};

constexpr CapabilityRequirement capability_requirements[] = {
    {9, "Float16", "cl_khr_fp16"},
    {10, "Float64", "cl_khr_fp64"},
    {12, "Int64Atomics", "cl_khr_int64_base_atomics"},
    {13, "ImageBasic", "__IMAGE_SUPPORT__"},
    {5568, "SubgroupShuffleINTEL", "cl_intel_subgroups"},
    {5569, "SubgroupBufferBlockIOINTEL", "cl_intel_subgroups"},
};

template <class... Arguments>
[[noreturn]] void reject_module(std::string_view subject,
                                fmt::format_string<const Arguments&...> pattern,
                                const Arguments&... arguments) {
  throw Failure{Failure::Cause::source, "error: " + format(pattern, arguments...) + '\n',
                std::string(subject)};
}

}  // namespace

SpirvModule::SpirvModule(std::string_view bytes) : words_(bytes.size() / 4) {
  if (bytes.size() % 4 != 0 || words_.size() < spirv_header_words) {
    fail("the IL is not SPIR-V: length ({}) must be a multiple of 4 and at least {}", bytes.size(),
         4 * spirv_header_words);
  }
  std::memcpy(words_.data(), bytes.data(), bytes.size());
  if (words_[0] != spirv_magic) fail("the IL does not start with SPIR-V's magic number");

  std::map<std::uint32_t, std::size_t> type_sizes;
  std::map<std::uint32_t, cl_uint> ids;
  for (std::size_t at = spirv_header_words, count = 0; at < words_.size(); at += count) {
    count = words_[at] >> 16;
    if (count == 0 || count > words_.size() - at) {
      fail("the SPIR-V has an incomplete instruction at word {}", at);
    }
    const std::uint32_t op = words_[at] & 0xFFFF;
    const auto operand = [&](std::size_t index) { return index < count ? words_[at + index] : 0; };
    if (op == op_capability) capabilities_.push_back(operand(1));
    if (op == op_memory_model) pointer_size_ = std::size_t{4} * operand(1);
    if (op == op_type_int || op == op_type_float) type_sizes[operand(1)] = operand(2) / 8;
    if (op == op_decorate && operand(2) == decoration_spec_id) ids[operand(1)] = operand(3);
    if (op >= op_spec_constant_true && op <= op_spec_constant && ids.contains(operand(2))) {
      const std::size_t size = op == op_spec_constant ? type_sizes[operand(1)] : 1;
      if (op == op_spec_constant && 3 + (size + 3) / 4 != count) {
        fail("the SPIR-V has a constant of the wrong size at word {}", at);
      }
      constants_.emplace(ids[operand(2)], Constant{at, size});
    }
  }
}

void SpirvModule::check_against(const Target& target) const {
  const auto version =
      static_cast<int>((words_[1] >> 16 & 0xFF) * 100 + (words_[1] >> 8 & 0xFF) * 10);
  const std::string_view supported = target.device.info.text(CL_DEVICE_IL_VERSION);
  if (std::ranges::none_of(split(supported), [&](const std::string& name) {
        return persona::version_number(name) >= version;
      })) {
    reject_module("spirv-version",
                  "SPIR-V {}.{} is newer than any version in CL_DEVICE_IL_VERSION ({})",
                  version / 100, version / 10 % 10, supported);
  }
  if (pointer_size_ != target.pointer_size) {
    reject_module("addressing-model", "the SPIR-V's addressing model is not Physical{}",
                  target.pointer_size * 8);
  }
  const persona::Macros macros = persona::specified_macros(target.device, 120);
  for (const CapabilityRequirement& requirement : capability_requirements) {
    if (std::ranges::count(capabilities_, requirement.capability) != 0 &&
        !macros.contains(requirement.macro)) {
      reject_module(requirement.name,
                    "the SPIR-V capability {} requires {}, which this device lacks",
                    requirement.name, requirement.macro);
    }
  }
}

std::size_t SpirvModule::constant_size(cl_uint id) const {
  const auto found = constants_.find(id);
  return found != constants_.end() ? found->second.size : 0;
}

void SpirvModule::specialize(cl_uint id, std::string_view value) {
  for (auto [entry, end] = constants_.equal_range(id); entry != end; ++entry) {
    const Constant& constant = entry->second;
    std::uint32_t& first_word = words_[constant.offset];
    if ((first_word & 0xFFFF) != op_spec_constant) {
      first_word = (first_word & ~0xFFFFU) |
                   (value[0] != 0 ? op_spec_constant_true : op_spec_constant_false);
    } else if (constant.size == value.size()) {
      words_[constant.offset + 3] = 0;
      std::memcpy(&words_[constant.offset + 3], value.data(), value.size());
    }
  }
}

std::string SpirvModule::bytes() const {
  return {reinterpret_cast<const char*>(words_.data()), words_.size() * 4};
}

std::string spirv_version_name(std::string_view bytes) {
  if (bytes.size() < 8 || !bytes.starts_with("\x03\x02\x23\x07")) return {};
  return format("SPIR-V_{:d}.{:d}", static_cast<unsigned char>(bytes[6]),
                static_cast<unsigned char>(bytes[5]));
}

}  // namespace clpersona::mockicd::compiler
