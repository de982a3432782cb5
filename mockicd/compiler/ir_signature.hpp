#pragma once

#include "mockicd/compiler/ir_text.hpp"
#include "mockicd/compiler/module.hpp"

namespace clpersona::mockicd::compiler {

/// Each node's text, from its brace on, by its number.
using IrMetadata = std::map<std::uint64_t, std::string_view>;

/// From a kernel's `define` line. Throws Error.
KernelSignature read_signature(std::string_view line, const IrMetadata& metadata, IrTypes& types);

}  // namespace clpersona::mockicd::compiler
