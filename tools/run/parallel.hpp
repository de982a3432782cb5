#pragma once

#include <cstddef>
#include <functional>

namespace clpersona::tools {

/// Calls `work(index, slot)` for each index, in `jobs` threads, until an interruption or an error.
void in_parallel(std::size_t count, std::size_t jobs,
                 const std::function<void(std::size_t, std::size_t)>& work);

}  // namespace clpersona::tools
