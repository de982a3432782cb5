#pragma once

// What the user should know about a run: on standard error, and in CLPERSONA_JOURNAL if it is set.

#include <string_view>

#include "mockicd/core/rejection.hpp"

namespace clpersona::mockicd {

/// Findings that differ only in their numbers are told once, and counted.
void report_finding(FindingKind kind, std::string_view function, std::string_view message);

/// At exit: the counts of folded findings, and the leaks.
void close_journal();

/// In a forked child: the findings and objects so far are the parent's to report.
void disown_journal();

}  // namespace clpersona::mockicd
