"""Thresholds on a study's own evidence, and the policies saved from them."""

from collections.abc import Sequence
from dataclasses import replace

from sqlmodel import Session

from workbench.analysis.evidence import Judged
from workbench.analysis.thresholds.analysis import Analysis, History, analyse, obstacle_to
from workbench.analysis.thresholds.refutation import Refutation, refutation
from workbench.domain.errors import ChangedMeanwhileError, WorkbenchError
from workbench.domain.judge import JudgeVersion, default_versions, pick_judge, versions_tried
from workbench.domain.policy import Limits, Policy, SavedPolicy, Zone
from workbench.domain.rubric import pick_criterion
from workbench.domain.study import Study
from workbench.presentation.thresholds.advice import obstacle_sentence
from workbench.store import criteria, policies, seals, verdicts
from workbench.store.verdicts import judges_on
from workbench.workflows.access import StudyAccess, Transaction
from workbench.workflows.evidence import load_judged
from workbench.workflows.monitoring.audits import Audits
from workbench.workflows.thresholds.rechecking import rechecked_saved


def load_analysis(
    access: StudyAccess, criterion: str | None, judge: str, limits: Limits
) -> Analysis:
    judged = load_judged(access, criterion, judge)
    if obstacle_to(judged):
        raise WorkbenchError(obstacle_sentence(judged))
    return analyse(judged, limits, load_history(access, judged))


def load_history(access: StudyAccess, judged: Judged) -> History:
    name = judged.criterion.name
    with access.read() as (session, study, _):
        criterion_id, _current = pick_criterion(criteria.current_criteria(session, study.id), name)
        in_force = policy_in_force(read_policies(session, study.id), name, judged.judge)
        audits = Audits(session, study)
        return read_history(session, study, criterion_id, judged, in_force, audits)


def read_history(
    session: Session,
    study: Study,
    criterion_id: int,
    judged: Judged,
    in_force: SavedPolicy | None,
    audits: Audits,
) -> History:
    """`in_force` is as it was saved."""
    judge, criterion = judged.judge, judged.criterion.name
    tried = versions_tried(judges_on(session, study.id, criterion_id), judge.name, criterion)
    applies = in_force and in_force.policy.is_for(judge.version, judged.criterion.fingerprint)
    return History(
        annotators_per_item=study.annotators_per_item,
        versions_tried=len({v.id for v in tried} - seals.judges_under_seal(session, study.id)),
        seals_opened=seals.times_opened(session, study.id),
        saved_before=len(_saved_for(session, study.id, criterion, judge.name)),
        refutations=_refutations(in_force.policy, audits) if in_force and applies else {},
        breaches=audits.count_breaches(judge.name, criterion),
    )


def _refutations(policy: Policy, audits: Audits) -> dict[Zone, Refutation]:
    return {
        zone: refutation(zone, breach, policy.side(zone).max_error, audits.answered(policy, zone))
        for zone, breach in audits.refutations(policy).items()
    }


def save_policy(access: StudyAccess, policy: Policy, *, seen: int | None = None) -> Policy:
    """Put a chosen policy in force, unless it already is. Earlier ones stay on record.

    `seen` is how many policies this judge had on the criterion when the lead last looked.
    """
    with access.write() as transaction:
        return replace_policy(transaction, policy, seen)


def replace_policy(transaction: Transaction, policy: Policy, seen: int | None) -> Policy:
    session, study, _ = transaction
    _id, current = pick_criterion(criteria.current_criteria(session, study.id), policy.criterion)
    if current.fingerprint != policy.criterion_fingerprint:
        raise WorkbenchError("The criterion has just changed. Choose the thresholds again.")
    earlier = _saved_for(session, study.id, policy.criterion, policy.judge)
    if earlier and earlier[-1][0].claim == policy.claim:
        return earlier[-1][0]
    if earlier and seen not in (None, len(earlier)):
        raise ChangedMeanwhileError(
            f"Nothing was saved: {earlier[-1][1]} has just saved another policy, which is "
            "shown above. Save again to replace it with yours."
        )
    return add_policy(transaction, policy)


