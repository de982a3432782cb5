#include "mockicd/compiler/compile.hpp"

#include <algorithm>

#include "mockicd/compiler/cache.hpp"
#include "mockicd/compiler/clang.hpp"
#include "mockicd/compiler/failure.hpp"
#include "mockicd/compiler/linker.hpp"
#include "mockicd/compiler/spirv.hpp"

namespace clpersona::mockicd::compiler {
namespace {

/// Whether removing dead code could change an answer, or let a failing build succeed.
bool depends_on_optimizer(const LinkedKernel& kernel) {
  return kernel.local_bytes != 0 || kernel.is_recursive || !kernel.undefined.empty();
}

void check_assembly(const Target& target, const Clang& clang, const Executable& executable,
                    const std::string& ir) {
  if (target.dialect == Target::Dialect::amdgcn &&
      std::ranges::any_of(executable.kernels, &LinkedKernel::uses_assembly)) {
    clang.assemble(internalize_functions(ir));
  }
}

void store_options(const Target& target, const Options& options, Unit& unit) {
  unit.language_version = target.effective_language(options.language).version;
  unit.has_cl_std_option = options.language != nullptr;
  unit.requires_uniform_work_groups = options.has("-cl-uniform-work-group-size");
  unit.has_argument_info = options.has("-cl-kernel-arg-info");
}

/// Runs `step`, and turns an Error into a Failure that does not blame the application's program.
template <class Step>
auto with_errors_as_failures(const Step& step) {
  try {
    return step();
  } catch (const Error& error) {
    throw Failure{Failure::Cause::unmodelled, format("error: {}\n", error.what())};
  }
}

}  // namespace

std::shared_ptr<const Unit> compile_unit(const Target& target, UnitInput input,
                                         const Options& options, bool /*with_code*/) {
  return with_errors_as_failures([&]() -> std::shared_ptr<const Unit> {
    const auto unit = std::make_shared<Unit>(Unit{std::move(input)});
    if (unit->input.is_spirv) SpirvModule(unit->input.text).check_against(target);
    Clang clang(target, unit->input, options);
    const CacheEntry entry(clang.cache_key_material());
    if (auto cached = entry.load()) return cached;

    Clang::Translation translation = clang.translate();
    store_options(target, options, *unit);
    unit->is_compiled = true;
    unit->log = std::move(translation.log);
    unit->module = read_module(translation.ir, target.pointer_size);
    const Executable executable = link_units({unit});
    check_assembly(target, clang, executable, translation.ir);
    if (std::ranges::any_of(executable.kernels, depends_on_optimizer)) {
      const bool is_recursive =
          std::ranges::any_of(executable.kernels, &LinkedKernel::is_recursive);
      unit->optimized = read_module(
          clang.optimize(internalize_functions(translation.ir), is_recursive), target.pointer_size);
    }
    if (!translation.included.empty()) unit->preprocessed = clang.preprocess();
    for (const std::string& path : translation.included) {
      unit->included.push_back(hash_file(path));
    }
    entry.store(unit, options.include_directories);
    return unit;
  });
}

std::shared_ptr<const engine::code::Module> lowered_code(const Target& target, const Unit& unit) {
  if (unit.code) return unit.code;
  return with_errors_as_failures([&] {
    Clang clang(target, unit.input, parse_options(unit.input.options, target, Tool::compiler, true),
                true);
    return clang.lower(clang.translate().ir);
  });
}

std::shared_ptr<const Unit> uncompiled_unit(const Target& target, UnitInput input) {
  const auto unit = std::make_shared<Unit>(Unit{std::move(input)});
  store_options(target, parse_options(unit->input.options, target, Tool::compiler, true), *unit);
  return unit;
}

Units ensure_compiled(const Target& target, Units units) {
  for (auto& unit : units) {
    if (unit->is_compiled) continue;
    unit = compile_unit(target, unit->input,
                        parse_options(unit->input.options, target, Tool::compiler, true));
  }
  return units;
}

std::string preprocessed_source(const Target& target, const Unit& unit) {
  if (!unit.included.empty()) return unit.preprocessed;
  return with_errors_as_failures([&] {
    const Options options = parse_options(unit.input.options, target, Tool::compiler, true);
    return Clang(target, unit.input, options).preprocess();
  });
}

}  // namespace clpersona::mockicd::compiler
