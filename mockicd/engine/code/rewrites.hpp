#pragma once

// Optimisations of devices' compilers that change a kernel's results.

#include <algorithm>
#include <string_view>

#include "mockicd/engine/code/code.hpp"

namespace clpersona::mockicd::engine {

namespace op {
// T (T, T, T). Like multiply_add, they may be fused.
inline constexpr std::string_view multiply_subtract = "* -";  ///< a * b - c
inline constexpr std::string_view subtract_product = "- *";   ///< c - a * b
inline constexpr std::string_view subtract_both = "- * -";    ///< -(a * b) - c
/// T (T, T): a - a / b * b
inline constexpr std::string_view remainder_from_quotient = "% from /";
}  // namespace op

namespace code {

/// Multiplies by the reciprocal instead of dividing a float by a literal.
void multiply_by_reciprocals(Module& module);

/// Moves a floating-point product into the sums and differences that use it, if they are in its
/// block and nothing else uses it. Of two such products in one sum, the left one moves.
void fuse_products(Module& module);

/// Computes a remainder from the quotient, if its block also divides the same operands.
void pair_remainders(Module& module);

/// The index of the operator with `arity` operands and a result of this type. It is added if the
/// module lacks it.
inline std::uint32_t operator_index(Module& module, std::string_view name, Type type,
                                    std::size_t arity) {
  const Callee wanted{"", std::string(name), {type}, std::vector(arity, type)};
  const auto found = std::ranges::find_if(module.callees, [&](const Callee& callee) {
    return callee.name == name && callee.symbol.empty() && callee.results == wanted.results &&
           callee.parameters == wanted.parameters;
  });
  const auto index = static_cast<std::uint32_t>(found - module.callees.begin());
  if (found == module.callees.end()) module.callees.push_back(wanted);
  return index;
}

}  // namespace code
}  // namespace clpersona::mockicd::engine
