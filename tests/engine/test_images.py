"""Reading, writing and querying images, against the specification's formulas."""
import itertools
import math

import numpy as np
import pytest

from devices import Image, Sampler

# The channels in memory.
ORDERS = {0x10B0: "r", 0x10B1: "a", 0x10B2: "rg", 0x10B3: "ra", 0x10B4: "rgb", 0x10B5: "rgba",
          0x10B6: "bgra", 0x10B7: "argb", 0x10B8: "r", 0x10B9: "r", 0x10BA: "r", 0x10BB: "rg",
          0x10C1: "rgba", 0x10C2: "bgra", 0x10C3: "abgr"}
INTENSITY, LUMINANCE, RX, RGX, SRGB = 0x10B8, 0x10B9, 0x10BA, 0x10BB, (0x10C1, 0x10C2)
DEPTH, DEPTH_STENCIL, UNORM_INT24 = 0x10BD, 0x10BE, 0x10DF
NORMALIZED = {0x10D0: np.int8, 0x10D1: np.int16, 0x10D2: np.uint8, 0x10D3: np.uint16}
PLAIN = {0x10D7: np.int8, 0x10D8: np.int16, 0x10D9: np.int32, 0x10DA: np.uint8, 0x10DB: np.uint16,
         0x10DC: np.uint32, 0x10DD: np.float16, 0x10DE: np.float32}
# The bits of each channel, from the highest down.
PACKED = {0x10D4: (np.uint16, [5, 6, 5]), 0x10D5: (np.uint16, [5, 5, 5]),
          0x10D6: (np.uint32, [10, 10, 10]), 0x10E0: (np.uint32, [10, 10, 10, 2])}
COLORS = {"f": ("float", np.float32), "i": ("int", np.int32), "ui": ("uint", np.uint32)}
WRITABLE = {"f": (0x10B5, 0x10DE), "i": (0x10B5, 0x10D9), "ui": (0x10B5, 0x10DC)}

# OpenCL C's type, the part of a vector that is a coordinate, and the size that the tests use.
SHAPES = {"1D": ("image1d_t", "x", (5,)), "1D_BUFFER": ("image1d_buffer_t", "x", (5,)),
          "1D_ARRAY": ("image1d_array_t", "xy", (5, 3)), "2D": ("image2d_t", "xy", (5, 3)),
          "2D_ARRAY": ("image2d_array_t", "xyzw", (5, 3, 2)),
          "3D": ("image3d_t", "xyzw", (5, 3, 2))}
SAMPLED_SHAPES = [shape for shape in SHAPES if shape != "1D_BUFFER"]

ADDRESSING = ["CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"]
# Integers cannot be filtered.
SAMPLERS = {letter: [Sampler(True, addressing, filter) for addressing in ADDRESSING
                     for filter in (["NEAREST", "LINEAR"] if letter == "f" else ["NEAREST"])]
            for letter in COLORS}

FORMAT_SOURCE = "".join(f"""
kernel void convert_{letter}(read_only image2d_t from, global {name}4* read,
                             write_only image2d_t to, global {name}4* written) {{
    const sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    int x = get_global_id(0);
    read[x] = read_image{letter}(from, border, (int2)(x, 0));
    if (x < get_image_width(to)) write_image{letter}(to, (int2)(x, 0), written[x]); }}
kernel void sample_{letter}(image2d_t image, global {name}4* out, global float2* at) {{
    int i = get_global_id(0);
    """ + "".join(f"""
    const sampler_t s{row} = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_{sampler.addressing} |
                             CLK_FILTER_{sampler.filter};
    out[{row} * get_global_size(0) + i] = read_image{letter}(image, s{row}, at[i]);
    """ for row, sampler in enumerate(SAMPLERS[letter])) + "}"
    for letter, (name, _) in COLORS.items())

