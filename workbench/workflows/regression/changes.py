"""The items on which two runs of a judge differ."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from workbench.domain.regression_set import JudgeRun
from workbench.workflows.regression.yardstick import Yardstick

Direction = Literal["worse", "neither", "better"]
_DIRECTIONS: tuple[Direction, ...] = ("worse", "neither", "better")


@dataclass(frozen=True)
class Said:
    status: str
    label: str | None
    passed: bool | None
    zone: str | None

    def __str__(self) -> str:
        outcome = {True: "passes", False: "fails", None: "a score"}[self.passed]
        answer = (self.label or outcome) if self.status == "ok" else self.status
        return f"{answer} ({self.zone})" if self.zone else answer


@dataclass(frozen=True)
class Change:
    item_id: str
    criterion: str
    consensus: str | None
    direction: Direction
    before: Said
    after: Said


def changes(yardstick: Yardstick, baseline: JudgeRun, candidate: JudgeRun) -> list[Change]:
    """Those whose label, status or zone differs, with the ones that got worse first."""
    before, after = yardstick.answers(baseline), yardstick.answers(candidate)
    gain = pd.Series(0, before.index)
    for was, now in zip(yardstick.classes(before), yardstick.classes(after), strict=True):
        gain = gain.add(now.right.astype(int) - was.right.astype(int), fill_value=0)
    gains, agreed = gain.clip(-1, 1).to_dict(), yardstick.people["human_label"].dropna().to_dict()
    name = yardstick.criterion.name
    rows = zip(before.index, before.to_numpy().tolist(), after.to_numpy().tolist(), strict=True)
    found = [
        Change(key, name, agreed.get(key), _DIRECTIONS[int(gains[key]) + 1], Said(*was), Said(*now))
        for key, was, now in rows
        if was != now
    ]
    return sorted(found, key=lambda change: _DIRECTIONS.index(change.direction))
