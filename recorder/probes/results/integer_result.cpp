// What integer operations and conversions to integers give outside their domains.

#include <bit>
#include <cmath>
#include <optional>

#include "recorder/probes/results/observation.hpp"
#include "support/format.hpp"

namespace clpersona::recorder {
namespace {

struct IntegerType {
  std::string name() const {
    constexpr const char* names[] = {"char", "short", "int", "long"};
    return format("{}{}", is_signed ? "" : "u", names[std::countr_zero(size)]);
  }
  KernelFact row(KernelFact of_char) const { return for_integer_type(of_char, size, is_signed); }
  std::uint64_t top_bit() const { return std::uint64_t{1} << (8 * size - 1); }
  std::uint64_t lowest() const { return is_signed ? 0 - top_bit() : 0; }
  std::uint64_t highest() const { return (is_signed ? top_bit() : 2 * top_bit()) - 1; }

  std::size_t size;
  bool is_signed;
};

constexpr IntegerType integer_types[] = {{1, true}, {1, false}, {2, true}, {2, false},
                                         {4, true}, {4, false}, {8, true}, {8, false}};

/// C promotes a scalar char or short to int, so only vectors divide in those types.
std::string division_statement(IntegerType type, char sign) {
  return type.size < 4 ? format("r = (({0}2)(({0})a) {1} ({0}2)(({0})b)).x;", type.name(), sign)
                       : format("r = ({0})a {1} ({0})b;", type.name(), sign);
}

std::string cast_statement(IntegerType type, bool of_double) {
  return format("r = ({}){};", type.name(), of_double ? "as_double(a)" : "x");
}

std::string convert_statement(IntegerType type) {
  return format("r = convert_{}(x);", type.name());
}

std::string mul24_statement(bool is_signed, bool adds) {
  const char* type = is_signed ? "int" : "uint";
  return adds ? format("r = mad24(({0})a, ({0})b, ({0})c);", type)
              : format("r = mul24(({0})a, ({0})b);", type);
}

bool has_doubles(const ProbeContext& probe) { return probe.has_extension("cl_khr_fp64"); }

Observation observe_integers(ProbeContext& probe, const std::string& statement,
                             std::span<const Operands> operands) {
  Statements all{mul24_statement(false, false), mul24_statement(false, true),
                 mul24_statement(true, false), mul24_statement(true, true)};
  for (const IntegerType type : integer_types) {
    all.insert(all.end(), {division_statement(type, '/'), division_statement(type, '%'),
                           cast_statement(type, false), convert_statement(type)});
    if (has_doubles(probe)) all.push_back(cast_statement(type, true));
  }
  return {probe, all, statement, operands};
}

std::string probe_division_by_zero(ProbeContext& probe, KernelFact fact, IntegerType type,
                                   char sign) {
  constexpr Operands dividends[] = {{0},          {1},          {77},
                                    {0 - 7ULL},   {0x80000000}, {0xFFFFFFFF},
                                    {1ULL << 32}, {1ULL << 63}, {0x123456789ABCDEF}};
  const Observation seen = observe_integers(probe, division_statement(type, sign), dividends);
  return explaining_value(fact, [&](std::string_view value) {
    return seen.is_explained_by(type.size, [&](const Operands& given) -> std::uint64_t {
      if (value == "dividend") return given.a;
      if (value == "top_bit") return type.top_bit();
      if (value == "narrow_all_ones" && given.a <= UINT32_MAX) return UINT32_MAX;
      return value == "zero" ? 0 : UINT64_MAX;
    });
  });
}

std::string probe_remainder_beside_quotient(ProbeContext& probe, KernelFact fact) {
  constexpr const char* statement = "r = upsample((uint)a / (uint)b, (uint)a % (uint)b);";
  constexpr Operands dividends[] = {{1}, {77}, {0x80000000}};
  const Observation alone = observe_integers(probe, division_statement({4, false}, '%'), dividends);
  const Observation beside(probe, {statement}, statement, dividends);
  return explaining_value(fact, [&](std::string_view value) {
    if (value == "from_quotient") {
      return beside.is_explained_by(4, [](const Operands& given) { return given.a; });
    }
    return std::ranges::equal(beside.results, alone.results, [](std::uint64_t a, std::uint64_t b) {
      return static_cast<std::uint32_t>(a) == b;
    });
  });
}

std::string probe_quotient_overflow(ProbeContext& probe, KernelFact fact, IntegerType type) {
  const Operands operands[] = {{type.lowest(), UINT64_MAX}};
  const Observation seen = observe_integers(probe, division_statement(type, '/'), operands);
  return explaining_value(fact, [&](std::string_view value) {
    return seen.is_explained_by(
        type.size, [&](const Operands& given) { return value == "zero" ? 0 : given.a; });
  });
}

std::string probe_mul24(ProbeContext& probe, KernelFact fact) {
  constexpr Operands operands[] = {
      {0x12345678, 0x9ABCDEF1, 5}, {0x1000003, 7, 1}, {3, 0x800001, 9}};
  const bool adds = fact == KernelFact::mad24_operands;
  return explaining_value(fact, [&](std::string_view value) {
    const auto explains = [&](bool is_signed) {
      const auto used = [&](std::uint64_t bits) {
        if (value == "whole") return bits;
        return (bits & 0xFFFFFF) - (is_signed ? 2 * (bits & 0x800000) : 0);
      };
      return observe_integers(probe, mul24_statement(is_signed, adds), operands)
          .is_explained_by(4, [&](const Operands& given) {
            return used(given.a) * used(given.b) + (adds ? given.c : 0);
          });
    };
    return explains(false) && explains(true);
  });
}

/// How a value of the facts *_out_of_range converts.
struct CastModel {
  CastModel(std::string_view value, IntegerType type)
      : through(type), saturates(value.starts_with("saturates")) {
    if (value == "saturates_in_16_bits") through.size = 2;
    if (value == "saturates_in_32_bits") through.size = 4;
    if (value == "lowest_int") through = {4, true};
    if (value == "lowest_long") through = {8, true};
    if (value == "all_ones") through = {std::max<std::size_t>(type.size, 4), false};
  }

