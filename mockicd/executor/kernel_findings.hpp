#pragma once

#include <span>

#include "mockicd/engine/core/launch.hpp"
#include "mockicd/executor/launch.hpp"

namespace clpersona::mockicd::executor {

/// Something undefined that a kernel did, as the engine or Oclgrind tells it.
struct KernelFinding {
  std::string_view fault;  ///< one of engine::problem_names, where one fits
  std::string file;
  std::uint32_t line = 0;                   ///< 0 if it is unknown
  std::optional<engine::Extent> work_item;  ///< its global id
  std::string message;                      ///< continues "work-item N ..."

  bool is(engine::Problem problem) const { return fault == engine::name_of(problem); }
};

/// The size of the device's pages if a known defect makes a page fault fail the launch, or else 0.
std::uint64_t faulting_page_size(const Device& device);

/// Reports what a kernel did that is undefined. In a strict run, an access out of bounds then fails
/// the launch. So does a page fault.
void report_kernel_findings(const Launch& launch, std::span<const KernelFinding> findings);

}  // namespace clpersona::mockicd::executor
