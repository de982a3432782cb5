#pragma once

// One line of a results file's index. An index is far larger than a profile, so it has a reader of
// its own, which builds no JSON document and counts values before it keeps them.

#include "persona/exchange/results.hpp"

namespace clpersona::persona {

/// One line of JSON, without a line break.
std::string launch_line(const LaunchKey& key, const std::vector<Writes>& outcomes);

/// Throws Error.
std::pair<LaunchKey, std::vector<Writes>> read_launch_line(std::string_view line);

/// Checks a line as read_launch_line() does, but keeps nothing. It adds the line's values to
/// `size`, and passes each chunk's hash to `on_chunk`.
void check_launch_line(std::string_view line, ResultsSize& size,
                       const std::function<void(std::string_view)>& on_chunk);

}  // namespace clpersona::persona
