import pandas as pd
import pytest

from tests.support.cards import label_everything
from tests.support.importing import by_code
from tests.support.releases import releases
from tests.support.studies import (
    BETTER,
    HELPFUL,
    add_labels,
    add_verdicts,
    import_items,
    join,
    make_study,
    numbered_items,
)
from workbench.analysis.systems.plan import NoDraw, plan_draw
from workbench.analysis.systems.prompts import prompt_names
from workbench.analysis.systems.report import Doubt
from workbench.domain.hashing import shuffle_key
from workbench.domain.imports import ImportCode
from workbench.domain.item import Item
from workbench.domain.label import CORRECTION, Label
from workbench.domain.systems import Measure, Result
from workbench.domain.verdict import Verdict
from workbench.presentation.systems.findings import systems_table
from workbench.store import seals, studies
from workbench.store.standing import STORED_LABEL
from workbench.workflows.evidence import load_evidence, load_judged
from workbench.workflows.importing import Choices, import_files, read_incoming
from workbench.workflows.judging.fitting import fit_judge
from workbench.workflows.labelling import blind, disputes
from workbench.workflows.sampling import discard_sample, summarise_sample
from workbench.workflows.status import study_status
from workbench.workflows.systems.comparing import load_systems, read_output, report_on
from workbench.workflows.systems.drawing import draw_for_both, stop_draw
from workbench.workflows.thresholds.pool import load_pool


def doubts(report):
    return {caveat.code: caveat.counts for caveat in report.caveats}


def test_a_later_release_is_corrected_by_a_draw_that_leaves_the_study_as_it_was(owner):
    study = releases(owner)
    before, first = load_evidence(study.access, None), study.report()
    old, new = (each.figures[Measure.PASS_RATE] for each in first.systems)
    assert (old.corrected.n, new.corrected.value, new.raw.n) == (60, None, 300)
    assert first.comparison.result is Result.UNDECIDED

    plan = plan_draw(first.comparison, 0.12)
    assert [draw_for_both(study.access, first.comparison, plan) for _ in range(2)] == [1, 1]
    drawn = study.compared().waiting.items
    prompts = drawn["external_id"].str[3:].value_counts()
    assert len(prompts) == plan.prompts and set(prompts) == {2}
    wanted = drawn.loc[~drawn["responded"], "external_id"].tolist()
    assert int(blind.next_card(join(study.access, "bo")).item) in map(
        shuffle_key, drawn["external_id"]
    )
    assert blind.progress(join(study.access, "ana")).left == len(wanted) == plan.to_label

    study.label(wanted[1:])
    assert study.compared().difference.value is None
    assert f"1 of {len(drawn)} drawn items" in study_status(study.access).next_step.state
    study.label(wanted[:1])
    assert study_status(study.access).steps[-1].done
    compared = study.compared()
    assert compared.result is Result.WORSE and compared.difference.n == plan.prompts
    assert compared.difference.low < -0.3 < compared.difference.high
    assert [favour.human for favour in compared.favours] == [0]
    confirmed = [each.ids for each in compared.worse if each.by_people]
    assert {(study.truth[a], study.truth[b]) for a, b in confirmed} == {("yes", "no")}

    after = load_evidence(study.access, None)
    pd.testing.assert_frame_equal(after.items, before.items)
    assert after.outside_sample == summarise_sample(study.access).labelled_outside == 0
    # What is left of a system stands for all of it in a confirmation draw.
    pool = load_pool(study.access, load_judged(study.access, None, "jev"))
    fresh = pool[pool["is_fresh"]]
    stood_for = (1 / fresh["chance_left"]).groupby(fresh["external_id"].str[:2]).sum()
    assert stood_for.tolist() == pytest.approx([300, 300])


def test_where_every_item_is_in_the_sample_the_draw_comes_first_and_waits_its_turn(sqlite_owner):
    study = releases(sqlite_owner, sample=0)
    wanted = study.draw()
    assert int(blind.next_card(join(study.access, "ana")).item) in map(shuffle_key, wanted)
    study.label(wanted)
    assert study.compared().result is Result.WORSE
    table = systems_table(study.report())
    assert table.cells["Labels used"].tolist() == [len(wanted)] * 2
    assert f"v1 has 300 labelled outputs, and goes by the {len(wanted)} in draw 1" in table.note
    assert load_evidence(study.access, None).items["labelled"].sum() == 300
    study.label([i for i in study.truth if i.startswith("v2") and i not in wanted])
    import_items(study.access, [Item(f"v3-{n}", output="Hi", system="v3") for n in range(50)])
    assert load_evidence(study.access, None).items["labelled"].sum() == 600


