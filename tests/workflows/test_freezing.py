import tracemalloc
from dataclasses import replace
from functools import partial

import pytest

from tests.support.calibrated import calibrated_study, labelled_study
from tests.support.databases import sqlite_alone
from tests.support.needs import ROOT
from tests.support.studies import (
    GROUNDED,
    HELPFUL,
    add_labels,
    add_verdicts,
    import_items,
    make_study,
)
from workbench.domain.errors import WorkbenchError
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.policy import Lapse
from workbench.domain.regression_set import Tolerances
from workbench.domain.sample import SampleDesign
from workbench.domain.verdict import Status, Verdict
from workbench.formats import limits
from workbench.formats.regression_file import read_set, write_set
from workbench.formats.writing import to_bytes
from workbench.presentation.regression.draft import draft_warnings, set_contents
from workbench.presentation.thresholds.saved import lapse_warning
from workbench.store import regression_sets
from workbench.workflows.contents import delete_study
from workbench.workflows.importing.undoing import list_imports
from workbench.workflows.regression import stored
from workbench.workflows.regression.check import check
from workbench.workflows.regression.freezing import draft_set, preview_set
from workbench.workflows.rubric import revise_criteria
from workbench.workflows.sampling import draw_sample
from workbench.workflows.studies import configure
from workbench.workflows.thresholds.held_out import seal

AWKWARD = [
    Item("007", output="", task=[{"role": "user", "content": "a\u2028b\r\nc\x85"}], weight=2.5),
    Item("7", output="não 正しい", reference=["x", "y"], group="g", metadata={"z": None, "a": [1]}),
]


def written(frozen):
    return to_bytes(partial(write_set, frozen))


def frozen_bytes(study, judge="jev"):
    return written(draft_set(study, judge).frozen)


@pytest.fixture
def content(sqlite_owner):
    return frozen_bytes(calibrated_study(sqlite_owner)[0])


def test_the_same_content_gives_the_same_bytes_whatever_its_order(owner):
    files = []
    for order in (1, -1):
        study = make_study(owner, [GROUNDED, HELPFUL], AWKWARD[::order], name=str(order))
        labels = [Label(i.id, "grounded", who, "yes") for i in AWKWARD for who in ("a", "b")]
        add_labels(study, [*labels, Label("7", "helpful", "a", None)][::order])
        add_verdicts(
            study, "jev", [Verdict(i.id, "grounded", probability=0.0) for i in AWKWARD][::order]
        )
        files.append(frozen_bytes(study))
    assert files[0] == files[1]
    frozen = read_set(files[0], "set.jsonl")
    assert list(frozen.items) == AWKWARD
    assert frozen_bytes(stored.create_study_from_set(owner, "again", frozen)) == files[0]


def test_a_drawn_and_sealed_study_comes_back_from_its_set(owner):
    study, _ = calibrated_study(owner)
    draw_sample(study, SampleDesign(80))
    seal(study, 0.5)
    content = frozen_bytes(study)
    frozen = read_set(content, "set.jsonl")
    assert ({item.weight for item in frozen.items}, len(frozen.held_out)) == ({2.0}, 40)
    loaded = stored.create_study_from_set(owner, "loaded", frozen)
    assert frozen_bytes(loaded) == content
    assert [record.added["items"] for record in list_imports(loaded)] == [80]
    delete_study(loaded, "loaded")
    assert [each.name for each in owner.studies()] == ["study"]


def test_a_load_that_fails_leaves_no_study(sqlite_owner, content, tmp_path):
    (file := tmp_path / "set.jsonl").write_bytes(content)
    frozen = read_set(file, file.name)
    file.write_bytes(content[:-100])
    with pytest.raises(WorkbenchError, match="changed while it was being read"):
        stored.create_study_from_set(sqlite_owner, "loaded", frozen)
    assert [each.name for each in sqlite_owner.studies()] == ["study"]


