#pragma once

#include "mockicd/engine/core/settings.hpp"
#include "mockicd/engine/kernel.hpp"
#include "mockicd/engine/linked_code.hpp"

namespace clpersona::mockicd::engine {

/// Translates a kernel and the functions that it calls. Throws Unmodelled.
std::unique_ptr<const Kernel> translate(const LinkedCode& code, std::string_view name,
                                        const Settings& settings);

}  // namespace clpersona::mockicd::engine
