#pragma once

#include <cstddef>
#include <map>
#include <set>

#include "persona/spec/opencl.hpp"

namespace clpersona::persona {

using QueryIds = std::set<cl_uint>;

/// The queries of one platform and its devices whose answers the user has set, with --set or in a
/// profile that extends another. These answers are never changed to agree with others.
struct ExplicitAnswers {
  QueryIds platform;
  std::map<std::size_t, QueryIds> devices;  ///< by index within the platform
};

}  // namespace clpersona::persona
