"""What the report takes from a study in the database."""

import pytest

from tests.support import studies
from tests.support.databases import sqlite_alone
from tests.support.reports import criterion_json
from workbench.domain.errors import AccessDeniedError, WorkbenchError
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.policy import Limits
from workbench.domain.verdict import Verdict
from workbench.presentation.report import outline, to_json
from workbench.presentation.section import Paragraph
from workbench.workflows.drill_down import examples
from workbench.workflows.evidence import load_judged
from workbench.workflows.reporting import load_report
from workbench.workflows.thresholds import choose, load_analysis, save_policy
from workbench.workflows.thresholds.held_out import seal


def said(probabilities):
    return [
        Verdict(f"i{n}", "grounded", probability=p, rationale=f"Reason {n}.")
        for n, p in enumerate(probabilities)
    ]


@pytest.fixture
def study(owner):
    access = studies.make_study(owner, study_items=studies.numbered_items(20))
    truth = enumerate(["yes", "no"] * 10)
    studies.add_labels(
        access, [Label(f"i{n}", "grounded", "ana", label, f"Note {n}.") for n, label in truth]
    )
    studies.add_verdicts(access, "judge", said([0.9, 0.1] * 10))
    return access


def test_a_study_reports_at_every_stage(owner):
    assert to_json(load_report(studies.make_study(owner, rubric=(), name="bare")))["criteria"] == {}
    assert criterion_json(load_report(studies.make_study(owner, name="no items")))["sample"] == 0
    access = studies.make_study(owner, study_items=studies.numbered_items(2))
    studies.add_verdicts(access, "judge", said([0.9, 0.1]))
    found = criterion_json(load_report(access))["judges"]["judge"]
    assert (found["n"], found["missing"], found["accuracy"]["value"]) == (0, 0, None)


@sqlite_alone
def test_the_newest_version_is_reported_as_possibly_tuned(study):
    studies.add_verdicts(study, "judge", said([0.9] * 20), version="v2")
    newest = criterion_json(load_report(study))["judges"]["judge"]
    assert (newest["version"], newest["caveats"][0]["code"]) == ("v2", "tuned")
    both = criterion_json(load_report(study, judges=["judge", "judge@v1"]))
    assert both["comparison"]["reference"] == "judge@v1"


@sqlite_alone
def test_a_saved_policy_leads_and_is_marked_uncertified(study):
    save_policy(study, choose(load_analysis(study, None, "judge", Limits()), 0.9, None).policy)
    report = load_report(study)
    leads = [b.text for b in outline(report) if isinstance(b, Paragraph) and b.style == "lead"]
    assert "not certified" in leads[0]
    assert "accept at 0.9 or above (not certified)" in leads[1]
    assert criterion_json(report)["judges"]["judge"]["policy"]["accept"]["threshold"] == 0.9


def test_examples_carry_notes_and_rationales_and_never_a_held_out_item(study):
    seal(study, 0.5)
    judged = load_judged(study, None, "judge")
    shown = examples(study, judged, judged.items.index.tolist())
    still_open = judged.items.loc[~judged.items["held_out"], "external_id"].tolist()
    assert [example.item.id for example in shown] == still_open
    assert len(shown) == 10
    for example in shown:
        number = example.item.id.removeprefix("i")
        assert example.opinions[0].note == f"Note {number}."
        assert example.verdicts[0].rationale == f"Reason {number}."


def test_an_annotator_gets_no_report(study):
    with pytest.raises(AccessDeniedError):
        load_report(studies.join(study, "ana"))


def test_unknown_names_are_refused(study):
    for options in ({"judges": ["nobody"]}, {"criterion": "nobody"}, {"slice_by": ["nobody"]}):
        with pytest.raises(WorkbenchError, match='"nobody"'):
            load_report(study, **options)


def test_a_grader_of_several_criteria_has_its_reward_ranked(sqlite_owner):
    items = [Item(f"i{n}", output="x", group=str(n // 2), system=f"s{n % 2}") for n in range(8)]
    access = studies.make_study(sqlite_owner, (studies.GROUNDED, studies.HELPFUL), items)
    rated = [
        (item.id, criterion, labels[n % 2])
        for n, item in enumerate(items)
        for criterion, labels in (("grounded", ("yes", "no")), ("helpful", ("5", "2")))
    ]
    studies.add_labels(
        access, [Label(item, criterion, "ana", label) for item, criterion, label in rated]
    )
    studies.add_verdicts(
        access, "judge", [Verdict(item, c, label=label) for item, c, label in rated]
    )
    report = to_json(load_report(access))
    assert report["rewards"]["judge"]["concordance"]["value"] == 1
    assert list(report["criteria"]["helpful"]["judges"]["judge"]["slices"]) == ["system"]
