#pragma once

#include "mockicd/compiler/ir_text.hpp"
#include "mockicd/compiler/module.hpp"

namespace clpersona::mockicd::compiler {

/// Maps the number of a metadata node to its text, starting at the opening brace.
using IrMetadata = std::map<std::uint64_t, std::string_view>;

/// Reads the signature from a kernel's `define` line. Throws Error.
KernelSignature read_signature(std::string_view line, const IrMetadata& metadata, IrTypes& types);

}  // namespace clpersona::mockicd::compiler
