// A library for LD_PRELOAD that makes one change to the files below a folder fail, in whichever
// process makes it. $FAILING_WRITES names a file that holds a Plan.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct Plan {
  atomic_int changes;  ///< how many were attempted so far
  int first;           ///< the first that fails, from 1
  int last;
  int error;
  char folder[1024];
};

static struct Plan* plan;

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

__attribute__((constructor)) static void read_plan(void) {
  const char* path = getenv("FAILING_WRITES");
  const int file = path != NULL ? REAL(open)(path, O_RDWR) : -1;
  if (file < 0) abort();
  plan = mmap(NULL, sizeof *plan, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
}

static int fails_on_path(const char* path) {
  if (plan == NULL || strncmp(path, plan->folder, strlen(plan->folder)) != 0) return 0;
  const int number = ++plan->changes;
  if (number < plan->first || number > plan->last) return 0;
  errno = plan->error;
  return 1;
}

static int fails_on_descriptor(int descriptor) {
  char name[64];
  char path[PATH_MAX] = "";
  snprintf(name, sizeof name, "/proc/self/fd/%d", descriptor);
  return descriptor > STDERR_FILENO && readlink(name, path, sizeof path - 1) > 0 &&
         fails_on_path(path);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it is initialised above.
  const mode_t mode = (flags & O_CREAT) != 0 ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return (flags & O_ACCMODE) != O_RDONLY && fails_on_path(path) ? -1
                                                                : REAL(open)(path, flags, mode);
}

/// As on a disk that fills up, a part of the bytes still arrives.
ssize_t write(int descriptor, const void* bytes, size_t size) {
  if (!fails_on_descriptor(descriptor)) return REAL(write)(descriptor, bytes, size);
  REAL(write)(descriptor, bytes, size / 2);
  errno = plan->error;
  return -1;
}

int fdatasync(int descriptor) { return fails_on_descriptor(descriptor) ? -1 : 0; }

int posix_fallocate(int descriptor, off_t offset, off_t size) {
  return fails_on_descriptor(descriptor) ? errno : REAL(posix_fallocate)(descriptor, offset, size);
}

int mkdir(const char* path, mode_t mode) {
  return fails_on_path(path) ? -1 : REAL(mkdir)(path, mode);
}
char* mkdtemp(char* path) { return fails_on_path(path) ? NULL : REAL(mkdtemp)(path); }
int link(const char* from, const char* to) { return fails_on_path(to) ? -1 : REAL(link)(from, to); }

/// Renaming onto an existing name needs no room, so a full disk does not stop it.
int rename(const char* from, const char* to) {
  const int needs_no_room = plan != NULL && plan->error == ENOSPC && access(to, F_OK) == 0;
  return fails_on_path(to) && !needs_no_room ? -1 : REAL(rename)(from, to);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