SOURCE = """
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#define I get_global_id(0)
kernel void queries(global int* out, image1d_array_t a, image2d_t b, image2d_array_t c,
                    write_only image3d_t d) {
    vstore16((int16)(get_image_width(a), get_image_array_size(a), get_image_dim(b),
                     get_image_dim(c), get_image_array_size(c), get_image_dim(d),
                     get_image_height(d), get_image_depth(d), get_image_channel_order(b) == CLK_RG,
                     get_image_channel_data_type(b) == CLK_HALF_FLOAT, 0), 0, out); }
kernel void halve(read_write image2d_t image) {
    write_imageh(image, (int2)(I, 0), read_imageh(image, (int2)(I, 0)) * 0.5h); }
kernel void deepen(image2d_depth_t from, write_only image2d_array_depth_t to) {
    const sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
    write_imagef(to, (int4)(I, 0, 1, 0), read_imagef(from, border, (float2)(I, 0.5f))); }
float4 left_of(image2d_t image, sampler_t sampler) {
    return read_imagef(image, sampler, (int2)((int)I - 1, 0)); }
kernel void diverge(global float4* out, image2d_t a, sampler_t edge,
                    image2d_t b, sampler_t border) {
    out[I] = I % 2 ? left_of(a, edge) : left_of(b, border); }
kernel void mipmap(global float4* out, image2d_t image, sampler_t sampler) {
    out[0] = read_imagef(image, sampler, (float2)(0), 1.0f); }
""" + "".join(f"""
kernel void sample_{shape}(global float4* out, {name} image, sampler_t sampler,
                           global float4* at) {{
    out[I] = read_imagef(image, sampler, at[I].{part}); }}
kernel void pick_{shape}(global float4* out, {name} image, sampler_t sampler, global int4* at) {{
    out[I] = read_imagef(image, sampler, at[I].{part}); }}
""" for shape, (name, part, _) in SHAPES.items() if shape in SAMPLED_SHAPES) + "".join(f"""
kernel void read_{shape}(global float4* out, {name} image, global int4* at) {{
    out[I] = read_imagef(image, at[I].{part}); }}
kernel void write_{shape}(global float4* in, write_only {name} image, global int4* at) {{
    write_imagef(image, at[I].{part}, in[I]); }}
""" for shape, (name, part, _) in SHAPES.items())


@pytest.fixture(scope="module")
def program(device):
    return device("intel-arc-a770").build(SOURCE, "-cl-std=CL3.0")


def colors(count):
    return np.zeros((count, 4), np.float32)


def float_image(shape="2D"):
    size = SHAPES[shape][2]
    pixels = np.random.default_rng(4).uniform(1, 2, (*size[::-1], 4)).astype(np.float32)
    return Image(pixels, "RGBA", "FLOAT", size, shape)


def points(coordinates, dtype):
    return np.array([(*each, 0, 0, 0)[:4] for each in coordinates], dtype)


def kernel_findings(result):
    return [line for line in result.findings if line.startswith("kernel:")]


class Format:
    """Converts between an image's elements and colours, which are rows of four doubles."""

    def __init__(self, order, channel_type):
        self.order, self.channels = order, ORDERS[order]
        self.is_normalized = channel_type not in PLAIN
        self.dtype, self.bits = PACKED.get(channel_type) or (
            {**NORMALIZED, **PLAIN}[channel_type], None)
        self.letter = "f" if self.is_normalized else {"f": "f", "i": "i", "u": "ui"}[
            np.dtype(self.dtype).kind]
        if self.bits:
            self.channels = "rgba"[:len(self.bits)]
            self.tops = 2**np.array(self.bits) - 1
            self.shifts = sum(self.bits) - np.cumsum(self.bits)
        elif self.is_normalized:
            self.tops = np.iinfo(self.dtype).max

    def random_elements(self, generator, count):
        shape = (count, 1 if self.bits else len(self.channels))
        if np.dtype(self.dtype).kind == "f":
            return generator.normal(0, 100, shape).astype(self.dtype)
        limits = np.iinfo(self.dtype)
        elements = generator.integers(limits.min, limits.max, shape, self.dtype)
        elements[0], elements[1] = limits.min, limits.max
        return elements

    def decode(self, elements):
        stored = (elements >> self.shifts & self.tops if self.bits else elements).astype(float)
        if self.is_normalized:
            stored = np.maximum(stored / self.tops, -1)
        decoded = np.tile([0.0, 0, 0, 1], (len(elements), 1))
        for channel, values in zip(self.channels, stored.T):
            decoded[:, "rgba".index(channel)] = values
        if self.order in (INTENSITY, LUMINANCE):
            decoded[:, :4 if self.order == INTENSITY else 3] = stored
        if self.order in SRGB:
            rgb = decoded[:, :3]
            rgb[:] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055)**2.4)
        return decoded

    def encode(self, given):
        given = given.astype(float)
        if self.is_normalized:
            given = np.nan_to_num(given).clip(-1 if np.iinfo(self.dtype).min else 0, 1)
        if self.order in SRGB:
            rgb = given[:, :3]
            rgb[:] = np.where(rgb < 0.0031308, rgb * 12.92, 1.055 * rgb**(1 / 2.4) - 0.055)
        stored = given[:, ["rgba".index(channel) for channel in self.channels]]
        if self.is_normalized:
            stored = np.rint((stored * self.tops).astype(np.float32))
        elif self.letter != "f":
            stored = stored.clip(np.iinfo(self.dtype).min, np.iinfo(self.dtype).max)
        if self.bits:
            stored = (stored.astype(int) << self.shifts).sum(1, keepdims=True)
        return stored.astype(self.dtype)

    def border(self):
        is_opaque = "a" not in self.channels and self.order not in (INTENSITY, RX, RGX)
        return [0, 0, 0, int(is_opaque)]