  std::uint64_t predict(double number) const {
    const double whole = std::trunc(number);
    const auto top = static_cast<double>(through.top_bit());
    if (through.is_signed && whole >= -top && whole < top) return static_cast<std::int64_t>(whole);
    if (!through.is_signed && whole >= 0 && whole < 2 * top)
      return static_cast<std::uint64_t>(whole);
    const bool goes_down = saturates ? number < 0 : through.is_signed;
    return goes_down ? through.lowest() : through.highest();
  }

  IntegerType through;
  bool saturates;
};

constexpr float converted_numbers[] = {5.5F,   -0.5F, -1,       200,       -200,  300,  4e4F,
                                       -4e4F,  7e4F,  -7e4F,    3e9F,      -3e9F, 5e9F, 1e19F,
                                       -1e19F, 2e19F, INFINITY, -INFINITY, NAN};

/// The results of one statement for converted_numbers.
struct Conversions {
  Conversions(ProbeContext& probe, const std::string& statement, bool of_double)
      : seen(observe_integers(probe, statement, operands(of_double))) {}

  /// Each operand `b` is the number as a float.
  static std::vector<Operands> operands(bool of_double) {
    std::vector<Operands> all;
    for (const float number : converted_numbers) {
      const auto bits = std::bit_cast<std::uint32_t>(number);
      all.push_back({of_double ? std::bit_cast<std::uint64_t>(double{number}) : bits, bits});
    }
    return all;
  }

  /// `nan` is a value of the facts *_nan_to_integer. If it is empty, any of them will do.
  bool fit(IntegerType type, const CastModel& model, std::string_view nan) const {
    if (nan.empty()) return fit(type, model, "zero") || fit(type, model, "top_bit");
    const bool is_top_bit = nan == "top_bit" || (nan != "zero" && model.through.size == 8);
    return seen.is_explained_by(type.size, [&](const Operands& given) {
      const auto number = std::bit_cast<float>(static_cast<std::uint32_t>(given.b));
      if (!std::isnan(number) || !model.saturates) return model.predict(number);
      return is_top_bit ? model.through.top_bit() : 0;
    });
  }

