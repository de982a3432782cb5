#pragma once

#include <map>

#include "recorder/capture/layer/capture.hpp"
#include "recorder/capture/layer/programs.hpp"

namespace clpersona::recorder::layer {

/// The value that the application last set for one argument.
struct ArgumentValue {
  std::size_t size = 0;
  std::string bytes;  ///< empty for NULL
  bool is_svm_pointer = false;
};

/// Without --results, this holds only arguments whose arg_value was NULL, such as __local ones.
struct KernelArguments {
  std::map<cl_uint, ArgumentValue> by_index;
  std::vector<void*> indirect_pointers;
};

struct LaunchCall {
  cl_command_queue queue;
  cl_kernel kernel;
  cl_uint dimensions;
  const std::size_t* offset;
  const std::size_t* global_size;
  const std::size_t* local_size;
  cl_uint wait_count;
  const cl_event* wait_list;
};

/// The recorded program, signature and current arguments of the kernel in a launch.
struct LaunchedKernel {
  /// Throws Error if the kernel's program was not recorded.
  explicit LaunchedKernel(const LaunchCall& call);

  std::string device;
  std::shared_ptr<const ProgramRecipe> recipe;
  std::shared_ptr<const CapturedProgram> program;
  const persona::KernelSignature* signature = nullptr;
  KernelArguments arguments;
};

}  // namespace clpersona::recorder::layer
