"""What a judge decided, and what people made of it, week by week or day by day."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum, auto

import pandas as pd

from workbench.analysis.evidence import clusters
from workbench.analysis.monitoring.watch import Watch, WatchState, newly_proved
from workbench.analysis.triage.audit import CELL, errors_among, random_part
from workbench.analysis.triage.queue import FEWEST_IN_A_ZONE
from workbench.domain.breach import Hold
from workbench.domain.estimate import Estimate
from workbench.domain.policy import Policy, Zone
from workbench.domain.rubric import Criterion
from workbench.stats.pass_rate import Stratum, post_stratified
from workbench.stats.proportion import proportion

MOST_PERIODS = 53


class Grain(StrEnum):
    WEEK = auto()
    DAY = auto()

    def start_of(self, day: date) -> date:
        return day - timedelta(days=day.weekday()) if self is Grain.WEEK else day


@dataclass(frozen=True)
class Period:
    start: date
    outputs: int
    automated: int
    advised: int
    """Those that the thresholds would have decided, had people not been deciding everything."""
    error: Mapping[Zone, Estimate]
    """For each side, among the period's answered audits. A dispute is an error."""
    pass_rate: Estimate | None
    """What people would pass. None where the period's own labels cannot tell."""
    pass_rate_covers: int
    """The outputs of the batches that it is for."""
    backlog: int
    """Its reviews and audits that still lack an answer."""
    cost: float | None
    """In US dollars. None where no price is known."""
    unpriced: int


@dataclass(frozen=True, eq=False)
class Watched:
    """A policy in use, as it stands today."""

    policy: Policy
    watches: Sequence[Watch]
    hold: Hold | None

    @property
    def breached(self) -> list[Watch]:
        return [each for each in self.watches if each.state is WatchState.BREACHED]

    @property
    def is_ready(self) -> bool:
        """Audits have proved a side that has no certificate, and gone against none that has."""
        stands = not any(self.policy.side(each.zone).lapse for each in self.breached)
        return stands and bool(newly_proved(self.policy, self.watches))


@dataclass(frozen=True, eq=False)
class Trend:
    """Its periods cover all that the judge has decided on the criterion, under any policy."""

    watched: Watched
    criterion: Criterion
    grain: Grain
    periods: Sequence[Period]
    """The latest that had any output, oldest first."""
    total: Period | None


def periods(cells: pd.DataFrame, outputs: pd.DataFrame, grain: Grain) -> list[Period]:
    """The latest ones.

    Args:
        cells: `zone_totals`, with each batch's `day`, `is_live` and `people_decide`.
        outputs: The queued and the labelled ones, in the columns of `reviewed`.
        grain: How long each is.
    """
    return [
        period(rows, outputs[outputs["batch"].isin(rows["batch"])], grain)
        for _, rows in list(cells.groupby(cells["day"].map(grain.start_of)))[-MOST_PERIODS:]
    ]


def period(cells: pd.DataFrame, outputs: pd.DataFrame, grain: Grain) -> Period:
    advised = cells[cells["decision"] != Zone.REVIEW]
    answered, priced = outputs[outputs["is_answered"]], int(cells["priced"].sum())
    pass_rate, covered = _pass_rate(cells, outputs)
    return Period(
        start=grain.start_of(cells["day"].min()),
        outputs=int(cells["outputs"].sum()),
        automated=int(advised.loc[~advised["people_decide"], "outputs"].sum()),
        advised=int(advised["outputs"].sum()),
        error={z: _error(answered[answered["audits"] == z]) for z in (Zone.ACCEPT, Zone.REJECT)},
        pass_rate=pass_rate,
        pass_rate_covers=covered,
        backlog=int((outputs["queue_rank"].notna() & ~outputs["is_answered"]).sum()),
        cost=float(cells["cost"].sum()) if priced else None,
        unpriced=int(cells["outputs"].sum()) - priced,
    )


def _error(audits: pd.DataFrame) -> Estimate:
    wrong = errors_among(audits)
    return proportion(wrong, groups=clusters(audits["group"]), if_empty="None was audited.")


def _pass_rate(cells: pd.DataFrame, outputs: pd.DataFrame) -> tuple[Estimate | None, int]:
    """A label stands for the outputs of its own batch and zone, so other batches are left out."""
    cells = cells.set_index(CELL)
    outputs = outputs.join(cells["outputs"].rename("zone_size"), on=CELL)
    usable = outputs[random_part(outputs) & outputs["human_passed"].notna()]
    if usable.empty:
        return None, 0

    def count(rows: pd.DataFrame) -> pd.Series:
        return rows.groupby(CELL).size().reindex(cells.index, fill_value=0)

    # Live outputs are queued as they come, so half a day's labels are no sample of the day.
    # Each is drawn by its own toss, so a zone that drew none is like the days that drew some.
    is_finished = count(outputs[outputs["queue_rank"].notna() & ~outputs["is_seen"]]) == 0
    has_sample = (count(usable) > 0).where(~cells["is_live"], is_finished)
    cells = cells[has_sample.groupby("batch").transform("all")]
    usable = usable[usable["batch"].isin(cells.index.get_level_values("batch"))]
    weights = usable["zone_size"] / usable.groupby(CELL)["zone_size"].transform("size")
    strata = []
    for zone, size in cells["outputs"].groupby("decision").sum().items():
        rows = usable[usable["decision"] == zone]
        if len(rows) < min(size, FEWEST_IN_A_ZONE):
            return None, 0
        passed = rows["human_passed"].to_numpy(bool)
        strata.append(Stratum(size, passed, clusters(rows["group"]), weights[rows.index]))
    return (post_stratified(strata), int(cells["outputs"].sum())) if strata else (None, 0)
