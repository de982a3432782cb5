#pragma once

#include <set>

#include "persona/model/answers.hpp"
#include "persona/model/explicit_answers.hpp"
#include "persona/spec/queries.hpp"

namespace clpersona::persona {

/// Updates the answers that depend on an edit, and marks them as inferred. It never changes an
/// answer that the user set. Only set_if_missing() changes a query that returns an error.
class AnswerEditor {
 public:
  AnswerEditor(Scope scope, const Answers& before, Answers& answers,
               const QueryIds& explicit_answers)
      : scope_(scope), before_(before), answers_(answers), explicit_(explicit_answers) {}

  Scope scope() const { return scope_; }
  const Answers& before() const { return before_; }
  const Answers& now() const { return answers_; }
  bool is_explicit(cl_uint id) const { return explicit_.contains(id); }
  /// Whether the query has a value that differs from the one before the edit.
  bool changed(cl_uint id) const;

  /// Sets the cause that the "inferred" marks of later changes will name.
  void set_cause(std::string_view cause);
  /// Returns changed(id), and if that is true makes this query the cause.
  bool set_cause_if_changed(cl_uint id);

  void set(cl_uint id, std::string bytes);
  void set_number(cl_uint id, std::uint64_t number);
  void set_name_versions(cl_uint id, const std::vector<NameVersion>& items);
  void cap(cl_uint id, std::uint64_t max_value);
  /// Sets the answer only if it is now zero or an error.
  void set_if_missing(cl_uint id, std::uint64_t number);
  /// Makes the query fail like one that the driver does not know.
  void remove(cl_uint id);

 private:
  Scope scope_;
  const Answers& before_;
  Answers& answers_;
  const QueryIds& explicit_;
  std::string mark_;
};

}  // namespace clpersona::persona
