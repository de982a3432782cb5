#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <iostream>

#include "support/error.hpp"
#include "support/os/signals.hpp"
#include "support/os/workers.hpp"
#include "support/text.hpp"
#include "tools/commands/worker.hpp"
#include "tools/common/command.hpp"

namespace clpersona::tools {
namespace {

using Words = std::vector<std::string>;

constexpr int usage_status = 2;
constexpr std::string_view trailing_command = "COMMAND";

void print_overview(std::ostream& stream, const std::vector<Command>& commands) {
  stream << "Records real OpenCL drivers and replays them anywhere.\n"
            "Usage: clpersona COMMAND [OPTIONS]\n\nCommands:\n";
  for (const Command& command : commands) {
    stream << format("  {:12}{}\n", command.name, command.summary);
  }
  stream << "\nA PERSONA is a catalogue name, a name found on CLPERSONA_PATH, or a file.\n"
            "`clpersona COMMAND --help` gives options and examples; --version the version.\n";
}

void declare_option(CLI::App& app, const Option& option) {
  CLI::Option* declared = nullptr;
  if (bool* const* flag = std::get_if<bool*>(&option.target)) {
    app.add_flag(option.names, **flag, option.help);
    return;
  }
  if (Words* const* words = std::get_if<Words*>(&option.target)) {
    // Through a callback: CLI11 would read a value in square brackets as a list of its own.
    declared = app.add_option(
        option.names,
        [target = *words](const CLI::results_t& values) {
          *target = values;
          return true;
        },
        option.help);
    declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (!option.names.starts_with('-')) declared->expected(1, -1)->allow_extra_args();
  } else if (unsigned* const* number = std::get_if<unsigned*>(&option.target)) {
    declared = app.add_option_function<std::string>(
        option.names,
        [target = *number, names = option.names](const std::string& text) {
          const auto value = parse_unsigned(text);
          if (!value || *value > UINT_MAX) fail("{}: expected a whole number, not {}", names, text);
          *target = static_cast<unsigned>(*value);
        },
        option.help);
  } else {
    declared = app.add_option(option.names, *std::get<std::string*>(option.target), option.help);
  }
  declared->type_name(option.value_name);
  declared->required(option.required && option.names != trailing_command);
}

/// Refuses a long option that the command lacks, and completes one whose value may be left out.
void check_long_option(const Command& command, std::string& word) {
  const std::string name = word.substr(0, word.find('='));
  Words known{"--help"};
  for (const Option& option : command.options) {
    for (const std::string& spelling : split(option.names, ",")) {
      known.push_back(spelling);
      if (spelling == word && !option.bare_value.empty()) word += "=" + option.bare_value;
    }
  }
  if (std::ranges::find(known, name) == known.end()) {
    fail("{} has no option {}{}", command.name, name, suggestion(name, known));
  }
}

int parse_and_run(const Command& command, Words words) {
  CLI::App app(command.summary, "clpersona " + command.name);
  app.get_formatter()->column_width(32);
  for (const Option& option : command.options) declare_option(app, option);
  if (!command.examples.empty()) app.footer("Examples:\n  " + join(command.examples, "\n  "));

  const auto dashes = std::ranges::find(words, "--");
  for (auto word = words.begin(); word != dashes; ++word) {
    if (word->starts_with("--")) check_long_option(command, *word);
  }
  const auto trailing = std::ranges::find(command.options, trailing_command, &Option::names);
  const bool takes_command = trailing != command.options.end();
  Words rest;
  if (takes_command && dashes != words.end()) {
    rest.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    std::cout << app.help();
    return 0;
  } catch (const CLI::ParseError& error) {
    fail("{}; see `clpersona {} --help`", error.what(), command.name);
  }
  if (takes_command) {
    Words& target = *std::get<Words*>(trailing->target);
    if (!target.empty() && !rest.empty()) fail("unexpected {} in front of --", target[0]);
    if (target.empty()) target = rest;
    if (target.empty() && trailing->required) fail("{} needs a command after --", command.name);
  }
  return command.run();
}

int run_command_line(Words words) {
  int failure_status = usage_status;
  try {
    if (!words.empty() && words[0] == os::worker_subcommand) {
      run_worker_subcommand({words.begin() + 1, words.end()});
    }
    const std::vector<Command> commands = all_commands();
    if (words.size() > 1 && words[0] == "help") words = {words[1], "--help"};
    if (words.empty() || words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
      print_overview(words.empty() ? std::cerr : std::cout, commands);
      return words.empty() ? usage_status : 0;
    }
    if (words[0] == "--version") {
      std::cout << "clpersona " CLPERSONA_VERSION "\n";
      return 0;
    }
    Words names;
    for (const Command& command : commands) {
      names.push_back(command.name);
      if (command.name != words[0]) continue;
      failure_status = command.failure_status;
      const int status = parse_and_run(command, {words.begin() + 1, words.end()});
      if (!std::cout.flush() || std::fflush(stdout) != 0) fail("cannot write to standard output");
      return status;
    }
    fail("there is no command {}{}", words[0], suggestion(words[0], names));
  } catch (const std::exception& error) {
    std::cerr << "clpersona: " << printable(error.what()) << '\n';
    return failure_status;
  }
}

}  // namespace

std::vector<Command> all_commands() {
  return {
#define COMMAND(name) name##_command(),
#include "tools/common/commands.def"
#undef COMMAND
  };
}

}  // namespace clpersona::tools

int main(int count, char** arguments) {
  clpersona::os::attend_to_child_processes();
  return clpersona::tools::run_command_line({arguments + 1, arguments + count});
}
