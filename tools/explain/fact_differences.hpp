#pragma once

// Differences in conduct, compiler facts, defects and the overrides of kernels. The caller fills in
// their owners.

#include "tools/explain/answer_differences.hpp"

namespace clpersona::tools {

Differences fact_differences(const persona::Device& good, const persona::Device& bad);

/// Whatever still tells `reached` from `bad`, each list as a whole.
Differences remaining_fact_differences(Sides<persona::Device> sides);

/// Edits of answers change what is inferred about the compiler and host pointers. Returns the
/// assignments that put the passing device's facts back, so that each remains a difference of its
/// own.
std::vector<std::string> fact_corrections(Sides<persona::Device> sides);

}  // namespace clpersona::tools
