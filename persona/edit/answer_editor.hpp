#pragma once

#include <set>

#include "persona/model/answers.hpp"
#include "persona/model/explicit_answers.hpp"
#include "persona/spec/queries.hpp"

namespace clpersona::persona {

/// Changes the answers that follow from an edit, and marks them. It leaves alone what the user
/// gave, and, but for provide(), what the driver does not answer.
class AnswerEditor {
 public:
  AnswerEditor(Scope scope, const Answers& before, Answers& answers, const QueryIds& given)
      : scope_(scope), before_(before), answers_(answers), given_(given) {}

  Scope scope() const { return scope_; }
  const Answers& before() const { return before_; }
  const Answers& now() const { return answers_; }
  bool is_given(cl_uint id) const { return given_.contains(id); }
  /// It has a value, and not the one that it had.
  bool changed(cl_uint id) const;

  /// What the marks of the next changes name.
  void because_of(std::string_view cause);
  /// As changed(), and makes this query the cause if so.
  bool leads(cl_uint id);

  void put(cl_uint id, std::string bytes);
  void put_number(cl_uint id, std::uint64_t number);
  void put_name_versions(cl_uint id, const std::vector<NameVersion>& items);
  void cap(cl_uint id, std::uint64_t highest);
  /// Gives a number to a query that is zero or an error.
  void provide(cl_uint id, std::uint64_t number);
  /// The query becomes one that the driver does not know.
  void withdraw(cl_uint id);

 private:
  Scope scope_;
  const Answers& before_;
  Answers& answers_;
  const QueryIds& given_;
  std::string mark_;
};

}  // namespace clpersona::persona
