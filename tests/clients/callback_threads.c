// Shows on which thread and in which order a driver calls back, and holds locks while it does.

#define _GNU_SOURCE
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/wait.h>

#include "tests/clients/client.h"

static pthread_t main_thread;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static sem_t called;
static int was_on_main_thread;
static cl_mem buffer;
static cl_int word;

static void note_call(void) {
  pthread_mutex_lock(&mutex);
  was_on_main_thread = pthread_equal(pthread_self(), main_thread);
  pthread_mutex_unlock(&mutex);
  sem_post(&called);
}

static void CL_CALLBACK on_event(cl_event event, cl_int status, void* data) {
  CHECK(event != NULL && status == CL_COMPLETE && data == NULL);
  note_call();
}

static void CL_CALLBACK on_destruction(cl_mem memory, void* data) {
  CHECK(memory != NULL && data == NULL);
  note_call();
}

static void CL_CALLBACK on_build(cl_program program, void* data) {
  CHECK(program != NULL && data == NULL);
  note_call();
}

static void CL_CALLBACK native_kernel(void* arguments) {
  CHECK(arguments == NULL);
  note_call();
}

static cl_event write_word(cl_event gate) {
  cl_event event = NULL;
  CL(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof word, &word, gate != NULL,
                          gate != NULL ? &gate : NULL, &event));
  return event;
}

static void print_thread(const char* kind) {
  sem_wait(&called);
  printf("%s: %s\n", kind, was_on_main_thread ? "caller" : "driver");
}

static void destroy_buffer(void) {
  cl_mem doomed = make_buffer(64);
  CL(clSetMemObjectDestructorCallback(doomed, on_destruction, NULL));
  CL(clReleaseMemObject(doomed));
}

static void show_threads(void) {
  cl_event gate = clCreateUserEvent(context, NULL);
  cl_event event = write_word(gate);
  CL(clSetEventCallback(event, CL_COMPLETE, on_event, NULL));
  CL(clSetUserEventStatus(gate, CL_COMPLETE));
  CL(clFinish(queue));
  print_thread("pending command");

  usleep(20000);
  CL(clSetEventCallback(event, CL_COMPLETE, on_event, NULL));
  print_thread("finished command");
  CL(clSetEventCallback(gate, CL_COMPLETE, on_event, NULL));
  print_thread("finished user event");

  gate = clCreateUserEvent(context, NULL);
  CL(clSetEventCallback(gate, CL_COMPLETE, on_event, NULL));
  CL(clSetUserEventStatus(gate, CL_COMPLETE));
  print_thread("pending user event");

  destroy_buffer();
  print_thread("destructor");

  const char* source = "kernel void k() {}";
  CL(clBuildProgram(clCreateProgramWithSource(context, 1, &source, NULL, NULL), 0, NULL, "",
                    on_build, NULL));
  print_thread("build");
}

static void with_mutex(void (*start)(void)) {
  for (int round = 0; round < 1000; ++round) {
    pthread_mutex_lock(&mutex);
    start();
    pthread_mutex_unlock(&mutex);
    sem_wait(&called);
  }
  puts("done");
}

static void watch_write(void) {
  cl_event event = write_word(NULL);
  CL(clSetEventCallback(event, CL_COMPLETE, on_event, NULL));
  CL(clFlush(queue));
  CL(clReleaseEvent(event));
}

static void watch_write_and_finish(void) {
  watch_write();
  CL(clFinish(queue));
}

static void run_native_kernel(void) {
  CL(clEnqueueNativeKernel(queue, native_kernel, NULL, 0, 0, NULL, NULL, 0, NULL, NULL));
  CL(clFlush(queue));
}

static void lock_around_set(void) { with_mutex(watch_write); }
static void lock_around_finish(void) { with_mutex(watch_write_and_finish); }
static void lock_around_release(void) { with_mutex(destroy_buffer); }
static void lock_around_native(void) { with_mutex(run_native_kernel); }

static atomic_long steps_left;

static void CL_CALLBACK take_step(cl_event previous, cl_int status, void* data) {
  CHECK(status == CL_COMPLETE);
  if (previous != NULL) CL(clReleaseEvent(previous));
  if (atomic_fetch_sub(&steps_left, 1) <= 0) {
    sem_post(&called);
    return;
  }
  CL(clSetEventCallback(write_word(NULL), CL_COMPLETE, take_step, data));
  CL(clFlush(queue));
}

static void run_chain(void) {
  steps_left = 100000;
  take_step(NULL, CL_COMPLETE, NULL);
  sem_wait(&called);
  printf("%ld left\n", steps_left + 1);
}

static void stop_endless_chain(void) {
  steps_left = INT64_MAX;
  take_step(NULL, CL_COMPLETE, NULL);
  CL(clFinish(queue));
  steps_left = 0;
  sem_wait(&called);
  puts("stopped");
}

static void CL_CALLBACK print_number(cl_event event, cl_int status, void* number) {
  CHECK(status == CL_COMPLETE);
  printf("%d ", (int)(intptr_t)number);
  CL(clReleaseEvent(event));
}

