#include "tools/common/command.hpp"

#include "support/text.hpp"

namespace clpersona::tools {

std::vector<std::string> arguments_of(const std::vector<Option>& options) {
  std::vector<std::string> arguments;
  for (const Option& option : options) {
    const std::string name = split(option.names, ",").back();
    const auto add = [&](const std::string& value) {
      if (value.empty()) return;
      if (value == option.bare_value) {
        arguments.push_back(name);
      } else if (!option.bare_value.empty() || value.starts_with('-')) {
        arguments.push_back(name + "=" + value);
      } else {
        arguments.insert(arguments.end(), {name, value});
      }
    };
    if (bool* const* flag = std::get_if<bool*>(&option.target)) {
      if (**flag) arguments.push_back(name);
    } else if (unsigned* const* number = std::get_if<unsigned*>(&option.target)) {
      if (**number != 0) add(std::to_string(**number));
    } else if (std::string* const* text = std::get_if<std::string*>(&option.target)) {
      add(**text);
    } else {
      for (const std::string& value : *std::get<std::vector<std::string>*>(option.target))
        add(value);
    }
  }
  return arguments;
}

}  // namespace clpersona::tools
