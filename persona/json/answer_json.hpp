#pragma once

// The JSON form of one answer: a typed value if that reproduces the driver's bytes, otherwise hex.

#include <functional>

#include "persona/json/json_node.hpp"
#include "persona/model/answers.hpp"
#include "persona/spec/queries.hpp"

namespace clpersona::persona {

inline const std::vector<std::string>& driver_failure_names() {
  static const std::vector<std::string> names{"no", "crashed", "hung"};
  return names;
}

inline const std::vector<std::string>& short_size_names() {
  static const std::vector<std::string> names{"untouched", "needed", "given", "zero"};
  return names;
}

/// The bytes of a typed value.
std::string read_value(const ValueType& type, const Node& node);
Answer read_answer(const ValueType& type, const Node& node);

/// Reads an object of answers by query name, and calls `visit` for each member.
void for_each_answer(
    const Node& object, Scope scope,
    const std::function<void(cl_uint id, Answer answer, const Node& member)>& visit);
ParamSizeHandling read_param_size_handling(const Node& node);
cl_int read_error_code(const Node& node);
DriverFailure read_driver_failure(const Node& owner);

OrderedJson answer_json(const ValueType& type, const Answer& answer);
OrderedJson param_size_handling_json(const ParamSizeHandling& size_handling);

}  // namespace clpersona::persona
