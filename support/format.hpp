#pragma once

#include <fmt/core.h>

#include <string>

namespace clpersona {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

/// fmt::format, compiled once and linked statically: the ICD must not load libfmt into a process.
template <class... Arguments>
std::string format(fmt::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
  return format_arguments(pattern, fmt::make_format_args(arguments...));
}

}  // namespace clpersona
