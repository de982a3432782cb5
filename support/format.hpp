#pragma once

#include <fmt/core.h>

#include <string>

namespace clpersona {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

struct Formatter {
  template <class... Arguments>
  std::string operator()(fmt::format_string<const Arguments&...> pattern,
                         const Arguments&... arguments) const {
    return format_arguments(pattern, fmt::make_format_args(arguments...));
  }
};

/// fmt::format, compiled once and linked statically: the ICD must not load libfmt into a process.
/// It is an object, because a function would compete with std::format for a std::string argument.
inline constexpr Formatter format;

}  // namespace clpersona
