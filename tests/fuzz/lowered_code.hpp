#pragma once

#include <string_view>

/// Decodes lowered code as the cache holds it, and launches its kernels on the engine.
void fuzz_lowered_code(std::string_view bytes);
