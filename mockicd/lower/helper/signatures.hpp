#pragma once

#include "mockicd/compiler/module.hpp"
#include "mockicd/lower/llvm.hpp"

namespace clpersona::mockicd::lower {

/// From version 21, clang moves a kernel's body to a function whose name has this prefix.
inline constexpr std::string_view kernel_body_prefix = "__clang_ocl_kern_imp_";

/// Whether this defines a kernel of the program, and not one that clang made for a block or a body.
bool defines_kernel(llvm::Value function);

/// Throws Error.
compiler::KernelSignature read_signature(llvm::Value kernel, std::size_t pointer_size);

}  // namespace clpersona::mockicd::lower