@pytest.fixture(scope="module")
def listed_formats(device):
    """Each format that these personas list, with a program on the first one that does, and whether
    a kernel may write it there. Depth and YUV images have tests of their own."""
    formats = {}
    for persona in ["oclgrind", "intel-cpu", "mesa-clover"]:
        gpu = device(persona)
        program, writable = gpu.build(FORMAT_SOURCE), gpu.image_formats("2D", "WRITE_ONLY")
        for codes in gpu.image_formats("2D", "READ_ONLY"):
            if codes[0] in ORDERS:
                formats.setdefault(codes, (program, codes in writable))
    assert {order for order, _ in formats} == set(ORDERS)
    assert {channel_type for _, channel_type in formats} == {*NORMALIZED, *PLAIN, *PACKED}
    return formats


def test_every_listed_format_converts_both_ways(listed_formats):
    generator, count = np.random.default_rng(5), 21
    for codes, (program, is_writable) in listed_formats.items():
        source = Format(*codes)
        target_codes = codes if is_writable else WRITABLE[source.letter]
        target = Format(*target_codes)
        elements = source.random_elements(generator, count)
        if source.letter == "f":
            given = generator.uniform(-1.2, 1.2, (count, 4)).astype(np.float32)
            given[:3] = [[math.nan], [math.inf], [0.002]]
        else:
            given = generator.integers(0, 2**32, (count, 4)).astype(COLORS[source.letter][1])
            given >>= generator.integers(0, 32, (count, 4), np.uint8)
        result = program.run(
            f"convert_{source.letter}", count + 1, None,
            Image(elements, *codes, (count, 1), access="READ_ONLY"),
            np.zeros((count + 1, 4), given.dtype),
            Image(target.random_elements(generator, count), *target_codes, (count, 1),
                  access="WRITE_ONLY"), given)
        name = "order {:#x}, type {:#x}".format(*codes)
        np.testing.assert_allclose(result[1], [*source.decode(elements), source.border()],
                                   2**-23 if source.is_normalized else 0, err_msg=name)
        np.testing.assert_array_equal(result[2], target.encode(given), name)


@pytest.mark.parametrize("order, layout", [(0x4076, "yuYv"), (0x4077, "uyvY"), (0x4078, "yvYu"),
                                           (0x4079, "vyuY")])
def test_packed_yuv_gives_v_y_and_u(program, order, layout):
    pairs = np.arange(10, 90, 10, dtype=np.uint8).reshape(2, 4)
    out = program.run("read_2D", 4, None, colors(4),
                      Image(pairs, order, "UNORM_INT8", (4, 1), access="READ_ONLY"),
                      points([(x,) for x in range(4)], np.int32))[0]
    expected = [[*(pair[layout.index(letter)] for letter in ("v", luma, "u")), 255]
                for pair in pairs for luma in "yY"]
    np.testing.assert_allclose(out * 255, expected, 1e-6)


def taps(s, size, sampler):
    """The indices and weights along one axis."""
    if sampler.addressing == "REPEAT":
        s -= math.floor(s)
    elif sampler.addressing == "MIRRORED_REPEAT":
        s = abs(s - 2 * round(s / 2))
    u = s * size if sampler.normalized else s
    weights = {math.floor(u): 1}
    if sampler.filter == "LINEAR":
        first = math.floor(u - 0.5)
        weights = {first: 1 - (u - 0.5 - first), first + 1: u - 0.5 - first}
    place = {"CLAMP": lambda index: index, "REPEAT": lambda index: index % size}.get(
        sampler.addressing, lambda index: min(max(index, 0), size - 1))
    return [(place(index), weight) for index, weight in weights.items()]


