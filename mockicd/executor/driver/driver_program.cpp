#include "mockicd/executor/driver/driver_program.hpp"

#include <algorithm>

#include "mockicd/compiler/compile.hpp"
#include "mockicd/compiler/failure.hpp"
#include "mockicd/compiler/toolchain.hpp"
#include "persona/spec/symbols.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd::executor {
namespace {

/// The options that change what a kernel computes.
constexpr std::string_view numeric_options[] = {
    "-cl-single-precision-constant", "-cl-denorms-are-zero",          "-cl-mad-enable",
    "-cl-no-signed-zeros",           "-cl-unsafe-math-optimizations", "-cl-finite-math-only",
    "-cl-fast-relaxed-math"};

/// Builtins that only the vendor's hardware can run, by how their names start.
constexpr std::string_view hardware_builtins[] = {"llvm.nvvm.", "llvm.amdgcn.", "__nvvm_",
                                                  "__enqueue_kernel"};
/// Among those, the ones that portable_source() defines.
constexpr std::string_view portable_intrinsics[] = {"llvm.amdgcn.alignb", "llvm.amdgcn.ubfe",
                                                    "llvm.amdgcn.sbfe"};

bool starts_with_any(std::string_view name, std::span<const std::string_view> starts) {
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return name.starts_with(start); });
}

bool uses_sub_groups(const compiler::LinkedKernel& kernel) {
  return std::ranges::any_of(kernel.builtins, [](const std::string& name) {
    return name.find("sub_group") != std::string::npos;
  });
}

bool compiles_extension(const compiler::Target& target, std::string_view name) {
  return persona::predefined_macros(target.device, target.facts, nullptr).contains(name) ||
         target.facts.lists(persona::CompilerFact::unadvertised, name);
}

/// The unit's own language first, then those that take nearly all of it.
std::vector<std::string> language_options(const compiler::Unit& unit) {
  if (unit.language_version >= 300) return {"-cl-std=CL3.0", "-cl-std=CL2.0", "-cl-std=CL1.2"};
  if (unit.language_version >= 200) return {"-cl-std=CL2.0", "-cl-std=CL3.0"};
  return {"-cl-std=CL1.2"};
}

std::string build_errors(const Driver& driver, cl_program program, cl_int code) {
  const std::string log =
      text_answer(driver.cl.clGetProgramBuildInfo, program, driver.device, CL_PROGRAM_BUILD_LOG);
  for (const std::string& line : split(log, "\n")) {
    if (lower_case(line).find("error") != std::string::npos) return line;
  }
  return persona::error_name(code);
}

/// A driver without SPIR-V may take LLVM's older form of it.
Owned<cl_program> program_of_spirv(const Driver& driver, const std::string& spirv,
                                   std::string& options) {
  const auto& cl = driver.cl;
  if (!trim(text_answer(cl.clGetDeviceInfo, driver.device, CL_DEVICE_IL_VERSION)).empty()) {
    return driver.own(
        [&](cl_int* code) {
          return cl.clCreateProgramWithIL(driver.context, spirv.data(), spirv.size(), code);
        },
        cl.clReleaseProgram, "load SPIR-V");
  }
  const std::string bitcode = compiler::bitcode_of_spirv(spirv);
  const std::size_t size = bitcode.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(bitcode.data());
  options = "-x spir -spir-std=1.2";
  return driver.own(
      [&](cl_int* code) {
        return cl.clCreateProgramWithBinary(driver.context, 1, &driver.device, &size, &bytes,
                                            nullptr, code);
      },
      cl.clReleaseProgram, "load SPIR-V");
}

}  // namespace

cl_kernel DriverProgram::kernel(const Driver& driver, const std::string& name,
                                std::size_t sub_group_size) {
  if (std::exchange(driver_, &driver) != &driver) {
    programs_.clear();
    kernels_.clear();
  }
  if (const auto found = kernels_.find(name); found != kernels_.end()) return found->second.get();
  try {
    if (!executable_) executable_ = compiler::link_units(compiler::compiled_units(target_, units_));
    const compiler::LinkedKernel* linked = executable_->find(name);
    if (linked == nullptr) cannot_run(format("clang finds no kernel {} in the program", name));
    check_faithful(driver, *linked);
    const SourceNeeds needs = needs_of(driver, *linked, sub_group_size);
    if (linked->uses_global_variables) {
      if (home_of_variables_.value_or(needs.sub_group_size) != needs.sub_group_size) {
        cannot_run(
            format("kernel {} shares program-scope variables with a kernel of other sub-groups, "
                   "and the executor builds those apart",
                   name));
      }
      home_of_variables_ = needs.sub_group_size;
    }
    Owned<cl_program>& program = programs_[needs.sub_group_size];
    if (!program) program = build(driver, needs);
    auto made = driver.own(
        [&](cl_int* code) { return driver.cl.clCreateKernel(program.get(), name.c_str(), code); },
        driver.cl.clReleaseKernel, "make the kernel " + name);
    return (kernels_[name] = std::move(made)).get();
  } catch (const compiler::Failure& failure) {
    cannot_run(format("kernel {} cannot be prepared: {}", name,
                      trim(failure.log.substr(0, failure.log.find('\n')))));
  }
}

