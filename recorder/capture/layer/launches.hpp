#pragma once

#include <map>

#include "persona/model/recorded_program.hpp"
#include "recorder/capture/layer/programs.hpp"

namespace clpersona::recorder::layer {

/// What the application last gave for one argument.
struct SetArgument {
  std::size_t size = 0;
  std::string bytes;  ///< empty for NULL
  bool is_pointer = false;
};

/// Without --results, it holds only the arguments that were given NULL: the __local ones.
struct SetArguments {
  std::map<cl_uint, SetArgument> by_index;
  std::vector<void*> indirect_pointers;
};

struct LaunchCall {
  cl_command_queue queue;
  cl_kernel kernel;
  cl_uint dimensions;
  const std::size_t* offset;
  const std::size_t* global;
  const std::size_t* group;
  cl_uint wait_count;
  const cl_event* wait_list;
};

/// What is known of a launch's kernel.
struct LaunchSubject {
  /// Throws Error for a kernel of a program that was not captured.
  explicit LaunchSubject(const LaunchCall& call);

  std::string device;
  std::shared_ptr<const Recipe> recipe;
  std::shared_ptr<const persona::RecordedProgram> program;
  const persona::KernelSignature* signature = nullptr;
  SetArguments arguments;
};

}  // namespace clpersona::recorder::layer
