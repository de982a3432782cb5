// Programs, kernels and launches.

#include "tour.hpp"

namespace {

constexpr const char* scale_source =
    "kernel void scale(global uint* data, uint factor, local uint* scratch) {\n"
    "  data[get_global_id(0)] *= factor;\n"
    "}\n";

/// An empty kernel `k` and a 32-bit specialization constant with the id 5.
constexpr cl_uint spirv[] = {
    0x07230203,    0x00010000, 0,  7,   0,  // the header
    2 << 16 | 17,  4,                       // OpCapability Addresses
    2 << 16 | 17,  6,                       // OpCapability Kernel
    3 << 16 | 14,  2,          2,           // OpMemoryModel Physical64 OpenCL
    4 << 16 | 15,  6,          1,  'k',     // OpEntryPoint Kernel %1 "k"
    4 << 16 | 71,  2,          1,  5,       // OpDecorate %2 SpecId 5
    4 << 16 | 21,  3,          32, 0,       // %3 = OpTypeInt 32 0
    4 << 16 | 50,  3,          2,  1,       // %2 = OpSpecConstant %3 1
    2 << 16 | 19,  4,                       // %4 = OpTypeVoid
    3 << 16 | 33,  5,          4,           // %5 = OpTypeFunction %4
    5 << 16 | 54,  4,          1,  0,   5,  // %1 = OpFunction %4 None %5
    2 << 16 | 248, 6,                       // %6 = OpLabel
    1 << 16 | 253,                          // OpReturn
    1 << 16 | 56,                           // OpFunctionEnd
};

std::string kernel_names(cl_program program) {
  return query_text(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
}

void tour_linking(Fixture& f) {
  const auto create = [&](const char* source) {
    return OK(clCreateProgramWithSource(f.context, 1, &source, nullptr, &code));
  };
  cl_program header = create("int twice(int x);");
  cl_program callee = create("int twice(int x) { return 2 * x; }");
  cl_program caller =
      create("#include \"twice.h\"\nkernel void k(global int* x) { *x = twice(N); }");
  const char* name = "twice.h";
  int calls = 0;
  OK(clCompileProgram(caller, 1, &f.device, "-D N=2", 1, &header, &name, counter<cl_program>,
                      &calls));
  OK(clCompileProgram(callee, 0, nullptr, nullptr, 0, nullptr, nullptr, nullptr, nullptr));
  const cl_program objects[] = {caller, callee};
  cl_program linked = MATCHED("device=0", clLinkProgram(f.context, 1, &f.device, "", 2, objects,
                                                        counter<cl_program>, &calls, &code));
  EXPECT(calls == 2 && kernel_names(linked) == "k");
  EXPECT(query<cl_uint>(clGetProgramBuildInfo, caller, f.device, CL_PROGRAM_BINARY_TYPE) ==
         CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  for (cl_program each : {header, callee, caller, linked}) OK(clReleaseProgram(each));
}

void tour_other_origins(Fixture& f) {
  for (const auto create : {clCreateProgramWithIL, EXTENSION(clCreateProgramWithILKHR)}) {
    cl_program program = OK(create(f.context, spirv, sizeof spirv, &code));
    const cl_uint value = 3;
    OK(clSetProgramSpecializationConstant(program, 5, sizeof value, &value));
    FAILS(CL_INVALID_SPEC_ID, clSetProgramSpecializationConstant(program, 6, sizeof value, &value));
    OK(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
    EXPECT(kernel_names(program) == "k");
    OK(clReleaseProgram(program));
  }
  cl_program built_in =
      OK(clCreateProgramWithBuiltInKernels(f.context, 1, &f.device, "estimate;filter", &code));
  EXPECT(kernel_names(built_in) == "estimate;filter");
  OK(clReleaseProgram(built_in));
}

void tour_kernel_queries(Fixture& f, cl_kernel kernel) {
  EXPECT(query<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS) == 3);
  EXPECT(query_text(clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_NAME) == "factor");
  EXPECT(query<Triple>(clGetKernelWorkGroupInfo, kernel, f.device,
                       CL_KERNEL_COMPILE_WORK_GROUP_SIZE) == Triple{0, 0, 0});
  const size_t one = 1;
  for (const auto info : {clGetKernelSubGroupInfo, EXTENSION(clGetKernelSubGroupInfoKHR)}) {
    EXPECT(query<size_t>(info, kernel, f.device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof one,
                         &one) == 1);
  }
  const Triple offset{1, 2, 0};
  const Triple global{12, 10, 0};
  for (const char* name :
       {"clGetKernelSuggestedLocalWorkSizeKHR", "clGetKernelSuggestedLocalWorkSize",
        "clGetKernelSuggestedLocalWorkSizeINTEL"}) {
    const auto suggest = f.extension<decltype(clGetKernelSuggestedLocalWorkSizeKHR)>(name);
    Triple local{};
    MATCHED("size=120,kernel=scale",
            suggest(f.queue, kernel, 2, offset.data(), global.data(), local.data()));
    EXPECT(local[0] != 0 && local[1] != 0 && 12 % local[0] == 0 && 10 % local[1] == 0);
  }
}

void tour_pointer_arguments(Fixture& f, cl_kernel kernel) {
  auto* svm = static_cast<cl_uint*>(clSVMAlloc(f.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 12, 0));
  svm[0] = svm[1] = svm[2] = 1;
  OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof svm, &svm));
  cl_uint* next = svm;
  for (const auto set :
       {clSetKernelArgSVMPointer,
        f.extension<decltype(clSetKernelArgSVMPointer)>("clSetKernelArgSVMPointerARM"),
        EXTENSION(clSetKernelArgMemPointerINTEL)}) {
    OK(set(kernel, 0, next));
    OK(clEnqueueTask(f.queue, kernel, EVENTS));
    f.complete(CL_COMMAND_TASK);
    EXPECT(*next++ == 3);
  }
  clSVMFree(f.context, svm);
}

void tour_native_kernel(Fixture& f) {
  struct Arguments {
    void* memory;
    cl_uint addend;
  };
  cl_mem buffer = f.buffer({40});
  Arguments arguments{buffer, 2};
  const void* place = &arguments.memory;
  const auto add = [](void* copy) {
    const Arguments& given = *static_cast<Arguments*>(copy);
    *static_cast<cl_uint*>(given.memory) += given.addend;
  };
  OK(clEnqueueNativeKernel(f.queue, add, &arguments, sizeof arguments, 1, &buffer, &place, EVENTS));
  f.complete(CL_COMMAND_NATIVE_KERNEL);
  EXPECT(f.read(buffer, 1) == Words{42});
}

}  // namespace

