#include "tiling.hpp"

#include <clpersona/catch2.hpp>
#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#endif

TEST_CASE("precision and work-groups suit every machine") {
  const std::string name = GENERATE(clpersona::personas());
  CAPTURE(name);
  const clpersona::ScopedPersona persona(name);
  const Plan plan = plan_for(first_device());
  CHECK(plan.uses_double == persona.has_extension("cl_khr_fp64"));
  CHECK(plan.work_group_side * plan.work_group_side <=
        persona.number(CL_DEVICE_MAX_WORK_GROUP_SIZE));
}

TEST_CASE("without fp64 the plan uses float") {
  clpersona::ScopedPersona persona("nvidia-h100");
  REQUIRE(plan_for(first_device()).uses_double);
  persona.without("cl_khr_fp64");
  CHECK_FALSE(plan_for(first_device()).uses_double);
}

// This test fails because of the deliberate bug in plan_for.
TEST_CASE("tiles fit a small local memory", "[!shouldfail]") {
  clpersona::ScopedPersona persona("intel-iris-xe");
  persona.set(CL_DEVICE_LOCAL_MEM_SIZE, 16384);
  CHECK(plan_for(first_device()).local_bytes() <= 16384);
}
