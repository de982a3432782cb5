#pragma once

#include <string_view>

namespace clpersona::persona {

inline constexpr std::string_view results_magic = "clpersona results 1\n";
inline constexpr std::size_t results_hash_bytes = 16;
inline constexpr std::size_t results_length_bytes = 8;

}  // namespace clpersona::persona
