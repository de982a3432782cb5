#pragma once

// Where two traces of one command first differ.

#include <optional>
#include <string>
#include <vector>

namespace clpersona::tools {

struct Parting {
  /// "call 7", with the process and the thread if there are several.
  std::string place;
  /// Each side's call with its result, or that it made no more. Both are empty if the runs make
  /// the same calls, and `place` is then the last of them.
  std::string good;
  std::string bad;
};

/// The first answer that differs, if one does before the calls do, and then the first call that
/// differs in its function, arguments or error. What differs between `good` and `good_again` is
/// passed over. Each argument is the path of a trace.
std::vector<Parting> find_partings(const std::string& good, const std::string& good_again,
                                   const std::string& bad);

}  // namespace clpersona::tools
