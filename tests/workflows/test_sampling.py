from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

from tests.support.cards import label_everything, submission
from tests.support.databases import sqlite_alone
from tests.support.importing import ITEMS, rows_of
from tests.support.studies import (
    GROUNDED,
    add_verdicts,
    import_items,
    join,
    make_study,
    numbered_items,
)
from workbench.domain.errors import ChangedMeanwhileError, WorkbenchError
from workbench.domain.item import Item
from workbench.domain.sample import Method, SampleDesign
from workbench.domain.verdict import Verdict
from workbench.formats.writing import to_bytes
from workbench.store import pending, sample_changes
from workbench.store.items import item_frame
from workbench.workflows.evidence import load_evidence
from workbench.workflows.exporting import export_table
from workbench.workflows.importing import import_file
from workbench.workflows.labelling import blind
from workbench.workflows.sampling import discard_sample, draw_sample, summarise_sample

POOL = [
    Item(
        f"i{n}", output=f"i{n}", group=f"g{n // 4}", metadata={"language": "pt" if n < 20 else "en"}
    )
    for n in range(200)
]


@pytest.fixture
def study(owner):
    return make_study(owner, study_items=POOL)


def sample_of(study):
    with study.read() as (session, _, _):
        return item_frame(session, study.study_id).set_index("external_id").sort_index()


def test_a_seed_draws_the_same_items_whatever_their_order_of_import(owner, study):
    reversed_study = make_study(owner, study_items=POOL[::-1], name="reversed")
    other_seed = make_study(owner, study_items=POOL, name="other seed")
    for access, seed in ((study, 7), (reversed_study, 7), (other_seed, 8)):
        assert draw_sample(access, SampleDesign(20, seed)) == 20
    drawn = set(sample_of(study).index)
    assert drawn == set(sample_of(reversed_study).index) != set(sample_of(other_seed).index)
    assert set(label_everything(join(study, "first"))) == drawn


def test_a_seed_draws_the_items_that_it_drew_in_earlier_releases(study):
    draw_sample(study, SampleDesign(4, 7))
    first = set(sample_of(study).index)
    assert first == {"i51", "i55", "i153", "i165"}
    draw_sample(study, SampleDesign(8, 7, Method.STRATIFIED, "language"))
    assert set(sample_of(study).index) - first == {"i4", "i26", "i59", "i136"}


@sqlite_alone
def test_a_top_up_keeps_the_sample_and_raises_everyones_chance(study):
    draw_sample(study, SampleDesign(20))
    first = sample_of(study)
    assert draw_sample(study, SampleDesign(20)) == 0
    assert draw_sample(study, SampleDesign(50)) == 30
    topped_up = sample_of(study)
    assert set(first.index) < set(topped_up.index)
    np.testing.assert_allclose(first["sampling_probability"], 0.1)
    np.testing.assert_allclose(topped_up["weight"], 4)


def test_groups_are_drawn_whole(study):
    draw_sample(study, SampleDesign(41, method=Method.GROUPS))
    sample = sample_of(study)
    assert sample["group"].value_counts().tolist() == [4] * 10
    np.testing.assert_allclose(sample["sampling_probability"], 0.2)


@pytest.mark.parametrize(("equal", "portuguese"), [(False, 3), (True, 15)])
@sqlite_alone
def test_the_weights_of_each_stratum_add_up_to_its_size(study, equal, portuguese):
    draw_sample(study, SampleDesign(30, method=Method.STRATIFIED, column="language", equal=equal))
    weights = sample_of(study).groupby("stratum")["weight"]
    assert weights.size()["pt"] == portuguese
    assert weights.sum().to_dict() == pytest.approx({"en": 180, "pt": 20})


def add_two_judges(study):
    """They disagree on i10 to i19, and the first is unsure of i0 to i9."""
    unsure = [Verdict(f"i{n}", "grounded", probability=0.6 if n < 10 else 0.9) for n in range(200)]
    other = [
        Verdict(f"i{n}", "grounded", label="no" if 10 <= n < 20 else "yes") for n in range(200)
    ]
    add_verdicts(study, "unsure", unsure)
    add_verdicts(study, "other", other)


def test_hard_cases_get_four_times_the_chance(study):
    add_two_judges(study)
    draw_sample(study, SampleDesign(52, method=Method.HARD))
    sample = sample_of(study)
    assert all(int(item[1:]) < 20 for item in sample.index[sample["stratum"] == "hard"])
    chances = sample.groupby("stratum")["sampling_probability"].first().to_dict()
    assert chances == pytest.approx({"hard": 0.8, "other": 0.2})


def test_weights_stay_fair_when_a_random_sample_is_topped_up_with_hard_cases(sqlite_owner):
    study = make_study(sqlite_owner, study_items=POOL)
    add_two_judges(study)
    hard_shares = []
    for seed in range(40):
        draw_sample(study, SampleDesign(40, seed))
        draw_sample(study, SampleDesign(80, seed, Method.HARD))
        weights = sample_of(study)["weight"]
        hard_shares.append(weights[[int(i[1:]) < 20 for i in weights.index]].sum() / weights.sum())
        discard_sample(study)
    assert np.mean(hard_shares) == pytest.approx(0.1, abs=0.005)


