#pragma once

#include <gtest/gtest.h>

#include <cctype>
#include <clpersona/testkit.hpp>

namespace clpersona {

/// `INSTANTIATE_TEST_SUITE_P(Gpus, MyTest, clpersona::persona_values("type == gpu"),
/// clpersona::persona_test_name);`
inline auto persona_values(const std::string& where = {}) {
  return testing::ValuesIn(catalogue(where));
}

inline std::string persona_test_name(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  for (char& letter : name) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0) letter = '_';
  }
  return name;
}

/// A fixture that runs each test under its parameter, and fails it if objects are left alive.
class PersonaTest : public testing::TestWithParam<std::string> {
 protected:
  void TearDown() override { persona.leave(); }

  ScopedPersona persona{GetParam()};
};

}  // namespace clpersona
