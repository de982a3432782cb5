#pragma once

// A subcommand, described as data. Only main.cpp includes CLI11, which is slow to compile.

#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace clpersona::tools {

struct Option {
  /// "-o,--output", or "PERSONA" for a positional. "COMMAND" takes everything after "--".
  std::string names;
  /// A bool is a flag; a vector is an option that may be repeated.
  std::variant<bool*, unsigned*, std::string*, std::vector<std::string>*> target;
  std::string help;
  std::string value_name;
  bool required = false;
  /// The value of a string option that is given without "=VALUE". If empty, a value is required.
  std::string bare_value;
};

inline std::vector<Option> joined(std::initializer_list<std::vector<Option>> groups) {
  std::vector<Option> options;
  for (const auto& group : groups) options.insert(options.end(), group.begin(), group.end());
  return options;
}

/// The arguments that give these options the values that they now have. Zero and empty values need
/// none.
std::vector<std::string> arguments_of(const std::vector<Option>& options);

struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<Option> options;
  /// Returns the exit status. The closure owns the variables that the options point to.
  std::function<int()> run;
  /// The exit status after bad usage or an Error.
  int failure_status = 1;
};

std::vector<Command> all_commands();

#define COMMAND(name) Command name##_command();
#include "tools/common/commands.def"
#undef COMMAND

}  // namespace clpersona::tools
