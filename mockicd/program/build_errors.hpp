#pragma once

// What a finding takes from the log of a failed build.

#include <string>
#include <string_view>

namespace clpersona::mockicd {

std::string first_error(std::string_view log);

/// One word for the first error that does not depend on lines, paths or numbers: the first name or
/// option that it quotes, or else the words that the compiler's message starts with.
std::string subject_of_error(std::string_view log);

}  // namespace clpersona::mockicd
