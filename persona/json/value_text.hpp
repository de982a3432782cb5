#pragma once

// Answers as people type and read them.

#include "persona/model/answers.hpp"
#include "persona/spec/queries.hpp"

namespace clpersona::persona {

bool is_error_name(std::string_view text);
std::optional<bool> parse_truth(std::string_view word);

/// Reads "256", "2GiB", "true", "64,64,1", "A|B", bare text, an error's name, or the answer's JSON
/// form. Throws Error.
Answer parse_answer(const ValueType& type, std::string_view text);

/// One string for each list element, each flag, or the single value. Empty for an error.
std::vector<std::string> answer_items(const ValueType& type, const Answer& answer);

/// The answer on one line, in a form that parse_answer() reads.
std::string answer_text(const ValueType& type, const Answer& answer);

}  // namespace clpersona::persona
