#pragma once

// Source or SPIR-V in, a unit out. It touches no object, and so runs with no lock held.

#include "mockicd/compiler/options.hpp"
#include "mockicd/compiler/unit.hpp"

namespace clpersona::mockicd::compiler {

/// `options` are the input's, parsed. Throws Failure.
std::shared_ptr<const Unit> compile_unit(const Target& target, UnitInput input,
                                         const Options& options);

/// For a program whose answers are recorded. It starts no process.
std::shared_ptr<const Unit> uncompiled_unit(const Target& target, UnitInput input);

/// Compiles those that are not yet. Throws Failure.
Units compiled_units(const Target& target, Units units);

/// A source unit as the persona preprocessed it: with no #if, #include or macro left, and nothing
/// of clang's header. It may run clang, and throws Failure.
std::string preprocessed_source(const Target& target, const Unit& unit);

}  // namespace clpersona::mockicd::compiler
