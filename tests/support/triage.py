"""Triaging outputs, and reviewing them."""

import csv

from tests.support.calibrated import labelled_study, save_thresholds, verdicts_on
from tests.support.cards import output_of, submission
from workbench.domain.run import Coverage
from workbench.judges.kinds import parse_judge
from workbench.workflows.judging.run import run_judge
from workbench.workflows.labelling import blind
from workbench.workflows.triage import batches
from workbench.workflows.triage.deciding import triager_for
from workbench.workflows.triage.results import decisions_table
from workbench.workflows.triage.reviews import list_reviews, open_review, settle_review


def triaged(study, items, verdicts=None, name="new.csv", **options):
    verdicts = verdicts_on(items) if verdicts is None else verdicts
    return batches.triage(study, triager_for(study, "jev"), name, items, verdicts, **options)


def decisions(study, batch, *columns):
    """The rows of the download, or tuples of some of their columns."""
    table = decisions_table(study, batch)
    rows = [{name: row.get(name) for name in table.columns} for _, row in table.rows()]
    return [tuple(row[name] for name in columns) for row in rows] if columns else rows


def review(annotator, answer, limit=None):
    """Work through the queue. `answer(output, criterion)` gives a label, or None for can't tell."""
    card, given = blind.next_card(annotator), 0
    while card and given != limit:
        asked = next(question for question in card.questions if not question.status)
        label, given = answer(output_of(card), asked.name), given + 1
        said = ("answered", "") if label else ("skipped", "Falta o preço.")
        card = blind.submit(annotator, submission(card, label, *said))
    return given


def settle(lead, batch, name, label, seen=None):
    [item_id] = [key for key, each in list_reviews(lead, batch)[0].items() if each == name]
    shown = seen or open_review(lead, batch, item_id)
    settle_review(lead, batch, item_id, dict.fromkeys(shown.questions, label), shown.revision)


def live_study(owner, judge_url, size=32, **more):
    """A study whose policy is for a judge that can be run."""
    study, _ = labelled_study(owner, size=size)
    settings = {"name": "jev", "kind": "system_one", "base_url": judge_url, "concurrency": 4}
    run_judge(study, parse_judge(settings | more), Coverage())
    save_thresholds(study)
    return study


def write_outputs(path, items):
    rows = [("id", "context", "output"), *((i.id, i.context, i.output) for i in items)]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path
