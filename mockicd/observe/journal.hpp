#pragma once

// What the user should know about a run: on standard error, and in CLPERSONA_JOURNAL if it is set.

#include <span>
#include <string_view>

#include "mockicd/core/rejection.hpp"
#include "persona/exchange/journal_format.hpp"

namespace clpersona::mockicd {

struct Finding {
  FindingKind kind;
  std::string function;
  std::string message;  ///< of the first
  std::size_t repeats = 0;
};

/// Findings that differ only in their numbers are told once, and counted.
void report_finding(FindingKind kind, std::string_view function, std::string_view message);

/// Those since the last close_findings(), in the order of their first appearance.
std::span<const Finding> findings();

/// Tells the counts of folded findings, and starts anew.
void close_findings();

/// A fault rule has fired for the first time.
void report_fault(std::string_view function, std::string_view rule);

/// A build, compile or link that reached the compiler.
void count_build(bool succeeded);
/// A kernel launch was accepted.
void count_launch();
/// Something has really done a launch's work.
void count_launch_run();
/// `function` is a position among all_functions().
void count_call(std::size_t function);
/// A platform or device was asked for this answer.
void count_query(std::uint64_t id);
/// Gives this process's number among those of the run, from 1.
std::uint64_t count_process();

/// The counts of the whole run where there is a journal, else of this process.
const persona::Tally& tally();

/// Where that fails, tells why and empties `path`. Does nothing with an empty one.
void append_line_or_give_up(std::string& path, const std::string& line);

/// At exit: the counts of folded findings, and the leaks.
void close_journal();

/// In a forked child: the findings and objects so far are the parent's to report.
void disown_journal();

}  // namespace clpersona::mockicd
