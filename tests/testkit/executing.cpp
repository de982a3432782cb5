// execute() makes kernels run in a unit test.

#include "fixture.hpp"

namespace {

constexpr const char* counting_source = "kernel void k(global int* x) { atomic_inc(x); }";

/// The first number of the kernel's buffer, after a launch on zeros.
cl_int first_result(const KitFixture& fixture, cl_kernel kernel, std::size_t items) {
  cl_int number = 0;
  clEnqueueFillBuffer(fixture.queue, fixture.first_argument, &number, sizeof number, 0, 64, 0,
                      nullptr, nullptr);
  REQUIRE(fixture.launch(kernel, items) == CL_SUCCESS);
  REQUIRE(clEnqueueReadBuffer(fixture.queue, fixture.first_argument, CL_TRUE, 0, sizeof number,
                              &number, 0, nullptr, nullptr) == CL_SUCCESS);
  return number;
}

}  // namespace

TEST_CASE("execute() applies to kernels that are already built, and can be switched off") {
  KitFixture fixture("nvidia-h100");
  cl_kernel kernel = fixture.kernel(counting_source);
  CHECK(first_result(fixture, kernel, 48) == 0);
  fixture.persona.execute();
  CHECK(first_result(fixture, kernel, 48) == 48);
  fixture.persona.execute(false);
  CHECK(first_result(fixture, kernel, 48) == 0);
}

TEST_CASE("a stand-in comes before the engine") {
  KitFixture fixture("apple-m1");
  fixture.persona.execute().stand_in("k", [](const clpersona_launch& launch) {
    *static_cast<cl_int*>(launch.arguments[0].data) = 99;
  });
  CHECK(first_result(fixture, fixture.kernel(counting_source), 8) == 99);
}

TEST_CASE("a kernel's fault is among the findings") {
  KitFixture fixture("nvidia-h100");
  fixture.persona.execute();
  cl_kernel kernel = fixture.kernel("kernel void k(global int* x) {\n x[get_global_id(0)] = 7; }");
  CHECK(first_result(fixture, kernel, 16) == 7);
  CHECK(fixture.persona.findings().empty());
  CHECK(first_result(fixture, kernel, 17) == 7);
  const auto findings = fixture.persona.findings();
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].kind == "kernel");
  CHECK_THAT(findings[0].message, mentions(":2: work-item 16 writes 4 bytes"));
}