static void show_order(void) {
  cl_event gate = clCreateUserEvent(context, NULL);
  for (intptr_t number = 0; number < 20; ++number) {
    CL(clSetEventCallback(write_word(gate), CL_COMPLETE, print_number, (void*)number));
  }
  CL(clSetUserEventStatus(gate, CL_COMPLETE));
  CL(clFinish(queue));
  puts("finished");
}

static void CL_CALLBACK wait_for(cl_event event, cl_int status, void* awaited) {
  CL(clWaitForEvents(1, (cl_event*)&awaited));
  on_event(event, status, NULL);
}

static void CL_CALLBACK complete(cl_event event, cl_int status, void* user_event) {
  CHECK(event != NULL);
  CL(clSetUserEventStatus(user_event, status));
}

static void wait_for_later_callback(void) {
  cl_event user_event = clCreateUserEvent(context, NULL);
  cl_event gate = clCreateUserEvent(context, NULL);
  CL(clSetEventCallback(write_word(gate), CL_COMPLETE, wait_for, user_event));
  CL(clSetEventCallback(write_word(gate), CL_COMPLETE, complete, user_event));
  CL(clSetUserEventStatus(gate, CL_COMPLETE));
  CL(clFinish(queue));
  print_thread("waiting callback");
}

static void call_back_after_fork(void) {
  watch_write();
  print_thread("parent");
  int status = -1;
  if (fork() == 0) {
    main_thread = pthread_self();
    watch_write();
    print_thread("child");
    _exit(0);
  }
  CHECK(wait(&status) > 0 && status == 0);
}

/// The child waits for a command that a thread of its parent is running.
static void fork_during_command(void) {
  int status = -1;
  pthread_mutex_lock(&mutex);
  run_native_kernel();
  if (fork() == 0) {
    printf("child: %d\n", clFinish(queue));
    _exit(0);
  }
  CHECK(wait(&status) > 0 && status == 0);
  pthread_mutex_unlock(&mutex);
  printf("parent: %d\n", clFinish(queue));
}

static atomic_int slow_callbacks;

static void CL_CALLBACK take_time(cl_event event, cl_int status, void* data) {
  CHECK(status == CL_COMPLETE && data == NULL);
  usleep(600000);
  ++slow_callbacks;
  CL(clReleaseEvent(event));
}

static void finish_after_slow_callbacks(void) {
  cl_kernel kernel = make_kernel("kernel void k(global int* x) { *x = 1; }", "k");
  CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
  for (int count = 0; count < 3; ++count) {
    cl_event event = NULL;
    CL(clEnqueueTask(queue, kernel, 0, NULL, &event));
    CL(clSetEventCallback(event, CL_COMPLETE, take_time, NULL));
  }
  CL(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof word, &word, 0, NULL, NULL));
  CL(clFinish(queue));
  printf("%d of 3\n", slow_callbacks);
  CL(clReleaseKernel(kernel));
}

static void CL_CALLBACK do_nothing(void* arguments) { CHECK(arguments == NULL); }

/// While `block` waits for the mutex, another queue runs a native kernel and a callback.
static void overtake(void (*block)(void), int with_callback) {
  cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
  cl_event event = NULL;
  cl_event done = clCreateUserEvent(context, NULL);
  pthread_mutex_lock(&mutex);
  block();
  CL(clEnqueueNativeKernel(other, do_nothing, NULL, 0, 0, NULL, NULL, 0, NULL, &event));
  if (with_callback) CL(clSetEventCallback(event, CL_COMPLETE, complete, done));
  CL(clFinish(other));
  CL(with_callback ? clWaitForEvents(1, &done) : clSetUserEventStatus(done, CL_COMPLETE));
  pthread_mutex_unlock(&mutex);
  sem_wait(&called);
  CL(clFinish(queue));
  CL(clReleaseEvent(event));
  CL(clReleaseEvent(done));
  CL(clReleaseCommandQueue(other));
  puts("done");
}

static void overtake_callback(void) { overtake(watch_write, 0); }
static void overtake_native_kernel(void) { overtake(run_native_kernel, 1); }

int main(int count, char** arguments) {
  static const struct Scenario scenarios[] = {{"threads", show_threads},
                                              {"lock-set", lock_around_set},
                                              {"lock-finish", lock_around_finish},
                                              {"lock-release", lock_around_release},
                                              {"lock-native", lock_around_native},
                                              {"chain", run_chain},
                                              {"endless", stop_endless_chain},
                                              {"order", show_order},
                                              {"wait", wait_for_later_callback},
                                              {"fork", call_back_after_fork},
                                              {"fork-busy", fork_during_command},
                                              {"slow", finish_after_slow_callbacks},
                                              {"past-callback", overtake_callback},
                                              {"past-native", overtake_native_kernel},
                                              {NULL, NULL}};
  main_thread = pthread_self();
  sem_init(&called, 0, 0);
  open_device();
  buffer = make_buffer(sizeof word);
  const int status = count > 1 ? run_scenarios(arguments, scenarios) : 2;
  CL(clReleaseMemObject(buffer));
  close_device();
  return status;
}
