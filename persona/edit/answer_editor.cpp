#include "persona/edit/answer_editor.hpp"

#include <algorithm>

namespace clpersona::persona {

bool AnswerEditor::changed(cl_uint id) const {
  return answers_.has(id) && (!before_.has(id) || before_[id].bytes != answers_[id].bytes);
}

void AnswerEditor::because_of(std::string_view cause) { mark_ = "follows " + std::string(cause); }

bool AnswerEditor::leads(cl_uint id) {
  if (changed(id)) because_of(query_name(scope_, id));
  return changed(id);
}

void AnswerEditor::put(cl_uint id, std::string bytes) {
  if (is_given(id) || !answers_.listed.contains(id)) return;
  if (!answers_.has(id) || answers_[id].bytes == bytes) return;
  Answer& answer = answers_.listed[id];
  answer.bytes = std::move(bytes);
  answer.inferred = mark_;
}

void AnswerEditor::put_number(cl_uint id, std::uint64_t number) {
  put(id, number_bytes(number, answers_[id].bytes.size()));
}

void AnswerEditor::put_name_versions(cl_uint id, const std::vector<NameVersion>& items) {
  if (answers_.name_versions(id) == items) return;
  std::string bytes;
  for (const NameVersion& item : items) bytes += name_version_bytes(item);
  put(id, bytes);
}

void AnswerEditor::cap(cl_uint id, std::uint64_t highest) {
  const std::size_t width = query_type(scope_, id).width;
  std::string bytes;
  bool is_over = false;
  for (const std::uint64_t number : answers_.numbers(id, width)) {
    is_over = is_over || number > highest;
    bytes += number_bytes(std::min(number, highest), width);
  }
  if (is_over) put(id, bytes);
}

void AnswerEditor::provide(cl_uint id, std::uint64_t number) {
  if (is_given(id) || answers_.number(id) != 0) return;
  answers_.listed[id] = value_answer(number_bytes(number, query_type(scope_, id).width), mark_);
}

void AnswerEditor::withdraw(cl_uint id) {
  if (is_given(id) || !answers_.has(id)) return;
  answers_.listed[id] = {.error = answers_.others.ok() ? CL_INVALID_VALUE : answers_.others.error,
                         .inferred = mark_};
}

}  // namespace clpersona::persona
