import json

import pytest

from tests.support.studies import add_labels, add_verdicts, make_study
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.policy import Policy
from workbench.domain.provenance import Provenance
from workbench.domain.verdict import Verdict
from workbench.workflows.bias import load_provenance
from workbench.workflows.thresholds import saved_policies

BEM = "thresholds", "nq301", "--judge", "bem"


@pytest.fixture
def nq301(dataset):
    return dataset("nq301")


def test_the_json_is_the_policy_that_was_saved(cli, nq301):
    printed = json.loads(cli(*BEM, "--max-error", 0.15, "--save", "--json").stdout)
    frontier = {point["max_error"]: point for point in printed["accept"].pop("frontier")}
    assert [round(frontier[limit]["share"], 2) for limit in (0.1, 0.15)] == [0, 0.44]
    assert printed["accept"] == {
        "threshold": 0.5455610752105713,
        "certified": True,
        "max_error": 0.15,
        "n": 663,
        "errors": 68,
        "reason": None,
        "method": "simultaneous",
        "lapse": None,
    }
    assert (printed["basis"], printed["reject"]["threshold"]) == ("probability", None)
    assert [saved.policy for saved in saved_policies(nq301)] == [Policy.from_json(printed)]


def test_a_threshold_of_ones_own_is_marked_and_advised_on(cli, nq301):
    result = cli(*BEM, "--accept", 0.9, "--reject", "none", "--save")
    assert result.stdout.startswith("Accept at 0.9 or above (not certified).")
    assert "A looser limit of 11%" in result.stdout
    assert "Accept: 573 items" in result.stdout
    assert "marked as not certified" in result.stderr


def test_overlap_is_the_default_and_a_flag_ends_it(cli, sqlite_owner):
    access = make_study(sqlite_owner, study_items=[Item(f"i{n}", output="x") for n in range(200)])
    add_labels(
        access, [Label(f"i{n}", "grounded", "ana", "no" if n < 100 else "yes") for n in range(200)]
    )
    add_verdicts(access, "j", [Verdict(f"i{n}", "grounded", score=n) for n in range(200)])
    widest = cli("thresholds", "study", "--judge", "j", "--json")
    apart = json.loads(cli("thresholds", "study", "--judge", "j", "--json", "--no-overlap").stdout)
    assert "--no-overlap" in widest.stderr
    assert json.loads(widest.stdout)["accept"]["threshold"] < 100
    assert (apart["accept"]["threshold"], apart["reject"]["threshold"]) == (100, 99)
    report = json.loads(cli("report", "study", "--json").stdout)["criteria"]["grounded"]["judges"]
    assert report["j"]["thresholds"] | {"remedies": []} == json.loads(widest.stdout)
    assert report["j"]["recommended"] | {"remedies": []} == apart


def test_bad_input_saves_nothing(cli, nq301):
    assert "such as 0.1 for 10%" in cli(*BEM, "--max-error", 10, "--save", expect=2).stderr
    assert "such as 0.9" in cli(*BEM, "--accept", "high", "--save", expect=2).stderr
    assert "chooses both" in cli(*BEM, "--no-overlap", "--accept", 0.9, "--save", expect=2).stderr
    assert saved_policies(nq301) == []


def test_sealing_and_describing(cli, nq301):
    assert "of the sample's 1,490 items are held out" in cli("seal", "nq301", "--share", 0.6).stderr
    cli("describe", "nq301", "--judge", "bem", "--model", "bert", "--training-grader")
    assert load_provenance(nq301, "bem") == Provenance("bert", training_grader=True)