  Observation seen;
};

std::string probe_cast(ProbeContext& probe, KernelFact fact, IntegerType type) {
  const Conversions of_float(probe, cast_statement(type, false), false);
  std::optional<Conversions> of_double;
  if (has_doubles(probe)) of_double.emplace(probe, cast_statement(type, true), true);
  return explaining_value(fact, [&](std::string_view value) {
    const CastModel model(value, type);
    return of_float.fit(type, model, "") && (!of_double || of_double->fit(type, model, ""));
  });
}

struct KnownCast {
  IntegerType type;
  CastModel model;
  Conversions conversions;
};

/// Runs a statement for each type whose cast an earlier probe has explained.
std::vector<KnownCast> known_casts(ProbeContext& probe, bool of_double,
                                   const std::function<std::string(IntegerType)>& statement) {
  std::vector<KnownCast> casts;
  for (const IntegerType type : integer_types) {
    const auto* value = probe.recorded.conduct.find<std::string>(
        kernel_fact_info(type.row(KernelFact::char_out_of_range)).name);
    if (value != nullptr)
      casts.push_back({type, {*value, type}, {probe, statement(type), of_double}});
  }
  require(!casts.empty());
  return casts;
}

std::string probe_nan_cast(ProbeContext& probe, KernelFact fact) {
  const bool of_double = fact == KernelFact::double_nan_to_integer;
  const std::vector<KnownCast> casts = known_casts(
      probe, of_double, [&](IntegerType type) { return cast_statement(type, of_double); });
  require(std::ranges::any_of(casts, [](const KnownCast& cast) { return cast.model.saturates; }));
  return explaining_value(fact, [&](std::string_view value) {
    return std::ranges::all_of(casts, [&](const KnownCast& cast) {
      return cast.conversions.fit(cast.type, cast.model, value);
    });
  });
}

std::string probe_convert(ProbeContext& probe, KernelFact fact) {
  const std::vector<KnownCast> casts = known_casts(probe, false, convert_statement);
  const std::string_view nan = kernel_fact(probe.recorded, KernelFact::float_nan_to_integer);
  return explaining_value(fact, [&](std::string_view value) {
    return std::ranges::all_of(casts, [&](const KnownCast& cast) {
      return cast.conversions.fit(
          cast.type, value == "as_cast" ? cast.model : CastModel(value, cast.type), nan);
    });
  });
}

}  // namespace

std::vector<Probe> integer_result_probes() {
  std::vector<Probe> probes;
  const auto add = [&](KernelFact fact, auto function, auto... arguments) {
    probes.emplace_back(fact, [=](ProbeContext& probe, KernelFact own) {
      return function(probe, own, arguments...);
    });
  };
  for (const IntegerType type : integer_types) {
    add(type.row(KernelFact::char_out_of_range), probe_cast, type);
  }
  add(KernelFact::float_nan_to_integer, probe_nan_cast);
  add(KernelFact::double_nan_to_integer, probe_nan_cast);
  add(KernelFact::convert_out_of_range, probe_convert);
  add(KernelFact::mul24_operands, probe_mul24);
  add(KernelFact::mad24_operands, probe_mul24);
  for (const IntegerType type : integer_types) {
    add(type.row(KernelFact::char_quotient_by_zero), probe_division_by_zero, type, '/');
    add(type.row(KernelFact::char_remainder_by_zero), probe_division_by_zero, type, '%');
  }
  add(KernelFact::remainder_beside_quotient, probe_remainder_beside_quotient);
  add(KernelFact::int_quotient_overflow, probe_quotient_overflow, IntegerType{4, true});
  add(KernelFact::long_quotient_overflow, probe_quotient_overflow, IntegerType{8, true});
  return probes;
}

}  // namespace clpersona::recorder
