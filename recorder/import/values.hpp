#pragma once

// From the text behind a label to answers.

#include "recorder/import/labels.hpp"

namespace clpersona::recorder {

using ReadAnswers = std::vector<std::pair<cl_uint, persona::Answer>>;

/// Nothing when the text is not what this label takes. An error that the report prints is an
/// answer.
std::optional<ReadAnswers> read_answers(const Label& label, std::string_view text);

/// A whole number, with a unit or a remark in brackets behind it, if any.
std::optional<std::uint64_t> read_count(std::string_view text);

/// Adds a further line of a long answer: a row of flags, one more of a list. False if it is none.
bool continue_answer(const persona::Query& query, std::string_view line, persona::Answer& answer);

/// Takes the line on clinfo's own kernel.
void read_kernel_multiple(std::string_view text, ReportedDevice& device);

}  // namespace clpersona::recorder
