"""Joining items, labels and verdicts. Nothing here needs a database."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple, Self, TypedDict

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.analysis.consensus import consensus
from workbench.analysis.drawn import Drawn, in_zone
from workbench.analysis.fitting.prompts import regrouped
from workbench.analysis.remembering import remembered
from workbench.domain.answer import Answer, Basis, basis_of, combine, pass_value, passes
from workbench.domain.confirmation import ConfirmationPlan, Ending
from workbench.domain.fit import fit_in
from workbench.domain.imports import Edits
from workbench.domain.judge import JudgeVersion
from workbench.domain.label import CORRECTION
from workbench.domain.policy import Zone
from workbench.domain.rubric import Criterion
from workbench.domain.verdict import Status
from workbench.stats.design import Floats, Ints

NO_VERDICT = "not_run"
"""The status of an item on which the judge has no verdict at all."""

Rows = NDArray[np.bool_] | Ints | slice

_ALL = slice(None)
_FEW_MOVED = 0.05
_STATUSES = {status.value: status for status in Status}
_ITEM_DEFAULTS: dict[str, Any] = {"weight": 1.0, "held_out": False} | dict.fromkeys(
    ("group", "stratum", "system", "system_a", "system_b")
)
_LABEL_DEFAULTS: dict[str, Any] = {"final": False, "blind": None, "source": "import", "note": ""}
_NUMBERS = ("probability", "level", "score")
_VERDICT_DEFAULTS: dict[str, Any] = {
    "order": "",
    "repeat": 0,
    "status": Status.OK.value,
    "label": None,
    "model": None,
} | dict.fromkeys(_NUMBERS, np.nan)


@dataclass(frozen=True, eq=False)
class Evidence:
    """What people said about the sample on one criterion."""

    criterion: Criterion
    items: pd.DataFrame
    """Every item of the sample, indexed by `item_id`. Besides the item's own columns:
    `cluster`, an integer shared within a group; `labelled`; `human_label`, missing when disputed
    or unlabelled; `human_passed` (nullable); `votes`; and `adjudicated`."""
    labels: pd.DataFrame
    """The current labels on those items."""
    outside_sample: int
    """Labelled items that were left out because they are not in the sample."""
    hand_picked: bool
    unknown_weights: int
    """Items without a weight, in a sample where others have one."""
    edits: Edits
    draws: Sequence[Drawn] = ()
    """Every judge's confirmation draws. Nothing above has their items, or their labels."""
    hidden: int = 0
    """The held-out items that `open_part` took away."""
    is_pilot: bool = False
    began_as_pilot: bool = False

    @cached_property
    def held_out(self) -> int:
        return int(self.items["held_out"].sum())

    @cached_property
    def corrected(self) -> list[int]:
        """The items whose final label a lead gave with a verdict in view."""
        return self.labels.loc[self.labels["source"].eq(CORRECTION), "item_id"].tolist()

    @remembered
    def open_part(self) -> Self:
        """What a judge may be tuned on. Nothing that is worked out from it can show the rest."""
        if not self.held_out:
            return self
        items = self.items[~self.items["held_out"]]
        labels = self.labels[self.labels["item_id"].isin(items.index)]
        return replace(self, items=items, labels=labels, draws=(), hidden=self.held_out)

    @cached_property
    def is_weighted(self) -> bool:
        return self.items["weight"].nunique() > 1


@dataclass(frozen=True, eq=False)
class Judged:
    """The evidence, with one judge version's answers beside it."""

    evidence: Evidence
    judge: JudgeVersion
    basis: Basis | None
    """What `pass_value` is made from. None when the judge has no pass value at all."""
    items: pd.DataFrame
    """`evidence.items` with `status`, `judge_label`, `judge_passed` (nullable), `probability`,
    `level`, `score` and `pass_value`. All but the first are missing without a usable verdict."""
    verdicts: pd.DataFrame
    """Each verdict on those items, with orders and repeats apart."""
    draws: Sequence[Drawn] = ()
    """The confirmation draws for this judge version, oldest first."""

    @property
    def criterion(self) -> Criterion:
        return self.evidence.criterion

    def has_status(self, status: str) -> NDArray[np.bool_]:
        """For each item."""
        places, statuses = self._statuses
        return np.array([each == status for each in statuses], dtype=bool)[places]

    @cached_property
    def _statuses(self) -> tuple[Ints, list[str]]:
        places, statuses = pd.factorize(self.items["status"].array)
        return places, statuses.tolist()

    def tried_on(self, zone: Zone) -> list[ConfirmationPlan]:
        """The draws that have taken their part of a side's risk."""
        kept = (d.plan for d in self.draws if d.confirmation.ending is not Ending.WITHDRAWN)
        return [plan for plan in kept if plan.zone is zone]

    def only(self, item_ids: pd.Index) -> Self:
        whole = self.evidence
        kept = whole.items.index.isin(item_ids)
        labels, verdicts = (f[f["item_id"].isin(item_ids)] for f in (whole.labels, self.verdicts))
        evidence = replace(whole, items=whole.items[kept], labels=labels)
        return replace(self, evidence=evidence, items=self.items[kept], verdicts=verdicts)


