// Uses every function and member of testkit.hpp and gtest.hpp.

#include <CL/cl.h>

#include <clpersona/gtest.hpp>
#include <clpersona/testkit.hpp>

TEST(Kit, EditsAndCapabilities) {
  clpersona::ScopedPersona persona(R"({"extends": "intel-cpu"})");
  persona.set("CL_DEVICE_LOCAL_MEM_SIZE=16KiB")
      .set(CL_DEVICE_MAX_COMPUTE_UNITS, 7)
      .set(CL_DEVICE_NAME, "Sample")
      .set(CL_DEVICE_MAX_PARAMETER_SIZE, 2048)
      .without("cl_khr_fp64")
      .strict();
  EXPECT_EQ(persona.device_count(), 1U);
  EXPECT_EQ(persona.number(CL_DEVICE_LOCAL_MEM_SIZE), 16384U);
  EXPECT_EQ(persona.number(CL_DEVICE_MAX_COMPUTE_UNITS, 0), 7U);
  EXPECT_EQ(persona.text(CL_DEVICE_NAME), "Sample");
  EXPECT_EQ(persona.text(CL_DEVICE_NAME, 1), "");
  EXPECT_TRUE(persona.has_extension("cl_khr_fp16") && !persona.has_extension("cl_khr_fp64"));
  EXPECT_EQ(persona.extension_version("cl_khr_fp16"), cl_version{CL_MAKE_VERSION(1, 0, 0)});
  EXPECT_EQ(persona.il_version().substr(0, 10), "SPIR-V_1.0");
  EXPECT_EQ(persona.parameter_size(), 2048U);
  EXPECT_THROW(persona.set("no_such_name=1"), clpersona::TestkitError);
  EXPECT_THROW(persona.call_count("clNoSuchFunction"), clpersona::TestkitError);
  persona.leave();
}

TEST(Kit, CallsFindingsAndFaults) {
  clpersona::ScopedPersona persona("nvidia-h100");
  persona.fail("clUnloadCompiler=CL_OUT_OF_HOST_MEMORY");
  EXPECT_EQ(persona.unfired_faults(), 1U);
  EXPECT_EQ(clUnloadCompiler(), CL_OUT_OF_HOST_MEMORY);
  EXPECT_EQ(clFinish(nullptr), CL_INVALID_COMMAND_QUEUE);
  EXPECT_EQ(persona.call_count(), 2U);
  EXPECT_EQ(persona.call_count("clFinish"), 1U);
  EXPECT_NE(persona.calls().at(1).find("clFinish"), std::string::npos);
  const clpersona::Finding finding = persona.findings().at(0);
  EXPECT_EQ(finding.kind + " " + finding.function, "rejected clFinish");
  EXPECT_NE(finding.message, "");
  EXPECT_EQ(finding.count, 1U);
}

class Launches : public clpersona::PersonaTest {};

TEST_P(Launches, RunAStandInUntilAFaultLosesTheDevice) {
  cl_device_id device = nullptr;
  clGetDeviceIDs(nullptr, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  const char* source = "kernel void k(int x) {}";
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  ASSERT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_SUCCESS);
  cl_kernel kernel = clCreateKernel(program, "k", nullptr);
  const cl_int five = 5;
  clSetKernelArg(kernel, 0, sizeof five, &five);
  EXPECT_EQ(persona.live_objects("cl_kernel"), 1U);
  EXPECT_EQ(persona.live_objects(), 4U);

  int sum = 0;
  persona.stand_in("k", [&](const clpersona_launch& launch) {
    sum += *static_cast<cl_int*>(launch.arguments[0].data);
  });
  clpersona::Fault fault;
  fault.function = "clEnqueueNDRangeKernel";
  fault.error = CL_OUT_OF_RESOURCES;
  fault.nth = 2;
  fault.count = 1;
  fault.device = "0";
  fault.kernel = "k";
  fault.min_size = 8;
  fault.late = true;
  fault.lost = true;
  persona.fail(fault);
  for (const size_t items : {8, 4, 8}) {
    EXPECT_EQ(clFinish(queue), CL_SUCCESS);
    EXPECT_EQ(
        clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr),
        CL_SUCCESS);
  }
  EXPECT_EQ(clFinish(queue), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(clFlush(queue), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(sum, 10);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
}

INSTANTIATE_TEST_SUITE_P(Kit, Launches, clpersona::persona_values("name == nvidia-h100"),
                         clpersona::persona_test_name);

TEST(Kit, Catalogue) {
  EXPECT_EQ(clpersona::catalogue("name == pocl"), std::vector<std::string>{"pocl"});
  EXPECT_GE(clpersona::catalogue().size(), 55U);
  EXPECT_EQ(clpersona::persona_test_name({"minimum-1.2", 0}), "minimum_1_2");
}
