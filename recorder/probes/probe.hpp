#pragma once

#include <span>
#include <variant>

#include "recorder/probes/probe_context.hpp"

namespace clpersona::recorder {

using persona::Outcome;
using persona::Rule;
using persona::Trait;

/// One experiment on a driver. A rule's probe meets that rule's situation and breaks no other rule.
struct Probe {
  /// Gives the code of the call under test. If that succeeds, the queue is then settled.
  Probe(Rule of, cl_int (*function)(ProbeContext&)) : Probe(of) { body = function; }
  Probe(Rule of, Outcome (*function)(ProbeContext&)) : Probe(of) { body = function; }
  Probe(Trait of, bool (*function)(ProbeContext&))
      : name(persona::all_traits()[static_cast<std::size_t>(of)].name), body(function) {}
  /// Finds compiler facts, and gives them to ProbeContext::note().
  Probe(std::string_view label, void (*function)(ProbeContext&)) : name(label), body(function) {}

  std::string_view name;
  const persona::RuleInfo* rule = nullptr;
  std::variant<cl_int (*)(ProbeContext&), Outcome (*)(ProbeContext&), bool (*)(ProbeContext&),
               void (*)(ProbeContext&)>
      body;

 private:
  explicit Probe(Rule of) : name(persona::rule_info(of).name), rule(&persona::rule_info(of)) {}
};

#define PROBES(name, pace) std::vector<Probe> name##_probes();
#include "recorder/probes/probes.def"
#undef PROBES

}  // namespace clpersona::recorder
