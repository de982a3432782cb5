#pragma once

#include <string>
#include <string_view>

namespace clpersona::mockicd::compiler {

/// Makes preprocessed text into source that means the same after a prelude, with any -D options.
std::string as_source_again(std::string_view preprocessed);

}  // namespace clpersona::mockicd::compiler
