from dataclasses import replace

import pytest

from tests.support.databases import sqlite_alone
from tests.support.studies import GROUNDED, add_labels, add_verdicts, import_items, join, make_study
from workbench.analysis.caveats import Weakness
from workbench.analysis.thresholds.choice import recommend
from workbench.domain.errors import AccessDeniedError, ChangedMeanwhileError, WorkbenchError
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.policy import Lapse, Limits
from workbench.domain.verdict import Verdict
from workbench.presentation.caveats import excluded_after_verdicts
from workbench.presentation.thresholds.caveats import choice_warnings
from workbench.presentation.thresholds.rule import explained_policy
from workbench.presentation.thresholds.saved import saved_summary, saved_warning
from workbench.store import criteria, items
from workbench.store.tables.items import Mark
from workbench.workflows.evidence import load_evidence
from workbench.workflows.exclusions import exclude_items, include_items
from workbench.workflows.reporting import load_report
from workbench.workflows.rubric import revise_criteria
from workbench.workflows.status import study_status
from workbench.workflows.studies import configure
from workbench.workflows.thresholds import choose, load_analysis, save_policy, saved_policies
from workbench.workflows.thresholds.held_out import current_seal, open_seal, seal
from workbench.workflows.thresholds.policies import policy_in_force

EXACT = 0.9403133988380432


def in_pairs(numbers, prefix="i"):
    return [Item(f"{prefix}{n}", output="…", group=f"p{n // 2}") for n in numbers]


def run_judge(access, version):
    said = [Verdict(f"i{n}", "grounded", probability=EXACT if n < 300 else 0.1) for n in range(400)]
    return add_verdicts(access, "jev", said, version)


@pytest.fixture
def study(owner):
    access = make_study(owner, study_items=in_pairs(range(400)))
    labels = [Label(f"i{n}", "grounded", "ana", "yes" if n < 300 else "no") for n in range(400)]
    add_labels(access, labels)
    run_judge(access, "v1")
    return access


def analysis(access):
    return load_analysis(access, None, "jev", Limits())


def held_out(access):
    sample = load_evidence(access, None).items
    return set(sample.loc[sample["held_out"], "external_id"])


def test_policies_are_appended_unrounded_and_count_the_looks_before_them(study):
    first, second = recommend(analysis(study)).policy, choose(analysis(study), 0.1, None).policy
    save_policy(study, first)
    save_policy(study, second)
    saved = saved_policies(study)
    assert [entry.policy for entry in saved] == [first, replace(second, saved_before=1)]
    assert saved[0].policy.accept.threshold == EXACT
    in_force = policy_in_force(saved, "grounded", analysis(study).judge)
    assert saved_summary(in_force) == (
        "Saved policy: accept at 0.1 or above (not certified). "
        "It follows 1 earlier policy for this judge."
    )


@sqlite_alone
def test_a_saved_policy_says_when_its_thresholds_overlap(study):
    policy = choose(analysis(study), 0.1, None).policy
    save_policy(study, replace(policy, reject=replace(policy.reject, threshold=0.5)))
    assert "a value that both claim is reviewed" in saved_summary(saved_policies(study)[0])


@sqlite_alone
def test_a_policy_goes_stale_with_a_newer_judge_or_a_changed_criterion(study):
    policy = save_policy(study, recommend(analysis(study)).policy)
    assert saved_policies(study)[0].stale is None
    newer = run_judge(study, "v2")
    assert "newer version, v2" in saved_summary(
        policy_in_force(saved_policies(study), "grounded", newer)
    )
    with study.write() as (session, found, _):
        criteria.add_version(session, found.id, replace(GROUNDED, question="Is it true?"))
    assert saved_policies(study)[0].stale == "The criterion has changed since."
    with pytest.raises(WorkbenchError, match="has just changed"):
        save_policy(study, policy)


@sqlite_alone
def test_a_sample_with_unknown_sampling_probabilities_gets_no_certificate(study):
    import_items(study, [Item("weighted", output="…", weight=4.0)])
    side = explained_policy(recommend(analysis(study))).accept
    assert side.threshold is None
    assert "weight is missing for 400 items" in side.reason


@sqlite_alone
def test_annotators_can_neither_read_nor_change_any_of_it(study):
    policy, annotator = recommend(analysis(study)).policy, join(study, "bo")
    for attempt in (
        analysis,
        saved_policies,
        lambda a: save_policy(a, policy),
        lambda a: seal(a, 0.5),
    ):
        with pytest.raises(AccessDeniedError):
            attempt(annotator)


@sqlite_alone
def test_a_seal_takes_whole_groups_and_certificates_use_it_alone(study):
    assert seal(study, 0.4).held_out == 160
    sealed = held_out(study)
    assert all(f"i{int(name[1:]) ^ 1}" in sealed for name in sealed)
    policy = recommend(analysis(study)).policy
    assert policy.held_out
    assert policy.accept.n == sum(int(name[1:]) < 300 for name in sealed)
    with pytest.raises(WorkbenchError, match="already held out"):
        seal(study, 0.5)


@sqlite_alone
def test_items_that_arrive_later_follow_their_group_or_are_sealed_at_the_same_rate(study):
    seal(study, 0.5)
    before = held_out(study)
    import_items(study, in_pairs(range(1000), prefix="late"))
    late = held_out(study) - before
    assert {name for name in late if int(name[4:]) < 400} == {f"late{n[1:]}" for n in before}
    assert 220 < len(late) - len(before) < 380


