"""What a confirmation draw takes, who is asked about it, and what it must leave alone."""

from dataclasses import replace
from functools import partial

import pytest

from tests.support.cards import label_everything, output_of, submission
from tests.support.databases import sqlite_alone
from tests.support.piloted import Piloted, ids_of, piloted
from tests.support.studies import (
    GROUNDED,
    HELPFUL,
    TONE,
    add_verdicts,
    import_items,
    join,
    make_study,
    numbered_items,
)
from workbench.analysis.records import judged_from
from workbench.analysis.regression.classes import frozen_criteria
from workbench.analysis.thresholds.analysis import analyse
from workbench.analysis.thresholds.confirmation import DrawState, attempts_on
from workbench.analysis.thresholds.confirmation_plan import Hindrance
from workbench.domain.confirmation import Ending
from workbench.domain.errors import AccessDeniedError, ChangedMeanwhileError, WorkbenchError
from workbench.domain.item import Item
from workbench.domain.policy import Limits, Zone
from workbench.domain.sample import SampleDesign
from workbench.domain.verdict import Verdict
from workbench.formats.regression_file import read_set, write_set
from workbench.formats.writing import to_bytes
from workbench.presentation.report import to_json
from workbench.presentation.sampling import sample_headline
from workbench.presentation.thresholds.confirmation import plan_warnings
from workbench.store import studies
from workbench.workflows.evidence import load_evidence, load_judged
from workbench.workflows.exclusions import exclude_items
from workbench.workflows.improving.review import correct_label
from workbench.workflows.labelling import blind, disputes
from workbench.workflows.labelling.sheets import sheet_of
from workbench.workflows.regression.freezing import draft_set
from workbench.workflows.reporting import load_report
from workbench.workflows.sampling import draw_sample, summarise_sample
from workbench.workflows.status import study_status
from workbench.workflows.team import load_team
from workbench.workflows.thresholds.confirming import (
    abandon_confirmation,
    confirmation_outlook,
    draw_confirmation,
)


def latest(study):
    return attempts_on(load_judged(study.access, "grounded", "jev"))[-1]


def planned(access, size=80, judge="jev", limits=None):
    limits = limits or Limits()
    return confirmation_outlook(access, "grounded", judge, Zone.ACCEPT, limits, size).plan


def set_up(access, **settings):
    with access.write() as (session, study, _):
        studies.update_study(session, study.id, **settings)


def test_the_judge_whose_draw_is_under_way_leads_until_it_ends(sqlite_owner):
    def leader():
        return load_report(study.access).criteria[0].leader

    study = piloted(sqlite_owner, pilot=30)
    flawless = [
        Verdict(i, "grounded", probability=0.9 if answer == "yes" else 0.1)
        for i, answer in study.truth.items()
    ]
    add_verdicts(study.access, "rival", flawless)
    assert leader() == "rival"
    attempt, _ = study.draw()
    assert leader() == "jev"
    abandon_confirmation(study.access, attempt.number)
    assert leader() == "rival"


def test_the_sample_s_headline_counts_a_draw_while_it_is_in_the_queue(owner):
    study = piloted(owner)
    attempt, drawn = study.draw()
    assert "50 of the 900 items, and 80 more" in sample_headline(summarise_sample(study.access))
    exclude_items(study.access, drawn[:1], "Broken")
    assert summarise_sample(study.access).confirming == 79
    abandon_confirmation(study.access, attempt.number)
    assert sample_headline(summarise_sample(study.access)).endswith("50 of the 899 items.")


