// An application for `clpersona record`. It performs the steps that its arguments name, in order.
//
//   add N        builds a kernel that adds N, launches it on zero, and prints the result
//   noise N      launches N times into 64 MiB that cannot be compressed, and prints from each
//   kernels N    builds N kernels, makes each by name, and launches two of them
//   project N    builds the file $SOURCE with $OPTIONS; unless N is 0, with a header and a link
//
// The other steps in the table at the end make life hard for a library in the process.

#define _GNU_SOURCE

#include <CL/cl.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static void check(cl_int result, int line) {
  if (result == CL_SUCCESS) return;
  fprintf(stderr, "line %d: error %d\n", line, result);
  _exit(3);
}
#define CHECK(result) check(result, __LINE__)

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_kernel adder;

static cl_program built(const char* source) {
  cl_int code = CL_SUCCESS;
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
  CHECK(code);
  CHECK(clBuildProgram(program, 1, &device, "", NULL, NULL));
  return program;
}

static cl_kernel kernel_of(cl_program program, const char* name) {
  cl_int code = CL_SUCCESS;
  cl_kernel kernel = clCreateKernel(program, name, &code);
  CHECK(code);
  return kernel;
}

/// Launches on a new buffer that starts with `first`, and returns what it then starts with.
static cl_uint launch(cl_kernel kernel, size_t items, cl_uint first) {
  cl_int code = CL_SUCCESS;
  cl_uint* numbers = calloc(items, sizeof *numbers);
  numbers[0] = first;
  cl_mem buffer =
      clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, items * sizeof first, numbers, &code);
  free(numbers);
  CHECK(code);
  CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof first, &first, 0, NULL, NULL));
  CHECK(clReleaseMemObject(buffer));
  return first;
}

static void add(long addend) {
  char source[100];
  snprintf(source, sizeof source, "kernel void k(global uint* x) { *x += %ld; }", addend);
  adder = kernel_of(built(source), "k");
  printf("%u\n", launch(adder, 1, 0));
}

/// Launches the last adder on another number.
static void again(long first) { printf("%u\n", launch(adder, 1, first)); }

static void noise(long count) {
  cl_kernel kernel = kernel_of(
      built("kernel void k(global uint* x, uint seed) {\n"
            "  ulong h = get_global_id(0) + ((ulong)seed << 32);\n"
            "  for (int round = 0; round < 3; ++round) h = (h ^ h >> 29) * 0x9E3779B97F4A7C15;\n"
            "  x[get_global_id(0)] = h >> 32;\n"
            "}"),
      "k");
  for (cl_uint seed = 1; seed <= count; ++seed) {
    CHECK(clSetKernelArg(kernel, 1, sizeof seed, &seed));
    printf("%u\n", launch(kernel, 16 << 20, 0));
  }
}

static void kernels(long count) {
  char* source = calloc(count, 64);
  char name[32];
  size_t length = 0;
  for (long at = 0; at < count; ++at)
    length += sprintf(source + length, "kernel void k%ld(global uint* x) { *x = %ld; }\n", at, at);
  cl_program program = built(source);
  free(source);
  for (long at = 0; at < count; ++at) {
    snprintf(name, sizeof name, "k%ld", at);
    cl_kernel kernel = kernel_of(program, name);
    if (at + 1 == count || at == count / 2) printf("%u\n", launch(kernel, 1, 0));
    CHECK(clReleaseKernel(kernel));
  }
}

/// The kernel writes VALUE, which the file defines.
static void project(long is_linked) {
  static char text[4096];
  const char* sources[] = {text, "\nkernel void k(global uint* x) { *x = VALUE; }\n"};
  const char* options = getenv("OPTIONS");
  FILE* file = fopen(getenv("SOURCE"), "r");
  CHECK(file == NULL || fread(text, 1, sizeof text - 1, file) == 0);
  fclose(file);
  cl_program program = clCreateProgramWithSource(context, 2, sources, NULL, NULL);
  if (is_linked) {
    const char *header_text = "#include \"b.h\"\n", *name = "embedded.h";
    cl_program header = clCreateProgramWithSource(context, 1, &header_text, NULL, NULL);
    CHECK(clCompileProgram(program, 1, &device, options, 1, &header, &name, NULL, NULL));
    program = clLinkProgram(context, 1, &device, "", 1, &program, NULL, NULL, NULL);
  } else {
    CHECK(clBuildProgram(program, 1, &device, options, NULL, NULL));
  }
  printf("%u\n", launch(kernel_of(program, "k"), 1, 0));
}

static void raise_signal(long number) { raise((int)number); }

static void signal_parent(long number) {
  kill(getppid(), (int)number);
  pause();
}

