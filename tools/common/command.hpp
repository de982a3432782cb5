#pragma once

// A subcommand, described as data. main.cpp alone hands it to CLI11, which is slow to compile.

#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace clpersona::tools {

struct Option {
  /// "-o,--output", or "PERSONA" for a positional. "COMMAND" takes all that follows "--".
  std::string names;
  /// A bool is a flag; a vector repeats, one value each time.
  std::variant<bool*, unsigned*, std::string*, std::vector<std::string>*> target;
  std::string help;
  std::string value_name;
  bool required = false;
  /// For a string: what it becomes when the option has no "=VALUE". Empty: it needs a value.
  std::string bare_value;
};

inline std::vector<Option> joined(std::initializer_list<std::vector<Option>> groups) {
  std::vector<Option> options;
  for (const auto& group : groups) options.insert(options.end(), group.begin(), group.end());
  return options;
}

struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<Option> options;
  /// Gives the exit status. It owns what the options point to.
  std::function<int()> run;
  /// The exit status after bad usage or an Error.
  int failure_status = 1;
};

std::vector<Command> all_commands();

#define COMMAND(name) Command name##_command();
#include "tools/common/commands.def"
#undef COMMAND

}  // namespace clpersona::tools
