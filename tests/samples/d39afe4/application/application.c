// An ordinary OpenCL application, which reaches its driver through the loader.
//
//   application answers        prints the code and the bytes of each core query
//   application run FOLDER     builds a program that includes files of FOLDER, and runs it
//   application save FOLDER    writes an executable, an object and a library to FOLDER
//   application load FOLDER    runs programs that are made of those binaries

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_int code;

static void check(cl_int result, int line) {
  if (result == CL_SUCCESS) return;
  fprintf(stderr, "line %d: error %d\n", line, result);
  exit(1);
}
#define CHECK(result) check(result, __LINE__)

static void print_answer(cl_uint name) {
  static unsigned char bytes[1 << 16];
  size_t size = 0;
  code = name < CL_DEVICE_TYPE ? clGetPlatformInfo(platform, name, sizeof bytes, bytes, &size)
                               : clGetDeviceInfo(device, name, sizeof bytes, bytes, &size);
  printf("%04X %d:", name, code);
  for (size_t at = 0; code == CL_SUCCESS && at < size; ++at) printf("%02x", bytes[at]);
  printf("\n");
}

static void print_answers(void) {
  for (cl_uint name = CL_PLATFORM_PROFILE; name <= CL_PLATFORM_EXTENSIONS_WITH_VERSION; ++name)
    print_answer(name);
  for (cl_uint name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED; ++name) {
    // A handle differs from run to run, and a recording replaces identifiers.
    if (name != CL_DEVICE_PLATFORM && name != 0x106A && name != 0x106B) print_answer(name);
  }
}

static cl_program from_source(const char* source) {
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
  CHECK(code);
  return program;
}

static cl_program built(cl_program program, const char* options) {
  CHECK(clBuildProgram(program, 1, &device, options, NULL, NULL));
  return program;
}

static cl_program compiled(const char* source) {
  cl_program program = from_source(source);
  CHECK(clCompileProgram(program, 1, &device, "", 0, NULL, NULL, NULL, NULL));
  return program;
}

static cl_program linked(const char* options, cl_uint count, const cl_program* inputs) {
  cl_program program =
      clLinkProgram(context, 1, &device, options, count, inputs, NULL, NULL, &code);
  CHECK(code);
  return program;
}

/// Runs the kernel `k` twice on the numbers 0 to 7, and prints them after each launch.
static void run(cl_program program) {
  cl_int numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
  const cl_int addend = 5;
  const size_t global = 8, local = 4;
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem data = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, NULL);
  cl_kernel kernel = clCreateKernel(program, "k", &code);
  CHECK(code);
  CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
  CHECK(clSetKernelArg(kernel, 1, sizeof addend, &addend));
  CHECK(clSetKernelArg(kernel, 2, local * sizeof(cl_int), NULL));
  for (int launch = 0; launch < 2; ++launch) {
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(queue, data, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL, NULL));
    for (size_t at = 0; at < global; ++at)
      printf("%d%c", numbers[at], at + 1 < global ? ' ' : '\n');
  }
}

/// Reverses each work-group's numbers, squares them and adds the addend.
#define KERNEL                                                               \
  "kernel void k(global int* data, int addend, local int* tile) {\n"         \
  "  tile[get_local_id(0)] = data[get_global_id(0)];\n"                      \
  "  barrier(CLK_LOCAL_MEM_FENCE);\n"                                        \
  "  data[get_global_id(0)] = square(tile[3 - get_local_id(0)]) + addend;\n" \
  "}\n"
#define SQUARE "int square(int x) { return x * x + 1000; }\n"
#define CALLER "int square(int x);\n" KERNEL

static void run_with_includes(const char* folder) {
  char options[4096];
  snprintf(options, sizeof options, "-I %s -cl-mad-enable", folder);
  run(built(from_source("#include \"square.h\"\n" KERNEL), options));
  const cl_program objects[] = {compiled(CALLER), compiled(SQUARE)};
  run(linked("", 2, objects));
}

static FILE* open_binary(const char* folder, const char* name, const char* mode) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s.bin", folder, name);
  FILE* file = fopen(path, mode);
  CHECK(file == NULL);
  return file;
}

static unsigned char binary[1 << 20];

static void save(cl_program program, const char* folder, const char* name) {
  unsigned char* bytes = binary;
  size_t size = 0;
  CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  CHECK(size > sizeof binary);
  CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
  FILE* file = open_binary(folder, name, "wb");
  CHECK(fwrite(binary, 1, size, file) != size || fclose(file) != 0);
}

static cl_program load(const char* folder, const char* name, cl_program_binary_type expected) {
  FILE* file = open_binary(folder, name, "rb");
  const unsigned char* bytes = binary;
  const size_t size = fread(binary, 1, sizeof binary, file);
  fclose(file);
  cl_program program = clCreateProgramWithBinary(context, 1, &device, &size, &bytes, NULL, &code);
  CHECK(code);
  cl_program_binary_type type = 0;
  CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BINARY_TYPE, sizeof type, &type, NULL));
  CHECK(type != expected);
  return program;
}

static void save_binaries(const char* folder) {
  const cl_program square = compiled(SQUARE);
  save(built(from_source(SQUARE KERNEL), ""), folder, "executable");
  save(compiled(CALLER), folder, "object");
  save(linked("-create-library", 1, &square), folder, "library");
}

static void run_binaries(const char* folder) {
  run(built(load(folder, "executable", CL_PROGRAM_BINARY_TYPE_EXECUTABLE), ""));
  const cl_program inputs[] = {load(folder, "object", CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT),
                               load(folder, "library", CL_PROGRAM_BINARY_TYPE_LIBRARY)};
  run(linked("", 2, inputs));
}

int main(int argc, char** argv) {
  CHECK(clGetPlatformIDs(1, &platform, NULL));
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
  CHECK(code);
  if (argc == 2 && strcmp(argv[1], "answers") == 0) {
    print_answers();
  } else if (argc == 3 && strcmp(argv[1], "run") == 0) {
    run_with_includes(argv[2]);
  } else if (argc == 3 && strcmp(argv[1], "save") == 0) {
    save_binaries(argv[2]);
  } else if (argc == 3 && strcmp(argv[1], "load") == 0) {
    run_binaries(argv[2]);
  } else {
    return 2;
  }
  return 0;
}
