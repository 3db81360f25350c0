"""Drawing a sample in which every unit has a known, positive chance."""

import numpy as np

from workbench.stats.design import Floats, Ints


def allocate(available: Ints, shares: Floats, size: int) -> Ints:
    """Split `size` among strata as near to `shares` as whole numbers and their sizes allow.

    Every stratum with a unit gets one, since no weight can make up for a stratum left out.
    `size` must lie between the number of such strata and the number of units.
    """
    floor = np.minimum(available, 1)
    low, high = 0.0, float(np.max(available / np.where(shares > 0, shares, np.inf)))
    for _ in range(100):
        middle = (low + high) / 2
        if np.clip(middle * shares, floor, available).sum() < size:
            low = middle
        else:
            high = middle
    ideal = np.clip(high * shares, floor, available)
    taken = np.floor(ideal).astype(np.int64)
    largest_remainders = np.argsort(taken - ideal, kind="stable")
    taken[largest_remainders[: size - taken.sum()]] += 1
    return taken


def draw_within(strata: Ints, taken: Ints, rng: np.random.Generator) -> Ints:
    """The positions of `taken[s]` units drawn at random from each stratum `s`."""
    shuffled = np.empty(len(strata), np.int64)
    shuffled[rng.permutation(len(strata))] = np.arange(len(strata))
    # NumPy sorts small integers in linear time.
    narrow = strata.astype(np.min_scalar_type(len(taken)))
    order = shuffled[np.argsort(narrow[shuffled], kind="stable")]
    sizes = np.bincount(strata, minlength=len(taken))
    ends = np.cumsum(sizes) - sizes + taken
    return order[np.arange(len(strata)) < np.repeat(ends, sizes)]


def draw_by_weight(weights: Floats, size: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """The positions of `size` units, and their chances, which follow their weights up to 1.

    With equal weights it is a simple random sample.
    """
    heaviest = np.sort(weights)[::-1]
    lighter = np.cumsum(heaviest[::-1])[::-1][:size]
    # Each unit that is taken for certain leaves one place fewer for those that are lighter.
    scales = np.arange(size, 0, -1) / lighter
    chances = np.minimum(weights * scales[np.argmax(scales * heaviest[:size] <= 1 + 1e-9)], 1)
    order = rng.permutation(len(weights))
    taken = order[np.searchsorted(np.cumsum(chances[order])[:-1], rng.random() + np.arange(size))]
    return taken, chances[taken]
