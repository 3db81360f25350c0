"""What earlier releases stored still opens whole."""

import json
import shutil
from pathlib import Path

import pytest

import workbench
from tests.released.make import JUDGE, exported
from workbench.domain.run import Coverage
from workbench.formats.regression_file import read_set
from workbench.judges.kinds import parse_judge
from workbench.workflows.access import Caller, StudyAccess
from workbench.workflows.bias import load_provenance
from workbench.workflows.judging.trial import forecast
from workbench.workflows.labelling import blind
from workbench.workflows.regression import stored
from workbench.workflows.sampling import summarise_sample
from workbench.workflows.thresholds import held_out, saved_policies
from workbench.workflows.triage.batches import list_batches
from workbench.workflows.triage.results import batch_result


@pytest.fixture(params=sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda path: path.name)
def release(request):
    return request.param


def test_the_database_opens_whole(release, sqlite_path):
    shutil.copy(release / "workbench.sqlite", sqlite_path)
    held = json.loads((release / "contents.json").read_text("utf-8"))
    owner = Caller.owner(sqlite_path)
    study = owner.study("Atendimento")
    for table, rows in exported(study).items():
        assert all(old.items() <= new.items() for old, new in zip(held[table], rows, strict=True))

    assert (summarise_sample(study).size, held_out.current_seal(study).sealed) == (20, True)
    assert forecast(study, parse_judge(JUDGE), Coverage()).verdicts == 0
    assert load_provenance(study, "overlap").training_grader
    [saved] = saved_policies(study)
    assert (saved.policy.accept.threshold, saved.stale) == (0.9, None)
    [kept] = stored.list_sets(study)
    [check] = stored.list_checks(study, kept.id)
    assert stored.compare_checks(study, kept.id, None, check.id).result == "pass"
    [batch] = list_batches(study)
    assert batch_result(study, batch.id).sentence == (
        "Of 6 outputs: 4 accepted, 0 to review, 2 rejected."
    )
    card = blind.next_card(StudyAccess(owner.with_token(held["token"]), study.study_id))
    assert card.questions[0].note == "Talvez."
    owner.database.close()


def test_the_regression_set_checks_decides_and_loads(release, owner, tmp_path):
    file = release / "regression-set.jsonl"
    (tmp_path / "judge.json").write_text(json.dumps(JUDGE))
    found = workbench.check(file, judge_file=tmp_path / "judge.json")
    assert (found.summary, found.details["differences"]) == ("Pass: no item changed.", [])
    policy = workbench.load_policy(file)
    assert policy.decide(judge_version=policy.judge_version, score=0.05).action == "reject"
    study = stored.create_study_from_set(owner, "again", read_set(file.read_bytes(), file.name))
    assert [len(rows) for rows in exported(study).values()] == [20, 21, 20]
