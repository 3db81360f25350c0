"""Searching, filtering and opening items."""

from dataclasses import replace
from datetime import UTC, datetime
from uuid import uuid4

import pytest

from tests.support import studies
from tests.support.calibrated import calibrated_study, outputs, save_thresholds
from tests.support.cards import output_of, submission
from tests.support.importing import ITEMS, load, undo
from tests.support.piloted import piloted
from tests.support.triage import triaged
from workbench.domain.errors import AccessDeniedError, WorkbenchError
from workbench.domain.item import Item
from workbench.domain.item_filter import Among, AnswerFilter, Difference, ItemFilter, Remark, Said
from workbench.domain.label import Label
from workbench.domain.policy import Zone
from workbench.domain.verdict import Status, Verdict
from workbench.store.tables.notes import NoteRow
from workbench.workflows.browsing.finding import answered_as, find_items, outline, prepare_search
from workbench.workflows.browsing.reading import list_items, open_item
from workbench.workflows.evidence import load_evidence
from workbench.workflows.exclusions import exclude_items
from workbench.workflows.labelling import blind
from workbench.workflows.thresholds import held_out
from workbench.workflows.triage import batches


def row_ids(study):
    with study.read() as (session, _, _):
        return studies.row_ids(session, study.study_id)


def add_note(study, item_id, kind, text=""):
    about = {"study_id": study.study_id, "item_id": row_ids(study)[item_id], "kind": kind}
    fixed = {"status": "answered", "is_random": False, "source": "annotator", "is_current": True}
    stamp = {"submission": uuid4().hex, "noted_at": datetime.now(UTC)}
    with study.write() as (session, _, _):
        session.add(NoteRow(annotator="ana", note=text, **about, **fixed, **stamp))


def found(study, query="", **filters):
    list(prepare_search(study))
    rows = find_items(study, ItemFilter(query, **filters))
    return [listed.item.id for listed in list_items(study, rows).values()]


def answered(study, criterion="grounded", judge="jev", **filters):
    rows = answered_as(study, AnswerFilter(criterion, judge, **filters))
    return {item_id for item_id, row in row_ids(study).items() if row in rows}


def test_a_study_with_no_criterion_is_searched_and_the_query_stays_text(owner):
    listed = [
        Item("a", output="100% de DEVOLUÇÃO, b", system="x", metadata={"tier": 1}),
        Item("b", output="it's a_b\0 c\\d", system="y", metadata={"tier": 11, "lang": "pt"}),
        Item(
            "c", task=[{"role": "user", "content": "订单"}], output_a="", output_b="", system_b="x"
        ),
    ]
    study = studies.make_study(owner, (), listed)
    studies.make_study(owner, (), [Item("other", output="devolução")], name="other")
    expected = {"devolucao": "a", "%": "a", "_": "b", "\\": "b", "'s": "b", "b\0": "ab", "b": "ba"}
    for query, ids in (
        expected | {"订": "c", "*": "", "?": "", "[a-z]": "", "' OR 1=1 --": "", " ": "abc"}
    ).items():
        assert found(study, query) == list(ids), query
    assert found(study, system="x") == ["a", "c"]
    assert found(study, field=("tier", "1")) == ["a"]
    assert outline(study).metadata == {"lang": ["pt"], "tier": ["1", "11"]}
    assert open_item(study, row_ids(study)["a"]).answers == []
    with pytest.raises(AccessDeniedError):
        find_items(studies.join(study, "ana"), ItemFilter())


def test_a_search_follows_imports_amendments_and_undoing(owner):
    study = studies.make_study(owner)
    first = load(study, ITEMS, "id,output\na,Nine\n")
    assert (found(study, "nine"), found(study, "hours")) == (["a"], [])
    second = load(study, ITEMS, "id,context,output\na,Hours,Nine\nb,Hours,Ten\n")
    assert found(study, "hours") == ["a", "b"]
    undo(study, second)
    assert found(study, "hours") == []
    undo(study, first)
    load(study, ITEMS, "id,output\nz,Eleven\n")
    assert (found(study, "nine"), found(study, "eleven")) == ([], ["z"])
    assert list(prepare_search(study)) == []


def test_every_note_and_flag_is_found_also_where_people_agree(owner):
    study = studies.make_study(owner, study_items=studies.numbered_items(4))
    studies.add_labels(
        study,
        [Label("i0", "grounded", "ana", "yes", "Preço"), Label("i0", "grounded", "bo", "yes")],
    )
    add_note(study, "i1", "flag")
    add_note(study, "i2", "free", "Rude")
    assert [found(study, remark=each) for each in Remark] == [
        ["i1"],
        ["i0", "i2"],
        ["i0", "i1", "i2"],
    ]
    assert (found(study, "preco"), found(study, "rude")) == (["i0"], ["i2"])
    (answers,) = open_item(study, row_ids(study)["i0"]).answers
    assert {(each.annotator, each.note) for each in answers.labels} == {
        ("ana", "Preço"),
        ("bo", ""),
    }
    flagged = row_ids(study)["i1"]
    exclude_items(study, ["i1"], "Broken")
    assert (found(study, "answer"), found(study, among=Among.EXCLUDED)) == (
        ["i0", "i2", "i3"],
        ["i1"],
    )
    assert open_item(study, flagged).exclusion.reason == "Broken"