def test_the_pool_is_sealed_with_the_sample_so_that_a_top_up_is_split_too(study):
    with study.write() as (session, _, _):
        session.connection().execute(
            items.ITEM.update().where(items.ITEM.c.group >= "p5").values(mark=Mark.OUTSIDE)
        )
    in_sample = seal(study, 0.5).held_out
    with study.write() as (session, _, _):
        session.connection().execute(items.ITEM.update().values(mark=Mark.UNDRAWN))
    assert current_seal(study).held_out > in_sample + 20


@sqlite_alone
def test_sealing_again_gives_the_same_split_and_says_that_it_was_opened(study):
    seal(study, 0.5)
    first = held_out(study)
    assert (open_seal(study).sealed, held_out(study)) == (False, set())
    seal(study, 0.5)
    assert held_out(study) == first
    assert "has been opened before" in choice_warnings(recommend(analysis(study)))[0]


@sqlite_alone
def test_tuning_is_warned_of_unless_it_was_done_under_the_seal(study):
    seal(study, 0.5)
    run_judge(study, "v2")
    assert choice_warnings(recommend(analysis(study))) == []
    open_seal(study)
    assert (
        "2 versions of this judge were tried on these items,"
        in choice_warnings(recommend(analysis(study)))[0]
    )
    seal(study, 0.5)
    assert "before they were held out" in choice_warnings(recommend(analysis(study)))[0]


def test_what_cannot_be_sealed_or_opened(sqlite_owner):
    access = make_study(sqlite_owner, study_items=in_pairs(range(2)))
    for attempt, message in (
        (lambda: seal(access, 0.5), "two prompts"),
        (lambda: seal(access, 30), "between 0 and 1"),
        (lambda: open_seal(access), "Nothing is held out"),
    ):
        with pytest.raises(WorkbenchError, match=message):
            attempt()


def test_thresholds_are_refused_with_the_remedy_until_there_are_labels(owner):
    access = make_study(owner, study_items=in_pairs(range(400)))
    run_judge(access, "v1")
    with pytest.raises(WorkbenchError, match="Label the sample"):
        analysis(access)


def standing(access):
    policy = saved_policies(access)[-1].policy
    report = load_report(access).criteria[0]
    [shown] = [judge.saved for judge in report.judges.values()] or report.stale_policies
    assert shown.policy == policy
    assert study_status(access).steps[5].done is not policy.has_lapsed
    return policy.accept.certified, policy.accept.lapse


def relabel(access, annotator, numbers, label, **fields):
    add_labels(access, [Label(f"i{n}", "grounded", annotator, label, **fields) for n in numbers])


def test_a_certificate_lapses_with_disputes_and_stands_again_once_they_are_settled(study):
    save_policy(study, choose(analysis(study), EXACT, None).policy)
    relabel(study, "bo", range(3), "no")
    assert standing(study) == (True, None)
    relabel(study, "bo", range(3, 78), "no")
    assert standing(study) == (False, Lapse.LABELS)
    assert "78 errors in 300 items (26%)" in saved_summary(saved_policies(study)[0])
    relabel(study, "lead", range(78), "yes", final=True)
    assert standing(study) == (True, None)


@pytest.mark.parametrize(
    ("change", "lapse"),
    [
        (lambda study: seal(study, 0.1), Lapse.SEAL),
        (lambda study: seal(study, 0.8), None),
        (lambda study: configure(study, hand_picked=True), Lapse.SAMPLING),
        (
            lambda study: revise_criteria(
                study, [replace(GROUNDED, question="?")], same_meaning=False
            ),
            Lapse.NO_EVIDENCE,
        ),
    ],
    ids=["a small seal", "a seal that proves it too", "hand-picked", "reworded"],
)
def test_a_certificate_is_held_to_todays_sample(study, change, lapse):
    save_policy(study, choose(analysis(study), EXACT, None).policy)
    change(study)
    assert standing(study) == (lapse is None, lapse)


def test_saving_twice_is_one_policy_and_another_leads_is_not_replaced_unseen(study):
    ours, theirs = (choose(analysis(study), EXACT, reject).policy for reject in (0.1, None))
    save_policy(study, theirs, seen=0)
    save_policy(study, theirs, seen=0)
    with pytest.raises(ChangedMeanwhileError):
        save_policy(study, ours, seen=0)
    assert len(saved_policies(study)) == 1
    assert save_policy(study, ours, seen=1).saved_before == 1


@sqlite_alone
def test_a_certificate_warns_of_items_that_were_excluded_after_their_verdicts(study):
    save_policy(study, recommend(analysis(study)).policy)
    exclude_items(study, ["i0", "i399"])
    [part] = load_report(study).criteria
    found = {caveat.code: (caveat.n, caveat.serious) for caveat in part.caveats}
    assert found[Weakness.EXCLUDED] == (2, False)
    assert found[Weakness.EXCLUDED_AFTER_VERDICTS] == (2, True)
    assert excluded_after_verdicts(2) in choice_warnings(recommend(analysis(study)))
    assert excluded_after_verdicts(2) in saved_warning(saved_policies(study)[0])
    include_items(study, ["i0", "i399"])
    assert saved_warning(saved_policies(study)[0]) is None
