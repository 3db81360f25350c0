"""What a pilot and a draw certify against one sample, and how often either is false."""

import time

import numpy as np
import pandas as pd
import pytest

from tests.support.confirmation_simulations import (
    CONFIDENCE,
    JUST_OVER,
    PILOT,
    binormal,
    noise,
    nq301,
    one_sample,
    pilot_and_draw,
)
from workbench.domain.sample import pilot_confidence

PILOTS, REDRAWS, SAMPLES, LONE_PILOTS = 100, 10, 120, 2_000
ROWS = {
    "nq301, bem": (0.44, lambda: nq301(fitted=False)),
    "nq301, three judges fitted": (0.51, lambda: nq301(fitted=True)),
    "Binormal d=2.5, 70% pass": (0.75, lambda: binormal(2.5, 0.7)),
    "Binormal d=1.5, 70% pass": (0.57, lambda: binormal(1.5, 0.7)),
    "Binormal d=2.5, 30% pass": (0.25, lambda: binormal(2.5, 0.3)),
}
TRAPS = {
    "Error 10.01% everywhere": noise(JUST_OVER),
    "Error 12% everywhere": noise(0.12),
    "Pure noise, 30% bad": noise(0.3),
    "Fitted on 6 noise inputs, 10.01%": noise(JUST_OVER, inputs=6),
    "10.01%, 8 a prompt, correlation 0.8": noise(JUST_OVER, per_prompt=8, correlation=0.8),
    "Binormal d=2.5, prompts as above": binormal(2.5, 0.7, per_prompt=8, correlation=0.8),
}


def shares():
    print("Mean share certified (false certificates), at a 10% limit and 95% confidence")
    print(f"{'':28}{'best':>5}{'300: sample':>14}{'draw':>14}{'600: sample':>14}{'draw':>14}")
    of_best, forecasts = [], []
    for name, (best, make) in ROWS.items():
        try:
            traffic = make()
        except pytest.skip.Exception as absent:
            print(f"{name:28} skipped: {absent}")
            continue
        cells = []
        for labels in (300, 600):
            runs = pilot_and_draw(traffic, labels, PILOTS, redraws=REDRAWS)
            cells += [one_sample(traffic, labels, SAMPLES), runs[["share", "false"]].mean()]
            forecasts.append(runs.assign(name=name, certified=runs["share"] > 0))
        print(f"{name:28}{best:5.0%}" + "".join(f"{s:7.1%} ({f:4.1%})" for s, f in cells))
        of_best.append([share / best for share, _ in cells])
    print(f"{'Of the best possible':33}" + "".join(f"{s:14.0%}" for s in np.mean(of_best, axis=0)))
    print("\nThe plan's forecast against what happened, over both sizes")
    columns = ["expected_share", "share", "chance", "certified"]
    print(pd.concat(forecasts).groupby("name", sort=False)[columns].mean().round(2))


def false_certificates():
    print("\nFalse certificates from a pilot of 100 and draws of 200 (target: at most 5%)")
    print(f"{'':38}{'the pilot':>10}{'one draw':>10}{'up to three':>13}{'in all':>8}")
    for name, traffic in TRAPS.items():
        runs = pilot_and_draw(traffic, 300, PILOTS, redraws=4 * REDRAWS, attempts=3).mean()
        own = one_sample(traffic, PILOT, LONE_PILOTS, confidence=pilot_confidence(CONFIDENCE))[1]
        in_all = own + (1 - own) * runs.false_ever
        print(f"{name:38}{own:10.1%}{runs.false:10.1%}{runs.false_ever:13.1%}{in_all:8.1%}")


if __name__ == "__main__":
    shares()
    false_certificates()
    print(f"\nCPU time: {time.process_time():.0f} s")
