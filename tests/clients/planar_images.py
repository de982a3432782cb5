"""Uses NV12 images as cl_intel_planar_yuv describes, and prints what happens as JSON."""
import ctypes
import json

import numpy as np
import pyopencl as cl

NV12, R, RG, UNORM_INT8, UNSIGNED_INT8, FLOAT = 0x410E, 0x10B0, 0x10B2, 0x10D2, 0x10DA, 0x10DE
NO_ACCESS, UNRESTRICTED = 1 << 24, 1 << 25
WIDTH, HEIGHT, PITCH = 8, 4, 12
flag = cl.mem_flags

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
program = cl.Program(context, """
    #define AT (int2)(get_global_id(0), get_global_id(1))
    kernel void colors(image2d_t image, global uchar4* out) {
        float4 color = read_imagef(image, AT);
        out[AT.y * get_image_width(image) + AT.x] = convert_uchar4_rte(color * 255);
    }
    kernel void number(write_only image2d_t chroma) {
        write_imageui(chroma, AT, (uint4)(200 + AT.x, 100 + AT.y, 0, 0));
    }""").build()
api = ctypes.CDLL("libOpenCL.so.1")
api.clCreateImage.restype = handle = ctypes.c_void_p


def create(flags, order, channel_type=UNORM_INT8, size=(WIDTH, HEIGHT), rows=None, plane=0,
           of=None):
    """Returns the image, or the error code."""
    code = ctypes.c_int()
    description = (ctypes.c_size_t * 9)(0x10F1, *size, plane, 0, 0 if rows is None else PITCH, 0, 0,
                                        of.int_ptr if of else 0)
    image = api.clCreateImage(handle(context.int_ptr), ctypes.c_uint64(flags),
                              (ctypes.c_uint * 2)(order, channel_type), description,
                              None if rows is None else handle(rows.ctypes.data),
                              ctypes.byref(code))
    return code.value or cl.Image.from_int_ptr(image, retain=False)


def colors(image):
    out = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    buffer = cl.Buffer(context, flag.WRITE_ONLY, out.nbytes)
    program.colors(queue, (WIDTH, HEIGHT), None, image, buffer)
    cl.enqueue_copy(queue, out, buffer)
    return out.tolist()


def read(plane, channels):
    out = np.zeros((plane.height, plane.width, channels), np.uint8)
    cl.enqueue_copy(queue, out, plane, origin=(0, 0), region=(plane.width, plane.height))
    return out.tolist()


def use(host_pointer_flag):
    rows = np.arange(PITCH * HEIGHT * 3 // 2, dtype=np.uint8)
    whole = create(flag.READ_ONLY | flag.HOST_NO_ACCESS | UNRESTRICTED | host_pointer_flag, NV12,
                   rows=rows)
    luma = create(flag.READ_WRITE, R, size=(0, 0), of=whole)
    chroma = create(flag.READ_WRITE, RG, UNSIGNED_INT8, size=(0, 0), plane=1, of=whole)
    seen = {"colors": colors(whole), "luma": read(luma, 1), "chroma": read(chroma, 2)}
    program.number(queue, (WIDTH // 2, HEIGHT // 2), None, chroma)
    return {**seen, "rewritten": colors(whole)}


def outcomes():
    hidden = flag.READ_ONLY | flag.HOST_NO_ACCESS
    whole = create(hidden, NV12)
    made = {"no kernel access": create(NO_ACCESS | flag.HOST_NO_ACCESS, NV12),
            "host access": create(flag.READ_ONLY, NV12),
            "uneven size": create(hidden, NV12, size=(6, 4)),
            "too tall": create(hidden, NV12, size=(4, 16384)),
            "third plane": create(0, RG, plane=2, of=whole),
            "wrong order": create(0, RG, of=whole),
            "wrong type": create(0, R, FLOAT, of=whole),
            "wider access": create(flag.READ_WRITE, R, of=whole)}
    return {name: image if isinstance(image, int) else 0 for name, image in made.items()}


print(json.dumps({"copied": use(flag.COPY_HOST_PTR), "in place": use(flag.USE_HOST_PTR),
                  "outcomes": outcomes()}))