@sqlite_alone
def test_later_edits_leave_a_kept_set_alone_and_mark_its_policy_stale(owner):
    study, _ = calibrated_study(owner)
    content = frozen_bytes(study)
    kept = stored.keep_set(study, draft_set(study, "jev").frozen)
    assert stored.stale_notes(study, kept.id) == []
    add_labels(study, [Label("i0", "grounded", "", "no", final=True)])
    revise_criteria(study, [replace(GROUNDED, question="Reworded?")], same_meaning=True)
    assert stored.set_file(study, kept.id) == content
    assert "criterion has changed" in stored.stale_notes(study, kept.id)[0]
    with pytest.raises(WorkbenchError, match="not one of this study's"):
        stored.set_file(make_study(owner, name="other"), kept.id)


def test_the_released_file_is_written_again_byte_for_byte():
    file = ROOT / "tests/released/0001/regression-set.jsonl"
    assert written(read_set(file, file.name)) == file.read_bytes()


@sqlite_alone
def test_freezing_what_was_frozen_before_gives_that_set(owner):
    study, _ = calibrated_study(owner)
    numbers = []
    for high_stakes in (False, True, False):
        configure(study, high_stakes=high_stakes)
        numbers.append(stored.keep_set(study, draft_set(study, "jev").frozen).number)
    assert (numbers, len(stored.list_sets(study))) == ([1, 2, 1], 2)


def test_a_set_is_stored_in_parts_and_shows_only_when_whole(owner, monkeypatch):
    study, _ = calibrated_study(owner)
    monkeypatch.setattr(regression_sets, "PART_BYTES", 9_999)
    with monkeypatch.context() as killed, pytest.raises(TypeError):
        killed.setattr(regression_sets, "add_set", None)
        stored.keep_set(study, draft_set(study, "jev").frozen)
    assert stored.list_sets(study) == []
    with study.read() as (session, _, _):
        assert len(regression_sets.stray_parts(session, study.study_id)) > 5

    configure(study, high_stakes=True)
    frozen = draft_set(study, "jev").frozen
    kept = stored.keep_set(study, frozen)
    assert stored.set_file(study, kept.id) == written(frozen)
    ids = ["i99", "i0", "i42"]
    assert list(stored.load_set(study, kept.id).items.read(ids)) == list(frozen.items.read(ids))
    with study.read() as (session, _, _):
        assert regression_sets.stray_parts(session, study.study_id) == []


def test_a_set_too_large_to_check_is_never_written(sqlite_owner, tmp_path, monkeypatch):
    study, _ = calibrated_study(sqlite_owner)
    frozen, out = draft_set(study, "jev").frozen, tmp_path / "set.jsonl"
    checked_out = written(frozen).replace(b"\n", b"\r\n")
    monkeypatch.setattr(limits, "MAX_SET_BYTES", len(checked_out) - 1)
    for refused in (
        lambda: stored.keep_set(study, frozen, out),
        lambda: read_set(checked_out, out.name),
    ):
        with pytest.raises(WorkbenchError, match="the limit"):
            refused()
    assert (out.exists(), stored.list_sets(study)) == (False, [])
    monkeypatch.setattr(limits, "MAX_SET_BYTES", len(checked_out))
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1)
    stored.keep_set(study, frozen, out)
    assert len(read_set(checked_out, out.name).items) == 160


def test_freezing_and_checking_never_hold_all_the_text(sqlite_owner, tmp_path):
    items = [Item(str(n), output="🙂" * (n == 7) + "word " * 10_000) for n in range(800)]
    study, out = make_study(sqlite_owner, study_items=items), tmp_path / "set.jsonl"
    add_labels(study, [Label(item.id, "grounded", "first", "yes") for item in items])
    add_verdicts(study, "jev", [Verdict(item.id, "grounded", label="yes") for item in items])
    tracemalloc.start()
    try:
        stored.keep_set(study, draft_set(study, "jev").frozen, out)
        frozen = read_set(out, out.name)
        assert check(frozen, frozen.baseline, Tolerances()).result == "pass"
        assert sum(len(item.output) for item in frozen.items) == 40_000_001
        assert tracemalloc.get_traced_memory()[1] < 25_000_000
    finally:
        tracemalloc.stop()


