#pragma once

#include "persona/model/recorded_program.hpp"
#include "recorder/capture/layer/programs.hpp"

namespace clpersona::recorder::layer {

/// All that the driver says of a program that was just built with the result `code`. Where it keeps
/// the kernels' arguments to itself, they come from a second build with -cl-kernel-arg-info.
/// Throws Error.
persona::RecordedProgram describe_program(cl_context context, cl_program program,
                                          cl_device_id device, const Recipe& recipe, cl_int code);

}  // namespace clpersona::recorder::layer
