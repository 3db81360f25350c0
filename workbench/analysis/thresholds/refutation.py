"""What audits say of one side's thresholds, once a breach has shown the sample to be outdated."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analysis.triage.audit import errors_among
from workbench.domain.breach import Breach
from workbench.domain.policy import Zone
from workbench.stats.thresholds.curve import Curve, error_curve
from workbench.stats.watching import breach_readings, run_start


@dataclass(frozen=True, eq=False)
class Refutation:
    breach: Breach
    curve: Curve
    """On the audits since things went wrong. The reject side's values are negated."""

    def at(self, sign: int, candidates: pd.DataFrame) -> pd.DataFrame:
        """Those of a side's `candidates` that the audits cover, with the audits' figures."""
        audited, values = self.curve.thresholds, sign * candidates["threshold"]
        rows = candidates[values.between(audited.min(initial=np.inf), audited.max(initial=-np.inf))]
        places = [self.curve.position(sign * each) or 0 for each in rows["threshold"]]
        curve = self.curve
        return rows.assign(n=curve.n[places], errors=curve.errors[places], rate=curve.rate[places])


def refutation(zone: Zone, breach: Breach, limit: float, audits: pd.DataFrame) -> Refutation:
    """`audits` are the side's answered ones in the order drawn, in the columns of `reviewed`.

    Those from before the worst run would hide the change.
    """
    wrong = errors_among(audits)
    readings = breach_readings(wrong, limit)
    start = run_start(readings, int(readings.argmax())) if len(readings) else 0
    values = audits["pass_value"].to_numpy(float) * (1 if zone is Zone.ACCEPT else -1)
    return Refutation(breach, error_curve(values[start:], wrong[start:]))
