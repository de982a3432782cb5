#include "mockicd/engine/code/type.hpp"

namespace clpersona::mockicd::engine {

std::string type_name(const Type& type) {
  constexpr const char* scalars[] = {"void", "bool", "char",  "uchar", "short", "ushort", "int",
                                     "uint", "long", "ulong", "half",  "float", "double"};
  constexpr const char* spaces[] = {"", "private ", "global ", "constant ", "local ", ""};
  std::string name = spaces[static_cast<std::size_t>(type.space)];
  name += scalars[static_cast<std::size_t>(type.scalar)];
  if (type.count != 1) name += std::to_string(type.count);
  return type.is_pointer() ? name + '*' : name;
}

}  // namespace clpersona::mockicd::engine
