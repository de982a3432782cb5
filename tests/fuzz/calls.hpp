#pragma once

#include <string_view>

/// Makes the OpenCL calls that the bytes encode, on a persona that they select. Host memory is
/// always as large as a call says, but any other argument may be invalid.
void fuzz_calls(std::string_view bytes);
