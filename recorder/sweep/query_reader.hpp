#pragma once

// One clGet*Info question, put in as many ways as it takes to learn what the driver does.

#include <functional>
#include <span>

#include "persona/model/answers.hpp"
#include "persona/spec/queries.hpp"

namespace clpersona::recorder {

/// A clGet*Info function bound to its object: id, size, value, size returned.
using InfoFunction = std::function<cl_int(cl_uint, std::size_t, void*, std::size_t*)>;

/// What handles in an answer may refer to.
struct Handles {
  std::vector<const void*> platforms;
  std::vector<const void*> devices;
};

/// The answer as a profile keeps it: with no handle, address or uninitialised byte.
persona::Answer ask(const InfoFunction& function, persona::Scope scope, cl_uint id,
                    const Handles& handles = {});

/// For a query that succeeds. What cannot be tried with this answer is left as in `usual`.
persona::BufferHabits ask_with_odd_buffers(const InfoFunction& function, cl_uint id,
                                           persona::BufferHabits usual);

/// A cheap look at an id. Ids with equal glimpses that fail are taken to fail alike.
struct Glimpse {
  cl_int size_code = CL_SUCCESS;
  cl_int value_code = CL_SUCCESS;
  std::size_t size = SIZE_MAX;
  std::uint64_t first_word = UINT64_MAX;

  bool operator==(const Glimpse&) const = default;
};

Glimpse glimpse(const InfoFunction& function, cl_uint id);

}  // namespace clpersona::recorder
