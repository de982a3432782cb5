#pragma once

// What is known about a device's compiler. Profiles are untrusted, so each fact has a restricted
// syntax, and none is ever passed to a compiler as a command-line argument.

#include <span>

#include "persona/model/profile.hpp"

namespace clpersona::persona {

enum class CompilerFact : std::uint8_t {
#define FACT(name, ...) name,
#include "persona/model/tables/compiler_facts.def"
#undef FACT
};

struct CompilerFactInfo {
  enum class Kind : std::uint8_t {
    flag,
    number,
    // Strings
    dialect,
    processor,
    language,
    file_name,
    log,
    // Lists of strings
    languages,
    options,
    names,
    macros,
    steps,
  };

  CompilerFact fact;
  std::string_view name;
  Kind kind;
  HoldsFor holds_for;
};

std::span<const CompilerFactInfo> all_compiler_facts();
const CompilerFactInfo* find_compiler_fact(std::string_view name);
std::string_view compiler_fact_name(CompilerFact fact);

/// The NAME of an entry "NAME=VALUE" or "-NAME" in a list of macros.
std::string_view macro_name(std::string_view entry);

/// Whether the fact holds for the driver on any device. Only such facts are borrowed with "from".
bool is_driver_wide(std::string_view name);

/// Throws Error unless this is a valid entry of the "compiler" section.
void check_compiler_fact(std::string_view name, const Fact::Value& value);

/// Every fact of a device. Those that the profile lacks are inferred from its answers, and marked.
class CompilerFacts {
 public:
  explicit CompilerFacts(const Device& device);

  /// The facts of a compiler that accepts what the specification and the device's answers promise.
  static CompilerFacts strict(const Device& device);

  const Facts& all() const { return facts_; }
  bool flag(CompilerFact fact) const { return std::get<bool>(value(fact)); }
  std::uint64_t number(CompilerFact fact) const { return std::get<std::int64_t>(value(fact)); }
  const std::string& text(CompilerFact fact) const { return std::get<std::string>(value(fact)); }
  const std::vector<std::string>& list(CompilerFact fact) const {
    return std::get<std::vector<std::string>>(value(fact));
  }
  bool lists(CompilerFact fact, std::string_view item) const;

 private:
  const Fact::Value& value(CompilerFact fact) const;
  void set(CompilerFact fact, Fact::Value to);

  Facts facts_;
};

bool has_sub_groups(const Device& device);
bool has_non_uniform_work_groups(const Device& device);

}  // namespace clpersona::persona
