"""People against each other, which sets the ceiling for any judge."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analysis.consensus import codes
from workbench.analysis.evidence import Evidence, sampling
from workbench.analysis.remembering import remembered
from workbench.domain.estimate import Estimate, Undefined
from workbench.domain.rubric import Criterion, Kind
from workbench.stats.alpha import alpha
from workbench.stats.design import Ints
from workbench.stats.kappa import confusion, kappa
from workbench.stats.proportion import proportion

POOR_BELOW = 0.6
STRONG_FROM = 0.8
FEWEST_TO_TELL = 10


@dataclass(frozen=True, slots=True)
class Pair:
    """Two people, on the items that both answered."""

    a: str
    b: str
    kappa: Estimate
    weighted_kappa: Estimate | None
    agreement: Estimate
    confusion: list[list[int]]
    """Rows are `a`, and columns `b`."""
    not_shared: int
    """Items that only one of the two answered."""


@dataclass(frozen=True, slots=True)
class Individual:
    """One person against everyone else who answered the same items."""

    name: str
    answered: int
    agreement: Estimate
    kappa: Estimate
    tie_breaker: bool


@dataclass(frozen=True, slots=True)
class People:
    poor: bool
    """Whether they agree too little for their consensus to be a fair test of a judge."""
    pairs: list[Pair]
    individuals: list[Individual]
    alpha: Estimate
    labelled: int
    unlabelled: int
    disputed: int
    """Labelled items with no consensus on the exact label."""
    disputed_on_passing: int | None
    adjudicated: int
    lone: int
    """Items whose consensus is one person's label."""
    skipped: int
    """Times that someone could not tell."""


@remembered
def people_report(evidence: Evidence) -> People:
    criterion, items = evidence.criterion, evidence.items
    person, names = voters(evidence)
    votes = votes_of(evidence).assign(annotator=person)
    classes = len(criterion.labels)
    overall = alpha(_tally(evidence), ordinal=criterion.kind is Kind.SCALE, **sampling(items))
    both = votes.merge(votes[["row", "annotator", "code"]], on="row", suffixes=("", "_other"))
    both = both[both["annotator"] != both["annotator_other"]]
    answered = dict(zip(names, np.bincount(person).tolist(), strict=True))
    labelled = items.loc[items["labelled"], ["human_label", "human_passed", "votes", "adjudicated"]]
    poor = overall.n >= FEWEST_TO_TELL and overall.value is not None and overall.value < POOR_BELOW
    pairs = _pairs(both, answered, criterion)
    return People(
        poor=poor,
        pairs=pairs,
        individuals=_individuals(both, answered, classes, pairs, tie_breakers(evidence)),
        alpha=overall,
        labelled=len(labelled),
        unlabelled=len(items) - len(labelled),
        disputed=int(labelled["human_label"].isna().sum()),
        disputed_on_passing=(
            int(labelled["human_passed"].isna().sum()) if criterion.passing else None
        ),
        adjudicated=int(labelled["adjudicated"].sum()),
        lone=int((labelled["votes"].eq(1) & ~labelled["adjudicated"]).sum()),
        skipped=int(evidence.labels["label"].isna().sum()),
    )


@remembered
def votes_of(evidence: Evidence) -> pd.DataFrame:
    """Annotators' own answers: `annotator`, `code`, and the item's `row`, weight and cluster."""
    labels, items = evidence.labels, evidence.items
    own = labels[labels["label"].notna() & ~labels["final"]]
    row = items.index.get_indexer(pd.Index(own["item_id"]))
    return pd.DataFrame(
        {
            "row": row,
            "annotator": own["annotator"].astype("str").array,
            "code": codes(own["label"], evidence.criterion),
            "weight": items["weight"].to_numpy()[row],
            "cluster": items["cluster"].to_numpy()[row],
        }
    )


@remembered
def voters(evidence: Evidence) -> tuple[Ints, list[str]]:
    """For each of the votes, its annotator's place among the names, which are in order."""
    places, names = pd.factorize(votes_of(evidence)["annotator"], sort=True)
    return places, names.tolist()


@remembered
def tie_breakers(evidence: Evidence) -> list[str]:
    """People who mostly answered where others were split, which people seldom are elsewhere."""
    votes, tally = votes_of(evidence), _tally(evidence)
    row, code = votes["row"].to_numpy(), votes["code"].to_numpy()
    different, is_shared = np.count_nonzero(tally, axis=1), tally.sum(axis=1) > 1
    others_split = different[row] - (tally[row, code] == 1) > 1
    person, names = voters(evidence)
    shares, found = np.bincount(person, others_split) / np.bincount(person), []
    for place in np.flatnonzero(shares > 0.5):
        elsewhere = is_shared.copy()
        elsewhere[row[person == place]] = False
        if elsewhere.any() and (different[elsewhere] > 1).mean() < shares[place] / 4:
            found.append(names[place])
    return found


def _tally(evidence: Evidence) -> Ints:
    """How many people gave each label (columns) to each item (rows)."""
    votes, classes = votes_of(evidence), len(evidence.criterion.labels)
    cells = votes["row"].to_numpy() * classes + votes["code"].to_numpy()
    return np.bincount(cells, minlength=len(evidence.items) * classes).reshape(-1, classes)


def _pairs(both: pd.DataFrame, answered: dict[str, int], criterion: Criterion) -> list[Pair]:
    """In `both`, an annotator is their place in `answered`."""
    classes, names = len(criterion.labels), dict[Hashable, str](enumerate(answered))
    once = both[both["annotator"] < both["annotator_other"]]
    pairs = []
    for places, rows in once.groupby(["annotator", "annotator_other"]):
        a, b = (names[place] for place in places)
        table, design = (rows["code"], rows["code_other"], classes), sampling(rows)
        levels = criterion.levels
        pairs.append(
            Pair(
                a=a,
                b=b,
                kappa=kappa(*table, **design),
                weighted_kappa=kappa(*table, levels=levels, **design) if levels else None,
                agreement=proportion(rows["code"] == rows["code_other"], **design),
                confusion=confusion(*table).tolist(),
                not_shared=answered[a] + answered[b] - 2 * len(rows),
            )
        )
    return sorted(pairs, key=lambda pair: -pair.kappa.n)


def _individuals(
    both: pd.DataFrame,
    answered: dict[str, int],
    classes: int,
    pairs: list[Pair],
    tie_breaking: list[str],
) -> list[Individual]:
    """`n` counts comparisons here, so an item that two others answered counts twice."""
    places = both.groupby("annotator").indices
    individuals = []
    for place, (name, count) in enumerate(answered.items()):
        rows = both.iloc[places.get(place, [])]
        same, design = rows["code"] == rows["code_other"], sampling(rows)
        # With one partner it is that pair's kappa, and drawing it again would shift its interval.
        theirs = [pair.kappa for pair in pairs if name in (pair.a, pair.b)]
        if len(theirs) != 1:
            theirs = [kappa(rows["code"], rows["code_other"], classes, **design)]
        individuals.append(
            Individual(
                name=name,
                answered=count,
                agreement=proportion(same, if_empty=Undefined.NOTHING_SHARED, **design),
                kappa=theirs[0],
                tie_breaker=name in tie_breaking,
            )
        )
    return individuals
