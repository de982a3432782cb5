#pragma once

#include <string>

#include "mockicd/core/runtime.hpp"
#include "support/opencl/executors.hpp"
#include "support/os/environment.hpp"

namespace clpersona::mockicd {

/// What runs the kernels that have no stand-in and no recorded result.
class ExecutorChoice final : public RuntimePart {
 public:
  static constexpr Id id = Id::executor_choice;

  bool is_engine() const { return name == engine_executor_name; }
  bool is_driver() const { return !name.empty() && !is_engine(); }

  void reset() override { name = of_environment; }

  const std::string of_environment = executor_name(os::environment("CLPERSONA_EXECUTE"));
  std::string name = of_environment;  ///< empty if nothing does. A test may change it.
};

inline ExecutorChoice& executor_choice() { return Runtime::get().part<ExecutorChoice>(); }

}  // namespace clpersona::mockicd
