// An application that takes the steps which its arguments name: it makes mistakes, uses up or gives
// up what a driver might need, and ends in every way that a process can.

#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>

#include "tests/clients/client.h"

static void reject(void) { CHECK(clCreateBuffer(context, 0, 0, NULL, NULL) == NULL); }
static void leak(void) { make_buffer(64); }
static void leak_svm(void) { CHECK(clSVMAlloc(context, 0, 64, 0) != NULL); }

static void reject_many(void) {
  const char* source = "kernel void k() {}";
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  CL(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  for (int index = 0; index < 2000; ++index) {
    char name[32];
    snprintf(name, sizeof name, "missing%d", index);
    CHECK(clCreateKernel(program, name, NULL) == NULL);
  }
  CL(clReleaseProgram(program));
}

/// Prints what a kernel adds to 0: the value of $ADDEND.
static void compute(void) {
  char source[100];
  const char* addend = getenv("ADDEND");
  snprintf(source, sizeof source, "kernel void k(global int* x) { *x += %s; }",
           addend ? addend : "1");
  cl_kernel kernel = make_kernel(source, "k");
  cl_int value = 0;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, NULL);
  CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
  CL(clEnqueueTask(queue, kernel, 0, NULL, NULL));
  CL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
  printf("%d\n", value);
  CL(clReleaseKernel(kernel));
  CL(clReleaseMemObject(buffer));
}

static void use_up_descriptors(void) {
  const struct rlimit few = {32, 32};
  CHECK(setrlimit(RLIMIT_NOFILE, &few) == 0);
  while (open("/dev/null", O_RDONLY) >= 0) {
  }
}

static void close_descriptors(void) { closefrom(3); }
static void close_streams(void) { closefrom(0); }

/// The file gets the number of a closed stream, if there is one.
static void open_data_files(void) {
  for (int count = 0; count < 3; ++count) open("data", O_WRONLY | O_CREAT, 0644);
}

static void break_standard_error(void) {
  int ends[2];
  CHECK(pipe(ends) == 0 && dup2(ends[1], STDERR_FILENO) >= 0 && close(ends[0]) == 0);
}

static void forbid_files(void) {
  const struct rlimit none = {0, 0};
  CHECK(setrlimit(RLIMIT_FSIZE, &none) == 0);
}

static void become_nobody(void) { CHECK(setgid(65534) == 0 && setuid(65534) == 0); }

static void end_at_once(void) { _exit(0); }
static void end_by_exec(void) { execl("/bin/true", "true", NULL); }
static void end_by_signal(void) { raise(SIGKILL); }
static void pause_briefly(void) { usleep(300000); }

/// Lives until its standard input ends.
static void linger(void) {
  closefrom(1);
  getchar();
}

/// The child takes the remaining steps. The parent waits for it, cleans up and exits.
static void fork_and_wait(void) {
  if (fork() == 0) return;
  wait(NULL);
  close_device();
  exit(0);
}

static void fork_and_leave(void) {
  if (fork() != 0) exit(0);
}

static cl_mem busy_buffer;

static void clean_up(void) {
  CL(clFinish(queue));
  CL(clReleaseMemObject(busy_buffer));
  close_device();
}

// NOLINTNEXTLINE(bugprone-signal-handler): applications do this.
static void exit_on_signal(int number) { exit(number == SIGALRM ? 0 : 3); }

static void fork_on_signal(int number) {
  if (fork() == 0) _exit(0);
  exit_on_signal(number);
}

/// Sets a timer, with clean-up code to run when the handler exits.
static void arrange_exit(void (*handler)(int)) {
  const struct itimerval soon = {.it_value.tv_usec = 100000};
  atexit(clean_up);
  signal(SIGALRM, handler);
  setitimer(ITIMER_REAL, &soon, NULL);
}

static void copy_until(void (*handler)(int)) {
  static char bytes[1 << 22];
  busy_buffer = make_buffer(sizeof bytes);
  arrange_exit(handler);
  for (;;) clEnqueueWriteBuffer(queue, busy_buffer, CL_TRUE, 0, sizeof bytes, bytes, 0, NULL, NULL);
}

static void exit_while_copying(void) { copy_until(exit_on_signal); }
static void fork_while_copying(void) { copy_until(fork_on_signal); }

