#pragma once

// Decides from a run's ending and journal whether it passed, failed or is inconclusive.

#include "tools/run/verdict.hpp"

namespace clpersona::tools {

/// Needs the persona, the ending, the journal and the rules of the verdict, and fills in the rest.
void judge(const PassCriteria& criteria, Verdict& verdict);

BaselineEntry finding_entry(const JournalFinding& finding);

/// The first few of the verdict's denied entries, as lines for a baseline.
std::vector<std::string> denied_entry_lines(const Verdict& verdict);

/// "function: message".
std::string finding_text(const JournalFinding& finding);

}  // namespace clpersona::tools
