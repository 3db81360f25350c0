"""The audits of a policy, from all the batches and live decisions that made its promise."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property

import pandas as pd
from sqlalchemy import ColumnElement
from sqlmodel import Session

from workbench.analysis.monitoring.watch import Watch, side_key, watch_side
from workbench.analysis.triage.audit import NO_OUTPUTS, reviewed
from workbench.analysis.triage.batch import BatchEvidence
from workbench.domain.breach import Breach, BreachRecord, Hold
from workbench.domain.policy import Policy, Zone
from workbench.domain.rubric import Criterion
from workbench.domain.study import Study
from workbench.store import breaches, criteria, reviews, triages, verdicts
from workbench.store.tables.triages import TriageRow
from workbench.workflows.triage.evidence import policies_of

Use = tuple[TriageRow, int, Policy]
"""A batch, with the criterion's id and the policy that decided it."""
_Among = Callable[[Collection[int]], list[ColumnElement[bool]]]


class Audits:
    """For one transaction. It reads what it is asked for, and only once."""

    def __init__(self, session: Session, study: Study) -> None:
        self._session, self._study = session, study
        self._watches: dict[tuple[str, datetime | None], Watch] = {}

    @cached_property
    def uses(self) -> list[Use]:
        """Newest first."""
        rows = triages.all_triages(self._session, self._study.id)
        return [(row, *used) for row in rows for used in policies_of(row).items()]

    def origin(self, policy: Policy) -> str:
        """Versions that are the same judge on a criterion share a policy, and so its audits."""
        origin_on = self._origins.get((policy.judge, policy.version))
        return origin_on(policy.criterion) if origin_on else policy.version

    def watches(self, policy: Policy) -> list[Watch]:
        """Audits that are older than a breach at another threshold prove nothing any more."""
        elsewhere, found = self._refuted_elsewhere(policy), []
        for zone in policy.deciding_zones:
            own = self._watch(policy, zone)
            is_outdated = zone in elsewhere and not own.breach
            since = elsewhere[zone].last_drawn_at if is_outdated else None
            found.append(self._watch(policy, zone, since))
        return found

    def refutations(self, policy: Policy) -> dict[Zone, Breach]:
        """The last breach of a certificate on each side, at any of this judge's thresholds."""
        watches = self._refuted(policy)
        # The batches may have been decided before it had its certificate.
        if self.uses and (policy.accept.certified or policy.reject.certified):
            watches += [w for w in self.watches(policy) if policy.side(w.zone).certified]
        return {watch.zone: breach for watch in watches if (breach := watch.refutation)}

    def answered(self, policy: Policy, zone: Zone) -> pd.DataFrame:
        """One side's audits at every threshold of this judge version, in the order drawn."""
        uses = [use for use in self.uses if self._about(use[2]) == self._about(policy)]
        outputs = self.outputs(uses, reviews.audited_in)
        audits = outputs[(outputs["audits"] == zone) & outputs["is_answered"]]
        return audits.sort_values(["decided_at", "queue_rank"])

    def count_breaches(self, judge: str, criterion: str) -> int:
        """Under any version and thresholds, but for those whose labels were corrected."""
        own = (used for used in self._used if (used.judge, used.criterion) == (judge, criterion))
        watches = {self._watch(used, zone) for used in own for zone in used.deciding_zones}
        return sum(len(each.restarts) + bool(each.breach) for each in watches)

    def _refuted_elsewhere(self, policy: Policy) -> dict[Zone, Watch]:
        """Labels vouch for all their thresholds at once, so a breach of one tells against all."""
        own = {self._key(policy, zone) for zone in policy.deciding_zones}
        return {watch.zone: watch for watch in self._refuted(policy) if watch.key not in own}

    def _refuted(self, policy: Policy) -> list[Watch]:
        """This judge version's certified promises that audits broke and have not confirmed since.

        Those that were replaced count too, since their audits may be labelled later.
        """
        watches = (
            self._watch(used, zone)
            for used in self._used
            if self._about(used) == self._about(policy)
            for zone in used.deciding_zones
            if used.side(zone).certified
        )
        return [watch for watch in watches if watch.refutation]

    @cached_property
    def _used(self) -> list[Policy]:
        """Oldest first."""
        return list(dict.fromkeys(used for _, _, used in reversed(self.uses)))

    def hold(self, policies: Collection[Policy]) -> Hold | None:
        """Why these policies may decide nothing for now. It reads no label, so it is quick."""
        if any(policy.on_trial for policy in policies):
            return Hold.TRIAL
        if not self._study.review_on_breach:
            return None
        standing = {each.side for each in self._stored if each.stands}
        keys = (self._key(policy, zone) for policy in policies for zone in policy.deciding_zones)
        return Hold.BREACH if standing and not standing.isdisjoint(keys) else None

    def outputs(self, uses: Iterable[Use], among: _Among) -> pd.DataFrame:
        """Some outputs of these batches, in the columns of `reviewed`."""
        alike = defaultdict(list)
        for row, key, _ in uses:
            alike[key, tuple(row.passing[str(key)])].append(row.id)
        frames = []
        for (key, passing), ids in alike.items():
            chosen, criterion = among(ids), replace(self._criteria[key], passing=passing)
            decisions = triages.decision_frame(self._session, *chosen)
            labels = triages.review_labels(self._session, *chosen)
            batch = BatchEvidence(decisions, labels, {key: criterion}, frozenset(), {}, False, True)
            frames.append(reviewed(batch, key))
        return pd.concat([each for each in frames if len(each)] or [NO_OUTPUTS])

    def _watch(self, policy: Policy, zone: Zone, since: datetime | None = None) -> Watch:
        key = self._key(policy, zone)
        if (key, since) not in self._watches:
            uses = [
                (row, criterion_id, used)
                for row, criterion_id, used in self.uses
                if zone in used.deciding_zones and self._key(used, zone) == key
            ]
            outputs = self.outputs(uses, reviews.audited_in)
            audits = outputs[outputs["audits"] == zone]
            # Nobody has been asked about a batch that was not sent, so nothing waits for it.
            begun = {
                *audits.loc[audits["is_seen"], "batch"],
                *(u[0].id for u in uses if u[0].is_queued),
            }
            audits = audits[audits["batch"].isin(begun)]
            audits = audits[audits["decided_at"] > since] if since and len(audits) else audits
            self._watches[key, since] = watch_side(policy, zone, key, audits, self._stored)
        return self._watches[key, since]

    def _about(self, policy: Policy) -> tuple[str, ...]:
        return policy.criterion, policy.criterion_fingerprint, policy.judge, self.origin(policy)

    def _key(self, policy: Policy, zone: Zone) -> str:
        return side_key(policy, zone, self.origin(policy))

    @cached_property
    def _origins(self) -> dict[tuple[str, str], Callable[[str], str]]:
        judges = verdicts.all_judges(self._session, self._study.id)
        return {(judge.name, judge.version): judge.origin for judge in judges}

    @cached_property
    def _criteria(self) -> dict[int, Criterion]:
        return criteria.all_criteria(self._session, self._study.id)

    @cached_property
    def _stored(self) -> Sequence[BreachRecord]:
        return breaches.all_breaches(self._session, self._study.id)
