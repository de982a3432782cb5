#pragma once

// Turns a device's kernel facts and a program's build options into what the engine needs.

#include "mockicd/compiler/unit.hpp"
#include "mockicd/engine/core/open_results.hpp"
#include "persona/model/profile.hpp"

namespace clpersona::mockicd::executor {

/// An option that relaxes arithmetic counts only if every unit has it.
engine::OpenResults open_results_of(const persona::Device& device, const compiler::Units& units);

/// The unit's lowered code, after those optimisations of the device's compiler that change results.
std::shared_ptr<const engine::code::Module> as_device_optimises(
    const persona::Device& device, const compiler::Unit& unit,
    std::shared_ptr<const engine::code::Module> code);

}  // namespace clpersona::mockicd::executor
