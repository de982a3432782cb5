// Stores the size of global memory in 32 bits. It works only on a device with less than 4 GiB.
//   clpersona run -p nvidia-h100 -- ./narrow_memory_size

#include "first_device.h"

int main(void) {
  cl_ulong size = 0;
  clGetDeviceInfo(first_device(), CL_DEVICE_GLOBAL_MEM_SIZE, sizeof size, &size, NULL);
  const unsigned bytes = (unsigned)size;  // The bug: this drops the upper bits.
  printf("%u MiB of global memory\n", bytes >> 20);
  return bytes == size ? 0 : 1;
}
