#include "mockicd/compiler/checks/module_checks.hpp"

#include "mockicd/compiler/builtin_names.hpp"
#include "mockicd/compiler/checks/ptx_checks.hpp"
#include "mockicd/compiler/failure.hpp"
#include "mockicd/compiler/text_scanning.hpp"
#include "support/format.hpp"

namespace clpersona::mockicd::compiler {
namespace {

using persona::CompilerFact;

struct RefusedConstruct {
  CompilerFact fact;
  Construct construct;
  std::string_view description;
};

constexpr RefusedConstruct refused_constructs[] = {
    {CompilerFact::refuses_variable_formats, Construct::variable_format,
     "a printf whose format is not a string literal"},
    {CompilerFact::refuses_variable_strings, Construct::variable_string,
     "a printf whose argument for %s is not a string literal"},
    {CompilerFact::refuses_global_variables, Construct::global_variable,
     "a variable in the global address space"},
    {CompilerFact::refuses_constant_pointers, Construct::constant_pointer,
     "a variable at program scope that holds a pointer"},
    {CompilerFact::refuses_private_strings, Construct::private_string,
     "a private array of bytes that is initialised with a string or with constants"},
    {CompilerFact::refuses_empty_arrays, Construct::empty_array, "an array of length 0"},
    {CompilerFact::refuses_odd_vectors, Construct::odd_vector,
     "a vector of a width that OpenCL C lacks"},
    {CompilerFact::refuses_long_long, Construct::long_long, "the type 'long long'"},
    {CompilerFact::refuses_unfiltered_samplers, Construct::unfiltered_sampler,
     "a sampler without a filter mode"},
    {CompilerFact::refuses_assembly, Construct::assembly, "inline assembly"},
    {CompilerFact::follows_c99_inline, Construct::uninlinable_call,
     "a call of an inline function that cannot be inlined; declare the function static"},
};

struct MissingFunctions {
  CompilerFact fact;
  std::string_view names;         ///< as is_listed() takes them
  std::string_view symbol_piece;  ///< selects some overloads
};

constexpr std::string_view generic_pointer_functions =
    "vload* vstore* fract frexp lgamma_r modf remquo sincos atomic_compare_* atomic_exchange* "
    "atomic_fetch_* atomic_flag_* atomic_init atomic_load* atomic_store*";

constexpr MissingFunctions missing_functions[] = {
    {CompilerFact::lacks_3d_image_writes, "write_image*", "image3d"},
    {CompilerFact::lacks_newer_images, "read_image* write_image* get_image_*", "ocl_image1d"},
    {CompilerFact::lacks_newer_images, "read_image* write_image* get_image_*", "ocl_image2d_array"},
    {CompilerFact::lacks_work_group_functions,
     "work_group_all work_group_any work_group_broadcast work_group_reduce_* work_group_scan_*"},
    {CompilerFact::lacks_pipe_functions,
     "__read_pipe* __write_pipe* __get_pipe_* __reserve_* __commit_*"},
    {CompilerFact::lacks_enqueue_functions,
     "get_default_queue enqueue_marker __enqueue_kernel* ndrange_* create_user_event"},
    {CompilerFact::lacks_math_intrinsics, "llvm.sin.* llvm.cos.* llvm.exp.* llvm.log* llvm.pow.*"},
    {CompilerFact::lacks_prefetch_intrinsic, "llvm.prefetch*"},
    {CompilerFact::refuses_blocks, "__*", "_block_invoke"},
    {CompilerFact::builtins_need_private_pointers, generic_pointer_functions, "PU3AS1"},
    {CompilerFact::builtins_need_private_pointers, generic_pointer_functions, "PU3AS3"},
};

[[noreturn]] void refuse_construct(CompilerFact fact, std::string_view description) {
  throw Failure{Failure::Cause::source,
                format("error: this device's compiler cannot build {}\n", description),
                std::string(persona::compiler_fact_name(fact))};
}

void check_functions(const Module& module, const MissingFunctions& missing) {
  for (const Symbol& symbol : module.symbols) {
    const std::string_view name = unmangled_name(symbol.name);
    // A program may define a function of such a name itself.
    const bool is_own = symbol.linkage != Symbol::Linkage::declared && !name.starts_with("__");
    if (!is_own && mentions(symbol.name, missing.symbol_piece) && is_listed(name, missing.names)) {
      refuse_construct(missing.fact, format("this call of {}", name));
    }
  }
}

void check_parameters(const KernelSignature& kernel) {
  for (const Parameter& parameter : kernel.parameters) {
    if (std::ranges::count(parameter.type_name, '*') < 2) continue;
    refuse_construct(CompilerFact::refuses_nested_pointer_parameters,
                     format("kernel {}, whose parameter {} is a pointer to a pointer", kernel.name,
                            parameter.name));
  }
}

}  // namespace

bool checks_constructs(const Target& target, const Options& options) {
  return target.holds(CompilerFact::refuses_invalid_ptx, options.language) ||
         target.holds(CompilerFact::refuses_unsynchronised_ptx, options.language) ||
         std::ranges::any_of(refused_constructs, [&](const RefusedConstruct& row) {
           return target.holds(row.fact, options.language);
         });
}

void check_module(const HelperReply& reply, const Target& target, const Options& options) {
  const auto holds = [&](CompilerFact fact) { return target.holds(fact, options.language); };
  const auto has = [&](Construct construct) {
    return (reply.constructs >> static_cast<unsigned>(construct) & 1U) != 0;
  };
  for (const RefusedConstruct& row : refused_constructs) {
    if (has(row.construct) && holds(row.fact)) refuse_construct(row.fact, row.description);
  }
  if (has(Construct::inline_call) && holds(CompilerFact::follows_c99_inline) &&
      options.disables_optimisation()) {
    refuse_construct(
        CompilerFact::follows_c99_inline,
        "a call of an inline function without optimisation; declare the function static");
  }
  for (const MissingFunctions& row : missing_functions) {
    if (holds(row.fact)) check_functions(reply.module, row);
  }
  if (holds(CompilerFact::refuses_nested_pointer_parameters)) {
    for (const KernelSignature& kernel : reply.module.kernels) check_parameters(kernel);
  }
  if (target.dialect == Target::Dialect::ptx) {
    check_ptx(reply.assembly, reply.module,
              {.validity = holds(CompilerFact::refuses_invalid_ptx),
               .synchronisation = holds(CompilerFact::refuses_unsynchronised_ptx)});
  }
}

}  // namespace clpersona::mockicd::compiler