@pytest.mark.parametrize(
    ("design", "cause"),
    [
        (SampleDesign(201), "cannot be drawn from 200 items"),
        (SampleDesign(5, method=Method.STRATIFIED, column="topic"), "The items have: language"),
        (SampleDesign(1, method=Method.STRATIFIED, column="language"), "2 strata needs an item"),
        (SampleDesign(5, method=Method.HARD), "Run a judge"),
    ],
)
def test_a_draw_that_cannot_be_made_changes_nothing(study, design, cause):
    with pytest.raises(WorkbenchError, match=cause):
        draw_sample(study, design)
    assert (summarise_sample(study).size, summarise_sample(study).draws) == (200, [])


@sqlite_alone
def test_a_sample_that_is_being_labelled_can_only_grow(study):
    draw_sample(study, SampleDesign(5))
    label_everything(study)
    with pytest.raises(WorkbenchError, match="ask for a size of 8"):
        draw_sample(study, SampleDesign(3))
    with pytest.raises(WorkbenchError, match="Top it up instead"):
        discard_sample(study)


def test_the_same_top_up_twice_at_once_is_one(study):
    draw_sample(study, SampleDesign(20))
    with ThreadPoolExecutor() as presses:
        added = presses.map(lambda _: draw_sample(study, SampleDesign(30), seen=20), range(2))
    assert (sorted(added), summarise_sample(study).size) == ([0, 10], 30)


@sqlite_alone
def test_a_sample_that_has_changed_since_it_was_seen_is_left_alone(study):
    draw_sample(study, SampleDesign(20))
    draw_sample(study, SampleDesign(25), seen=20)
    with pytest.raises(ChangedMeanwhileError) as refusal:
        draw_sample(study, SampleDesign(30), seen=20)
    with pytest.raises(ChangedMeanwhileError):
        discard_sample(study, seen=20)
    assert refusal.value.current == summarise_sample(study).size == 25


def test_people_label_during_a_draw_and_one_that_dies_half_way_is_seen_whole(
    owner, study, monkeypatch
):
    undisturbed = make_study(owner, study_items=POOL, name="undisturbed")
    draw_sample(undisturbed, SampleDesign(20))
    annotator = join(study, "first")
    card = blind.next_card(annotator)

    def label_and_die(_seconds):
        assert blind.submit(annotator, submission(card, "yes"))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(sample_changes, "_ITEMS_REWRITTEN", 5)
        patch.setattr(pending, "STEP_SECONDS", 0)
        patch.setattr(pending.time, "sleep", label_and_die)
        draw_sample(study, SampleDesign(20))
    with owner.database.read() as session:
        assert pending.any_pending(session, study.study_id)
    assert sample_of(study)["weight"].equals(sample_of(undisturbed)["weight"])


def chances_of(study):
    """{id: (whether it is in the sample, its chance)}, as exported."""
    rows = rows_of(study, ITEMS)
    return {row["id"]: (row.get("in_sample"), row.get("sampling_probability")) for row in rows}


def test_items_that_were_passed_over_keep_their_chance_until_the_sample_is_discarded(owner):
    study = make_study(owner, study_items=numbered_items(40))
    draw_sample(study, SampleDesign(10))
    import_items(study, numbered_items(70)[40:])
    assert Counter(chances_of(study).values()) == {
        (True, 0.25): 10,
        (False, 0.25): 30,
        (False, None): 30,
    }

    copy = make_study(owner, name="copy")
    import_file(copy, ITEMS, to_bytes(partial(export_table, study, ITEMS, "x.jsonl")), "x.jsonl")
    for each in (study, copy):
        draw_sample(each, SampleDesign(40))
        found = chances_of(each)
        assert [found[f"i{n}"][1] for n in range(70)] == [0.625] * 40 + [0.5] * 30
        assert sum(is_in for is_in, _ in found.values()) == 40

        discard_sample(each)
        assert len(sample_of(each)) == 70
        draw_sample(each, SampleDesign(7))
        assert Counter(chances_of(each).values()) == {(True, 0.1): 7, (False, 0.1): 63}


@pytest.mark.parametrize(
    ("sizes", "is_pilot"),
    [([100], True), ([60, 149], True), ([100, 150], False), ([150], False)],
    ids=str,
)
@sqlite_alone
def test_a_small_sample_of_a_large_pool_is_a_pilot(owner, sizes, is_pilot):
    access = make_study(owner, [GROUNDED], numbered_items(600))
    for size in sizes:
        draw_sample(access, SampleDesign(size))
    assert load_evidence(access, None).is_pilot == is_pilot


@sqlite_alone
def test_a_sample_that_was_tested_with_the_whole_risk_never_becomes_a_pilot(owner):
    items = numbered_items(600)
    access = make_study(owner, [GROUNDED], items[:100])
    draw_sample(access, SampleDesign(50))
    import_items(access, items[100:])
    draw_sample(access, SampleDesign(100))
    assert not load_evidence(access, None).is_pilot
