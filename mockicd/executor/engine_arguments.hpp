#pragma once

#include <span>

#include "mockicd/engine/core/launch.hpp"
#include "mockicd/executor/launch.hpp"

namespace clpersona::mockicd::executor {

using SharedAllocations = std::vector<std::shared_ptr<SharedAllocation>>;

/// Gives `work` its arguments, and all the memory that the kernel may reach. The result must be
/// kept while it runs, because another thread may free that memory.
SharedAllocations add_arguments(engine::Launch& work, const Launch& launch,
                                std::span<const Operand> operands);

}  // namespace clpersona::mockicd::executor
