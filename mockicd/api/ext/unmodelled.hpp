#pragma once

// The OpenCL functions that the mock does not model. Each has its real type, reports a "cannot
// model" finding, and fails with CL_INVALID_OPERATION.

#include <string_view>

#include "mockicd/api/common/entry_point.hpp"

// Declared by headers that we do not include.
struct __GLsync;
struct ID3D10Buffer;
struct ID3D10Texture2D;
struct ID3D10Texture3D;
struct ID3D11Buffer;
struct ID3D11Texture2D;
struct ID3D11Texture3D;

#define RETURNS_CODE(name, ...) CL_ENTRY cl_int CL_API_CALL name(__VA_ARGS__);
#define RETURNS_OBJECT(name, result, ...) CL_ENTRY result CL_API_CALL name(__VA_ARGS__, cl_int*);
#include "mockicd/api/ext/unmodelled_loader_functions.def"
#undef RETURNS_CODE
#undef RETURNS_OBJECT

namespace clpersona::mockicd {

/// For the slots and names that are newer than our tables, whose types we cannot know.
cl_int CL_API_CALL unknown_function();

/// The function of this name, or unknown_function.
void* unmodelled_function(std::string_view name);

}  // namespace clpersona::mockicd