def sampled(image, sampler, point, border=(0, 0, 0, 0)):
    axes = [taps(s, size, sampler) for s, size in zip(point, image.size)]
    if image.type.endswith("ARRAY"):
        axes[-1] = [(min(max(round(point[len(axes) - 1]), 0), image.size[-1] - 1), 1)]
    color = np.zeros(4)
    for corner in itertools.product(*axes):
        indices, weights = zip(*corner)
        is_inside = all(0 <= index < size for index, size in zip(indices, image.size))
        element = image.pixels[indices[::-1]] if is_inside else np.array(border)
        color += math.prod(weights) * element
    return color


def test_every_listed_format_works_with_every_sampler(listed_formats):
    generator, size = np.random.default_rng(7), (4, 2)
    at = np.float32([(5, 6), (-1, 3), (17, 15), (-13, 26)]) / 16
    for codes, (program, _) in listed_formats.items():
        source = Format(*codes)
        elements, samplers = source.random_elements(generator, 8), SAMPLERS[source.letter]
        out = program.run(f"sample_{source.letter}", len(at), None,
                          Image(elements, *codes, size, access="READ_ONLY"),
                          np.zeros((len(samplers), len(at), 4), COLORS[source.letter][1]), at)[1]
        decoded = Image(source.decode(elements).reshape(2, 4, 4), *codes, size)
        expected = [[sampled(decoded, sampler, point, source.border()) for point in at.tolist()]
                    for sampler in samplers]
        tolerance = 2**-22 * abs(decoded.pixels).max() if source.letter == "f" else 0
        np.testing.assert_allclose(out, expected, 0, tolerance,
                                   err_msg="order {:#x}, type {:#x}".format(*codes))


@pytest.mark.parametrize("shape", SAMPLED_SHAPES)
def test_every_sampler_follows_the_formulas(program, shape):
    image, generator, count = float_image(shape), np.random.default_rng(6), 60
    for modes in itertools.product([False, True], ADDRESSING, ["NEAREST", "LINEAR"]):
        sampler = Sampler(*modes)
        if sampler.addressing.endswith("REPEAT") and not sampler.normalized:
            continue
        # With these, a float's arithmetic is exact, and many points lie on an element's edge.
        at = np.float32(generator.integers(-12, 44, (count, 4)) / (32 if sampler.normalized else 8))
        at[:8] *= 8
        runs = [("sample", at)]
        if not sampler.normalized and sampler.filter == "NEAREST":
            runs.append(("pick", np.int32(np.floor(at))))
        for kernel, coordinates in runs:
            out = program.run(f"{kernel}_{shape}", count, None, colors(count), image, sampler,
                              coordinates)[0]
            expected = [sampled(image, sampler, point) for point in coordinates.tolist()]
            np.testing.assert_allclose(out, expected, 1e-6, err_msg=f"{kernel} {sampler}")


@pytest.mark.parametrize("addressing", ADDRESSING)
def test_extreme_coordinates_stay_within_the_image(program, addressing):
    image, sampler = float_image("3D"), Sampler(True, addressing, "NEAREST")
    at = points(itertools.product([1e30, -1e30, math.inf, math.nan, -1e-30], repeat=3), np.float32)
    out = program.run("sample_3D", len(at), None, colors(len(at)), image, sampler, at)[0]
    assert set(out.flat) <= {*image.pixels.flat, *([0] if addressing == "CLAMP" else [])}


@pytest.mark.parametrize("shape", SHAPES)
def test_accesses_without_a_sampler_are_reported_only_outside_the_image(program, shape):
    image = float_image(shape)
    inside = [index[::-1] for index in np.ndindex(image.size[::-1])]
    outside = [tuple(bad if axis == each else 0 for each in range(len(image.size)))
               for axis, size in enumerate(image.size) for bad in (size, -1, -2**31)]
    for extra in ([], outside):
        at = points(inside + extra, np.int32)
        expected = np.vstack([image.pixels.reshape(-1, 4), colors(len(extra))])
        read = program.run(f"read_{shape}", len(at), None, colors(len(at)) - 1, image, at,
                           check=not extra)
        write = program.run(f"write_{shape}", len(at), None, -expected, image, at, check=not extra)
        np.testing.assert_array_equal(read[0], expected)
        np.testing.assert_array_equal(write[1], -image.pixels)
    for verb, result in (("reads", read), ("writes", write)):
        [finding] = kernel_findings(result)
        assert f"{verb} element ({', '.join(map(str, outside[0]))}) of argument 1" in finding
        assert f"an image of {' x '.join(map(str, image.size))} elements" in finding


