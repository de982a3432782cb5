#pragma once

// Driver behaviour that no query reveals. The recorder has a probe for each rule and trait, and the
// runtime looks up a rule's outcome whenever a call is in that rule's situation.

#include <span>

#include "persona/model/profile.hpp"

namespace clpersona::persona {

enum class Rule : std::uint16_t {
#define RULE(name, code, situation) name,
#include "persona/model/tables/rules.def"
#undef RULE
};

struct RuleInfo {
  Rule rule;
  std::string_view name;
  cl_int specified;  ///< the specification's error code; CL_SUCCESS if the call is valid
};

std::span<const RuleInfo> all_rules();
const RuleInfo& rule_info(Rule rule);
const RuleInfo* find_rule(std::string_view name);

/// What a driver does in a rule's situation.
struct Outcome {
  enum class Kind : std::uint8_t {
    accepted,
    rejected,
    refused,  ///< NULL from a function that has no error code
    crashes,
    hangs,
  };
  /// When the error is reported.
  enum class Stage : std::uint8_t { call, first_use, build, enqueue, completion };

  Kind kind = Kind::accepted;
  cl_int code = CL_SUCCESS;
  Stage stage = Stage::call;

  /// Accepted for CL_SUCCESS, else rejected.
  static Outcome of(cl_int code, Stage stage = Stage::call);

  bool operator==(const Outcome&) const = default;
};

/// An outcome as text, such as "accepted" or "CL_OUT_OF_RESOURCES at first use".
std::string outcome_text(const Outcome& outcome);
Outcome parse_outcome(std::string_view text);

/// Returns nullopt if the profile does not mention the rule.
std::optional<Outcome> known_outcome(const Device& device, Rule rule);

/// A choice that the specification leaves to the driver.
enum class Trait : std::uint8_t {
#define TRAIT(name, default_value, meaning) name,
#include "persona/model/tables/traits.def"
#undef TRAIT
};

struct TraitInfo {
  Trait trait;
  std::string_view name;
  bool default_value;  ///< for a profile that does not mention the trait
};

std::span<const TraitInfo> all_traits();
bool has_trait(const Device& device, Trait trait);

/// Of every rule, trait and kernel fact.
std::vector<std::string> conduct_names();

/// Throws Error unless this is a valid entry of the "conduct" section.
void check_conduct_fact(std::string_view name, const Fact::Value& value);

}  // namespace clpersona::persona
