"""A released database, on SQLite and on PostgreSQL, goes on working after every migration."""

import json
import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from sqlalchemy import inspect

import workbench
from tests.released.make import JUDGE, exported, output
from tests.support.cards import submission
from tests.support.importing import LABELS, VERDICTS, load, undo
from tests.support.studies import TONE, import_items, join, make_study
from workbench.domain.policy import Limits
from workbench.domain.run import Coverage
from workbench.domain.sample import SampleDesign
from workbench.formats.regression_file import read_set
from workbench.judges.kinds import parse_judge
from workbench.store.database import Database
from workbench.workflows.access import StudyAccess
from workbench.workflows.bias import load_provenance
from workbench.workflows.judging.run import run_judge
from workbench.workflows.judging.trial import forecast
from workbench.workflows.labelling import blind
from workbench.workflows.regression import stored
from workbench.workflows.regression.freezing import draft_set
from workbench.workflows.rubric import revise_criteria
from workbench.workflows.sampling import draw_sample, summarise_sample
from workbench.workflows.thresholds import (
    choose,
    held_out,
    load_analysis,
    save_policy,
    saved_policies,
)
from workbench.workflows.triage import batches
from workbench.workflows.triage.deciding import triager_for
from workbench.workflows.triage.results import batch_result


@pytest.fixture(params=sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda path: path.name)
def release(request):
    return request.param


def restore(release, location):
    """Put a release's database there, and return the folder of the files that go with it."""
    if isinstance(location, Path):
        shutil.copy(release / "workbench.sqlite", location)
        return release
    import psycopg

    with psycopg.connect(location) as connection:
        connection.execute((release / "postgres" / "workbench.sql").read_text("utf-8"))
    return release / "postgres"


def triaged(study, numbers):
    triager, new = triager_for(study, "overlap"), list(map(output, numbers))
    return batches.triage(study, triager, "new.csv", new, triager.ask(new, None, lambda *_: None))


def test_it_opens_whole(release, any_database, open_as_owner):
    folder = restore(release, any_database)
    held = json.loads((folder / "contents.json").read_text("utf-8"))
    owner = open_as_owner(any_database)
    study = owner.study("Atendimento")
    for table, rows in exported(study).items():
        assert all(old.items() <= new.items() for old, new in zip(held[table], rows, strict=True))

    assert (summarise_sample(study).size, held_out.current_seal(study).sealed) == (20, True)
    assert forecast(study, parse_judge(JUDGE), Coverage()).verdicts == 0
    assert load_provenance(study, "overlap").training_grader
    [saved] = saved_policies(study)
    assert (saved.policy.accept.threshold, saved.stale) == (0.9, None)
    card = blind.next_card(StudyAccess(owner.with_token(held["token"]), study.study_id))
    assert card.questions[0].note == "Talvez."

    [kept] = stored.list_sets(study)
    assert stored.set_file(study, kept.id) == (folder / "regression-set.jsonl").read_bytes()
    [check] = stored.list_checks(study, kept.id)
    assert stored.compare_checks(study, kept.id, None, check.id).result == "pass"
    [batch] = batches.list_batches(study)
    assert batch_result(study, batch.id).sentence == (
        "Of 6 outputs: 4 accepted, 0 to review, 2 rejected."
    )
    assert triaged(study, range(100, 106)) == batch.id


def test_it_takes_new_rows_beside_the_old(release, any_database, open_as_owner):
    restore(release, any_database)
    owner = open_as_owner(any_database)
    study = owner.study("Atendimento")
    before = exported(study)
    undo(study, load(study, LABELS, "id,criterion,rater,label\n001,grounded,first,no"))
    assert exported(study) == before

    make_study(owner, name="another")
    import_items(study, map(output, range(24, 30)))
    load(study, VERDICTS, "id,criterion,judge,label\n024,grounded,third,yes")
    revise_criteria(study, [replace(TONE, question="How does it sound?")], same_meaning=False)
    load(study, LABELS, "id,criterion,rater,label\n024,grounded,first,no")
    draw_sample(study, SampleDesign(25, 0))
    annotator = join(study, "third")
    blind.submit(annotator, submission(blind.next_card(annotator), "yes"))  # An audit.
    held_out.open_seal(study)
    held_out.seal(study, 0.5)
    run_judge(study, parse_judge(JUDGE), Coverage())
    analysis = load_analysis(study, "grounded", "overlap", Limits())
    save_policy(study, choose(analysis, 0.8, 0.1).policy)
    frozen = draft_set(study, "overlap").frozen
    stored.record_check(study, stored.keep_set(study, frozen).id, frozen.baseline)
    triaged(study, range(200, 203))

    after = exported(study)
    assert [len(after[table]) - len(rows) for table, rows in before.items()] == [6, 1, 6]
    kinds = (saved_policies, stored.list_sets, batches.list_batches)
    assert [len(listed(study)) for listed in kinds] == [2, 2, 2]


def as_text(reflected):
    """Types and the conditions of partial indexes are objects, which compare by identity."""
    return json.dumps(reflected, default=str, sort_keys=True)


def schema_of(location):
    with closing(Database(location)) as database, database.read() as session:
        found = inspect(session.connection())
        aspects = ["columns", "indexes", "foreign_keys", "unique_constraints", "check_constraints"]
        return {
            table: {
                "key": found.get_pk_constraint(table),
                **{a: sorted(map(as_text, getattr(found, f"get_{a}")(table))) for a in aspects},
            }
            for table in found.get_table_names()
        }


def test_its_schema_becomes_that_of_a_new_database(release, any_database):
    new = schema_of(any_database)
    if isinstance(any_database, Path):
        any_database.unlink()
    else:
        with closing(Database(any_database)) as database, database.write() as session:
            session.connection().exec_driver_sql(f"DROP TABLE {', '.join(new)}")
    restore(release, any_database)
    assert schema_of(any_database) == new


def test_the_regression_set_checks_decides_and_loads(release, owner, tmp_path):
    file = release / "regression-set.jsonl"
    (tmp_path / "judge.json").write_text(json.dumps(JUDGE))
    found = workbench.check(file, judge_file=tmp_path / "judge.json")
    assert (found.summary, found.details["differences"]) == ("Pass: no item changed.", [])
    policy = workbench.load_policy(file)
    assert policy.decide(judge_version=policy.judge_version, score=0.05).action == "reject"
    study = stored.create_study_from_set(owner, "again", read_set(file.read_bytes(), file.name))
    assert [len(rows) for rows in exported(study).values()] == [20, 21, 20]