static void use_up_descriptors(long limit) {
  const struct rlimit few = {limit, limit};
  setrlimit(RLIMIT_NOFILE, &few);
  while (dup(STDERR_FILENO) >= 0) {
  }
}

static void limit_file_size(long bytes) {
  const struct rlimit small = {bytes, bytes};
  setrlimit(RLIMIT_FSIZE, &small);
}

/// Without the right to do that, the capture is taken away instead, which is what it would see.
static void become_user(long user) {
  if (setuid((uid_t)user) != 0) CHECK(chmod(getenv("CLPERSONA_CAPTURE"), 0));
}

static void* launch_for_ever(void* unused) {
  for (cl_uint first = 0;; ++first) {
    launch(adder, 1, first);
    pthread_testcancel();
  }
  return unused;
}

static void* print_for_ever(void* unused) {
  while (write(STDOUT_FILENO, "noise\n", 6) < 0 && write(STDERR_FILENO, "noise\n", 6) < 0) {
  }
  _exit(4);
  return unused;
}

/// The status is 4 if printing ever succeeds.
static void launch_with_closed_streams(long count) {
  pthread_t thread;
  for (int number = 0; number < 3; ++number) close(number);
  pthread_create(&thread, NULL, print_for_ever, NULL);
  for (cl_uint first = 1; first <= count; ++first) launch(adder, 1, first);
  _exit(0);
}

static void* launch_once_cancelled(void* unused) {
  const size_t one = 1;
  pthread_cancel(pthread_self());
  CHECK(clEnqueueNDRangeKernel(queue, adder, 1, NULL, &one, NULL, 0, NULL, NULL));
  pthread_testcancel();
  return unused;
}

static void cancel_a_launching_thread(long first) {
  cl_uint number = first;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof number, &number, NULL);
  CHECK(clSetKernelArg(adder, 0, sizeof buffer, &buffer));
  pthread_t thread;
  void* result = NULL;
  pthread_create(&thread, NULL, launch_once_cancelled, NULL);
  pthread_join(thread, &result);
  CHECK(result != PTHREAD_CANCELED);
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof number, &number, 0, NULL, NULL));
  printf("%u\n", number);
}

static void set_no_buffer(void) { CHECK(clSetKernelArg(adder, 0, sizeof(cl_mem), NULL)); }

/// Each child makes a call that the driver answers without its threads.
static void fork_beside_launches(long count) {
  cl_program program = NULL;
  CHECK(clGetKernelInfo(adder, CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
  cl_kernel spare = kernel_of(program, "k");
  pthread_t thread;
  pthread_create(&thread, NULL, launch_for_ever, NULL);
  for (long at = 0; at < count; ++at) {
    int status = 0;
    if (fork() == 0) _exit(clSetKernelArg(spare, 0, sizeof(cl_mem), NULL));
    wait(&status);
    CHECK(status);
  }
  _exit(0);
}

static void exit_on_signal(int number) {
  (void)number;
  exit(0);  // NOLINT(bugprone-signal-handler): applications do this
}

/// An exit handler makes the call that the signal interrupted.
static void exit_from_handler(long microseconds) {
  const struct itimerval soon = {.it_value = {.tv_usec = microseconds}};
  set_no_buffer();
  atexit(set_no_buffer);
  signal(SIGALRM, exit_on_signal);
  setitimer(ITIMER_REAL, &soon, NULL);
  for (;;) set_no_buffer();
}

static void leave_child_running(long seconds) {
  if (fork() != 0) return;
  for (int number = 0; number < 3; ++number) close(number);
  sleep(seconds);
  _exit(0);
}

static const struct {
  const char* name;
  void (*run)(long);
} steps[] = {{"add", add},
             {"again", again},
             {"noise", noise},
             {"kernels", kernels},
             {"project", project},
             {"raise", raise_signal},
             {"signal_parent", signal_parent},
             {"descriptors", use_up_descriptors},
             {"file_size", limit_file_size},
             {"user", become_user},
             {"closed", launch_with_closed_streams},
             {"cancel", cancel_a_launching_thread},
             {"fork", fork_beside_launches},
             {"exit_from_handler", exit_from_handler},
             {"linger", leave_child_running}};

int main(int argc, char** argv) {
  cl_int code = CL_SUCCESS;
  setvbuf(stdout, NULL, _IONBF, 0);
  // With no platform given, the loader's default decides.
  CHECK(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
  CHECK(code);
  queue = clCreateCommandQueue(context, device, 0, &code);
  CHECK(code);
  for (int word = 1; word + 1 < argc; word += 2) {
    size_t at = 0;
    while (strcmp(argv[word], steps[at].name) != 0) CHECK(++at == sizeof steps / sizeof *steps);
    steps[at].run(atol(argv[word + 1]));
  }
  return 0;
}
