"""Prints pyopencl's sum of 0 to COUNT - 1. Usage: array_sum.py [COUNT]"""
import sys

import pyopencl as cl
import pyopencl.array

queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))
count = int(sys.argv[1]) if len(sys.argv) > 1 else 99
total = pyopencl.array.sum(pyopencl.array.arange(queue, count, dtype="f"))
queue.finish()
print(int(total.get()))
