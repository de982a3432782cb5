"""Kernels whose numbers depend on the device give the bytes that a real H100 gave.

Each NAME.txt of the samples is what clients/device_kernels.py printed for NAME.cl on the card. The
tables below list the launches in which the engine is known to differ, and how far it may.
"""
import re

import numpy as np
import pytest

from harness import SAMPLES, client, under

FOLDER = SAMPLES / "h100-kernels"
EXACT_DIVISION = "-cl-fp32-correctly-rounded-divide-sqrt"

# The card approximates these with tables that are not public. The number is how many units in the
# last place the specification allows the card and the engine together.
APPROXIMATED = {
    rf"(divide_floats|reciprocal) (?!.*{EXACT_DIVISION})": 3,
    rf"square_root (?!.*{EXACT_DIVISION})": 3,
    "sine ": 5,
    "exponential ": 4,
}

# The number is the largest absolute difference.
CLOSE = {
    "native_sine ": 2**-20,
    # The card adds in another order.
    "(reduce|scan)_floats ": 2**-17,
    # It is not known how the card widens signed bytes, and how it rounds eight weights.
    "filter .*SNORM_INT8": 2**-14,
    "filter_a_volume ": 2**-5,
}

# Only the results for some of the `floats` input differ. These are their indices.
NANS, DENORMALS = [26, 27, 28], [29, 30]
DIFFERENT_EDGES = {
    # Whether the card keeps a NaN's bits, or flushes a denormal, depends on the instruction.
    "(negate|fabs_of|widen)_edges .*denorms": NANS + DENORMALS,
    "(negate|fabs_of)_edges ": NANS,
    "store_edges_as_halves |write_edges .*HALF": NANS,
    "(fmin_and_fmax_of|min_and_max_of|round)_edges .*denorms": DENORMALS,
    # Its coordinates are infinite or NaN.
    "read_at_edge_coordinates ": [24, 25, *NANS],
}

DIFFERENT = [
    # The card's fma() keeps denormals in spite of the option.
    "fma_on_edges .*denorms",
    # Its compiler leaves 16 bits in a uchar that is widened again.
    "narrow_and_widen_again ",
    # Its compiler chooses which side of a branch runs first, and where lanes wait for each other.
    "order_of_if_and_else ",
    "spin_lock_that_counts_failures ",
    # Its work_group_all() is false for predicates that are all true, but not all 1.
    "broadcast_and_vote ",
]

# clang 17 and later fuse -(a * b) + c themselves. The card does so only if it optimises.
FUSED_BY_NEWER_CLANG = "negated_product global=32 words=32 -cl-opt-disable"


def launches(text):
    return {title: np.array([int(word, 16) for word in words.split()], np.uint32)
            for title, words in re.findall(r"^(\w.*)\n((?:  .*\n)+)", text, re.MULTILINE)}


CARD = launches("".join(path.read_text() for path in sorted(FOLDER.glob("*.txt"))))


def row_of(table, title):
    return next((pattern for pattern in table if re.match(pattern, title)), None)


def titles_in(table):
    return [title for title in CARD if row_of(table, title)]


EXACT = [title for title in CARD if title != FUSED_BY_NEWER_CLANG
         if not row_of([*APPROXIMATED, *CLOSE, *DIFFERENT_EDGES, *DIFFERENT], title)]


@pytest.fixture(scope="module")
def engine():
    return launches(under("nvidia-h100", *client("device_kernels", *sorted(FOLDER.glob("*.cl"))),
                          flags=["--execute"]).stdout)


def test_the_card_ran_every_launch(engine):
    assert engine.keys() == CARD.keys()
    assert all(path.read_text().startswith("# NVIDIA H100") for path in FOLDER.glob("*.txt"))


@pytest.mark.parametrize("title", EXACT)
def test_the_bytes_are_the_cards(engine, title):
    assert engine[title].tolist() == CARD[title].tolist()


def test_a_negated_product_has_the_cards_bytes_with_or_without_its_optimiser(engine):
    titles = FUSED_BY_NEWER_CLANG, FUSED_BY_NEWER_CLANG.removesuffix(" -cl-opt-disable")
    assert engine[FUSED_BY_NEWER_CLANG].tolist() in [CARD[title].tolist() for title in titles]


@pytest.mark.parametrize("title", titles_in(APPROXIMATED))
def test_approximations_differ_in_the_last_places(engine, title):
    distances = np.abs(engine[title].astype(np.int64) - CARD[title])
    assert 0 < distances.max() <= APPROXIMATED[row_of(APPROXIMATED, title)]


@pytest.mark.parametrize("title", titles_in(CLOSE))
def test_other_roundings_are_close(engine, title):
    distances = np.abs(engine[title].view(np.float32) - CARD[title].view(np.float32))
    assert 0 < distances.max() <= CLOSE[row_of(CLOSE, title)]


@pytest.mark.parametrize("title", titles_in(DIFFERENT_EDGES))
def test_only_special_numbers_differ(engine, title):
    differing = (engine[title].view(np.uint8) != CARD[title].view(np.uint8)).reshape(32, -1)
    inputs = set(np.flatnonzero(differing.any(axis=1)))
    assert inputs and inputs <= set(DIFFERENT_EDGES[row_of(DIFFERENT_EDGES, title)])


@pytest.mark.parametrize("title", titles_in(DIFFERENT))
def test_no_launch_is_listed_as_different_without_need(engine, title):
    assert engine[title].tolist() != CARD[title].tolist()
