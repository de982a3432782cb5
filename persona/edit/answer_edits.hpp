#pragma once

// Assignments to what the clGet* functions return. Each throws Error for a bad value.

#include "persona/edit/assignment.hpp"
#include "persona/model/explicit_answers.hpp"
#include "persona/spec/queries.hpp"

namespace clpersona::persona {

/// `explicit_answers` has an entry for each platform, to which the query is added.
void assign_query(const Assignment& assignment, Scope scope, cl_uint id, Profile& profile,
                  std::vector<ExplicitAnswers>& explicit_answers);

void assign_other_queries(const Assignment& assignment, Answers& answers);
void assign_buffers(const Assignment& assignment, Answers& answers);
void assign_device_list(const Assignment& assignment, Platform& platform);
void assign_extension_functions(const Assignment& assignment, Platform& platform);
void assign_image_formats(const Assignment& assignment, Device& device);

}  // namespace clpersona::persona
