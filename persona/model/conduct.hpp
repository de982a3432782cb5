#pragma once

// What a driver does that no query tells. The recorder has a probe for each rule and trait, and
// the runtime asks for the rule's outcome wherever a call meets it.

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
    refused,  ///< by a function that returns no code
    crashes,
    hangs,
  };
  /// Where a rejection shows.
  enum class Stage : std::uint8_t { call, first_use, build, enqueue, completion };

  Kind kind = Kind::accepted;
  cl_int code = CL_SUCCESS;
  Stage stage = Stage::call;

  /// Accepted for CL_SUCCESS, else rejected.
  static Outcome of(cl_int code, Stage stage = Stage::call);

  bool operator==(const Outcome&) const = default;
};

/// "accepted", "CL_INVALID_VALUE", "CL_OUT_OF_RESOURCES at first use", "crashes"...
std::string outcome_text(const Outcome& outcome);
Outcome parse_outcome(std::string_view text);

/// Nothing where the profile is silent.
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

/// Throws Error unless the "conduct" section can hold this.
void check_conduct_fact(std::string_view name, const Fact::Value& value);

}  // namespace clpersona::persona
