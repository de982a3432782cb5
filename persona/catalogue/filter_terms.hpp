#pragma once

// The smallest parts of a filter: a name alone, or a name compared with a value. All throw Error.

#include "persona/catalogue/filter.hpp"

namespace clpersona::persona {

enum class Comparison : std::uint8_t { equal, unequal, less, at_most, more, at_least, has };

/// Whether the word stands for an extension or an OpenCL C feature, and not for a query.
bool names_extension(std::string_view word);

/// The extensions of the device and of its platform, and the device's OpenCL C features.
std::vector<std::string> offered_names(const Platform& platform, const Device& device);

/// The extension is offered, or the query answers with something other than zero.
DeviceTest presence_test(const std::string& name);

DeviceTest comparison_test(const std::string& name, Comparison comparison,
                           const std::string& value);

}  // namespace clpersona::persona
