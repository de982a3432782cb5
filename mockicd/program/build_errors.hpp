#pragma once

// What a finding takes from the log of a failed build.

#include <string>
#include <string_view>

#include "mockicd/compiler/failure.hpp"

namespace clpersona::mockicd {

std::string first_error(std::string_view log);

/// One word for the first error that does not depend on lines, paths or numbers: the first name or
/// option that it quotes, or else the words that the compiler's message starts with.
std::string subject_of_error(std::string_view log);

/// The end of the message for a failure that clpersona causes. Empty if the log has the advice, or
/// if nothing helps.
std::string_view advice_for(const compiler::Failure& failure);

}  // namespace clpersona::mockicd
