#pragma once

#if __has_include(<catch2/generators/catch_generators_range.hpp>)
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <clpersona/testkit.hpp>

namespace clpersona {

/// `const std::string name = GENERATE(clpersona::personas("type == gpu"));`
inline auto personas(const std::string& where = {}) {
  const std::vector<std::string> names = catalogue(where);
  return Catch::Generators::from_range(names.begin(), names.end());
}

}  // namespace clpersona
