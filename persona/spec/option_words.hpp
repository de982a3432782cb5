#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clpersona::persona {

/// Splits build options. Double quotes group, and \" is a quote. Single quotes group only a whole
/// word or a folder: elsewhere they are a character constant's, as in -DSEPARATOR=','.
std::vector<std::string> option_words(std::string_view text);

}  // namespace clpersona::persona
