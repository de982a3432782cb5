#pragma once

#include <memory>

#include "persona/exchange/program_key.hpp"
#include "persona/spec/opencl.hpp"

namespace clpersona::recorder::layer {

/// How one of the application's programs was created and built: enough to build it again.
struct ProgramRecipe {
  enum class Origin : unsigned char { source, il, binary, link };

  Origin origin = Origin::source;
  std::string text;
  persona::SpecializationConstants constants;
  persona::BuildStep step = persona::BuildStep::build;
  std::string options;
  std::vector<persona::EmbeddedHeader> headers;
  std::vector<std::shared_ptr<const ProgramRecipe>> inputs;
  std::string key;              ///< empty until it is built
  std::string unversioned_key;  ///< empty if it is ambiguous
  /// See persona::LaunchKey. Used under Guarded::finishing_launch.
  mutable std::string history;
};

/// Null for a program that the layer does not track, such as one with built-in kernels.
std::shared_ptr<const ProgramRecipe> recipe_of(cl_program program);

}  // namespace clpersona::recorder::layer
