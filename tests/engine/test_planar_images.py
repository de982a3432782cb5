"""NV12 images and their planes, against the text of cl_intel_planar_yuv."""
import json

import numpy as np
import pytest

from harness import client, under

ROWS = np.arange(72).reshape(6, 12)[:, :8]
LUMA, CHROMA = ROWS[:4], ROWS[4:].reshape(2, 4, 2)


@pytest.fixture(scope="module")
def seen(private_environment):
    result = under("intel-arc-a770", *client("planar_images"), flags=["--execute"],
                   env={"PYOPENCL_NO_CACHE": "1", "OPENBLAS_NUM_THREADS": "1"})
    assert "clpersona: kernel:" not in result.stderr and "cannot model" not in result.stderr
    return json.loads(result.stdout)


def colors(chroma):
    return [[[chroma[y // 2][x // 2][1], LUMA[y, x], chroma[y // 2][x // 2][0], 255]
             for x in range(8)] for y in range(4)]


@pytest.mark.parametrize("memory", ["copied", "in place"])
def test_the_image_and_its_planes_share_their_bytes(seen, memory):
    assert seen[memory]["colors"] == colors(CHROMA)
    assert seen[memory]["luma"] == LUMA[..., None].tolist()
    assert seen[memory]["chroma"] == CHROMA.tolist()
    assert seen[memory]["rewritten"] == colors([[(200 + x, 100 + y) for x in range(4)]
                                                for y in range(2)])


def test_what_the_extension_forbids_is_rejected(seen):
    value, format_descriptor, size, descriptor = -30, -39, -40, -65
    assert seen["outcomes"] == {
        "no kernel access": 0, "host access": value, "uneven size": descriptor, "too tall": size,
        "third plane": descriptor, "wrong order": format_descriptor,
        "wrong type": format_descriptor, "wider access": value}
