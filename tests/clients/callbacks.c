// Programs that are driven by callbacks. Each prints numbers that follow from its scenario.
//
//   callbacks chain N     each of N writes is enqueued by the callback of the one before
//   callbacks buffers     a callback makes a buffer and an image, and prints the buffer's flags
//   callbacks launch N    each of N callbacks makes a buffer and launches into it
//   callbacks mutex       a mutex is held across a launch and clSetEventCallback
//   callbacks held        a thread makes buffers and launches while a callback awaits its mutex
//   callbacks queues N    N times, another queue overwrites a buffer as soon as its launch ends
//   callbacks released    a callback keeps a launch's event, which the application has released
//   callbacks abandoned   a launch waits for a user event that fails
//   callbacks build | destructor | native | svm_free
//                         a callback of that kind makes a buffer and launches into it
//
// The exit status is 77 if the device lacks what a scenario needs.

#define _POSIX_C_SOURCE 200809L

#include <CL/cl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void check(cl_int result, int line) {
  if (result == CL_SUCCESS) return;
  fprintf(stderr, "line %d: error %d\n", line, result);
  _exit(1);
}
#define CHECK(result) check(result, __LINE__)

enum { items = 4, unsupported = 77 };

static const char* source =
    "kernel void step_on(global const uint* in, global uint* out) {\n"
    "  uint i = get_global_id(0);\n"
    "  out[i] = in[i] * 3 + i + 1;\n"
    "}\n";

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_mem current;
static cl_uint numbers[items];
static long steps, wanted_steps;
static sem_t done;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

typedef void(CL_CALLBACK* EventCallback)(cl_event, cl_int, void*);

static cl_mem new_buffer(void) {
  cl_int code = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof numbers, NULL, &code);
  CHECK(code);
  return buffer;
}

static cl_event new_gate(void) {
  cl_int code = CL_SUCCESS;
  cl_event gate = clCreateUserEvent(context, &code);
  CHECK(code);
  return gate;
}

static void open_gate(cl_event gate) {
  CHECK(clFlush(queue));
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(clReleaseEvent(gate));
}

/// Replaces `current` with a new buffer, into which the kernel writes. `gate` may be null.
static cl_event launch_step(cl_event gate) {
  const size_t size = items;
  cl_int code = CL_SUCCESS;
  cl_mem next = new_buffer();
  cl_kernel kernel = clCreateKernel(program, "step_on", &code);
  CHECK(code);
  CHECK(clSetKernelArg(kernel, 0, sizeof current, &current));
  CHECK(clSetKernelArg(kernel, 1, sizeof next, &next));
  cl_event event = NULL;
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, gate != NULL,
                               gate ? &gate : NULL, &event));
  CHECK(clReleaseKernel(kernel));
  CHECK(clReleaseMemObject(current));
  current = next;
  return event;
}

/// The callback releases the event.
static void when_complete(cl_event event, EventCallback callback) {
  CHECK(clSetEventCallback(event, CL_COMPLETE, callback, NULL));
  CHECK(clFlush(queue));
}

static void print_numbers(void) {
  for (int at = 0; at < items; ++at) printf("%u%c", numbers[at], at + 1 < items ? ' ' : '\n');
}

static void CL_CALLBACK post_done(cl_event event, cl_int status, void* data) {
  (void)data;
  CHECK(status);
  CHECK(clReleaseEvent(event));
  sem_post(&done);
}

/// Posts `done` once `numbers` holds the current buffer. Nothing here blocks.
static void fetch_numbers(void) {
  cl_event event = NULL;
  CHECK(clEnqueueReadBuffer(queue, current, CL_FALSE, 0, sizeof numbers, numbers, 0, NULL, &event));
  when_complete(event, post_done);
}

static void await_numbers(void) {
  sem_wait(&done);
  print_numbers();
}

static void step_and_fetch(void) {
  CHECK(clReleaseEvent(launch_step(NULL)));
  fetch_numbers();
}

/// Sets the callback on a write that is not complete before this returns.
static void start_with(EventCallback callback) {
  cl_event gate = new_gate(), event = NULL;
  CHECK(
      clEnqueueWriteBuffer(queue, current, CL_FALSE, 0, sizeof numbers, numbers, 1, &gate, &event));
  CHECK(clSetEventCallback(event, CL_COMPLETE, callback, NULL));
  open_gate(gate);
}

static void CL_CALLBACK next_write(cl_event event, cl_int status, void* data) {
  if (++steps == wanted_steps) {
    post_done(event, status, data);
    return;
  }
  CHECK(clReleaseEvent(event));
  start_with(next_write);
}

