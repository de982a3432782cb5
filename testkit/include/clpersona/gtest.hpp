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

/// Runs each test on the persona that its parameter names, and fails it if it leaks objects.
class PersonaTest : public testing::TestWithParam<std::string> {
 protected:
  void TearDown() override { persona.leave(); }

  ScopedPersona persona{GetParam()};
};

}  // namespace clpersona
