"""Whether a judge's scores on new outputs look like those that it was calibrated on."""

from math import log, sqrt

import numpy as np

from workbench.stats.design import Design, Floats

_FALSE_ALARMS = 0.01
_SMALLEST_THAT_MATTERS = 0.1


def drift(before: Floats, before_design: Design, now: Floats, now_design: Design) -> float | None:
    """The weighted Kolmogorov-Smirnov distance, or None where chance explains it or it is small."""
    points = np.concatenate([before, now])
    gaps = _share_up_to(points, before, before_design) - _share_up_to(points, now, now_design)
    spread = 1 / before_design.least_size() + 1 / now_design.least_size()
    by_chance = sqrt(-log(_FALSE_ALARMS / 2) / 2 * spread)
    distance = float(np.abs(gaps).max())
    return distance if distance > max(by_chance, _SMALLEST_THAT_MATTERS) else None


def _share_up_to(points: Floats, values: Floats, design: Design) -> Floats:
    order = np.argsort(values)
    shares = np.concatenate([[0], np.cumsum(design.weights[order]) / len(values)])
    return shares[np.searchsorted(values[order], points, side="right")]