def import_beside_labels(owner, *texts, keeps_sample=True):
    access = make_study(owner, study_items=numbered_items(3))
    add_labels(access, [Label("i0", "grounded", "ana", "yes")])
    files = [read_incoming(access, None, text.encode(), "new.csv", Choices()) for text in texts]
    outcomes = import_files(access, files, keeps_sample=keeps_sample)
    return access, by_code(outcomes[0].notes)


def test_a_release_stays_out_of_a_sample_that_was_never_drawn(owner):
    files = "id,output,system\na,Hi,v2\nb,Ho,v2", "id,output,system\nc,Hey,v3"
    access, notes = import_beside_labels(owner, *files)
    assert notes == {ImportCode.RELEASE_APART: 2}
    ana = join(access, "ana")
    assert blind.progress(ana).left == 2
    assert load_evidence(access, None).items["weight"].tolist() == [1, 1, 1]
    label_everything(ana)
    discard_sample(access)
    assert blind.progress(ana).left == 3


@pytest.mark.parametrize(
    ("text", "keeps_sample", "notes"),
    [
        ("id,output\na,Hi", True, {}),
        ("id,output,system,annotator,label\na,Hi,v2,ana,yes", True, {}),
        ("id,output,system\na,Hi,v2", False, {ImportCode.RELEASE_IN_SAMPLE: 1}),
    ],
)
def test_other_imports_join_a_sample_that_was_never_drawn(sqlite_owner, text, keeps_sample, notes):
    access, said = import_beside_labels(sqlite_owner, text, keeps_sample=keeps_sample)
    assert (said, summarise_sample(access).size) == (notes, 4)


def test_only_blind_labels_from_a_random_draw_count(sqlite_owner):
    study = releases(sqlite_owner)
    study.label([i for i, said in study.truth.items() if said == "yes" and "v2" in i][:30])
    assert study.compared().difference.value is None
    assert doubts(study.report())[Doubt.NOT_DRAWN] == {"v2": 30}

    wanted = [i for i in study.draw() if i.startswith("v2")]
    items = study.compared().waiting.items
    study.label(wanted[:2], blind=False)
    study.label(set(items.loc[~items["responded"], "external_id"]) - set(wanted[:2]))
    study.label(wanted[2:3], "no" if study.truth[wanted[2]] == "yes" else "yes", "bo")
    found, report = study.compared().difference, study.report()
    assert (doubts(report)[Doubt.NOT_BLIND], doubts(report)[Doubt.DISPUTED]) == (
        {"v2": 2},
        {"v2": 1},
    )
    assert found.n == len(items) // 2 - 3
    assert int(disputes.next_card(study.access).item) == shuffle_key(wanted[2])

    add_labels(study.access, [Label(i, "grounded", "", "yes", final=True) for i in wanted[3:]])
    with study.access.write() as (session, _, _):
        finals = STORED_LABEL.update().where(STORED_LABEL.c.final)
        session.connection().execute(finals.values(source=CORRECTION, blind=False))
    assert study.compared().difference == found

    with study.access.write() as (session, own, _):
        studies.update_study(session, own.id, hand_picked=True)
    assert study.compared().difference.value is None
    assert plan_draw(study.compared(), 0.1) is NoDraw.HAND_PICKED


def test_a_stopped_draw_counts_and_a_larger_one_holds_it(sqlite_owner):
    study = releases(sqlite_owner)
    wanted = study.draw()
    study.label(wanted[:80])
    stop_draw(study.access, 1)
    assert study.compared().difference.n >= 30
    assert blind.next_card(join(study.access, "ana")) is None
    assert set(study.draw(0.1)) > set(wanted[80:])


def test_outputs_that_came_after_the_labels_are_not_corrected_by_them(sqlite_owner):
    study = releases(sqlite_owner)
    study.label(study.draw())
    import_items(study.access, [Item(f"late-{n}", output="Hi", system="v2") for n in range(100)])
    report = study.report()
    assert report.comparison.result is Result.UNDECIDED
    assert doubts(report)[Doubt.SAMPLE_PREDATES] == doubts(report)[Doubt.UNJUDGED] == {"v2": 100}