def test_filters_on_what_people_and_a_judge_said(owner):
    study = studies.make_study(owner, [studies.HELPFUL], studies.numbered_items(6))
    given = {"i0": "55", "i1": "11", "i2": "45", "i3": "44", "i4": [None]}
    studies.add_labels(
        study,
        [Label(i, "helpful", f"p{n}", label) for i in given for n, label in enumerate(given[i])],
    )
    said = [Verdict(i, "helpful", label=label) for i, label in zip(given, "5415", strict=False)]
    studies.add_verdicts(study, "jev", [*said, Verdict("i4", "helpful", Status.ERROR)])
    for filters, expected in [
        ({"label": "5"}, "0"),
        ({"label": Said.PASS}, "023"),
        ({"label": Said.DISPUTED}, "2"),
        ({"label": Said.UNUSABLE}, "4"),
        ({"label": Said.NOTHING}, "5"),
        ({"verdict": "5", "label": "4"}, "3"),
        ({"verdict": Said.FAIL}, "2"),
        ({"verdict": Said.UNUSABLE}, "4"),
        ({"verdict": Said.NOTHING}, "5"),
        ({"difference": Difference.ANY}, "123"),
        ({"difference": Difference.FALSE_PASS}, "1"),
        ({"difference": Difference.FALSE_FAIL}, "2"),
    ]:
        assert answered(study, "helpful", **filters) == {f"i{n}" for n in expected}, filters


def test_zones_follow_the_saved_policy_and_a_draw_is_hidden_until_it_is_labelled(sqlite_owner):
    pilot = piloted(sqlite_owner)
    study = pilot.access
    with pytest.raises(WorkbenchError):
        answered(study, zone=Zone.ACCEPT)
    save_thresholds(study)
    assert answered(study, zone=Zone.ACCEPT) == {
        i for i, p in pilot.probability.items() if p >= 0.9
    }
    _, drawn = pilot.draw()
    assert set(found(study)) == pilot.items.keys() - set(drawn)
    assert open_item(study, row_ids(study)[drawn[0]]) is None
    pilot.label(drawn, people=("ana", "bo"))
    assert len(found(study)) == len(pilot.items)


def test_held_out_items_are_neither_found_nor_opened(owner):
    study = studies.make_study(
        owner, study_items=[replace(i, system=i.id) for i in studies.numbered_items(40)]
    )
    assert len(found(study, "answer")) == 40
    held_out.seal(study, 0.5)
    sample = load_evidence(study, "grounded").items
    hidden = sample.loc[sample["held_out"], "external_id"]
    add_note(study, hidden.iloc[0], "flag", "Answer is odd")
    assert len(find_items(study, ItemFilter("answer"))) == 40 - len(hidden) < 40
    assert find_items(study, ItemFilter(remark=Remark.FLAG)) == []
    assert open_item(study, int(hidden.index[0])) is None
    known = outline(study)
    assert (known.held_out, known.hidden_remarks) == (len(hidden), 1)
    assert not set(known.systems) & set(hidden)


def test_a_lead_who_labels_is_told_which_items_they_have_yet_to_label(sqlite_owner):
    study = studies.make_study(sqlite_owner, study_items=[Item(i, output=i) for i in "abc"])

    def awaiting():
        return {i for i, row in row_ids(study).items() if open_item(study, row).awaits_reader}

    assert awaiting() == set()
    card = blind.next_card(study)
    assert awaiting() == {output_of(card)}
    blind.submit(study, submission(card, "yes"))
    assert awaiting() == set("abc") - {output_of(card)}


def test_a_reviewers_note_brings_a_triaged_output_to_the_page(sqlite_owner):
    study, pool = calibrated_study(sqlite_owner)
    batches.queue_batch(study, triaged(study, outputs(0, 2, 0)))
    assert len(find_items(study, ItemFilter())) == len(pool)
    reviewer = studies.join(study, "reviewer")
    blind.submit(reviewer, submission(blind.next_card(reviewer), "no", note="Zebra"))
    list(prepare_search(study))
    (row,) = find_items(study, ItemFilter("zebra"))
    assert open_item(study, row).listed.is_triaged
    assert len(find_items(study, ItemFilter())) == len(pool) + 1