void DriverProgram::check_faithful(const Driver& driver, const compiler::LinkedKernel& kernel) {
  const std::string& name = kernel.signature.name;
  if (kernel.uses_assembly)
    cannot_run(format("kernel {} has inline assembly, which no executor can run", name));
  if (!kernel.undefined.empty())
    cannot_run(format("kernel {} calls {}, which is not defined", name, *kernel.undefined.begin()));
  for (const std::string& builtin : kernel.builtins) {
    if (starts_with_any(builtin, hardware_builtins) &&
        !starts_with_any(builtin, portable_intrinsics)) {
      cannot_run(format("kernel {} calls {}, which only its own device can run", name, builtin));
    }
  }
  if (8 * target_.pointer_size != driver.number(CL_DEVICE_ADDRESS_BITS)) {
    cannot_run(format("the persona has {} address bits, and the executor, {}, has {}",
                      8 * target_.pointer_size, driver.name,
                      driver.number(CL_DEVICE_ADDRESS_BITS)));
  }
  // Without support for them, a driver may give each kernel a copy of its own, as PoCL 3 does.
  if (!kernel.uses_global_variables || driver.number(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE) != 0)
    return;
  if (!user_of_variables_.empty() && user_of_variables_ != name) {
    cannot_run(
        format("kernels {} and {} share program-scope variables, which the executor, {}, lacks",
               user_of_variables_, name, driver.name));
  }
  user_of_variables_ = name;
}

SourceNeeds DriverProgram::needs_of(const Driver& driver, const compiler::LinkedKernel& kernel,
                                    std::size_t sub_group_size) const {
  SourceNeeds needs{.media_operations = target_.dialect == compiler::Target::Dialect::amdgcn ||
                                        compiles_extension(target_, "cl_amd_media_ops"),
                    .half_arithmetic = compiles_extension(target_, "cl_khr_fp16") &&
                                       !driver.has_extension("cl_khr_fp16"),
                    .drops_assembly = target_.dialect != compiler::Target::Dialect::generic};
  if (!uses_sub_groups(kernel)) return needs;
  std::array<std::size_t, 16> offered{};
  driver.cl.clGetDeviceInfo(driver.device, CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof offered,
                            offered.data(), nullptr);
  if (sub_group_size == 0 || std::ranges::count(offered, sub_group_size) == 0) {
    cannot_run(format("kernel {} works in sub-groups of {}, which the executor, {}, lacks",
                      kernel.signature.name, sub_group_size, driver.name));
  }
  if (kernel.signature.required_sub_group == 0) needs.sub_group_size = sub_group_size;
  return needs;
}

Owned<cl_program> DriverProgram::build(const Driver& driver, const SourceNeeds& needs) const {
  const compiler::Units& units = executable_->units;
  if (units.size() == 1) return translate(driver, *units[0], needs, true);
  std::vector<Owned<cl_program>> parts;
  std::vector<cl_program> handles;
  for (const auto& unit : units)
    handles.push_back(parts.emplace_back(translate(driver, *unit, needs, false)).get());
  return driver.own(
      [&](cl_int* code) {
        return driver.cl.clLinkProgram(driver.context, 1, &driver.device, "", handles.size(),
                                       handles.data(), nullptr, nullptr, code);
      },
      driver.cl.clReleaseProgram, "link the program");
}

Owned<cl_program> DriverProgram::translate(const Driver& driver, const compiler::Unit& unit,
                                           const SourceNeeds& needs, bool is_whole) const {
  const auto& cl = driver.cl;
  const auto attempt = [&](cl_program program, const std::string& options) {
    return is_whole
               ? cl.clBuildProgram(program, 1, &driver.device, options.c_str(), nullptr, nullptr)
               : cl.clCompileProgram(program, 1, &driver.device, options.c_str(), 0, nullptr,
                                     nullptr, nullptr, nullptr);
  };
  if (unit.input.is_spirv) {
    std::string options;
    Owned<cl_program> program = program_of_spirv(driver, unit.input.text, options);
    driver.check(attempt(program.get(), options), "build the SPIR-V");
    return program;
  }
  std::string options = " -w";
  const compiler::Options given =
      compiler::parse_options(unit.input.options, target_, compiler::Tool::compiler, true);
  for (const std::string_view option : numeric_options) {
    if (given.has(option)) options.append(" ").append(option);
  }
  if (!compiles_extension(target_, "cl_khr_fp64")) options += " -cl-single-precision-constant";
  const std::string preprocessed = compiler::preprocessed_source(target_, unit);
  std::vector<std::string> sources;
  SourceNeeds plain = needs;
  plain.half_arithmetic = false;
  // A driver may have half functions that it does not list, and ours then clash with them.
  if (needs.half_arithmetic && preprocessed.find("half") != std::string::npos) {
    sources.push_back(portable_source(preprocessed, needs));
  }
  sources.push_back(portable_source(preprocessed, plain));
  std::string errors;
  for (const std::string& language : language_options(unit)) {
    for (const std::string& source : sources) {
      const char* text = source.c_str();
      Owned<cl_program> program = driver.own(
          [&](cl_int* code) {
            return cl.clCreateProgramWithSource(driver.context, 1, &text, nullptr, code);
          },
          cl.clReleaseProgram, "take the source");
      const cl_int code = attempt(program.get(), language + options);
      if (code == CL_SUCCESS) return program;
      if (errors.empty()) errors = build_errors(driver, program.get(), code);
    }
  }
  cannot_run(format("the executor, {}, cannot build the program: {}", driver.name, errors));
}

}  // namespace clpersona::mockicd::executor
