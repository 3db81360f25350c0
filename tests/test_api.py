import subprocess
import sys

import pandas as pd
import pytest

import workbench
from tests.support.calibrated import calibrated_study
from tests.support.needs import shared_path
from workbench.presentation.report import to_json
from workbench.workflows.regression.freezing import draft_set
from workbench.workflows.regression.stored import keep_set
from workbench.workflows.reporting import load_report
from workbench.workflows.studies import configure


@pytest.fixture
def study(sqlite_owner):
    return calibrated_study(sqlite_owner)[0]


def frozen_file(study, folder):
    keep_set(study, draft_set(study, "jev").frozen, folder / "set.jsonl")
    return folder / "set.jsonl"


def test_a_report_from_dataframes_is_the_report_of_the_study(dataset):
    folder = shared_path("datasets/nq301")
    finals = pd.read_csv(folder / "adjudicated.csv").assign(final=True)
    found = workbench.report(
        rubric=folder / "rubric.toml",
        items=pd.read_json(folder / "items.jsonl", lines=True, dtype=False),
        labels=pd.concat([pd.read_csv(folder / "labels.csv"), finals]),
        verdicts=pd.read_csv(folder / "verdicts.csv"),
    )["criteria"]["acceptable"]
    stored = to_json(load_report(dataset("nq301")))["criteria"]["acceptable"]
    assert found["judges"]["bem"]["confusion"] == [[599, 217], [71, 601]]
    assert found["annotators"] == stored["annotators"]
    for key in ("kappa", "bands", "slices", "missing"):
        assert found["judges"]["bem"][key] == stored["judges"]["bem"][key]


def test_a_policy_decides_and_refuses_another_version(study, tmp_path):
    policy = workbench.load_policy(frozen_file(study, tmp_path))
    assert (policy.judge_version, policy.certified) == ("v1", True)
    verdicts = [{"probability": p} for p in (0.9, 0.5, 0.1, float("nan"))]
    verdicts += [{"probability": 0.99, "status": "abstained"}, {"label": "yes"}]
    actions = [policy.decide(judge_version="v1", **verdict).action for verdict in verdicts]
    assert actions == ["accept", "review", "reject", "review", "review", "review"]
    with pytest.raises(workbench.WorkbenchError, match="Thresholds do not carry over"):
        policy.decide(judge_version="v2", probability=0.99)
    with pytest.raises(workbench.WorkbenchError, match="from 0 to 1, not 93"):
        policy.decide(judge_version="v1", probability=93)


def test_a_high_stakes_policy_never_accepts(study, tmp_path):
    configure(study, high_stakes=True)
    policy = workbench.load_policy(frozen_file(study, tmp_path))
    assert policy.decide(judge_version="v1", probability=1.0).action == "review"


def test_a_set_is_checked_against_a_dataframe(study, tmp_path):
    lenient = pd.DataFrame({"item_id": [f"i{n}" for n in range(200)], "label": "yes"})
    found = workbench.check(frozen_file(study, tmp_path), verdicts=lenient)
    assert found.result == found.details["result"] == "fail"
    assert "do not give" in found.details["certificates"][0]["sentence"]
    with pytest.raises(workbench.WorkbenchError, match="either a judge file, or verdicts"):
        workbench.check(tmp_path / "set.jsonl")


def test_deciding_loads_no_data_library_and_checking_no_streamlit(study, tmp_path):
    (tmp_path / "verdicts.csv").write_text("item_id,label\ni0,yes\n")
    program = f"""
import sys, workbench, workbench.cli
workbench.load_policy({str(frozen_file(study, tmp_path))!r}).decide(judge_version="v1", score=1)
print(sorted({{"numpy", "pandas", "sqlalchemy", "streamlit"}} & set(sys.modules)))
workbench.check("set.jsonl", verdicts="verdicts.csv")
print("streamlit" in sys.modules)
"""
    ran = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, cwd=tmp_path
    )
    assert ran.stdout.split() == ["[]", "False"], ran.stderr
