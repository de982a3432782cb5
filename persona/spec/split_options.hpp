#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clpersona::persona {

/// Splits build options at white space outside double quotes; \" is a literal quote. Single quotes
/// count only at the start of an option or after -I. Elsewhere they belong to a character constant,
/// as in -DSEPARATOR=','.
std::vector<std::string> split_options(std::string_view text);

}  // namespace clpersona::persona
