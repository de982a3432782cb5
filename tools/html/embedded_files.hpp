#pragma once

#include <string_view>

namespace clpersona::tools {

/// The text of a file in web/, or of a table of conduct or compiler facts, by its name without the
/// folder. The build copies these files into the command. Throws Error for any other name.
std::string_view embedded_file(std::string_view name);

}  // namespace clpersona::tools
