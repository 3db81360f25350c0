"""Holding saved certificates to today's labels, seal and audits."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from sqlmodel import Session

from workbench.analysis.evidence import Judged
from workbench.analysis.thresholds.recheck import lapses
from workbench.domain.policy import Policy, SavedPolicy
from workbench.domain.study import Study
from workbench.presentation.thresholds.saved import with_lapses
from workbench.store import criteria, exclusions, verdicts
from workbench.workflows.evidence import read_evidence, read_judged
from workbench.workflows.monitoring.audits import Audits


def rechecked(
    session: Session,
    study: Study,
    policies: Iterable[Policy],
    loaded: Judged | None = None,
    audits: Audits | None = None,
) -> list[Policy]:
    """Each policy without the certificates that no longer stand. Nothing is stored, so one
    stands again once a slip is undone. `loaded` and `audits` spare reading what is at hand.
    """
    every = audits or Audits(session, study)
    rubric = criteria.current_criteria(session, study.id)
    keys = {(each.name, each.fingerprint): key for key, each in rubric.items()}
    judges = {
        (judge.name, judge.version): judge for judge in verdicts.all_judges(session, study.id)
    }
    evidence = cache(lambda key: read_evidence(session, study, key, rubric[key]))

    @cache
    def judged(key: int | None, name: str, version: str) -> Judged | None:
        if key is None or (judge := judges.get((name, version))) is None:
            return None
        if (
            loaded
            and not loaded.evidence.hidden
            and (loaded.criterion, loaded.judge) == (rubric[key], judge)
        ):
            return loaded
        return read_judged(session, key, evidence(key), judge)

    def today(policy: Policy) -> Policy:
        refutations = every.refutations(policy)
        if not (policy.accept.certified or policy.reject.certified or refutations):
            return policy
        key = keys.get((policy.criterion, policy.criterion_fingerprint))
        own = judged(key, policy.judge, policy.version)
        return with_lapses(policy, lapses(policy, own, every.watches(policy), refutations))

    return list(map(today, policies))


def rechecked_saved(
    session: Session,
    study: Study,
    saved: Sequence[SavedPolicy],
    loaded: Judged | None = None,
    audits: Audits | None = None,
) -> list[SavedPolicy]:
    audits = audits or Audits(session, study)
    today = rechecked(session, study, [each.policy for each in saved], loaded, audits)
    excluded = exclusions.count_after_verdicts(session, study.id)
    return [
        replace(
            each,
            policy=policy,
            excluded_after_verdicts=excluded,
            refutations=audits.refutations(each.policy),
        )
        for each, policy in zip(saved, today, strict=True)
    ]