static void chain(void) {
  start_with(next_write);
  sem_wait(&done);
  printf("%ld steps\n", steps);
}

static void CL_CALLBACK make_objects(cl_event event, cl_int status, void* data) {
  cl_mem buffer = new_buffer();
  cl_mem_flags flags = 0;
  CHECK(clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL));
  printf("flags %lu\n", (unsigned long)flags);
  CHECK(clReleaseMemObject(buffer));
  cl_bool has_images = CL_FALSE;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_IMAGE_SUPPORT, sizeof has_images, &has_images, NULL));
  if (has_images) {
    const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 4};
    cl_int code = CL_SUCCESS;
    cl_mem image = clCreateImage(context, CL_MEM_READ_ONLY, &format, &shape, NULL, &code);
    CHECK(code);
    CHECK(clReleaseMemObject(image));
  }
  post_done(event, status, data);
}

static void buffers(void) {
  start_with(make_objects);
  sem_wait(&done);
}

static void CL_CALLBACK next_launch(cl_event event, cl_int status, void* data) {
  (void)data;
  CHECK(status);
  CHECK(clReleaseEvent(event));
  if (steps++ == wanted_steps) {
    fetch_numbers();
  } else {
    when_complete(launch_step(NULL), next_launch);
  }
}

static void launch(void) {
  start_with(next_launch);
  await_numbers();
}

static void CL_CALLBACK fetch_under_mutex(cl_event event, cl_int status, void* data) {
  (void)data;
  CHECK(status);
  sem_post(&done);
  pthread_mutex_lock(&mutex);
  fetch_numbers();
  pthread_mutex_unlock(&mutex);
  CHECK(clReleaseEvent(event));
}

/// A driver may call back at once if the event is complete, so slow commands precede the launch.
static void mutex_across_set(void) {
  enum { large = 64 << 20 };
  const char pattern = 1;
  cl_mem filled = clCreateBuffer(context, CL_MEM_READ_WRITE, large, NULL, NULL);
  for (int round = 0; round < 4; ++round)
    CHECK(clEnqueueFillBuffer(queue, filled, &pattern, 1, 0, large, 0, NULL, NULL));
  pthread_mutex_lock(&mutex);
  when_complete(launch_step(NULL), fetch_under_mutex);
  pthread_mutex_unlock(&mutex);
  CHECK(clReleaseMemObject(filled));
  sem_wait(&done);
  await_numbers();
}

static void held(void) {
  pthread_mutex_lock(&mutex);
  start_with(fetch_under_mutex);
  sem_wait(&done);
  for (int step = 0; step < 3; ++step) CHECK(clReleaseEvent(launch_step(NULL)));
  pthread_mutex_unlock(&mutex);
  await_numbers();
}

static void queues(void) {
  static const cl_uint nines[items] = {9, 9, 9, 9};
  cl_int code = CL_SUCCESS;
  cl_command_queue other = clCreateCommandQueue(context, device, 0, &code);
  CHECK(code);
  for (steps = 0; steps < wanted_steps; ++steps) {
    cl_event gate = new_gate();
    cl_event launched = launch_step(gate);
    cl_mem copy = new_buffer();
    CHECK(clEnqueueCopyBuffer(other, current, copy, 0, 0, sizeof numbers, 1, &launched, NULL));
    CHECK(clEnqueueWriteBuffer(other, current, CL_FALSE, 0, sizeof nines, nines, 0, NULL, NULL));
    open_gate(gate);
    CHECK(clEnqueueReadBuffer(other, copy, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL, NULL));
    CHECK(clReleaseEvent(launched));
    CHECK(clReleaseMemObject(current));
    current = copy;
  }
  CHECK(clReleaseCommandQueue(other));
  print_numbers();
}

static void CL_CALLBACK keep_event(cl_event event, cl_int status, void* kept) {
  CHECK(status);
  CHECK(clRetainEvent(event));
  *(cl_event*)kept = event;
  sem_post(&done);
}

