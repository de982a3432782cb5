#pragma once

#include "tools/run/verdict.hpp"

namespace clpersona::tools {

/// The JSON of --report, without a trailing newline.
std::string report_text(const Verdict& verdict);

}  // namespace clpersona::tools
