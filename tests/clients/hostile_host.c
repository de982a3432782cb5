// An application that misuses its driver in the way that its argument names. It exits with 0 on
// success. It does not link to OpenCL, so that it can unload the loader.

#define _GNU_SOURCE
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void* loader;
static cl_device_id device;
static cl_context context;

#define CALL(name, ...) ((__typeof__(&(name)))dlsym(loader, #name))(__VA_ARGS__)

static void check(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "failed: %s\n", what);
  _exit(1);
}

static void start(void) {
  cl_platform_id platform = NULL;
  loader = dlopen("libOpenCL.so.1", RTLD_NOW);
  check(CALL(clGetPlatformIDs, 1, &platform, NULL) == CL_SUCCESS, "a platform");
  CALL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = CALL(clCreateContext, NULL, 1, &device, NULL, NULL, NULL);
  check(context != NULL, "a context");
}

/// Each number gives another source, and so needs the compiler.
static void* build_and_launch(void* number) {
  char text[100];
  const char* source = text;
  long result = 0;
  snprintf(text, sizeof text, "kernel void k(global long* x) { *x = %ld; }", (long)number);
  cl_program program = CALL(clCreateProgramWithSource, context, 1, &source, NULL, NULL);
  check(CALL(clBuildProgram, program, 0, NULL, "", NULL, NULL) == CL_SUCCESS, "a build");
  cl_kernel kernel = CALL(clCreateKernel, program, "k", NULL);
  cl_command_queue queue = CALL(clCreateCommandQueue, context, device, 0, NULL);
  cl_mem buffer = CALL(clCreateBuffer, context, 0, sizeof result, NULL, NULL);
  CALL(clSetKernelArg, kernel, 0, sizeof(cl_mem), &buffer);
  check(CALL(clEnqueueTask, queue, kernel, 0, NULL, NULL) == CL_SUCCESS, "a launch");
  CALL(clEnqueueReadBuffer, queue, buffer, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL);
  check(getenv("CLPERSONA_EXECUTE") == NULL || result == (long)number, "the result");
  return NULL;
}

static void ignore_children(void) {
  signal(SIGCHLD, SIG_IGN);
  close(STDIN_FILENO);
  close(STDOUT_FILENO);
  build_and_launch((void*)1);
}

static void fork_beside_threads(void) {
  pthread_t threads[8];
  build_and_launch((void*)2);
  for (long index = 0; index < 8; ++index) {
    pthread_create(&threads[index], NULL, build_and_launch, (void*)(10 + index));
  }
  const pid_t child = fork();
  if (child == 0) {
    build_and_launch((void*)3);
    exit(0);
  }
  int status = -1;
  check(waitpid(child, &status, 0) == child && status == 0, "the child");
  for (int index = 0; index < 8; ++index) pthread_join(threads[index], NULL);
}

static void unload(void) {
  build_and_launch((void*)4);
  dlclose(loader);
  start();
  build_and_launch((void*)5);
}

static void keep_signals(void) {
  build_and_launch((void*)6);
  for (int number = 1; number < 32; ++number) {
    struct sigaction action;
    sigaction(number, NULL, &action);
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) continue;
    fprintf(stderr, "signal %d\n", number);
    check(0, "no signal has a handler");
  }
}

static long peak_after_cycles(int count) {
  cl_command_queue queue = CALL(clCreateCommandQueue, context, device, 0, NULL);
  __auto_type create = (__typeof__(&clCreateBuffer))dlsym(loader, "clCreateBuffer");
  __auto_type fill = (__typeof__(&clEnqueueFillBuffer))dlsym(loader, "clEnqueueFillBuffer");
  __auto_type release = (__typeof__(&clReleaseMemObject))dlsym(loader, "clReleaseMemObject");
  __auto_type release_event = (__typeof__(&clReleaseEvent))dlsym(loader, "clReleaseEvent");
  for (int cycle = 0; cycle < count; ++cycle) {
    cl_event event = NULL;
    cl_mem buffer = create(context, 0, 64, NULL, NULL);
    check(fill(queue, buffer, &cycle, 4, 0, 64, 0, NULL, &event) == CL_SUCCESS, "a fill");
    release_event(event);
    release(buffer);
  }
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

static void cycle(void) {
  const long settled_kib = peak_after_cycles(100000);
  check(peak_after_cycles(1000000) < settled_kib + 1024, "memory stays as it was");
}

static int is_late;
static void be_late(void) { is_late = 1; }

__attribute__((destructor)) static void at_the_very_end(void) {
  if (is_late) build_and_launch((void*)7);
}

int main(int count, char** arguments) {
  static const struct {
    const char* name;
    void (*run)(void);
  } ways[] = {{"sigchld", ignore_children},
              {"fork", fork_beside_threads},
              {"dlclose", unload},
              {"signals", keep_signals},
              {"cycles", cycle},
              {"destructor", be_late}};
  for (size_t index = 0; count == 2 && index < sizeof ways / sizeof ways[0]; ++index) {
    if (strcmp(ways[index].name, arguments[1]) != 0) continue;
    start();
    ways[index].run();
    return 0;
  }
  return 2;
}