static void exit_while_computing(void) {
  const char* source =
      "kernel void k(volatile global uint* x) { for (uint i = 0; i < 1 << 24; ++i) *x += i; }";
  cl_kernel kernel = make_kernel(source, "k");
  busy_buffer = make_buffer(4);
  CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &busy_buffer));
  CL(clEnqueueTask(queue, kernel, 0, NULL, NULL));
  arrange_exit(exit_on_signal);
  for (;;) clEnqueueTask(queue, kernel, 0, NULL, NULL);
}

static volatile cl_int spin_count;
static cl_command_queue spinning_queue;

static void* spin(void* kernel) {
  const size_t items = 256;
  const size_t group = 64;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 4, (void*)&spin_count, NULL);
  CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
  CL(clEnqueueNDRangeKernel(spinning_queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL));
  CL(clFinish(spinning_queue));
  return NULL;
}

/// Returns once another thread is well into an endless kernel. The host pointer must be coherent.
static void start_spinning(void) {
  const char* source = "kernel void k(volatile global int* x) { for (;;) atomic_inc(x); }";
  pthread_t thread;
  spinning_queue = clCreateCommandQueue(context, device, 0, NULL);
  CHECK(pthread_create(&thread, NULL, spin, make_kernel(source, "k")) == 0);
  while (spin_count < 1 << 20) usleep(1000);
}

/// The child has no thread that runs the endless kernel, so it must not wait for it.
static void fork_beside_spinning(void) {
  int status = -1;
  if (fork() == 0) {
    CHECK(clFinish(spinning_queue) == CL_OUT_OF_RESOURCES);
    compute();
    exit(0);
  }
  CHECK(wait(&status) > 0 && status == 0);
}

static void* wait_forever(void* event) {
  clWaitForEvents(1, (cl_event*)event);
  return NULL;
}

static void* finish_forever(void* unused) {
  while (clFinish(queue) == CL_SUCCESS) {
  }
  return unused;
}

static void* build_forever(void* unused) {
  for (int count = 0; count < 1000; ++count) {
    char source[100];
    snprintf(source, sizeof source, "kernel void k() { printf(__TIME__ \"%d\"); }", count);
    CL(clReleaseKernel(make_kernel(source, "k")));
    reject();
    pthread_testcancel();
  }
  return unused;
}

static void cancel_threads(void) {
  void* (*const jobs[])(void*) = {wait_forever, finish_forever, build_forever};
  cl_event event = clCreateUserEvent(context, NULL);
  for (size_t index = 0; index < sizeof jobs / sizeof jobs[0]; ++index) {
    pthread_t thread;
    void* result = NULL;
    pthread_create(&thread, NULL, jobs[index], &event);
    usleep(100000);
    pthread_cancel(thread);
    CHECK(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
  }
  CL(clSetUserEventStatus(event, CL_COMPLETE));
  CL(clReleaseEvent(event));
}

static void ignore_children(void) { signal(SIGCHLD, SIG_IGN); }

static void count_default_devices(void) {
  cl_uint count = 0;
  CL(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 0, NULL, &count));
  printf("%u\n", count);
}

int main(int count, char** arguments) {
  static const struct Scenario steps[] = {{"open", open_device},
                                          {"close", close_device},
                                          {"reject", reject},
                                          {"reject-many", reject_many},
                                          {"leak", leak},
                                          {"leak-svm", leak_svm},
                                          {"compute", compute},
                                          {"use-up-descriptors", use_up_descriptors},
                                          {"close-descriptors", close_descriptors},
                                          {"close-streams", close_streams},
                                          {"open-data", open_data_files},
                                          {"break-stderr", break_standard_error},
                                          {"forbid-files", forbid_files},
                                          {"become-nobody", become_nobody},
                                          {"_exit", end_at_once},
                                          {"exec", end_by_exec},
                                          {"kill", end_by_signal},
                                          {"pause", pause_briefly},
                                          {"linger", linger},
                                          {"fork", fork_and_wait},
                                          {"detach", fork_and_leave},
                                          {"exit-while-copying", exit_while_copying},
                                          {"fork-while-copying", fork_while_copying},
                                          {"exit-while-computing", exit_while_computing},
                                          {"spin", start_spinning},
                                          {"fork-beside-spinning", fork_beside_spinning},
                                          {"cancel", cancel_threads},
                                          {"ignore-children", ignore_children},
                                          {"default-platform", count_default_devices},
                                          {NULL, NULL}};
  return count > 1 ? run_scenarios(arguments, steps) : 2;
}
