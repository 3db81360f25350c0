"""An import is many transactions, and still all or nothing."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import pytest
from sqlalchemy import func, select

from tests.support.cards import current_labels, output_of, submission
from tests.support.files import problems_of
from tests.support.importing import ITEMS, LABELS, VERDICTS, all_that_shows, load, rows_of, undo
from tests.support.processes import FORKS
from tests.support.studies import join, make_study, numbered_items
from workbench.domain.errors import WorkbenchError
from workbench.domain.sample import Draw
from workbench.store import amendments, pending, samples
from workbench.store.tables import metadata
from workbench.workflows import long_writes
from workbench.workflows.contents import count_contents
from workbench.workflows.importing.undoing import list_imports
from workbench.workflows.labelling import blind
from workbench.workflows.long_writes import Steps

# Three rows are the study's own items, which gain a column and whose labels are replaced.
SHEET = "id,output,topic,rater_bo,jev_prob\n" + "".join(
    f"i{n},Answer {n}.,hours,no,0.5\n" for n in range(30)
)
KILLED_AT_THE_END = """
import os
from workbench.store import imports
from workbench.workflows.access import Caller
from workbench.workflows.importing import import_file
imports.show_import = lambda *_, **__: os._exit(9)
import_file(Caller.owner(location).study("study"), None, sheet.encode(), "file.csv")
"""


@pytest.fixture
def study(owner):
    access = make_study(owner, study_items=numbered_items(3))
    load(access, LABELS, "id,rater,label\ni0,bo,yes\ni1,bo,yes\ni2,bo,yes\n")
    return access


@pytest.fixture
def between_steps(monkeypatch):
    """A list of what to call after each step that does not show its work."""
    calls, write = [], Steps.write

    @contextmanager
    def watched(self, *, changes=False):
        with write(self, changes=changes) as transaction:
            yield transaction
        for call in calls * (not changes):
            call()

    monkeypatch.setattr(long_writes, "FIRST_BATCH", 10)
    monkeypatch.setattr(Steps, "write", watched)
    return calls


def stored_rows(access):
    with access.read() as (session, _, _):
        count = select(func.count())
        return {name: session.scalar(count.select_from(t)) for name, t in metadata.tables.items()}


def test_no_reader_sees_an_import_until_it_is_whole_nor_any_of_it_once_undone(study, between_steps):
    before, rows, seen = all_that_shows(study), stored_rows(study), []
    between_steps.append(lambda: seen.append((all_that_shows(study), stored_rows(study))))
    outcome = load(study, None, SHEET, hand_picked=True)
    assert count_contents(study) == {ITEMS: 30, LABELS: 30, VERDICTS: 30}
    assert (seen[-1][1]["item"], seen[-1][1]["verdict"]) == (30, 30)
    assert all(shown == before for shown, _ in seen)

    seen.clear()
    undo(study, outcome)
    assert seen[0][1]["item"] == 30
    assert all(shown == before for shown, _ in seen)
    assert stored_rows(study) == rows


def test_labels_are_saved_between_its_steps_and_outrank_the_file(study, between_steps):
    bo, asked = join(study, "bo"), []

    def change_an_answer():
        card = blind.earlier_card(bo, 1)
        asked.append(output_of(card))
        blind.submit(bo, submission(card, "yes", note=f"Time {len(asked)}", question=0))

    between_steps.append(change_an_answer)
    load(study, None, SHEET)
    assert len(asked) > 5 and set(asked) == {"Answer 2."}
    labels = {row["item_id"]: row["label"] for row in rows_of(study, LABELS)}
    assert len(rows_of(study, LABELS)) == 30
    assert (labels["i1"], labels["i2"]) == ("no", "yes")


def test_a_failed_import_leaves_no_row(study, between_steps):
    before = all_that_shows(study), stored_rows(study)
    assert len(problems_of(load, study, None, f"{SHEET}last,Text,,no,93\n")) == 1
    assert (all_that_shows(study), stored_rows(study)) == before


def test_a_killed_import_shows_nothing_and_does_not_hold_up_the_next(study, any_database):
    before = all_that_shows(study)
    names = {"location": any_database, "sheet": SHEET}
    killed = FORKS.Process(target=exec, args=[KILLED_AT_THE_END, names])
    killed.start()
    killed.join()
    assert (killed.exitcode, stored_rows(study)["item"]) == (9, 30)
    assert all_that_shows(study) == before
    assert load(study, None, SHEET).added == {ITEMS: 27, LABELS: 30, VERDICTS: 30}
    assert [current_labels(study)[f"i{n}", "bo"] for n in range(3)] == ["no"] * 3


@pytest.mark.parametrize("undoing", [False, True])
def test_new_ids_are_written_between_labels_and_no_lead_sees_half(owner, monkeypatch, undoing):
    study = make_study(owner)
    load(study, ITEMS, "output\na\nb\nc\n")
    made_ids, ana = [row["id"] for row in rows_of(study, ITEMS)], join(study, "ana")
    rename = partial(load, study, ITEMS, "id,output\na,a\nb,b\nc,c\n")
    work = partial(undo, study, rename()) if undoing else rename
    card = blind.next_card(ana)

    def label_and_die(_):
        blind.submit(ana, submission(card, "yes"))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(amendments, "_ITEMS_A_WRITE", 1)
        patch.setattr(pending, "STEP_SECONDS", 0)
        patch.setattr(pending, "pause_after", label_and_die)
        work()
    with owner.database.read() as session:
        assert pending.any_pending(session, study.study_id)
    ids = dict(zip("abc", made_ids if undoing else "abc", strict=True))
    assert {row["output"]: row["id"] for row in rows_of(study, ITEMS)} == ids
    assert [row["item_id"] for row in rows_of(study, LABELS)] == [ids[output_of(card)]]


def test_imports_at_once_take_turns(study, between_steps):
    with ThreadPoolExecutor(3) as threads:
        outcomes = list(threads.map(lambda _: load(study, None, SHEET), range(3)))
    assert sorted(outcome.added.total() for outcome in outcomes) == [0, 0, 87]
    assert count_contents(study).total() == 90
    assert len(list_imports(study)) == 2


def test_items_are_refused_if_a_sample_is_drawn_under_them(study, between_steps):
    def draw():
        if stored_rows(study)["item"] > 3:
            with study.write() as (session, found, _):
                samples.add_draw(session, found.id, Draw(None, 3, 3))

    between_steps.append(draw)
    with pytest.raises(WorkbenchError, match="changed meanwhile"):
        load(study, ITEMS, SHEET)
    assert count_contents(study)[ITEMS] == 3


def test_a_batch_is_bounded_by_its_size_as_well_as_its_count(sqlite_owner):
    batches = Steps(make_study(sqlite_owner)).batches(range(1_000), lambda _: 50_000)
    assert list(map(len, batches)) == [320, 320, 320, 40]
