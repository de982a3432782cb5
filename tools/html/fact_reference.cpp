#include "tools/html/fact_reference.hpp"

#include <map>

#include "persona/conduct/conduct.hpp"
#include "support/text.hpp"
#include "tools/html/embedded_files.hpp"

namespace clpersona::tools {
namespace {

struct ReferenceRow {
  std::string_view kind;
  std::string_view name;
  std::string_view meaning;
  std::string_view default_value;
};

constexpr ReferenceRow reference_rows[] = {
#define RULE(name, code, situation) {"rule", #name, situation},
#define TRAIT(name, default_value, meaning) {"trait", #name, meaning, #default_value},
#define MEASURE(name, default_value, meaning) {"measure", #name, meaning, #default_value},
#define KERNEL_FACT(name, holds_for, values, meaning) {"result", #name, meaning, values},
#define FACT(name, kind, holds_for, default_value, meaning) \
  {"compiler", #name, meaning, default_value},
#define DETAIL(word, meaning) {"detail", #word, meaning},
#include "persona/conduct/tables/details.def"
#include "persona/conduct/tables/kernel_facts.def"
#include "persona/conduct/tables/measures.def"
#include "persona/conduct/tables/rules.def"
#include "persona/conduct/tables/traits.def"
#include "persona/model/tables/compiler_facts.def"
#undef RULE
#undef TRAIT
#undef MEASURE
#undef KERNEL_FACT
#undef FACT
#undef DETAIL
};

struct TableTopic {
  std::string title;
  std::vector<std::string> note_lines;
};
using TopicsByRow = std::map<std::string, TableTopic, std::less<>>;

/// Topics are comments, so they come from the table's text, as in scripts/conduct-page.
void read_topics(std::string_view table, TopicsByRow& topics) {
  constexpr std::string_view heading = "// Topic: ";
  TableTopic topic;
  bool is_below_heading = false;
  for (const std::string& line : split(embedded_file(table), "\r\n")) {
    if (line.starts_with(heading)) {
      topic = {line.substr(heading.size())};
      is_below_heading = true;
    } else if (line.starts_with("//")) {
      if (is_below_heading) topic.note_lines.emplace_back(trim(line.substr(2)));
    } else if (line.starts_with("#include")) {
      read_topics(split(line, "/\"").back(), topics);
    } else if (const auto words = split(line, "(,"); words.size() > 1) {
      topics[words[1]] = topic;
      is_below_heading = false;
    }
  }
}

std::string expected_value(const ReferenceRow& row) {
  if (row.kind == "rule") {
    return outcome_text(persona::Outcome::of(persona::find_rule(row.name)->specified));
  }
  return row.kind == "result" ? split(row.default_value).front() : std::string(row.default_value);
}

}  // namespace

std::vector<FactDescription> fact_reference() {
  std::map<std::string_view, TopicsByRow> topics_by_kind;
  read_topics("rules.def", topics_by_kind["rule"]);
  read_topics("kernel_facts.def", topics_by_kind["result"]);
  read_topics("compiler_facts.def", topics_by_kind["compiler"]);
  std::vector<FactDescription> descriptions;
  for (const ReferenceRow& row : reference_rows) {
    const TableTopic& topic = topics_by_kind[row.kind][std::string(row.name)];
    descriptions.push_back({row.kind, row.name, row.meaning, expected_value(row), topic.title,
                            join(topic.note_lines, " ")});
  }
  return descriptions;
}

}  // namespace clpersona::tools
