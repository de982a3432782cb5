#pragma once

// Makes one clGet*Info query in several ways, to learn exactly how the driver answers it.

#include <functional>
#include <span>

#include "persona/model/answers.hpp"
#include "persona/spec/queries.hpp"

namespace clpersona::recorder {

/// A clGet*Info function bound to its object. It takes param_name, param_value_size, param_value
/// and param_value_size_ret.
using InfoFunction = std::function<cl_int(cl_uint, std::size_t, void*, std::size_t*)>;

/// The handles that an answer may contain.
struct Handles {
  std::vector<const void*> platforms;
  std::vector<const void*> devices;
};

/// Returns the answer as a profile stores it: free of handles, addresses and uninitialised bytes.
persona::Answer read_answer(const InfoFunction& function, persona::Scope scope, cl_uint id,
                            const Handles& handles = {});

/// Repeats a successful query with buffers that are too long and too short. Whatever this query
/// cannot show is copied from `usual`.
persona::ParamSizeHandling measure_buffer_habits(const InfoFunction& function, cl_uint id,
                                                 persona::ParamSizeHandling usual);

/// A cheap test of a query id. An id whose sample equals that of an unknown id is not read in full.
struct QuerySample {
  cl_int size_code = CL_SUCCESS;
  cl_int value_code = CL_SUCCESS;
  std::size_t size = SIZE_MAX;
  std::uint64_t first_word = UINT64_MAX;

  bool operator==(const QuerySample&) const = default;
};

QuerySample sample_query(const InfoFunction& function, cl_uint id);

}  // namespace clpersona::recorder
