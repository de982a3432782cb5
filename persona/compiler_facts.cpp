#include "persona/compiler_facts.hpp"

#include "support/error.hpp"

namespace clpersona::persona {

void check_compiler_fact(std::string_view name, const Fact::Value& /*value*/) {
  fail("compiler fact \"{}\" needs a newer clpersona", name);
}

}  // namespace clpersona::persona
