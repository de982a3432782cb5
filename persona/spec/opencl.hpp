#pragma once

// OpenCL's types and constants, deprecated ones included. The build sets the target version.

#include <CL/cl.h>
#include <CL/cl_ext.h>
