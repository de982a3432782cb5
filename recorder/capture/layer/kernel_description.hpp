#pragma once

#include "persona/model/recorded_program.hpp"
#include "recorder/capture/layer/programs.hpp"

namespace clpersona::recorder::layer {

/// Queries a program whose build just returned `code`, and its kernels. If the driver does not
/// report argument information, that comes from a second build with -cl-kernel-arg-info.
/// Throws Error.
persona::RecordedProgram describe_program(cl_context context, cl_program program,
                                          cl_device_id device, const ProgramRecipe& recipe,
                                          cl_int code);

}  // namespace clpersona::recorder::layer