class Sampling(TypedDict):
    weights: Floats
    groups: Ints


class Answers(NamedTuple):
    """What a `Judged` has that no label can change."""

    basis: Basis | None
    items: pd.DataFrame
    verdicts: pd.DataFrame


def sampling(items: pd.DataFrame, rows: Rows = _ALL) -> Sampling:
    """The keyword arguments that make a statistic honour the design of these items.

    Picking `rows` here is far quicker than picking them from a frame with many columns.
    """
    return Sampling(
        weights=items["weight"].to_numpy()[rows], groups=items["cluster"].to_numpy()[rows]
    )


def narrowed(design: Sampling, rows: Rows) -> Sampling:
    return Sampling(weights=design["weights"][rows], groups=design["groups"][rows])


def clusters(groups: pd.Series) -> Ints:
    """An integer for each group, and one of its own for each item that has none."""
    named = pd.factorize(groups)[0]
    return np.where(named < 0, len(groups) + np.arange(len(groups)), named)


def gather_evidence(
    criterion: Criterion,
    items: pd.DataFrame,
    labels: pd.DataFrame,
    *,
    hand_picked: bool = False,
    unknown_weights: int = 0,
    edits: Edits | None = None,
) -> Evidence:
    """Join the sample with its consensus.

    Args:
        criterion: The version that the labels answered.
        items: The sample, indexed by item id, with any of the columns of `item_frame`.
        labels: Current labels: `item_id`, `annotator`, `label`, and any others of `label_frame`.
        hand_picked: Whether the sample says nothing of the population.
        unknown_weights: As in `Evidence`.
        edits: What has been excluded from the study, or added to its items.
    """
    items = _with_defaults(items, _ITEM_DEFAULTS).astype({"held_out": bool}).rename_axis("item_id")
    labels = _with_defaults(labels, _LABEL_DEFAULTS)
    in_sample = labels["item_id"].isin(items.index)
    outside = labels.loc[~in_sample & labels["label"].notna(), "item_id"].nunique()
    labels = labels[in_sample]
    agreed = consensus(labels, criterion)
    aligned = agreed.reindex(items.index)
    joined = items.assign(
        cluster=clusters(items["group"]),
        labelled=items.index.isin(agreed.index),
        human_label=aligned["label"],
        human_passed=aligned["passed"],
        votes=aligned["votes"].fillna(0).astype(int),
        adjudicated=aligned["adjudicated"].eq(True),
    )
    return Evidence(
        criterion, joined, labels, outside, hand_picked, unknown_weights, edits or Edits()
    )


def with_judge(
    evidence: Evidence, judge: JudgeVersion, verdicts: pd.DataFrame, known: Answers | None = None
) -> Judged:
    """Add a judge's answers. `verdicts` has `item_id`, and any others of `verdict_frame`.

    `known` is what `answers_on` gave for these same items and verdicts.
    """
    own = judge.name, judge.origin(evidence.criterion.name)
    draws = [
        _held_to(drawn, _with_defaults(verdicts, _VERDICT_DEFAULTS), evidence.criterion)
        for drawn in evidence.draws
        if (drawn.plan.judge, drawn.origin) == own
    ]
    answers = known or answers_on(evidence, judge, verdicts)
    items = pd.concat([evidence.items, answers.items], axis=1)
    return Judged(evidence, judge, answers.basis, items, answers.verdicts, draws)


def answers_on(evidence: Evidence, judge: JudgeVersion, verdicts: pd.DataFrame) -> Answers:
    verdicts = _with_defaults(verdicts, _VERDICT_DEFAULTS)
    verdicts = verdicts[verdicts["item_id"].isin(evidence.items.index).to_numpy()]
    if fit := fit_in(judge.definition, evidence.criterion.name):
        # Their values may come from a model that saw their prompt's labels.
        verdicts = verdicts[~verdicts["item_id"].isin(regrouped(fit, evidence.items))]
    answers, basis = judge_answers(verdicts, evidence.criterion)
    answers = answers.reindex(evidence.items.index)
    if answers["status"].hasnans:
        answers["status"] = answers["status"].fillna(NO_VERDICT)
    return Answers(basis, answers, verdicts)


