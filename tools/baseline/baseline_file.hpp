#pragma once

// The text of a baseline, in a form that keeps its comments. docs/baselines.md has the format.

#include "tools/baseline/baseline_entry.hpp"

namespace clpersona::tools {

struct BaselineLine {
  /// The comments and blank lines above it, each with its newline.
  std::string above;
  /// As it was written, with its comment.
  std::string text;
  /// From 1, or 0 if the line is new.
  std::size_t number = 0;
  BaselineEntry entry;
};

struct BaselineSection {
  /// Its text is empty for the entries above the first heading.
  BaselineLine heading;
  /// These two are patterns for a baseline_word(). Without a test, the section holds for all tests.
  std::string persona = "*";
  std::string test;
  std::vector<BaselineLine> lines;
};

struct BaselineFile {
  std::string path;
  /// The comments at the top, up to the last blank line.
  std::string introduction;
  std::vector<BaselineSection> sections;
  std::string last_comments;

  std::string text() const;
};

/// Throws Error, with the line of a fault.
BaselineFile read_baseline(const std::string& path);

/// The comment at the end of a line, with the space before it.
std::string_view trailing_comment(std::string_view line);

}  // namespace clpersona::tools
