// clpersona's test kit. Link it in place of libOpenCL: it has every OpenCL function too.
//
// A function that gives an int gives 0, or else -1 with the reason in clpersona_error(). Texts stay
// valid until this thread's next clpersona_* call, unless they say otherwise. Devices are counted
// from 0 across all platforms.

#ifndef CLPERSONA_TESTKIT_H
#define CLPERSONA_TESTKIT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

const char* clpersona_error(void);

// Personas. Entering and editing fail while OpenCL objects are alive.

/// A catalogue name, a file, or JSON text. It starts with no faults, stand-ins, calls or findings.
int clpersona_enter(const char* persona);
/// Goes back to the persona before. It fails if objects are still alive, but leaves all the same.
int clpersona_leave(void);
/// The names that meet an expression of --where, or all for NULL. The list ends with NULL, and
/// lasts for good. NULL on failure.
const char* const* clpersona_catalogue(const char* where);

// Edits keep related answers in step. Each makes new platforms and devices.

/// As --set: "CL_DEVICE_LOCAL_MEM_SIZE=16KiB".
int clpersona_set(const char* assignment);
/// For a CL_DEVICE_* query, on every device.
int clpersona_set_number(uint32_t query, uint64_t value);
int clpersona_set_text(uint32_t query, const char* value);
int clpersona_without(const char* extension);
int clpersona_set_strict(int is_strict);

// Faults.

/// As --fail: "clCreateBuffer=CL_OUT_OF_RESOURCES,nth=2".
int clpersona_fail(const char* rules);
/// Fails the nth call from now, counted from 1; with 0, every call.
int clpersona_fail_call(const char* function, int32_t error, uint64_t nth);
/// Rules that have not fired yet.
size_t clpersona_unfired_faults(void);

// Capabilities. Each gives NULL or 0 where the device has no such answer.

size_t clpersona_device_count(void);
const char* clpersona_text(size_t device, uint32_t query);
uint64_t clpersona_number(size_t device, uint32_t query);
int clpersona_has_extension(size_t device, const char* extension);
/// As CL_MAKE_VERSION makes it. 0 also where the device lists no versions.
uint32_t clpersona_extension_version(size_t device, const char* extension);
const char* clpersona_il_version(size_t device);
uint64_t clpersona_parameter_size(size_t device);

// What has happened since the persona was entered.

/// Of one function, or of all for NULL. SIZE_MAX for an unknown name.
size_t clpersona_call_count(const char* function);
/// A call as a line of --trace. NULL past the last, and past the first 100000.
const char* clpersona_call(size_t index);

typedef struct clpersona_finding {
  const char* kind;  ///< "rejected", "tolerated" or "unmodelled"
  const char* function;
  const char* message;
  size_t count;  ///< of those like it
} clpersona_finding;

size_t clpersona_finding_count(void);
int clpersona_get_finding(size_t index, clpersona_finding* finding);

/// Of one type, such as "cl_mem", or of all for NULL. SIZE_MAX for an unknown name.
size_t clpersona_live_objects(const char* type);

// Host functions in place of kernels.

/// The bytes of a value, a buffer or an image. For __local memory, NULL and its size.
typedef struct clpersona_argument {
  void* data;
  size_t size;
} clpersona_argument;

typedef struct clpersona_launch {
  uint32_t dimensions;
  size_t offset[3];
  size_t global[3];
  size_t group[3];
  size_t argument_count;
  const clpersona_argument* arguments;
} clpersona_launch;

/// Called once a launch, when the launch is due. A negative result becomes the command's status.
typedef int32_t (*clpersona_kernel_function)(const clpersona_launch* launch, void* user_data);

/// NULL for the function takes the stand-in away.
int clpersona_stand_in(const char* kernel, clpersona_kernel_function function, void* user_data);

#ifdef __cplusplus
}
#endif

#endif
