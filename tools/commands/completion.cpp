#include <iostream>

#include "support/format.hpp"
#include "support/text.hpp"
#include "tools/common/command.hpp"

namespace clpersona::tools {
namespace {

// Persona names come from untrusted files, so they are not passed to compgen -W, which expands
// them.
constexpr const char* completion_script = R"bash(# Completion of clpersona for bash.
_clpersona() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
  local options='' with_value='' takes_personas='' word
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    mapfile -t COMPREPLY < <(compgen -W '{} --help --version' -- "$current")
    return
  fi
  for word in "${{COMP_WORDS[@]:2:COMP_CWORD-2}}"; do
    if [[ $word == -- ]]; then
      [[ $previous == -- ]] && mapfile -t COMPREPLY < <(compgen -c -- "$current")
      return
    fi
  done
  case ${{COMP_WORDS[1]}} in
{}  esac
  if [[ $previous == -p || $previous == --persona ]]; then
    takes_personas=yes
  elif [[ " $with_value " == *" $previous "* ]]; then
    return
  elif [[ $current == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$options --help" -- "$current")
    return
  fi
  [[ $takes_personas ]] || return 0
  while IFS= read -r word; do
    if [[ $word == "$current"* ]]; then COMPREPLY+=("$(printf %q "$word")"); fi
  done < <("$1" list --names 2>/dev/null)
}}
complete -o default -F _clpersona clpersona
)bash";

std::string completion_case(const Command& command) {
  std::vector<std::string> options;
  std::vector<std::string> with_value;
  bool takes_personas = false;
  for (const Option& option : command.options) {
    takes_personas = takes_personas || option.names == "PERSONA" || option.names == "A";
    if (!option.names.starts_with('-')) continue;
    for (const std::string& name : split(option.names, ",")) {
      options.push_back(name);
      if (!std::holds_alternative<bool*>(option.target) && option.bare_value.empty()) {
        with_value.push_back(name);
      }
    }
  }
  return format("    {}) options='{}' with_value='{}'{} ;;\n", command.name, join(options, " "),
                join(with_value, " "), takes_personas ? " takes_personas=yes" : "");
}

int print_completion() {
  std::vector<std::string> names;
  std::string cases;
  for (const Command& command : all_commands()) {
    names.push_back(command.name);
    cases += completion_case(command);
  }
  std::cout << format(completion_script, join(names, " "), cases);
  return 0;
}

}  // namespace

Command completion_command() {
  return {.name = "completion",
          .summary = "Print the completion script for bash",
          .examples = {"source <(clpersona completion)"},
          .run = print_completion};
}

}  // namespace clpersona::tools
