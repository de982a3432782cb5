#pragma once

// What all the failing personas of a matrix share, and no passing one has.

#include "persona/exchange/journal_format.hpp"
#include "persona/model/profile.hpp"

namespace clpersona::tools {

struct FailureCorrelation {
  std::string text;
  bool was_queried = false;  ///< the command made the query that this is about
};

/// Correlations about queries that the command made come first. Empty if either list is empty.
std::vector<FailureCorrelation> find_failure_correlations(
    const std::vector<const persona::Profile*>& failing,
    const std::vector<const persona::Profile*>& passing, const persona::RunCounters& counters);

}  // namespace clpersona::tools
