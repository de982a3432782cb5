#pragma once

// A call as one line of JSON. It holds no address, so that two runs write the same lines.

#include <map>

#include "mockicd/observe/arguments.hpp"

namespace clpersona::mockicd {

class Tracer {
 public:
  /// The start of the line. It is made before the call, which may release its arguments.
  std::string inputs(std::string_view function, const Arguments& arguments);

  /// The rest of the line, without its closing brace.
  std::string outputs(const ApiCall& api_call, const Arguments& arguments, cl_int code,
                      std::string_view message);

 private:
  std::string value_json(const Arguments& arguments, const Argument& argument);
  /// "cl_mem#3" for the third cl_mem that appeared.
  std::string pointer_json(const void* pointer);
  std::string created_json(const void* pointer);

  std::map<const void*, std::string> names_;
  std::array<std::uint64_t, kind_count> named_{};
};

}  // namespace clpersona::mockicd
