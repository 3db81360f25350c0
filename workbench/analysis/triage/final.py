"""Where each output stands once people's answers are put beside the policies'."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench.analysis.consensus import consensus
from workbench.analysis.triage.batch import BatchEvidence
from workbench.domain.breach import Hold
from workbench.domain.decision import action_on, strictest
from workbench.domain.policy import Zone
from workbench.domain.rubric import Criterion, Kind


class Decider(StrEnum):
    POLICY = auto()
    ANNOTATOR = auto()
    LEAD = auto()


class HumanAnswer(NamedTuple):
    """People's consensus on one output and criterion."""

    criterion: Criterion
    """The wording that they answered."""
    label: str | None
    passed: bool | None
    adjudicated: bool


class FinalDecision(NamedTuple):
    action: Zone
    decided_by: Decider | None
    """None while it waits for review."""
    answers: Mapping[str, HumanAnswer]
    is_waiting: bool
    """It is in the queue, and lacks an answer."""
    is_unsettled: bool
    """People could not tell, or were split."""

    def overturns(self, advised: Zone) -> bool:
        return {advised, self.action} == {Zone.ACCEPT, Zone.REJECT}


@dataclass(frozen=True)
class Tally:
    advised: Counter[Zone]
    """What the policies say, which a high-stakes study only takes as advice."""
    final: Counter[Zone]
    by_people: int
    overturned: int
    """Outputs that people accepted and the policies rejected, or the reverse."""
    high_stakes: bool
    is_queued: bool
    for_people: int
    """The outputs to review, and those drawn for audit."""
    still_open: int
    undecided: int
    """Those of `for_people` that nobody has decided, whether or not they were sent."""
    hold: Hold | None = None

    @property
    def is_to_send(self) -> bool:
        """It is not in the queue, and has not all been reviewed elsewhere."""
        return not self.is_queued and bool(self.undecided or not self.by_people)


def final_decisions(batch: BatchEvidence) -> dict[int, FinalDecision]:
    """By item id. An answer replaces the policy's on its criterion, and any fail rejects."""
    answers, rubric = _human_answers(batch), batch.rubric
    seen = defaultdict(set)
    for item_id, key in zip(batch.labels["item_id"], batch.labels["criterion_id"], strict=True):
        seen[item_id].add(batch.criteria[key].name)
    asked = {
        is_pair: {c.name for c in rubric.values() if (c.kind is Kind.PAIRWISE) == is_pair}
        for is_pair in (False, True)
    }
    found = {}
    columns = [batch.decisions[name].tolist() for name in ("outcomes", "is_open", "is_pair")]
    for item_id, outcomes, is_open, is_pair in zip(batch.decisions.index, *columns, strict=True):
        own = answers.get(item_id, {})
        lacking = asked[is_pair] - own.keys()
        action, decider = _decide(outcomes, own, batch.high_stakes, is_open and bool(lacking))
        is_unsettled = bool(lacking.intersection(seen.get(item_id, ())))
        found[item_id] = FinalDecision(
            action, decider, own, is_open and bool(lacking), is_unsettled
        )
    return found


def tally(batch: BatchEvidence, final: Collection[FinalDecision]) -> Tally:
    advised, is_for_people = batch.zones.values(), batch.decisions["queue_rank"].notna()
    by_people = np.array([f.decided_by in (Decider.ANNOTATOR, Decider.LEAD) for f in final], bool)
    return Tally(
        advised=Counter(advised),
        final=Counter(each.action for each in final),
        by_people=int(by_people.sum()),
        overturned=sum(f.overturns(zone) for zone, f in zip(advised, final, strict=True)),
        high_stakes=batch.high_stakes,
        is_queued=batch.is_queued,
        for_people=int(is_for_people.sum()),
        still_open=sum(each.is_waiting for each in final),
        undecided=int((is_for_people & ~by_people).sum()),
        hold=batch.hold,
    )


def _human_answers(batch: BatchEvidence) -> dict[int, dict[str, HumanAnswer]]:
    """By item id and criterion name. An answer to today's wording replaces one to another."""
    found: dict[int, dict[str, HumanAnswer]] = defaultdict(dict)
    for key in sorted(set(batch.labels["criterion_id"]), key=lambda k: (k in batch.current, k)):
        criterion = batch.criteria[key]
        agreed = consensus(batch.labels_on(key), criterion)[["label", "passed", "adjudicated"]]
        for item_id, label, passed, adjudicated in agreed.itertuples():
            if pd.notna(label) or pd.notna(passed):
                found[item_id][criterion.name] = HumanAnswer(
                    criterion,
                    label if pd.notna(label) else None,
                    bool(passed) if pd.notna(passed) else None,
                    adjudicated,
                )
    return found


def _decide(
    outcomes: Mapping[str, Mapping[str, Any]],
    answers: Mapping[str, HumanAnswer],
    high_stakes: bool,
    is_waiting: bool,
) -> tuple[Zone, Decider | None]:
    policy = {name: Zone(outcome["zone"]) for name, outcome in outcomes.items()}
    people = {
        name: _zone_of(answer, outcomes.get(name, {}).get("label"))
        for name, answer in answers.items()
    }
    alone = action_on(strictest(policy.values()), high_stakes=high_stakes)
    rest = (action_on(policy[name], high_stakes=high_stakes) for name in policy.keys() - people)
    action = strictest([*people.values(), *rest])
    # A pass is not final while an answer that could still fail the output is to come.
    if action is Zone.REVIEW or (is_waiting and action is Zone.ACCEPT and alone is not action):
        return Zone.REVIEW, None
    if action is alone and Zone.REJECT not in people.values() and policy.keys() - people:
        return action, Decider.POLICY
    is_leads = any(answer.adjudicated for answer in answers.values())
    return action, Decider.LEAD if is_leads else Decider.ANNOTATOR


def _zone_of(answer: HumanAnswer, judge_label: str | None) -> Zone:
    """To accept a pair is to take the judge's winner, so another winner rejects it."""
    if answer.criterion.kind is Kind.PAIRWISE:
        return Zone.ACCEPT if judge_label in (None, answer.label) else Zone.REJECT
    return Zone.REJECT if answer.passed is False else Zone.ACCEPT