static void released(void) {
  cl_event gate = new_gate(), kept = NULL;
  cl_event launched = launch_step(gate);
  CHECK(clSetEventCallback(launched, CL_COMPLETE, keep_event, &kept));
  CHECK(clReleaseEvent(launched));
  open_gate(gate);
  sem_wait(&done);
  cl_command_type type = 0;
  CHECK(clGetEventInfo(kept, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
  printf("type %X\n", type);
  CHECK(clReleaseEvent(kept));
}

static void abandoned(void) {
  cl_event gate = new_gate();
  cl_event launched = launch_step(gate);
  CHECK(clFlush(queue));
  CHECK(clSetUserEventStatus(gate, CL_OUT_OF_RESOURCES));
  printf("%d\n", clWaitForEvents(1, &launched));
  CHECK(clReleaseEvent(launched));
  CHECK(clReleaseEvent(gate));
}

static void CL_CALLBACK after_build(cl_program built, void* data) {
  (void)built, (void)data;
  step_and_fetch();
}

static void build(void) {
  const char* text = "kernel void other(global int* x) { *x = 1; }";
  cl_int code = CL_SUCCESS;
  cl_program other = clCreateProgramWithSource(context, 1, &text, NULL, &code);
  CHECK(code);
  CHECK(clBuildProgram(other, 1, &device, "", after_build, NULL));
  await_numbers();
  CHECK(clReleaseProgram(other));
}

static void CL_CALLBACK after_destruction(cl_mem buffer, void* data) {
  (void)buffer, (void)data;
  step_and_fetch();
}

/// The last reference is a command's, so a driver's thread destroys the buffer.
static void destructor(void) {
  cl_mem buffer = new_buffer();
  cl_event gate = new_gate();
  CHECK(clSetMemObjectDestructorCallback(buffer, after_destruction, NULL));
  CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof numbers, numbers, 1, &gate, NULL));
  CHECK(clReleaseMemObject(buffer));
  open_gate(gate);
  await_numbers();
}

struct NativeArguments {
  cl_uint addend;
  cl_uint* memory;
};

static void CL_CALLBACK native_kernel(void* block) {
  const struct NativeArguments* arguments = block;
  CHECK(arguments->addend != 7 || arguments->memory[items - 1] != 0);
  step_and_fetch();
}

static void native(void) {
  cl_device_exec_capabilities able = 0;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_EXECUTION_CAPABILITIES, sizeof able, &able, NULL));
  if ((able & CL_EXEC_NATIVE_KERNEL) == 0) _exit(unsupported);
  struct NativeArguments arguments = {7, NULL};
  const void* place = &arguments.memory;
  cl_mem buffer = current;
  CHECK(clEnqueueNativeKernel(queue, native_kernel, &arguments, sizeof arguments, 1, &buffer,
                              &place, 0, NULL, NULL));
  CHECK(clFlush(queue));
  await_numbers();
}

static void CL_CALLBACK free_and_step(cl_command_queue of, cl_uint count, void** pointers,
                                      void* data) {
  (void)of, (void)count, (void)data;
  clSVMFree(context, pointers[0]);
  clSVMFree(context, clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0));
  step_and_fetch();
}

static void svm_free(void) {
  cl_device_svm_capabilities able = 0;
  clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof able, &able, NULL);
  if (able == 0) _exit(unsupported);
  static void* pointer;
  pointer = clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0);
  CHECK(clEnqueueSVMFree(queue, 1, &pointer, free_and_step, NULL, 0, NULL, NULL));
  CHECK(clFlush(queue));
  await_numbers();
}

static const struct {
  const char* name;
  void (*run)(void);
} scenarios[] = {{"chain", chain},       {"buffers", buffers},
                 {"launch", launch},     {"mutex", mutex_across_set},
                 {"held", held},         {"queues", queues},
                 {"released", released}, {"abandoned", abandoned},
                 {"build", build},       {"destructor", destructor},
                 {"native", native},     {"svm_free", svm_free}};

static void start(void) {
  cl_platform_id platform = NULL;
  cl_int code = CL_SUCCESS;
  CHECK(clGetPlatformIDs(1, &platform, NULL));
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
  CHECK(code);
  queue = clCreateCommandQueue(context, device, 0, &code);
  CHECK(code);
  program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
  CHECK(code);
  CHECK(clBuildProgram(program, 1, &device, "", NULL, NULL));
  current = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, &code);
  CHECK(code);
  sem_init(&done, 0, 0);
}

int main(int argc, char** argv) {
  wanted_steps = argc > 2 ? atol(argv[2]) : 1;
  for (size_t at = 0; argc > 1 && at < sizeof scenarios / sizeof *scenarios; ++at) {
    if (strcmp(argv[1], scenarios[at].name) != 0) continue;
    start();
    scenarios[at].run();
    // A callback may still be returning, and not every driver survives its teardown meanwhile.
    fflush(stdout);
    _exit(0);
  }
  return 2;
}
