import pandas as pd

from workbench.analysis.thresholds.refutation import refutation
from workbench.domain.breach import Breach
from workbench.domain.policy import Zone


def test_thresholds_are_measured_on_the_audits_since_things_went_wrong():
    before = [(0.3, False), (0.1, False)] * 50
    since = [(0.3, True), (0.1, False)] * 12
    audits = pd.DataFrame(before + since, columns=["pass_value", "wrong"])
    found = refutation(Zone.REJECT, Breach(20, 10), 0.1, audits)
    rows = found.at(-1, pd.DataFrame({"threshold": [0.05, 0.1, 0.2, 0.3, 0.5]}))
    assert rows[["threshold", "n", "errors"]].to_numpy().tolist() == [
        [0.1, 12, 0],
        [0.2, 12, 0],
        [0.3, 24, 12],
    ]
