#pragma once

// What the tables in persona/ say about each fact of conduct and of the compiler.

#include <string>
#include <string_view>
#include <vector>

namespace clpersona::tools {

struct FactDescription {
  std::string_view kind;  ///< one of the kinds in web/model.js
  std::string_view name;
  std::string_view meaning;
  /// For a rule, the specification's outcome. Otherwise the default.
  std::string expected;
  std::string topic;
  /// What the table says about all facts of the topic.
  std::string topic_note;
};

/// In the order of the tables. It includes the details that narrow a fact, as the kind "detail".
std::vector<FactDescription> fact_reference();

}  // namespace clpersona::tools