void tour_programs() {
  Fixture f({"program_release_callback_unsupported=accepted"});
  cl_program program = f.build(scale_source, "-D \"TEXT=a b\" -cl-mad-enable");
  EXPECT(query_text(clGetProgramInfo, program, CL_PROGRAM_SOURCE) == scale_source);
  EXPECT(query<cl_int>(clGetProgramBuildInfo, program, f.device, CL_PROGRAM_BUILD_STATUS) ==
         CL_BUILD_SUCCESS);
  const auto size = query<size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  std::vector<unsigned char> binary(size);
  const unsigned char* bytes = binary.data();
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr));
  cl_int status = 1;
  cl_program loaded =
      OK(clCreateProgramWithBinary(f.context, 1, &f.device, &size, &bytes, &status, &code));
  OK(clBuildProgram(loaded, 0, nullptr, "", nullptr, nullptr));
  EXPECT(status == CL_SUCCESS && kernel_names(loaded) == "scale");

  int destroyed = 0;
  OK(clSetProgramReleaseCallback(program, counter<cl_program>, &destroyed));
  OK(clRetainProgram(program));
  OK(clReleaseProgram(program));
  EXPECT(destroyed == 0);
  for (cl_program each : {program, loaded}) OK(clReleaseProgram(each));
  EXPECT(destroyed == 1);

  const char* pieces[] = {"kernel void", " k( { and no more"};
  const size_t lengths[] = {0, 5};
  cl_program broken = OK(clCreateProgramWithSource(f.context, 2, pieces, lengths, &code));
  FAILS(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(broken, 0, nullptr, nullptr, nullptr, nullptr));
  OK(clReleaseProgram(broken));
  tour_linking(f);
  tour_other_origins(f);
}

void tour_kernels() {
  Fixture f;
  cl_program program = f.build(scale_source, "-cl-kernel-arg-info");
  cl_kernel kernel = MATCHED("kernel=sc*", clCreateKernel(program, "scale", &code));
  FAILS(CL_INVALID_KERNEL_NAME, clCreateKernel(program, "absent", &code));
  cl_kernel listed = nullptr;
  cl_uint count = 0;
  OK(clCreateKernelsInProgram(program, 1, &listed, &count));
  EXPECT(count == 1 && query_text(clGetKernelInfo, listed, CL_KERNEL_FUNCTION_NAME) == "scale");
  OK(clRetainKernel(listed));
  EXPECT(query<cl_uint>(clGetKernelInfo, listed, CL_KERNEL_REFERENCE_COUNT) == 2);

  cl_mem data = f.buffer({1, 2, 3, 4, 5});
  const cl_uint factor = 3;
  OK(clSetKernelArg(kernel, 0, sizeof data, &data));
  MATCHED("size=4,kernel=scale", clSetKernelArg(kernel, 1, sizeof factor, &factor));
  MATCHED("size=64,device=0", clSetKernelArg(kernel, 2, 64, nullptr));
  tour_kernel_queries(f, kernel);

  // With no stand-in yet, this launch runs no code.
  const Triple offset{1, 0, 0};
  const Triple global{4, 6, 2};
  const Triple local{2, 3, 1};
  MATCHED("size=48,kernel=scale", clEnqueueNDRangeKernel(f.queue, kernel, 3, nullptr, global.data(),
                                                         local.data(), 0, nullptr, nullptr));
  FAILS(CL_INVALID_WORK_DIMENSION,
        clEnqueueNDRangeKernel(f.queue, kernel, 4, nullptr, global.data(), nullptr, 0, nullptr,
                               nullptr));
  f.persona.stand_in("scale", [](const clpersona_launch& launch) {
    for (size_t item = 0; item < launch.global[0]; ++item) {
      static_cast<cl_uint*>(launch.arguments[0].data)[launch.offset[0] + item] *=
          *static_cast<cl_uint*>(launch.arguments[1].data);
    }
  });
  // A clone has the arguments of its original.
  cl_kernel clone = OK(clCloneKernel(kernel, &code));
  OK(clEnqueueNDRangeKernel(f.queue, clone, 1, offset.data(), global.data(), nullptr, EVENTS));
  f.complete(CL_COMMAND_NDRANGE_KERNEL);
  EXPECT(f.read(data, 5) == Words{1, 6, 9, 12, 15});

  tour_pointer_arguments(f, kernel);
  tour_native_kernel(f);
  for (cl_kernel each : {kernel, clone, listed, listed}) OK(clReleaseKernel(each));
  OK(clReleaseProgram(program));
}
