"""Seeded random kernels agree with PoCL. CLPERSONA_TEST_SEEDS=100-400 tries others."""
import os

import numpy as np
import pytest

from random_kernels import GROUP_SIZE, INPUT_WORDS, OUTPUTS_PER_ITEM, random_kernel

ITEMS = 4 * GROUP_SIZE
# The three targets of clang, with different widths, schedules and vector instructions.
DEVICES = [
    {"persona": "nvidia-h100"},
    {"persona": "amd-rx7900xtx", "env": {"CLPERSONA_VECTORS": "avx2"}},
    {"persona": "pocl", "env": {"CLPERSONA_VECTORS": "portable"}},
    {"persona": "nvidia-h100", "strict": True},
]


def results(device, source, seed, options=""):
    words = np.random.default_rng(seed).integers(0, 1 << 32, INPUT_WORDS, np.uint32)
    out = np.zeros((ITEMS, OUTPUTS_PER_ITEM), np.uint32)
    return device.build(source, f"-w {options}").run("k", ITEMS, GROUP_SIZE, out, words)[0]


@pytest.mark.parametrize(
    "seed", range(*map(int, os.environ.get("CLPERSONA_TEST_SEEDS", "0-6").split("-"))))
def test_a_random_kernel_agrees_with_pocl(device, seed):
    source = random_kernel(seed)
    expected = results(device("pocl", executor="pocl"), source, seed, "-DWITHOUT_JUMPS_INTO_LOOPS")
    assert len(np.unique(expected)) > 8
    for each in DEVICES:
        np.testing.assert_array_equal(results(device(**each), source, seed), expected, str(each))
