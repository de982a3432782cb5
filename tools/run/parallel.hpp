#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace clpersona::tools {

/// Throws Error unless the command can be started, in this many threads.
void check_parallel_command(const std::vector<std::string>& command, std::size_t jobs);

/// Calls `work(index, slot)` for each index, in `jobs` threads, until an interruption or an error.
void in_parallel(std::size_t count, std::size_t jobs,
                 const std::function<void(std::size_t, std::size_t)>& work);

}  // namespace clpersona::tools
