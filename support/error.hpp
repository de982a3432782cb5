#pragma once

#include <stdexcept>

#include "support/format.hpp"

namespace clpersona {

/// A failure that the user can act on. The message names the file, the position and the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<const Arguments&...> pattern,
                       const Arguments&... arguments) {
  throw Error(format_arguments(pattern, fmt::make_format_args(arguments...)));
}

}  // namespace clpersona
