#pragma once

#include <string>
#include <vector>

namespace clpersona::tools {

/// The hidden subcommand with which clpersona starts its workers. It is not in commands.def, so
/// the help, the manual page and completion do not list it.
[[noreturn]] void run_worker_subcommand(const std::vector<std::string>& arguments);

}  // namespace clpersona::tools
