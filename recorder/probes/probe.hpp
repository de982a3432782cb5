#pragma once

#include <variant>
#include <vector>

#include "persona/model/kernel_facts.hpp"
#include "recorder/probes/probe_context.hpp"

namespace clpersona::recorder {

using persona::KernelFact;
using persona::Outcome;
using persona::Rule;
using persona::Trait;

/// One experiment on a driver. A rule's probe triggers that rule and no other.
struct Probe {
  using WordFunction = std::function<std::string(ProbeContext&)>;

  /// The function returns the error code of the call under test. On success, the queue is finished
  /// and a command that fails there is the outcome.
  Probe(Rule of, cl_int (*function)(ProbeContext&)) : Probe(of) { body = function; }
  Probe(Rule of, Outcome (*function)(ProbeContext&)) : Probe(of) { body = function; }
  Probe(Trait of, bool (*function)(ProbeContext&))
      : name(persona::all_traits()[static_cast<std::size_t>(of)].name), body(function) {}
  /// The function returns the fact's value.
  Probe(KernelFact of, const std::function<std::string(ProbeContext&, KernelFact)>& function)
      : name(persona::kernel_fact_info(of).name),
        body(WordFunction([of, function](ProbeContext& probe) { return function(probe, of); })) {}
  /// The function passes what it finds to ProbeContext::record_compiler_fact().
  Probe(std::string_view label, void (*function)(ProbeContext&)) : name(label), body(function) {}

  std::string_view name;
  const persona::RuleInfo* rule = nullptr;
  std::variant<cl_int (*)(ProbeContext&), Outcome (*)(ProbeContext&), bool (*)(ProbeContext&),
               void (*)(ProbeContext&), WordFunction>
      body;

 private:
  explicit Probe(Rule of) : name(persona::rule_info(of).name), rule(&persona::rule_info(of)) {}
};

#define PROBES(name, time_limit) std::vector<Probe> name##_probes();
#include "recorder/probes/probes.def"
#undef PROBES

}  // namespace clpersona::recorder