def test_disputed_and_unlabelled_items_are_reported(sqlite_owner):
    study, _ = calibrated_study(sqlite_owner)
    import_items(study, [Item("new", output="x")])
    add_labels(study, [Label("i0", "grounded", "second", "no")])
    draft = draft_set(study, "jev")
    assert len(draft.frozen.items) == 160
    assert (draft.unlabelled, draft.disputed, len(list(draft_warnings(draft)))) == (1, 1, 2)


def test_a_preview_says_what_the_set_will(sqlite_owner):
    study, items = calibrated_study(sqlite_owner)
    import_items(study, [Item("new", output="x")])
    add_labels(study, [Label("i0", "grounded", "second", "no")])
    patchy = [Verdict(item.id, "grounded", label="yes") for item in items[3:]]
    patchy.append(Verdict(items[2].id, "grounded", status=Status.EXAMPLE))
    add_verdicts(study, "patchy", patchy)
    for judge in ("jev", "patchy"):
        previewed, drafted = (
            [set_contents(each), *draft_warnings(each)]
            for each in (preview_set(study, judge), draft_set(study, judge))
        )
        assert previewed == drafted
    assert "for 2 items" in previewed[-1]


@pytest.mark.parametrize("prepare", [draft_set, preview_set])
def test_scores_without_a_policy_cannot_be_frozen(sqlite_owner, prepare):
    study, items = labelled_study(sqlite_owner)
    add_verdicts(study, "rouge", [Verdict(item.id, "grounded", score=0.4) for item in items])
    with pytest.raises(WorkbenchError, match="save a policy for it first"):
        prepare(study, "rouge")


@pytest.mark.parametrize(
    "saved",
    [
        lambda content: content.replace(b"\n", b"\r\n"),
        lambda content: content.replace(b"\n", b"\r") + b"\r\n ",
        lambda content: b"\xef\xbb\xbf" + content,
        lambda content: content.rstrip(),
    ],
    ids=["CRLF", "CR and blank lines", "byte-order mark", "no last line end"],
)
def test_a_checkout_with_other_line_ends_still_verifies(content, saved):
    assert written(read_set(saved(content), "set.jsonl")) == content


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: content.replace(b'"yes"', b'"no"', 1), "edited"),
        (lambda content: content + b'{"item": {"id": "x"}}\n', "edited"),
        (lambda content: content[: len(content) // 2], "truncated"),
        (lambda content: content[:-20], "truncated"),
        (lambda content: content.replace(b'version": 1', b'version": 2', 1), "newer format"),
        (lambda content: b"id,output\n1,x\n", "not a regression set"),
        (lambda content: b"", "not a regression set"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(content, damage, cause):
    with pytest.raises(WorkbenchError, match=cause):
        read_set(damage(content), "set.jsonl")


def test_a_certificate_that_later_labels_go_against_is_frozen_as_lost(sqlite_owner):
    study, _ = calibrated_study(sqlite_owner)
    earlier = stored.keep_set(study, draft_set(study, "jev").frozen)
    add_labels(study, [Label(f"i{n}", "grounded", "lead", "no", final=True) for n in range(21)])
    draft = draft_set(study, "jev")
    [policy] = read_set(to_bytes(partial(write_set, draft.frozen)), "set.jsonl").policies
    assert (policy.accept.certified, policy.accept.lapse) == (False, Lapse.LABELS)
    assert (
        list(draft_warnings(draft))
        == stored.stale_notes(study, earlier.id)
        == [lapse_warning(policy)]
    )
