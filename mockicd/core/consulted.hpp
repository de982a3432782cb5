#pragma once

// Tells the command which conduct has decided something, if it asked.

#include "mockicd/core/runtime.hpp"
#include "persona/conduct/conduct.hpp"
#include "persona/exchange/journal_format.hpp"

namespace clpersona::mockicd {

/// Null unless the run counts calls.
inline persona::ConsultedConduct* consulted_conduct() {
  persona::RunCounters* counters = Runtime::get().live_counts.in_run;
  return counters != nullptr && counters->counts_calls != 0 ? &counters->consulted : nullptr;
}

inline void note_consulted(persona::Rule rule) {
  if (auto* sets = consulted_conduct()) sets->rules.add(static_cast<std::size_t>(rule));
}

inline void note_consulted(persona::Trait trait) {
  if (auto* sets = consulted_conduct()) sets->traits.add(static_cast<std::size_t>(trait));
}

inline void note_consulted(persona::Measure measure) {
  if (auto* sets = consulted_conduct()) sets->measures.add(static_cast<std::size_t>(measure));
}

inline void note_check_order_consulted() {
  if (auto* sets = consulted_conduct()) sets->check_order.add(0);
}

}  // namespace clpersona::mockicd
