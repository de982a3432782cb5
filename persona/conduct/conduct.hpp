#pragma once

// Driver behaviour that no query reveals. The recorder has a probe for each rule and trait, and the
// runtime looks up a rule's outcome whenever a call is in that rule's situation.

#include <span>

#include "persona/conduct/situation.hpp"
#include "persona/model/profile.hpp"

namespace clpersona::persona {

enum class Rule : std::uint16_t {
#define RULE(name, code, situation) name,
#include "persona/conduct/tables/rules.def"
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

/// Whether the rule applies only if a profile mentions it, or if the run is strict.
constexpr bool needs_observation(Rule rule) { return rule >= Rule::valid_call; }

/// What a driver does in a rule's situation.
struct Outcome {
  enum class Kind : std::uint8_t {
    accepted,
    rejected,
    refused,  ///< NULL from a function that has no error code
    crashes,
    hangs,
    wrong_data,  ///< the call succeeds, but moves other bytes than it should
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

/// A rule's general outcome, as this function returns it. Those of OpenCL 1.0 take no descriptor,
/// so they return CL_INVALID_IMAGE_SIZE for a fault in one.
Outcome as_returned_by(std::string_view function, Outcome outcome);

/// Returns nullopt if the profile does not mention the rule, or only narrows it.
std::optional<Outcome> known_outcome(const Device& device, Rule rule);

/// A choice that the specification leaves to the driver.
enum class Trait : std::uint8_t {
#define TRAIT(name, default_value, meaning) name,
#include "persona/conduct/tables/traits.def"
#undef TRAIT
};

struct TraitInfo {
  Trait trait;
  std::string_view name;
  bool default_value;  ///< for a profile that does not mention the trait
};

std::span<const TraitInfo> all_traits();
const TraitInfo* find_trait(std::string_view name);

/// A number that the specification leaves to the driver.
enum class Measure : std::uint8_t {
#define MEASURE(name, default_value, meaning) name,
#include "persona/conduct/tables/measures.def"
#undef MEASURE
};

inline constexpr std::uint32_t max_measure = 1 << 20;

struct MeasureInfo {
  Measure measure;
  std::string_view name;
  std::uint64_t default_value;
};

std::span<const MeasureInfo> all_measures();
const MeasureInfo* find_measure(std::string_view name);

/// The fact, always narrowed to a function, that says which of several faults that function
/// reports. Its value names rules, with or without details, in the order in which the driver checks
/// them.
inline constexpr std::string_view check_order_name = "check_order";

struct Check {
  Rule rule;
  Details details;
};
using CheckOrder = std::vector<Check>;

/// The call has nothing to do, so a driver may accept it before it makes other checks.
bool leaves_no_work(Rule rule);

/// Throws Error.
CheckOrder parse_check_order(std::string_view text);

/// Removes the facts that narrow this name, so that a new general fact holds for every call.
void remove_narrowed_facts(Facts& facts, std::string_view name);

/// Of every rule, trait, measure and kernel fact.
std::vector<std::string> conduct_names();

/// Throws Error unless this is a valid entry of the "conduct" section.
void check_conduct_fact(std::string_view narrowed_name, const Fact::Value& value);

/// Of the facts with this name that cover the situation, the narrowest, with its key. Null if none
/// does. ConductIndex is quicker, but keeps neither keys nor marks.
const std::pair<const std::string, Fact>* narrowest_fact(const Facts& conduct,
                                                         std::string_view name,
                                                         const Situation& situation);

}  // namespace clpersona::persona
