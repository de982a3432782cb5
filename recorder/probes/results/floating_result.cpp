// Where a device rounds, and what it does with denormals and NaNs.

#include "recorder/probes/results/observation.hpp"

namespace clpersona::recorder {
namespace {

// Each product has other factors, so that no compiler shares one between the statements.
constexpr const char* mad_statement = "r = as_uint(mad(x, y, z));";
constexpr const char* expression_statement = "r = as_uint(y * z + x);";
constexpr const char* separate_statements = "float t = x * z; r = as_uint(t + y);";
constexpr const char* product_statement = "r = as_uint(x * y);";
constexpr const char* literal_statement = "r = as_uint(x / 3.0f);";

Observation observe_floats(ProbeContext& probe, const char* statement,
                           std::span<const Operands> operands, const char* options = "") {
  return {probe,
          {mad_statement, expression_statement, separate_statements, product_statement,
           literal_statement},
          statement,
          operands,
          options};
}

/// Numbers of either sign near 1 that use all their digits.
std::vector<Operands> ordinary_floats() {
  std::vector<Operands> operands;
  for (std::uint32_t state = 1; operands.size() < 35;) {
    const auto next = [&] {
      return ((state = state * 1664525 + 1013904223) & 0x807FFFFF) | 0x3F800000;
    };
    operands.push_back({next(), next(), next()});
  }
  return operands;
}

/// Whether `statement` fuses. Its factors and its addend are the operands that the members name.
bool is_fused(ProbeContext& probe, const char* statement, std::uint64_t Operands::*left,
              std::uint64_t Operands::*right, std::uint64_t Operands::*addend) {
  const Observation seen = observe_floats(probe, statement, ordinary_floats());
  const auto explains = [&](bool fuses) {
    return seen.is_explained_by(4, [&](const Operands& given) {
      // With these numbers, the double product and sum are exact.
      const double product = double{float_of(given.*left)} * float_of(given.*right);
      const double used = fuses ? product : static_cast<float>(product);
      return float_bits(static_cast<float>(used + float_of(given.*addend)));
    });
  };
  require(explains(true) != explains(false));
  return explains(true);
}

std::string probe_mad(ProbeContext& probe, KernelFact /*fact*/) {
  return is_fused(probe, mad_statement, &Operands::a, &Operands::b, &Operands::c) ? "fused"
                                                                                  : "unfused";
}

std::string probe_multiply_add(ProbeContext& probe, KernelFact /*fact*/) {
  const bool within =
      is_fused(probe, expression_statement, &Operands::b, &Operands::c, &Operands::a);
  const bool across =
      is_fused(probe, separate_statements, &Operands::a, &Operands::c, &Operands::b);
  require(within || !across);
  return across ? "fused_across_statements" : within ? "fused_in_expressions" : "unfused";
}

std::string probe_division_by_literal(ProbeContext& probe, KernelFact fact) {
  const Observation seen = observe_floats(probe, literal_statement, ordinary_floats());
  return explaining_value(fact, [&](std::string_view value) {
    return seen.is_explained_by(4, [&](const Operands& given) {
      return float_bits(value == "exact" ? float_of(given.a) / 3 : float_of(given.a) * (1.0F / 3));
    });
  });
}

std::string probe_nan_result(ProbeContext& probe, KernelFact fact) {
  constexpr Operands operands[] = {{0x7FC00000, 0x40000000}, {0xFFC12345, 0x40000000}};
  const Observation seen = observe_floats(probe, product_statement, operands);
  return explaining_value(fact, [&](std::string_view value) {
    return seen.is_explained_by(
        4, [&](const Operands& given) { return value == "keeps_payload" ? given.a : 0x7FFFFFFF; });
  });
}

std::string probe_denormals(ProbeContext& probe, KernelFact fact) {
  // A denormal operand with a normal product, and the reverse.
  const Operands operands[] = {{float_bits(0x1p-130F), float_bits(0x1p20F)},
                               {float_bits(0x1p-120F), float_bits(0x1p-10F)}};
  const Observation seen = observe_floats(
      probe, product_statement, operands,
      fact == KernelFact::float_denormals_if_zero      ? "-cl-denorms-are-zero"
      : fact == KernelFact::float_denormals_if_unsafe  ? "-cl-unsafe-math-optimizations"
      : fact == KernelFact::float_denormals_if_relaxed ? "-cl-fast-relaxed-math"
                                                       : "");
  return explaining_value(fact, [&](std::string_view value) {
    // The driver may have made this thread flush denormals, so nothing is computed here.
    return seen.is_explained_by(4, [&](const Operands& given) {
      return value == "flushed" ? 0 : float_bits(given.a == operands[0].a ? 0x1p-110F : 0x1p-130F);
    });
  });
}

}  // namespace

std::vector<Probe> floating_result_probes() {
  return {
      {KernelFact::mad_function, probe_mad},
      {KernelFact::multiply_add, probe_multiply_add},
      {KernelFact::float_division_by_literal, probe_division_by_literal},
      {KernelFact::float_nan_result, probe_nan_result},
      {KernelFact::float_denormals, probe_denormals},
      {KernelFact::float_denormals_if_zero, probe_denormals},
      {KernelFact::float_denormals_if_unsafe, probe_denormals},
      {KernelFact::float_denormals_if_relaxed, probe_denormals},
  };
}

}  // namespace clpersona::recorder
