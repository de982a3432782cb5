#pragma once

// Loaders ask for platforms' and devices' answers when they start, each in its own way and through
// the slots that applications use. Only the call stack tells the two apart.

#include <string_view>

namespace clpersona::mockicd {

/// Whether this call is a part of the loader's start. It must see every call until it first says
/// no; after that, only a new clIcdGetPlatformIDsKHR matters to it.
bool is_loader_start(std::string_view function);

}  // namespace clpersona::mockicd
