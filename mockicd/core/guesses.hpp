#pragma once

// Whether a refusal rests on facts that nobody observed. Each function returns those facts, or none
// if the real driver is known to refuse too, or if the user wrote the value.

#include <initializer_list>

#include "mockicd/core/base/rejection.hpp"
#include "mockicd/core/device.hpp"

namespace clpersona::mockicd {

/// `mark` is the fact's "inferred" mark. The setting is narrowed to the device if there are others.
Guesses guess_of(const Device& device, std::string_view fact, std::string_view mark,
                 std::string_view setting);

/// `change` continues the query's name in the setting, as "+=CL_EXEC_NATIVE_KERNEL" does.
Guesses answer_guess(const Device& device, cl_uint query, std::string_view change);

struct NeededLimit {
  cl_uint query;
  std::uint64_t value;
  std::size_t index = 0;  ///< in an answer that is a list
};

/// The limits that are too low for a call. None if one of those was observed.
Guesses limit_guesses(const Device& device, std::initializer_list<NeededLimit> needed);

/// For one allocation that exceeds CL_DEVICE_MAX_MEM_ALLOC_SIZE.
Guesses allocation_guess(const Device& device, std::uint64_t size);

/// For an offset, in the query's unit, that is not a multiple of the answer.
Guesses alignment_guess(const Device& device, cl_uint query, std::uint64_t offset);

/// For a valid format that the device does not list.
Guesses format_guess(const Device& device, const cl_image_format& image_format,
                     cl_mem_object_type type, cl_mem_flags access = CL_MEM_READ_WRITE);

/// `change` continues the fact's name in the setting.
Guesses compiler_guess(const Device& device, persona::CompilerFact fact, std::string_view change);

/// For a rule that refuses the current call: its outcome if the call is valid, or else the answer
/// which says that the device lacks the rule's feature.
Guesses rule_guesses(const Device& device, persona::Rule rule, persona::Details details);

/// For a device that does not work on the host's memory.
Guesses host_pointer_guess(const Device& device, persona::Details details);

/// For a query that the device refuses. A report lacks the queries of later versions than its
/// device's, but a driver whose platform has such a version often answers them. Asking is no fault,
/// so this is a finding only if the run fails.
void suspect_unanswered_query(const Device& device, cl_uint id);

/// The finding that follows `refusal`.
Rejection guess_finding(const Rejection& refusal, const Guess& guess);

/// The end of a message: "FACT was not observed (ORIGIN); if CONDITION, use --set SETTING".
std::string guess_advice(const Guess& guess, std::string_view condition);

}  // namespace clpersona::mockicd