def test_a_prompt_with_a_held_out_output_is_never_listed(sqlite_owner):
    study = releases(sqlite_owner)
    listed = study.compared().worse
    with study.access.write() as (session, own, _):
        seals.add_seal(session, own.id, 2**62)
    compared = study.compared()
    held_out = compared.evidence.outputs["held_out"]
    assert compared.worse == [each for each in listed if not held_out[list(each[:2])].any()]
    assert 0 < len(compared.worse) < len(listed)
    assert read_output(study.access, compared.evidence, int(held_out.idxmax())) is None


def test_a_fitted_judge_learns_nothing_from_a_draw(sqlite_owner):
    study = releases(sqlite_owner, prompts=150, sample=100)
    fitted = fit_judge(study.access, None, ["jev"])
    study.label(study.draw(0.05))
    assert fit_judge(study.access, None, ["jev"]) == fitted
    evidence = load_systems(study.access, None, fitted.name)
    compared = report_on(evidence, ("v1", "v2")).comparison
    assert (compared.unjudged, compared.result) == (0, Result.WORSE)


def test_a_scale_has_a_pass_rate_and_a_mean_level(sqlite_owner):
    levels = {
        f"{name}{n}": 2 + n % 3 + (name == "new") for name in ("old", "new") for n in range(30)
    }
    items = [Item(i, output=i, system=i[:3], group=i[3:]) for i in levels]
    access = make_study(sqlite_owner, (HELPFUL,), items)
    add_labels(access, [Label(i, "helpful", "ana", str(level)) for i, level in levels.items()])
    add_verdicts(access, "jev", [Verdict(i, "helpful", level=4.5) for i in levels])
    compared = report_on(load_systems(access, None, "jev"), ("old", "new")).comparison
    found = [(f.corrected.value, f.raw.value) for f in compared.differences.values()]
    assert found == [pytest.approx((1 / 3, 0)), pytest.approx((1, 0))]
    assert compared.result is Result.BETTER and len(compared.shared) == 30


def test_a_win_rate_follows_a_system_to_either_place(sqlite_owner):
    """The new system wins 6 in 10 and ties 2, though the judge always picks A."""
    items, said = [], []
    for n in range(100):
        a, b, wins, loses = ("new", "old", "a", "b") if n < 50 else ("old", "new", "b", "a")
        items.append(Item(str(n), output_a="x", output_b="y", system_a=a, system_b=b))
        said.append(Label(str(n), "better", "ana", [wins, wins, wins, "tie", loses][n % 5]))
    access = make_study(sqlite_owner, (BETTER,), items)
    add_verdicts(access, "jev", [Verdict(item.id, "better", label="a") for item in items])
    unlabelled = report_on(load_systems(access, None, "jev"), ("old", "new")).comparison
    plan = plan_draw(unlabelled, 0.4)
    assert len(plan.items) == plan.prompts < 100
    add_labels(access, said)
    report = report_on(load_systems(access, None, "jev"), ("old", "new"))
    rates = {each.name: each.figures[Measure.WIN_RATE].corrected.value for each in report.systems}
    assert rates == pytest.approx({"new": 0.7, "old": 0.3})
    assert report.comparison.difference.value == pytest.approx(0.4)
    assert len(report.comparison.worse) == 20 and report.comparison.favours


def test_prompts_go_by_group_then_by_task():
    columns = ["external_id", "system", "group", "task", "context"]
    rows = [
        ("1", "v1", "g", "refund?", "old passages"),
        ("2", "v2", None, "refund?", "new passages"),
        ("3", "v1", None, "summarise", "first"),
        ("4", "v1", None, "summarise", "second"),
        ("5", "v2", None, "summarise", "second"),
        ("6", "v1", None, None, None),
        ("7", "v2", None, None, None),
        ("8", "v1", "own", "returns?", "old passages"),
        ("9", "v2", "other", "returns?", "new passages"),
    ]
    names = prompt_names(pd.DataFrame(rows, columns=columns))
    assert pd.factorize(names)[0].tolist() == [0, 0, 1, 2, 2, 3, 4, 5, 5]
