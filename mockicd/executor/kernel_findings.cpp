#include "mockicd/executor/kernel_findings.hpp"

#include "mockicd/core/defects.hpp"
#include "mockicd/core/hooks.hpp"
#include "persona/conduct/defects.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd::executor {
namespace {

std::string work_item_text(const engine::Extent& id, cl_uint dimensions) {
  if (dimensions == 1) return format("{}", id[0]);
  return dimensions == 2 ? format("({}, {})", id[0], id[1])
                         : format("({}, {}, {})", id[0], id[1], id[2]);
}

std::string finding_text(const Launch& launch, const KernelFinding& finding) {
  return format("kernel {}: {}{} {}", launch.kernel.built.name(),
                finding.line != 0 ? format("{}:{}: ", finding.file, finding.line) : "",
                finding.work_item
                    ? "work-item " + work_item_text(*finding.work_item, launch.range.dimensions)
                    : "the launch",
                finding.message);
}

/// The options are left out, so that a tuner's variants of one source count as one.
std::string source_identity(const Build& build) {
  std::string identity;
  for (const auto& unit : build.binary.units) identity += to_hex(hash_bytes(unit->input.text));
  return identity;
}

const NamedDefect* page_fault_defect(const Device& device) {
  return find_defect(device, persona::Defect::Trigger::page_fault,
                     [](const persona::Defect&) { return true; });
}

}  // namespace

std::uint64_t faulting_page_size(const Device& device) {
  const NamedDefect* defect = page_fault_defect(device);
  return defect != nullptr ? defect->second.page_size : 0;
}

void report_kernel_findings(const Launch& launch, std::span<const KernelFinding> findings) {
  if (findings.empty()) return;
  const std::string source = source_identity(*launch.kernel.build);
  std::optional<Rejection> failure;
  for (const KernelFinding& finding : findings) {
    Rejection told{std::string(finding.fault),    CL_SUCCESS,
                   finding_text(launch, finding), FindingKind::kernel,
                   launch.kernel.built.name(),    format("{}:{}", source, finding.line)};
    const bool is_out_of_bounds = finding.is(engine::Problem::out_of_bounds_read) ||
                                  finding.is(engine::Problem::out_of_bounds_write);
    if (!failure && finding.is(engine::Problem::page_fault)) {
      const NamedDefect& defect = *page_fault_defect(launch.kernel.device);
      told.code = persona::parse_outcome(defect.second.outcome).code;
      told.message += persona::defect_notice(defect);
      told.guesses = defect_guess(defect);
      failure = std::move(told);
      lose_context(launch.context(), defect);
    } else if (!failure && launch.kernel.device.strict && is_out_of_bounds) {
      told.code = CL_OUT_OF_RESOURCES;
      failure = std::move(told);
    } else {
      report_finding(launch.function, told);
    }
  }
  if (failure) throw Rejection(*failure);
}

}  // namespace clpersona::mockicd::executor
