"""Prints how far OpenCV's blur through OpenCL is from its blur on the CPU."""
import cv2
import numpy as np

picture = np.random.default_rng(1).integers(0, 256, (64, 80), dtype=np.uint8)
through_opencl = cv2.blur(cv2.UMat(picture), (3, 3)).get()
print(np.abs(through_opencl.astype(int) - cv2.blur(picture, (3, 3))).max())
