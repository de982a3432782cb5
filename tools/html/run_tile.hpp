#pragma once

// One persona's tile in the grid of a matrix, which opens to show its findings and its log.

#include "tools/html/markup.hpp"
#include "tools/report/matrix_run.hpp"

namespace clpersona::tools {

/// How the page shows an outcome. It never relies on the colour alone.
struct OutcomeLook {
  std::string_view style;
  const char* symbol;
  const char* word;
};
inline constexpr OutcomeLook fail_look{"fail", "✕", "fail"};
inline constexpr OutcomeLook inconclusive_look{"inconclusive", "?", "inconclusive"};
inline constexpr OutcomeLook known_failure_look{"known", "!", "known failure"};
inline constexpr OutcomeLook pass_look{"pass", "✓", "pass"};

const OutcomeLook& outcome_look(const Verdict& verdict);
Markup outcome_symbol(const OutcomeLook& look);

/// `run_count` is the number of tiles on the page, which share one allowance for their logs.
Markup run_tile(const MatrixRun& run, std::size_t run_count);

/// Text in which backticks mark code.
Markup advice_markup(const std::string& advice);

}  // namespace clpersona::tools
