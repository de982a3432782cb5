#pragma once

#include <memory>

#include "persona/exchange/program_key.hpp"
#include "persona/spec/opencl.hpp"

namespace clpersona::recorder::layer {

/// How one of the application's programs was made: enough to make it again.
struct Recipe {
  enum class Origin : unsigned char { source, il, binary, link };

  Origin origin = Origin::source;
  std::string text;
  persona::Constants constants;
  persona::BuildStep step = persona::BuildStep::build;
  std::string options;
  std::vector<persona::Header> headers;
  std::vector<std::shared_ptr<const Recipe>> inputs;
  std::string key;  ///< empty until it is built
  /// See persona::LaunchKey. Guarded by the tables' lock.
  mutable std::string history;
};

/// Null for a program that we did not see made, such as one of built-in kernels.
std::shared_ptr<const Recipe> recipe_of(cl_program program);

}  // namespace clpersona::recorder::layer
