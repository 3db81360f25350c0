"""Answering cards, through the workflows or in a browser."""

from uuid import uuid4

from playwright.sync_api import expect
from sqlmodel import select

from tests.support.studies import row_ids
from workbench.store import criteria
from workbench.store.tables.labels import LabelRow
from workbench.workflows.labelling import blind
from workbench.workflows.labelling.submissions import Submission

# A little more than the card's guard against double presses.
READING_MS = 350
# After a key that it ignored, the card waits for a pause in the typing: longer, the slower that is.
LONGEST_PAUSE_MS = 1200
_last_sent = {}


def submission(card, value, status="answered", note="", question=None):
    """An answer to one question of a card: by default, the first that is still open.

    As in a browser, a card that answers again replaces its own last answer.
    """
    open_questions = [each for each in card.questions if not each.status]
    asked = card.questions[question] if question is not None else open_questions[0]
    _, shown = _last_sent.get(id(asked), (asked, asked.revision))
    _last_sent[id(asked)] = asked, (sent := uuid4().hex)
    return Submission(
        id=sent,
        replaces=shown,
        opinions_seen=asked.opinions_revision,
        item=card.item,
        criterion=asked.criterion,
        status=status,
        value=value,
        note=note,
    )


def output_of(card):
    return card.outputs[0].passages[0].text


def label_everything(access, value="yes", queue=blind):
    """Work through a queue, and return the outputs in the order they came."""
    seen, card = [], queue.next_card(access)
    while card:
        seen.append(output_of(card))
        card = queue.submit(access, submission(card, value))
    return seen


def label_history(access):
    """Every label row of the study, oldest first."""
    with access.read() as (session, study, _):
        keys = criteria.all_criteria(session, study.id)
        query = select(LabelRow).where(LabelRow.criterion_id.in_(keys)).order_by(LabelRow.id)
        return list(session.exec(query))


def current_labels(access):
    """{(item id, annotator): label} for a study with one criterion, without withdrawn ones."""
    with access.read() as (session, study, _):
        ids = {row: item for item, row in row_ids(session, study.id).items()}
    rows = [row for row in label_history(access) if row.is_current and row.status != "withdrawn"]
    return {(ids[row.item_id], row.annotator): row.label for row in rows}


def shown_output(page):
    return page.locator(".outputs .passage").first.inner_text()


def answer(page, key):
    """Read the card, press a key, and wait until it is saved and the next question shows."""
    asked = page.locator(".question").element_handle()
    page.wait_for_timeout(READING_MS)
    page.keyboard.press(key)
    page.wait_for_function("question => !question.isConnected", arg=asked)
    expect_saved(page)


def expect_saved(page):
    expect(page.locator(".desk")).to_have_attribute("data-unsaved", "0")


def expect_finished(page):
    expect(page.locator(".finished")).to_be_visible()