def judge_answers(
    verdicts: pd.DataFrame, criterion: Criterion
) -> tuple[pd.DataFrame, Basis | None]:
    """One answer for each item of a `verdict_frame`, and the basis of their pass values.

    The basis is the one that most answers have, so that thresholds never mix two scales.
    """
    ids, places, answers = _combined(_without_half_judged_pairs(verdicts), criterion)
    fields = {name: list(map(attrgetter(name), answers)) for name in Answer._fields}
    numbers = {name: np.array(fields[name], dtype=float) for name in _NUMBERS}
    labels = pd.array(fields["label"], dtype="str")
    filled = np.array([~labels.isna(), *~np.isnan(list(numbers.values()))])
    basis = _commonest_basis(answers, places, filled, criterion)
    columns: dict[str, Any] = {
        "status": pd.array(list(map(str, fields["status"])), dtype="str"),
        "judge_label": labels,
        **numbers,
        "judge_passed": pd.array([passes(a, criterion) for a in answers], dtype="boolean"),
        "pass_value": np.array([basis and pass_value(a, criterion, basis) for a in answers], float),
    }
    by_item = {name: column.take(places) for name, column in columns.items()}
    return pd.DataFrame(by_item, index=ids.rename("item_id"), copy=False), basis


def _held_to(drawn: Drawn, verdicts: pd.DataFrame, criterion: Criterion) -> Drawn:
    """A draw is outdated once today's verdicts no longer put its items in its zone."""
    answers, _ = judge_answers(verdicts[verdicts["item_id"].isin(drawn.items.index)], criterion)
    moved = ~in_zone(drawn.plan, answers["pass_value"].reindex(drawn.items.index))
    return replace(drawn, is_outdated=drawn.is_outdated or moved.sum() > _FEW_MOVED * len(moved))


def _combined(verdicts: pd.DataFrame, criterion: Criterion) -> tuple[pd.Index, Ints, list[Answer]]:
    """The items, the place of each one's answer, and the answers. Like verdicts share one."""
    kinds, said = _distinct_verdicts(verdicts)
    item, ids = pd.factorize(verdicts["item_id"])
    if len(ids) == len(item):
        return ids, kinds, [combine([each], criterion) for each in said]
    by_item: list[tuple[int, ...]] = [()] * len(ids)
    for place, kind in zip(item.tolist(), kinds.tolist(), strict=True):
        by_item[place] += (kind,)
    distinct: dict[tuple[int, ...], int] = {}
    places = [distinct.setdefault(each, len(distinct)) for each in by_item]
    answers = [combine([said[kind] for kind in each], criterion) for each in distinct]
    return ids, np.array(places, dtype=np.intp), answers


def _distinct_verdicts(verdicts: pd.DataFrame) -> tuple[Ints, list[tuple[str, Answer]]]:
    """Where each verdict is among the different ones, and each of those with its order."""
    columns = [pd.factorize(verdicts[name].array) for name in ("order", *Answer._fields)]
    kinds = np.zeros(len(verdicts), dtype=np.intp)
    for places, values in columns:
        if len(values):
            kinds = pd.factorize(kinds * (len(values) + 1) + places + 1)[0]
    examples = np.empty(kinds.max(initial=-1) + 1, dtype=np.intp)
    examples[kinds] = np.arange(len(kinds))
    cells = (
        np.array([*values.tolist(), None], dtype=object)[places[examples]].tolist()
        for places, values in columns
    )
    return kinds, [
        (order, Answer(_STATUSES[status], *rest))
        for order, status, *rest in zip(*cells, strict=True)
    ]


def _without_half_judged_pairs(verdicts: pd.DataFrame) -> pd.DataFrame:
    """A judge that sees most pairs in both orders has not yet answered one that it saw once."""
    if verdicts["item_id"].is_unique:
        return verdicts
    items = verdicts["item_id"].to_numpy()
    ab, ba = (set(items[verdicts["order"].eq(order).to_numpy(bool)]) for order in ("ab", "ba"))
    once = ab ^ ba
    return verdicts[~verdicts["item_id"].isin(once)] if 0 < len(once) < len(ab & ba) else verdicts


def _commonest_basis(
    answers: Sequence[Answer], places: Ints, filled: NDArray[np.bool_], criterion: Criterion
) -> Basis | None:
    # Answers that fill the same fields have the same basis, so one of each shape is asked.
    shapes = (2 ** np.arange(len(filled)) @ filled)[places]
    counts: Counter[Basis | None] = Counter()
    _, firsts, sizes = np.unique(shapes, return_index=True, return_counts=True)
    for place, size in zip(places[firsts].tolist(), sizes.tolist(), strict=True):
        counts[basis_of(answers[place], criterion)] += size
    return max((basis for basis in Basis if counts[basis]), key=counts.__getitem__, default=None)


def _with_defaults(frame: pd.DataFrame, defaults: dict[str, Any]) -> pd.DataFrame:
    lacking = {name: value for name, value in defaults.items() if name not in frame}
    return frame.assign(**lacking) if lacking else frame
