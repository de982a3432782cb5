#include <iostream>

#include "support/format.hpp"
#include "support/text.hpp"
#include "tools/common/command.hpp"

namespace clpersona::tools {
namespace {

constexpr std::pair<const char*, const char*> manual_variables[] = {
    {"CLPERSONA_PROFILE", "The persona that the driver replays. Without it there is no platform."},
    {"CLPERSONA_PATH", "Directories with more personas, separated by colons."},
    {"CLPERSONA_STRICT", "If 1, the same as --strict."},
    {"CLPERSONA_FAIL", "Rules as for --fail, separated by semicolons."},
    {"CLPERSONA_TRACE", "A file to which calls are appended, as for --trace."},
    {"CLPERSONA_EXECUTE", "1 to run kernels, or the driver that runs them, as for --execute."},
    {"CLPERSONA_THREADS", "How many threads run a kernel. The default is one for each processor."},
    {"CLPERSONA_CACHE_DIR",
     "The cache directory. The default is clpersona in $XDG_CACHE_HOME or ~/.cache."},
    {"CLPERSONA_NAME", "Set for the command by run, env and matrix: the persona's name."},
};

std::string roff_text(std::string_view text) {
  std::string escaped = "\\&";
  for (const char character : text) {
    escaped += character == '-'    ? "\\-"
               : character == '\\' ? "\\e"
               : character == '\'' ? "\\(aq"
                                   : std::string(1, character);
  }
  return escaped;
}

std::string roff_item(std::string_view tag, std::string_view text) {
  return format(".TP\n\\fB{}\\fR\n{}\n", roff_text(tag), roff_text(text));
}

std::string option_tag(const Option& option) {
  std::string names = join(split(option.names, ","), ", ");
  if (option.value_name.empty()) return names;
  return option.bare_value.empty() ? names + " " + option.value_name
                                   : format("{}[={}]", names, option.value_name);
}

int print_manual() {
  std::cout << ".TH CLPERSONA 1 \"\" \"clpersona " CLPERSONA_VERSION
               "\"\n.SH NAME\nclpersona \\- record real OpenCL drivers and replay them anywhere\n"
               ".SH SYNOPSIS\n.B clpersona\n.I COMMAND\n.RI [ OPTIONS ]\n.SH DESCRIPTION\n"
               "clpersona records every answer of an OpenCL driver into a JSON profile, and\n"
               "replays it as a driver, so that unmodified programs see that machine anywhere.\n"
               "A PERSONA is a catalogue name, a name found on CLPERSONA_PATH, or a file.\n"
               ".SH COMMANDS\n";
  for (const Command& command : all_commands()) {
    std::cout << format(".SS {}\n{}.\n", command.name, roff_text(command.summary));
    for (const Option& option : command.options) {
      std::cout << roff_item(option_tag(option), option.help);
    }
    std::cout << ".PP\n.EX\n";
    for (const std::string& example : command.examples) std::cout << roff_text(example) << '\n';
    std::cout << ".EE\n";
  }
  std::cout << ".SH ENVIRONMENT\n";
  for (const auto& [name, meaning] : manual_variables) std::cout << roff_item(name, meaning);
  std::cout << ".SH EXIT STATUS\n"
            << roff_item("run",
                         "The command's own status; 1 if it succeeded but failed --deny or "
                         "--expect-launches; 125, 126 or 127 as for env(1).")
            << roff_item(
                   "matrix, diff, check",
                   "0 for success; 1 for failed runs, differences or errors; 2 for bad input.")
            << roff_item("explain", "0 if it found a cause; 1 if it found none; 2 for bad input.")
            << roff_item("others", "0 for success; otherwise nonzero, with a message.")
            << ".SH SEE ALSO\n.BR clinfo (1),\nand the pages in share/doc/clpersona.\n";
  return 0;
}

}  // namespace

Command manual_command() {
  return {.name = "manual",
          .summary = "Print the man page",
          .examples = {"clpersona manual | man -l -"},
          .run = print_manual};
}

}  // namespace clpersona::tools
