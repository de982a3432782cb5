#pragma once

#include "tools/explain/difference.hpp"

namespace clpersona::tools {

/// One difference for each format, or for each type or list of images if only some differ in it.
Differences format_differences(const persona::ImageFormats& good, const persona::ImageFormats& bad);

/// One for each list that still differs, if only in its order.
Differences remaining_format_differences(const persona::ImageFormats& reached,
                                         const persona::ImageFormats& bad);

}  // namespace clpersona::tools
