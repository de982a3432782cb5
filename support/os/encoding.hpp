#pragma once

#include <string>
#include <string_view>

namespace clpersona::os {

/// Converts UTF-16 with a byte order mark to UTF-8. Throws Error.
std::string utf16_to_utf8(std::string_view bytes);

}  // namespace clpersona::os
