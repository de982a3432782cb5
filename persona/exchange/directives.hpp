#pragma once

// As much of a preprocessor as it takes to tell which files a text may include. Conditions depend
// on the driver's macros, so every branch counts as taken.

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clpersona::persona {

struct Directive {
  std::string name;     ///< such as "include"
  std::string operand;  ///< the rest of the line, without comments
};

/// Each use of __has_include counts as an #include.
std::vector<Directive> directives_of(std::string_view text);

/// Every definition that each macro may have.
class PossibleMacros {
 public:
  struct Expansion {
    std::string text;
    std::set<std::string> macros;  ///< those that were expanded
  };

  /// `definition` is the operand of a #define.
  void define(std::string_view definition, bool is_conditional);

  /// What `text` becomes, for each choice of definitions. Throws Error if there are too many.
  std::vector<Expansion> expansions(std::string_view text) const;

 private:
  class Expander;

  struct Macro {
    std::vector<std::string> definitions;  ///< each is the text after the macro's name
    bool may_be_undefined = true;
  };

  std::map<std::string, Macro, std::less<>> macros_;
};

}  // namespace clpersona::persona