def test_a_linear_filter_without_addressing_may_touch_the_edge(program):
    image, sampler = float_image(), Sampler(False, "NONE", "LINEAR")
    at = points([(0.5, 0.5), (4.5, 2.5), (0.4999, 2.5001)], np.float32)
    out = program.run("sample_2D", 3, None, colors(3), image, sampler, at)[0]
    np.testing.assert_allclose(out, image.pixels[[0, 2, 2], [0, 4, 0]], 1e-6)
    beyond = program.run("sample_2D", 3, None, colors(3), image, sampler, at + 0.25, check=False)
    [finding] = kernel_findings(beyond)
    assert "reads element (5, 2)" in finding


def test_an_undefined_sampler_is_reported(program):
    result = program.run("pick_2D", 1, None, colors(1), float_image(),
                         Sampler(False, "CLAMP", "LINEAR"), np.zeros(4, np.int32), check=False)
    [finding] = kernel_findings(result)
    assert "with integer coordinates and CLK_FILTER_LINEAR" in finding


def test_the_wrong_function_for_a_format_is_reported(program):
    image = Image(np.ones(4, np.uint8), "RGBA", "UNSIGNED_INT8", (1, 1))
    result = program.run("read_2D", 1, None, colors(1), image, np.zeros(4, np.int32), check=False)
    [finding] = kernel_findings(result)
    assert "as floating-point values, but its channels hold unsigned integers" in finding


def test_a_mipmap_level_cannot_be_modelled(program):
    with pytest.raises(AssertionError, match="cannot model: .*read_imagef with a mip level"):
        program.run("mipmap", 1, None, colors(1), float_image(), Sampler(True))


def test_work_items_may_use_different_images_and_samplers(program):
    first, second = float_image(), Image(np.uint8([51, 102]), "R", "UNORM_INT8", (2, 1))
    out = program.run("diverge", 8, None, colors(8), first, Sampler(addressing="CLAMP_TO_EDGE"),
                      second, Sampler(addressing="CLAMP"))[0]
    np.testing.assert_array_equal(out[1::2], first.pixels[0, [0, 2, 4, 4]])
    np.testing.assert_array_equal(out[::2], np.float32([[red, 0, 0, 1] for red in (0, 0.4, 0, 0)]))


def test_half_colours_in_an_image_that_is_read_and_written(program):
    pixels = np.float16([[1, -3, 0.1, 65504], [2**-14, 0, 7, math.inf]])
    out = program.run("halve", 2, None, Image(pixels, "RGBA", "HALF_FLOAT", (2, 1)))[0]
    np.testing.assert_array_equal(out, pixels / 2)


@pytest.mark.parametrize("order, channel_type, pixels", [
    (DEPTH, "UNORM_INT16", np.uint16([65535, 13107])),
    (DEPTH, "FLOAT", np.float32([1, 0.2])),
    (DEPTH_STENCIL, UNORM_INT24, np.uint32([0x12FFFFFF, 0xFF333333])),
    (DEPTH_STENCIL, "FLOAT", np.float32([[1, 7], [0.2, 7]]))])
def test_depth_images_hold_scalars(program, order, channel_type, pixels):
    target = Image(np.zeros((2, 3), np.float32), DEPTH, "FLOAT", (3, 1, 2), "2D_ARRAY")
    out = program.run("deepen", 3, None,
                      Image(pixels, order, channel_type, (2, 1), access="READ_ONLY"), target)[1]
    np.testing.assert_allclose(out, [[0, 0, 0], [0.5, 0.6, 0.1]], 1e-6)


def test_queries(program):
    out = program.run("queries", 1, None, np.zeros(16, np.int32), float_image("1D_ARRAY"),
                      Image(np.zeros((7, 6, 2), np.float16), "RG", "HALF_FLOAT", (6, 7)),
                      float_image("2D_ARRAY"), float_image("3D"))[0]
    assert list(out) == [5, 3, 6, 7, 5, 3, 2, 5, 3, 2, 0, 3, 2, 1, 1, 0]


def test_a_strict_run_finds_two_writes_to_one_element(device):
    program = device("nvidia-h100", strict=True).build("""
        kernel void scatter(write_only image2d_t image, int step) {
            write_imagef(image, (int2)(get_global_id(0) * step, 0), (float4)get_global_id(0)); }""")
    assert list(program.run("scatter", 5, None, float_image(), np.int32(1))[0][0, :, 0]) == [
        0, 1, 2, 3, 4]
    [finding] = kernel_findings(program.run("scatter", 5, None, float_image(), np.int32(0),
                                            check=False))
    assert "race" in finding
