// Uses catch2.hpp, with Catch2 2 or 3.

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#endif

#include <CL/cl.h>

#include <clpersona/catch2.hpp>

TEST_CASE("a generator enters each persona that a filter selects") {
  const clpersona::ScopedPersona persona(
      GENERATE(clpersona::personas("name == nvidia-h100 or name == nvidia-h200")));
  CHECK(persona.text(CL_DEVICE_NAME).substr(0, 8) == "NVIDIA H");
}
