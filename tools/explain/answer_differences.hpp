#pragma once

// Differences in what the clGet* functions return. The caller fills in their owners.

#include "persona/spec/queries.hpp"
#include "tools/explain/difference.hpp"

namespace clpersona::tools {

/// One platform or device in three states.
template <class Part>
struct Sides {
  const Part& good;
  /// The passing one, after the differences that are already known. What they bring about is no
  /// difference of its own.
  const Part& reached;
  const Part& bad;
};

/// "NAME=VALUE", in the plainest form that keeps the value's bytes.
std::string answer_assignment(persona::Scope scope, cl_uint id, const persona::Answer& answer);

/// The extensions and OpenCL C features that only one of them offers.
Differences feature_differences(persona::Scope scope, const persona::Answers& good,
                                const persona::Answers& bad);

/// The passing device with the failing one's value of each answer that either has from a hand edit,
/// and with all that follows from those. Empty if there is no such answer.
std::optional<persona::Device> with_hand_edits(const persona::Device& good,
                                               const persona::Device& bad);

Differences answer_differences(Sides<persona::Platform> sides);
Differences answer_differences(Sides<persona::Device> sides);

/// Whatever still tells `reached` from `bad`, each list as a whole.
Differences remaining_differences(Sides<persona::Platform> sides);
Differences remaining_differences(Sides<persona::Device> sides);

/// Edits bring other answers into line, and may give them values that neither machine has. Returns
/// the assignments that put real values back.
std::vector<std::string> answer_corrections(persona::Scope scope, Sides<persona::Answers> sides);

}  // namespace clpersona::tools