def add_policy(transaction: Transaction, policy: Policy) -> Policy:
    session, study, person = transaction
    earlier = _saved_for(session, study.id, policy.criterion, policy.judge)
    policy = replace(policy, saved_before=len(earlier))
    policies.add_policy(session, study.id, policy, person.name)
    return policy


def saved_policies(access: StudyAccess) -> list[SavedPolicy]:
    """Every policy of the study as it stands today, oldest first."""
    with access.read() as (session, study, _):
        return rechecked_saved(session, study, read_policies(session, study.id))


def latest_policies(saved: Sequence[SavedPolicy]) -> list[SavedPolicy]:
    """The last one saved for each judge and criterion."""
    return list({(each.policy.judge, each.policy.criterion): each for each in saved}.values())


def read_policies(session: Session, study_id: int) -> list[SavedPolicy]:
    """Every policy of the study as it was saved, oldest first. Recheck one before showing it."""
    stored = policies.all_policies(session, study_id)
    known = verdicts.all_judges(session, study_id)
    causes = stale_causes(session, study_id, [policy for policy, *_ in stored])
    return [
        SavedPolicy(policy, by, at, stale, _origin(policy, known))
        for (policy, by, at), stale in zip(stored, causes, strict=True)
    ]


def stale_causes(session: Session, study_id: int, held: Sequence[Policy]) -> list[str | None]:
    """Why each no longer describes the study. A newer version counts only on its own criteria."""
    known = verdicts.all_judges(session, study_id)
    rubric = criteria.current_criteria(session, study_id)
    texts = {criterion.name: criterion.fingerprint for criterion in rubric.values()}
    in_use = {
        criterion.name: default_versions(judges_on(session, study_id, key))
        for key, criterion in rubric.items()
        if any(policy.criterion == criterion.name for policy in held)
    }

    def newest(policy: Policy) -> str | None:
        judge = in_use.get(policy.criterion, {}).get(policy.judge)
        if judge and judge.origin(policy.criterion) != _origin(policy, known):
            return judge.version
        return policy.version if any(each.name == policy.judge for each in known) else None

    return [policy.stale_because(newest(policy), texts.get(policy.criterion)) for policy in held]


def policy_in_force(
    saved: list[SavedPolicy], criterion: str, judge: JudgeVersion
) -> SavedPolicy | None:
    """The newest policy that applies to this version, else the newest for another, to be shown.

    One that applies comes back under this version, so compare `policy.version` before using it.
    """
    own = [s for s in saved if (s.policy.criterion, s.policy.judge) == (criterion, judge.name)]
    for each in reversed(own):
        if each.origin == judge.origin(criterion):
            return replace(each, policy=replace(each.policy, version=judge.version))
    return own[-1] if own else None


def pick_deciding_judge(session: Session, study_id: int, reference: str) -> JudgeVersion:
    """For triage and freezing, a bare name means the version with most policies that stand."""
    known = verdicts.all_judges(session, study_id)
    standing = [each for each in read_policies(session, study_id) if not each.stale]

    def criteria_decided(judge: JudgeVersion) -> int:
        own = [each for each in standing if each.policy.judge == judge.name]
        return len(
            {s.policy.criterion for s in own if s.origin == judge.origin(s.policy.criterion)}
        )

    rivals = [judge for judge in reversed(known) if judge.name == reference]
    return max([pick_judge(known, reference), *rivals], key=criteria_decided)


def policies_for(session: Session, study_id: int, judge: JudgeVersion) -> dict[int, Policy]:
    """The policies that can be applied to this version's verdicts, by current criterion."""
    saved = read_policies(session, study_id)
    return {
        key: found.policy
        for key, criterion in criteria.current_criteria(session, study_id).items()
        if (found := policy_in_force(saved, criterion.name, judge))
        and found.policy.is_for(judge.version, criterion.fingerprint)
    }


def _origin(policy: Policy, known: Sequence[JudgeVersion]) -> str:
    own = (j for j in known if (j.name, j.version) == (policy.judge, policy.version))
    return next((judge.origin(policy.criterion) for judge in own), policy.version)


def _saved_for(
    session: Session, study_id: int, criterion: str, judge: str
) -> list[tuple[Policy, str]]:
    saved = policies.all_policies(session, study_id)
    return [(p, by) for p, by, _ in saved if (p.criterion, p.judge) == (criterion, judge)]
