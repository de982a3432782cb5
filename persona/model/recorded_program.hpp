#pragma once

// The result of building one of an application's programs on a real driver. The source is not kept.

#include "persona/model/answers.hpp"
#include "persona/model/signature.hpp"

namespace clpersona::persona {

struct RefusedLaunch {
  std::vector<std::uint64_t> global;
  std::vector<std::uint64_t> group;  ///< local_work_size; empty if it was NULL
  std::uint64_t local_bytes = 0;     ///< the total of its __local arguments
  cl_int code = CL_SUCCESS;

  auto operator<=>(const RefusedLaunch&) const = default;
};

struct RecordedKernel {
  KernelSignature signature;
  std::map<cl_uint, Answer> info;            ///< clGetKernelWorkGroupInfo, with no argument set
  std::map<cl_uint, Answer> sub_group_info;  ///< clGetKernelSubGroupInfo, at the largest work-group
  std::vector<RefusedLaunch> refused;

  bool operator==(const RecordedKernel&) const = default;
};

/// One build, compilation or link.
struct RecordedProgram {
  cl_int code = CL_SUCCESS;
  std::string log;
  std::uint64_t global_variable_bytes = 0;
  bool has_argument_info = false;  ///< whether the driver answered clGetKernelArgInfo
  std::vector<RecordedKernel> kernels;

  bool operator==(const RecordedProgram&) const = default;
};

/// Indexed by the keys of exchange/program_key.hpp.
using RecordedPrograms = std::map<std::string, RecordedProgram, std::less<>>;

}  // namespace clpersona::persona
