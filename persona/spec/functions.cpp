#include "persona/spec/functions.hpp"

namespace clpersona::persona {
namespace {

constexpr Function function_table[] = {
#define FUNCTION(name, since, extension) {name, since, extension},
#include "persona/spec/tables/functions.def"
#undef FUNCTION
};

}  // namespace

std::span<const Function> all_functions() { return function_table; }

const Function* find_function(std::string_view name) {
  for (const Function& function : function_table) {
    if (function.name == name) return &function;
  }
  return nullptr;
}

}  // namespace clpersona::persona
