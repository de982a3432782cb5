#pragma once

#include <string_view>

/// Makes the OpenCL calls that the bytes spell, on a persona that they choose. Host memory is
/// always as large as a call says; all else may be wrong.
void fuzz_calls(std::string_view bytes);
