#include "persona/edit/answer_editor.hpp"

#include <algorithm>

namespace clpersona::persona {

bool AnswerEditor::changed(cl_uint id) const {
  return answers_.has(id) && (!before_.has(id) || before_[id].bytes != answers_[id].bytes);
}

void AnswerEditor::set_cause(std::string_view cause) { mark_ = "follows " + std::string(cause); }

bool AnswerEditor::set_cause_if_changed(cl_uint id) {
  if (changed(id)) set_cause(query_name(scope_, id));
  return changed(id);
}

void AnswerEditor::set(cl_uint id, std::string bytes) {
  if (is_explicit(id) || !answers_.listed.contains(id)) return;
  if (!answers_.has(id) || answers_[id].bytes == bytes) return;
  Answer& answer = answers_.listed[id];
  answer.bytes = std::move(bytes);
  answer.inferred = mark_;
}

void AnswerEditor::set_number(cl_uint id, std::uint64_t number) {
  set(id, number_bytes(number, answers_[id].bytes.size()));
}

void AnswerEditor::set_name_versions(cl_uint id, const std::vector<NameVersion>& items) {
  if (answers_.name_versions(id) == items) return;
  std::string bytes;
  for (const NameVersion& item : items) bytes += name_version_bytes(item);
  set(id, bytes);
}

void AnswerEditor::cap(cl_uint id, std::uint64_t max_value) {
  const std::size_t width = query_type(scope_, id).width;
  std::string bytes;
  bool is_too_large = false;
  for (const std::uint64_t number : answers_.numbers(id, width)) {
    is_too_large = is_too_large || number > max_value;
    bytes += number_bytes(std::min(number, max_value), width);
  }
  if (is_too_large) set(id, bytes);
}

void AnswerEditor::set_if_missing(cl_uint id, std::uint64_t number) {
  if (is_explicit(id) || answers_.number(id) != 0) return;
  answers_.listed[id] = value_answer(number_bytes(number, query_type(scope_, id).width), mark_);
}

void AnswerEditor::remove(cl_uint id) {
  if (is_explicit(id) || !answers_.has(id)) return;
  answers_.listed[id] = {.error = answers_.others.ok() ? CL_INVALID_VALUE : answers_.others.error,
                         .inferred = mark_};
}

}  // namespace clpersona::persona
