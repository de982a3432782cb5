#include "mockicd/compiler/frontend/preprocessed.hpp"

#include <set>

#include "mockicd/compiler/text_scanning.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd::compiler {
namespace {

/// The preprocessor leaves macros in these, and their definitions are gone. They change no result.
constexpr std::string_view loop_pragmas[] = {"#pragma unroll", "#pragma clang loop",
                                             "#pragma GCC unroll"};

constexpr std::string_view name_characters =
    "0123456789_$abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

void add_names(std::string_view line, std::set<std::string_view>& names) {
  for (std::size_t end = 0, start = 0;
       (start = line.find_first_of(name_characters, end)) != std::string_view::npos;) {
    end = line.find_first_not_of(name_characters, start);
    if (line[start] < '0' || line[start] > '9') names.insert(line.substr(start, end - start));
  }
}

}  // namespace

std::string as_source_again(std::string_view preprocessed) {
  std::string kept;
  std::set<std::string_view> names;
  while (!preprocessed.empty()) {
    const std::string_view line = take_line(preprocessed);
    const auto starts_line = [&](std::string_view pragma) {
      return trim(line).starts_with(pragma);
    };
    if (std::ranges::none_of(loop_pragmas, starts_line)) kept += line;
    kept += '\n';
    add_names(line, names);
  }
  // A name that is left was no macro at that place, or has been expanded already.
  std::string text;
  for (const std::string_view name : names) {
    // clang declares built-in functions only while their extension or feature is a macro.
    if (name == "defined" || name.starts_with("cl_") || name.starts_with("__opencl_c_")) continue;
    text += format("#ifdef {0}\n#undef {0}\n#endif\n", name);
  }
  return text + kept;
}

}  // namespace clpersona::mockicd::compiler
