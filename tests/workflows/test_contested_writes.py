"""Two leads on two processes make the same write on PostgreSQL at once. Neither is lost unseen."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest

from tests.support.calibrated import calibrated_study, outputs, verdicts_on
from tests.support.importing import ITEMS, LABELS, load, rows_of
from tests.support.processes import FORKS
from tests.support.studies import GROUNDED, make_study, numbered_items
from workbench.domain.errors import ChangedMeanwhileError, WorkbenchError
from workbench.domain.policy import Limits
from workbench.domain.sample import SampleDesign
from workbench.domain.study import Role
from workbench.formats.records.mapping import Choices
from workbench.formats.records.problems import FileProblemsError
from workbench.workflows.access import Caller
from workbench.workflows.importing.undoing import list_imports, plan_undo, undo_import
from workbench.workflows.invites import invite_as_seen
from workbench.workflows.jobs import run_job
from workbench.workflows.rubric import current_rubric, save_criterion, wordings
from workbench.workflows.sampling import draw_sample, summarise_sample
from workbench.workflows.thresholds import choose, load_analysis, save_policy, saved_policies
from workbench.workflows.triage.batches import list_batches
from workbench.workflows.triage.deciding import triager_for
from workbench.workflows.triage.results import decisions_table
from workbench.workflows.triage.running import triage_job
from workbench.workflows.triage.verdict_files import DataFile

ROUNDS = 3
_worker = {}


def _at_the_signal(url, write):
    """In a worker: what `write(study)` returns, or the class of its refusal."""
    owner = Caller.owner(url)
    with closing(owner.database):
        study = owner.study("study")
        _worker["start"].wait(120)
        try:
            return write(study)
        except WorkbenchError as refusal:
            return type(refusal)


def _keep(start):
    _worker["start"] = start


@pytest.fixture(scope="module")
def workers():
    with ProcessPoolExecutor(2, FORKS, _keep, (FORKS.Barrier(2),)) as processes:
        yield processes


@pytest.fixture
def owner(postgres_url, open_as_owner):
    return open_as_owner(postgres_url)


@pytest.fixture
def race(workers, postgres_url):
    return lambda *writes: list(workers.map(partial(_at_the_signal, postgres_url), writes))


def winner(results, refusal=ChangedMeanwhileError):
    assert results.count(refusal) == 1, results
    return 1 - results.index(refusal)


def test_a_criterion_is_reworded_by_one_and_a_double_save_is_one_version(owner, race):
    study, _ = calibrated_study(owner)

    def saving(question):
        [seen] = current_rubric(study)
        revised = replace(seen, question=question)
        return partial(save_criterion, revised=revised, seen=seen, same_meaning=False)

    for n in range(ROUNDS):
        questions = f"Is it so, {n}?", f"É assim, {n}?"
        kept = questions[winner(race(*map(saving, questions)))]
        assert current_rubric(study)[0].question == kept
    assert ChangedMeanwhileError not in race(*[saving("The same?")] * 2)
    # Nothing has answered the wordings between, so each took the place of the last.
    assert [w.question for w in wordings(study)["grounded"]] == [GROUNDED.question, "The same?"]


def test_one_of_two_policies_is_saved_and_the_same_one_is_saved_once(owner, race):
    study, _ = calibrated_study(owner)
    analysis, expected = load_analysis(study, None, "jev", Limits()), [0.9]

    def saving(accept):
        policy = choose(analysis, accept, None).policy
        return partial(save_policy, policy=policy, seen=len(expected))

    for thresholds in ((0.61, 0.62), (0.71, 0.72), (0.81, 0.82)):
        expected.append(thresholds[winner(race(*map(saving, thresholds)))])
    assert ChangedMeanwhileError not in race(*[saving(0.95)] * 2)
    saved = [(s.policy.saved_before, s.policy.accept.threshold) for s in saved_policies(study)]
    assert saved == list(enumerate([*expected, 0.95]))


def test_a_sample_is_topped_up_by_one_and_the_same_top_up_is_drawn_once(owner, race):
    study, size = make_study(owner, study_items=numbered_items(60)), 0
    for _ in range(ROUNDS):
        sizes = size + 5, size + 8
        tried = race(*(partial(draw_sample, design=SampleDesign(n), seen=size) for n in sizes))
        size = sizes[winner(tried)]
        assert summarise_sample(study).size == size
    same = partial(draw_sample, design=SampleDesign(size + 9), seen=size)
    assert sorted(race(same, same)) == [0, 9]
    sample = summarise_sample(study)
    assert (sample.size, len(sample.draws)) == (size + 9, ROUNDS + 1)


def test_a_name_gets_one_link_which_works(owner, race):
    make_study(owner)
    roles = Role.ANNOTATOR, Role.LEAD
    inviting = partial(invite_as_seen, base_url="http://localhost", seen=None)
    for name in ("Ana", "Bo", "Zoë"):
        asked = list(zip((name, name.upper()), roles, strict=True))
        links = race(*(partial(inviting, name=typed, role=role) for typed, role in asked))
        first = winner(links)
        person = owner.with_token(links[first].rpartition("/")[2]).person()
        assert (person.name, person.role) == asked[first]


def importing(holds, header, rows):
    return partial(load, holds=holds, text="\n".join([header, *rows]))


def items_file(numbers, text="Answer"):
    return importing(ITEMS, "id,output", [f"i{n},{text} {n}" for n in numbers])


def test_two_imports_share_their_common_rows_and_of_two_that_clash_one_is_whole(owner, race):
    study = make_study(owner)
    outcomes = race(items_file(range(200)), items_file(range(100, 300)))
    assert sorted((o.added[ITEMS], o.unchanged[ITEMS]) for o in outcomes) == [(100, 100), (200, 0)]
    files = (range(300, 500), "One"), (range(499, 600), "Other")
    numbers, text = files[winner(race(*(items_file(*f) for f in files)), FileProblemsError)]
    kept = Counter(row["output"].split()[0] for row in rows_of(study, ITEMS))
    assert (kept, len(list_imports(study))) == ({"Answer": 300, text: len(numbers)}, 3)


def test_labels_that_arrive_while_their_items_are_undone_are_kept_or_refused(owner, race):
    study = make_study(owner)
    items_file([0])(study)
    for start in range(100, 100 * (ROUNDS + 1), 100):
        numbers, before = range(start, start + 50), rows_of(study, LABELS)
        undoing = partial(undo_import, agreed=plan_undo(study, items_file(numbers)(study).id))
        rows = [f"i{n},grounded,ana,yes" for n in numbers]
        imported, undone = race(importing(LABELS, "id,criterion,rater,label", rows), undoing)
        assert (imported is FileProblemsError) != (undone is ChangedMeanwhileError)
        labels = 0 if imported is FileProblemsError else 50
        assert len(rows_of(study, LABELS)) == len(before) + labels
        assert len(rows_of(study, ITEMS)) == 1 + len(before) + labels
    undoing = partial(undo_import, agreed=plan_undo(study, items_file([1])(study).id))
    assert race(undoing, undoing).count(WorkbenchError) == 1


def triage_file(study, size):
    new = [replace(item, id=f"new-{item.id}") for item in outputs(size, 2, 3)]
    rows = [f"{said.item_id},grounded,jev,{said.probability}" for said in verdicts_on(new)]
    content = "\n".join(["id,criterion,judge,probability", *rows]).encode()
    verdicts = DataFile(content, "verdicts.csv", Choices())
    job = triage_job(study, triager_for(study, "jev"), "new.csv", new, verdicts=verdicts)
    return run_job(study, *job, lambda *_: None)


def test_one_file_triaged_twice_is_one_whole_batch(owner, race):
    study, _ = calibrated_study(owner)
    for count, size in enumerate((20, 30), 1):
        # The later is told that it is running or, if it has ended by then, finds its batch.
        [batch] = set(race(*[partial(triage_file, size=size)] * 2)) - {WorkbenchError}
        assert len(list(decisions_table(study, batch).rows())) == size + 5
        assert len(list_batches(study)) == count
