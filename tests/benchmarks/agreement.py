"""How often the intervals on agreement and calibration hold the truth."""

from dataclasses import replace

import numpy as np

from tests.support.agreement_simulations import (
    SETTINGS,
    STATISTICS,
    coverage,
    miscalibration_alarms,
)

RUNS = 300


def row(title, shares):
    print(f"{title:34}" + "".join(f"{share:7.1%}" for share in shares), flush=True)


def main():
    print(f"Coverage in {RUNS} samples (target: 95%, give or take 2.5% of noise). Settings:")
    for number, name in enumerate(SETTINGS, 1):
        print(f"  {number}. {name}")
    print(" " * 34 + "".join(f"{number:7}" for number in np.arange(len(SETTINGS)) + 1))
    settings = SETTINGS.values()
    for statistic in STATISTICS:
        row(statistic, [coverage(statistic, setting, RUNS) for setting in settings])
    naive = [replace(setting, honoured=False) for setting in settings]
    row("Baseline: kappa, design ignored", [coverage("kappa", setting, RUNS) for setting in naive])
    print("\nCalled miscalibrated (target: 5% when it is not, give or take 3.5% of noise)")
    row("a calibrated judge", [miscalibration_alarms(s, RUNS // 2) for s in settings])
    row(
        "log-odds overstated 2.5 times",
        [miscalibration_alarms(s, RUNS // 4, 2.5) for s in settings],
    )


if __name__ == "__main__":
    main()
