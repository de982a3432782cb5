#include <CL/cl.h>

#include <clpersona/gtest.hpp>

class NvidiaCards : public clpersona::PersonaTest {};

TEST_P(NvidiaCards, AreSeenThroughTheApi) {
  cl_device_id device = nullptr;
  cl_uint vendor = 0;
  ASSERT_EQ(clGetDeviceIDs(nullptr, CL_DEVICE_TYPE_GPU, 1, &device, nullptr), CL_SUCCESS);
  clGetDeviceInfo(device, CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, nullptr);
  EXPECT_EQ(vendor, 0x10DEU);
}

INSTANTIATE_TEST_SUITE_P(Catalogue, NvidiaCards, clpersona::persona_values("name == 'nvidia-*'"),
                         clpersona::persona_test_name);