@sqlite_alone
def test_a_draw_is_the_plan_that_was_shown_and_takes_only_new_prompts_in_its_zone(owner):
    study = piloted(owner, per_prompt=3)
    stray = next(i for i, p in study.probability.items() if p > 0.9 and i not in study.sample())
    study.label([stray])
    plan = planned(study.access)
    attempt, drawn = study.draw(shown=plan)

    assert attempt.plan == plan == latest(study).plan
    assert len(set(drawn)) == 80
    assert min(study.probability[i] for i in drawn) >= plan.threshold > 0.4
    seen = {study.items[i].group for i in [*study.sample(), stray]}
    assert not seen & {study.items[i].group for i in drawn}
    assert ids_of(study.draw(shown=plan)[0]) == drawn
    assert planned(study.access).cause is Hindrance.UNDER_WAY
    with pytest.raises(WorkbenchError, match="under way"):
        study.draw(size=90)
    with pytest.raises(AccessDeniedError):
        draw_confirmation(join(study.access, "bo"), None, "jev", Zone.REJECT, Limits(), 80)


def test_a_plan_that_has_changed_since_it_was_read_is_not_drawn(sqlite_owner):
    study = piloted(sqlite_owner)
    plan = planned(study.access)
    study.label([i for i in study.sample() if 0.5 < study.probability[i] < 0.7], "no")
    with pytest.raises(ChangedMeanwhileError):
        study.draw(shown=plan)
    assert not load_evidence(study.access, None).draws


def test_labelling_a_draw_changes_no_figure_of_the_sample(sqlite_owner):
    def figures():
        report = to_json(load_report(study.access))
        judge = report["criteria"]["grounded"]["judges"]["jev"]
        del judge["thresholds"], judge["recommended"], report["criteria"]["grounded"]["remedies"]
        summary = summarise_sample(study.access)
        return report, study_status(study.access).labelling, summary.size, summary.labelled_outside

    study = piloted(sqlite_owner, people=("ana", "bo"))
    before = figures()
    study.label(study.draw()[1], people=("ana", "bo"))
    assert latest(study).state is DrawState.CONFIRMED
    assert figures() == before
    assert [each.labels for each in load_team(study.access).members] == [130, 130]


def test_a_top_up_is_the_same_with_or_without_a_draw_and_never_runs_ahead(sqlite_owner):
    def topped_up(study):
        pilot = study.sample()
        draw_sample(study.access, SampleDesign(350))
        return [i for i in study.sample() if i not in pilot]

    def evidence(study):
        items = load_evidence(study.access, None).items.set_index("external_id")
        return items[["weight", "labelled", "human_passed"]]

    study, plain = piloted(sqlite_owner), piloted(sqlite_owner, name="plain")
    drawn = study.draw()[1]
    study.label(drawn)
    added = topped_up(study)
    assert added == topped_up(plain)
    assert evidence(study).equals(evidence(plain))

    shared, others = [i for i in added if i in drawn], [i for i in added if i not in drawn]
    study.label(others[: len(others) // 2])
    assert evidence(study).loc[shared, "labelled"].sum() == pytest.approx(len(shared) / 2, abs=1)
    study.label(others)
    plain.label(added)
    assert len(shared) > 10
    assert evidence(study).equals(evidence(plain))


def test_annotators_get_drawn_items_among_the_others_with_the_same_questions(owner):
    study = piloted(owner, pool=400, pilot=40, rubric=(GROUNDED, TONE))
    drawn, bo = study.draw(size=40)[1], join(study.access, "bo")
    assert blind.progress(bo).left == 80

    seen, card = [], blind.next_card(bo)
    while len(seen) < 16:
        assert len(card.questions) == 2
        seen.append(output_of(card))
        card = blind.submit(bo, submission(card, "yes"))
        card = blind.submit(bo, submission(card, "polite"))
    assert 3 < len(set(seen) & set(drawn)) < 13
    assert (blind.progress(bo).done, blind.progress(bo).left) == (16, 64)


def test_a_draw_that_cannot_succeed_leaves_the_queue_until_a_slip_is_undone(sqlite_owner):
    study = piloted(sqlite_owner)
    set_up(study.access, annotators_per_item=1)
    drawn, bo = study.draw()[1], join(study.access, "bo")

    seen = label_everything(bo, "no")
    assert latest(study).state is DrawState.FAILED
    assert len(seen) < 10
    assert blind.progress(bo).left == 0

    study.label(seen, final=True)
    assert latest(study).state is DrawState.LABELLING
    assert output_of(blind.next_card(bo)) in drawn


def test_disputes_reach_the_lead_and_count_as_errors_until_they_are_settled(sqlite_owner):
    study = piloted(sqlite_owner, people=("ana", "bo"))
    drawn = sorted(study.draw()[1], key=study.probability.get)
    study.label(drawn)
    assert (latest(study).state, latest(study).labelled) == (DrawState.LABELLING, 0)

    study.label(drawn[:-6], people=["bo"])
    study.label(drawn[-6:], "no", people=["bo"])
    assert (latest(study).state, latest(study).unsettled) == (DrawState.DISPUTED, 6)
    assert study_status(study.access).labelling.to_settle == 6
    assert sorted(label_everything(study.access, queue=disputes)) == sorted(drawn[-6:])
    assert latest(study).state is DrawState.CONFIRMED


@pytest.mark.parametrize("how", ["excluded", "unanswerable"])
def test_an_item_without_an_answer_is_an_error(sqlite_owner, how):
    study = piloted(sqlite_owner)
    drawn = sorted(study.draw()[1], key=study.probability.get)
    study.label(drawn[:-6], "yes")
    if how == "excluded":
        exclude_items(study.access, drawn[-6:], "awkward")
    else:
        study.truth |= dict.fromkeys(drawn[-6:])
        study.label(drawn[-6:], final=True)
    assert (latest(study).state, latest(study).errors) == (DrawState.FAILED, 6)


@sqlite_alone
def test_attempts_share_one_risk_unless_abandoned_before_any_label(owner):
    study = piloted(owner)
    first, drawn = study.draw()
    assert abandon_confirmation(study.access, first.number) is Ending.WITHDRAWN
    second, drawn = study.draw()
    assert second.plan == first.plan

    study.label(drawn[:1])
    assert abandon_confirmation(study.access, second.number) is Ending.ABANDONED
    assert blind.progress(join(study.access, "bo")).left == 50
    third, later = study.draw(size=120)
    assert not set(later) & set(drawn)
    assert third.plan.level == pytest.approx(0.05 - second.plan.risk)
    assert 0 < third.plan.risk <= third.plan.level < 0.03

    study.label(drawn)
    states = [each.state for each in attempts_on(load_judged(study.access, None, "jev"))]
    assert states == [DrawState.ABANDONED, DrawState.ABANDONED, DrawState.LABELLING]


@sqlite_alone
def test_topping_up_a_pilot_gives_back_only_the_risk_that_no_draw_has_taken(owner):
    study = piloted(owner)
    attempt, drawn = study.draw()
    study.label(drawn[:1])
    abandon_confirmation(study.access, attempt.number)
    draw_sample(study.access, SampleDesign(150))
    sides = analyse(load_judged(study.access, None, "jev"), Limits()).sides
    assert [side.certificate.confidence for side in sides.values()] == pytest.approx([0.99, 0.95])


def test_a_frozen_pilot_is_tested_as_strictly_as_in_its_study(sqlite_owner):
    content = to_bytes(partial(write_set, draft_set(piloted(sqlite_owner).access, "jev").frozen))
    [criterion] = frozen_criteria(frozen := read_set(content, "set.jsonl"))
    judged = judged_from(criterion.evidence, "jev", "v1", frozen.baseline.verdicts)
    side = analyse(judged, Limits()).sides[Zone.ACCEPT]
    assert side.certificate.confidence == pytest.approx(0.99)


def test_each_hindrance_is_named_and_nothing_is_drawn(sqlite_owner):
    study = piloted(sqlite_owner)
    access, sample = study.access, study.sample()
    said = [Verdict(i, "grounded", probability=p) for i, p in study.probability.items()]
    add_verdicts(access, "partial", [v for v in said if v.item_id in sample])
    add_verdicts(access, "constant", [Verdict(v.item_id, "grounded", label="yes") for v in said])
    add_verdicts(access, "elsewhere", [v for v in said if v.item_id not in sample])

    found = {name: planned(access, judge=name) for name in ("partial", "constant", "elsewhere")}
    assert (found["partial"].cause, found["partial"].count) == (Hindrance.POOL_NOT_JUDGED, 850)
    assert found["constant"].cause is Hindrance.HOPELESS
    assert found["elsewhere"].cause is Hindrance.NO_PILOT
    few, many = planned(access, size=20), planned(access, size=2_000)
    assert (few.cause, few.count) == (Hindrance.TOO_FEW_LABELS, 29)
    assert many.cause is Hindrance.POOL_TOO_SMALL
    assert planned(access, size=many.count).chance > 0.5
    with pytest.raises(WorkbenchError, match="from 1 to"):
        study.draw(size=0)
    import_items(access, [Item("weighted", output="x", weight=3.0)])
    assert planned(access).cause is Hindrance.UNKNOWN_WEIGHTS
    set_up(access, hand_picked=True)
    assert planned(access).cause is Hindrance.HAND_PICKED
    with pytest.raises(WorkbenchError, match="hand-picked"):
        study.draw()
    assert not load_evidence(access, None).draws


def test_a_study_without_a_pool_gets_one_as_it_is_told_to(sqlite_owner):
    def judge(items):
        said = [Verdict(i.id, "grounded", label="yes") for i in items]
        add_verdicts(study.access, "jev", said)

    items = numbered_items(200)
    study = Piloted(make_study(sqlite_owner, study_items=items[:20]), {}, {}, {})
    judge(items[:20])
    study.label(study.sample(), "yes")
    assert planned(study.access).cause is Hindrance.NO_POOL

    draw_sample(study.access, SampleDesign(20))
    import_items(study.access, items[20:])
    judge(items[20:])
    assert study.draw()[0].plan.cuts == (1.0,)


def test_a_label_corrected_with_the_verdict_in_view_clears_no_error(sqlite_owner):
    study = piloted(sqlite_owner)
    _, ids = study.draw()
    draw_sample(study.access, SampleDesign(400))
    sample = load_judged(study.access, "grounded", "jev").items["external_id"]
    row_id, shared = next(each for each in sample.items() if each[1] in ids)
    study.label([shared], "no")
    study.label(set(ids) - {shared}, "yes")
    correct_label(study.access, load_judged(study.access, "grounded", "jev"), row_id, "yes")
    [attempt] = attempts_on(load_judged(study.access, "grounded", "jev"))
    assert attempt.errors == 1


def test_a_scale_without_a_pass_mark_has_no_zone_to_draw_from(sqlite_owner):
    study = make_study(sqlite_owner, [replace(HELPFUL, passing=())], [Item("a", output="x")])
    add_verdicts(study, "jev", [Verdict("a", HELPFUL.name, level=4.0)])
    with pytest.raises(WorkbenchError, match="which answers"):
        draw_confirmation(study, None, "jev", Zone.ACCEPT, Limits(), 50)


@sqlite_alone
def test_a_draw_s_sheet_has_its_items_and_no_sign_of_their_verdicts(owner):
    study = piloted(owner)
    attempt, drawn = study.draw()
    sheet = sheet_of(study.access, attempt.drawn.items.index.tolist(), "grounded")
    rows = [row for _, row in sheet.rows()]

    assert sorted(row["item_id"] for row in rows) == sorted(drawn)
    assert {(row["criterion"], row["label"]) for row in rows} == {("grounded", None)}
    assert not {"system", "value", "weight"} & rows[0].keys()


@sqlite_alone
def test_a_plan_counts_the_labels_of_every_annotator(owner):
    plan = planned(piloted(owner).access)
    assert any("160 labels" in each for each in plan_warnings(replace(plan, annotators=2)))
    assert not any("in all" in each for each in plan_warnings(replace(plan, annotators=1)))
