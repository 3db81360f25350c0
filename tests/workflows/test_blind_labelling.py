from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from itertools import groupby

import pytest
from sqlalchemy import update

from tests.support.cards import (
    current_labels,
    label_everything,
    label_history,
    output_of,
    submission,
)
from tests.support.databases import sqlite_alone
from tests.support.studies import (
    BETTER,
    GROUNDED,
    HELPFUL,
    add_labels,
    import_items,
    join,
    make_study,
    numbered_items,
)
from workbench.domain.errors import WorkbenchError
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.study import Role
from workbench.store.queue import CLAIM_LIFETIME
from workbench.store.queue_queries import CLAIM
from workbench.workflows import invites
from workbench.workflows.labelling import blind
from workbench.workflows.studies import configure


def labels_an_item(study):
    return Counter(item for (item, _), label in current_labels(study).items() if label)


def test_two_annotators_each_get_every_item_in_an_order_of_their_own(owner):
    study = make_study(owner, study_items=numbered_items(40))
    first, second = (label_everything(join(study, name)) for name in ("first", "second"))
    assert sorted(first) == sorted(second) == sorted(f"Answer {n}." for n in range(40))
    assert first != second
    assert blind.next_card(join(study, "third")) is None


def test_a_lead_rates_a_prompts_outputs_in_a_row_and_an_annotator_does_not(owner):
    outputs = [Item(f"i{n}", output=f"p{n % 6}", group=f"p{n % 6}") for n in range(18)]
    make_study(owner, [HELPFUL], outputs, name="with the same groups")
    study = make_study(owner, [HELPFUL], outputs)
    by_lead, by_annotator = (label_everything(who, "3") for who in (study, join(study, "first")))
    assert [len(list(run)) for _, run in groupby(by_lead)] == [3] * 6
    assert len(list(groupby(by_annotator))) > 6


def test_unequal_groups_keep_a_leads_order_random(sqlite_owner):
    singles = [Item(f"s{n}", output="single", group=f"s{n}") for n in range(120)]
    grouped = [Item(f"g{n}", output="grouped", group=f"g{n // 8}") for n in range(120)]
    study = make_study(sqlite_owner, [HELPFUL], singles + grouped)
    seen, card = Counter(), blind.next_card(study)
    for _ in range(60):
        seen[output_of(card)] += 1
        card = blind.submit(study, submission(card, "3"))
    assert 20 <= seen["single"] <= 40


def test_people_overlap_long_before_a_large_sample_is_finished(sqlite_owner):
    study = make_study(sqlite_owner, study_items=numbered_items(5_000))
    for name in ("first", "second"):
        annotator = join(study, name)
        card = blind.next_card(annotator)
        for _ in range(100):
            card = blind.submit(annotator, submission(card, "yes"))
    assert list(labels_an_item(study).values()).count(2) >= 70


@pytest.mark.parametrize("seats", [1, 2, 3])
def test_people_working_at_once_fill_each_seat_exactly(owner, seats):
    study = make_study(owner, study_items=numbered_items(25))
    configure(study, annotators_per_item=seats)
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(label_everything, [join(study, f"person-{n}") for n in range(5)]))
    assert labels_an_item(study) == {f"i{n}": seats for n in range(25)}


@pytest.mark.parametrize("how", ["revoked", "walked away"])
def test_the_open_item_of_someone_who_leaves_goes_to_another(owner, how):
    study = make_study(owner, study_items=numbered_items(3))
    configure(study, annotators_per_item=1)
    left_open = blind.next_card(join(study, "leaver"))
    stayer = join(study, "stayer")
    assert output_of(left_open) not in label_everything(stayer)
    if how == "revoked":
        invites.revoke(study, "leaver")
    else:
        with study.write() as (session, _, _):
            session.exec(update(CLAIM).values(claimed_at=datetime.now(UTC) - CLAIM_LIFETIME))
    assert label_everything(stayer) == [output_of(left_open)]


def test_an_item_that_someone_could_not_tell_goes_to_another(owner):
    study = make_study(owner, study_items=numbered_items(1))
    configure(study, annotators_per_item=1)
    first = join(study, "first")
    skip = submission(blind.next_card(first), None, "skipped", note="Needs a lawyer")
    assert blind.submit(first, skip) is None
    assert label_everything(join(study, "second")) == ["Answer 0."]
    assert [row.note for row in label_history(study)] == ["Needs a lawyer", ""]


def test_an_answer_sent_twice_is_stored_once(owner):
    study = make_study(owner, study_items=numbered_items(3))
    annotator = join(study, "first")
    answer = submission(blind.next_card(annotator), "yes")
    assert blind.submit(annotator, answer) == blind.submit(annotator, answer)
    assert len(label_history(study)) == 1


def test_a_changed_answer_leaves_one_current_label_and_its_history(owner):
    study = make_study(owner, study_items=numbered_items(3))
    annotator = join(study, "first")
    first_card = blind.next_card(annotator)
    open_card = blind.submit(annotator, submission(first_card, "yes"))
    earlier = blind.earlier_card(annotator, 1)
    assert (earlier.item, earlier.questions[0].value) == (first_card.item, "yes")
    assert blind.submit(annotator, submission(earlier, "no", question=0)) == open_card
    history = [(row.label, row.is_current) for row in label_history(study)]
    assert history == [("yes", False), ("no", True)]
    assert blind.earlier_card(annotator, 2) is None


def test_undo_brings_the_item_back_and_then_the_same_next_one(owner):
    study = make_study(owner, study_items=numbered_items(50))
    annotator = join(study, "first")
    card = blind.next_card(annotator)
    following = blind.submit(annotator, submission(card, "yes"))
    assert blind.submit(annotator, submission(card, None, "withdrawn")) == card
    assert current_labels(study) == {}
    assert blind.submit(annotator, submission(card, "no")) == following


def test_an_edit_outranks_an_imported_label_dated_in_the_future(owner):
    study = make_study(owner, study_items=numbered_items(1))
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    add_labels(study, [Label("i0", "grounded", "first", "yes", labelled_at=tomorrow)])
    annotator = join(study, "first")
    blind.submit(annotator, submission(blind.earlier_card(annotator, 1), "no", question=0))
    assert current_labels(study) == {("i0", "first"): "no"}


def test_an_item_stays_until_each_of_its_criteria_is_answered(owner):
    study = make_study(owner, [GROUNDED, HELPFUL, BETTER], numbered_items(2))
    annotator = join(study, "first")
    card = blind.next_card(annotator)
    assert [question.name for question in card.questions] == ["grounded", "helpful"]
    blind.submit(annotator, submission(card, "yes"))
    resumed = blind.next_card(annotator)
    assert (resumed.item, [q.value for q in resumed.questions]) == (card.item, ["yes", None])
    assert blind.submit(annotator, submission(resumed, "5")).item != card.item
    progress = blind.progress(annotator)
    assert (progress.done, progress.left) == (1, 1)


def test_a_pair_is_shown_either_way_round_and_stored_by_its_own_names(owner):
    pairs = [Item(f"p{n}", output_a=f"good {n}", output_b=f"bad {n}") for n in range(40)]
    study = make_study(owner, [BETTER], pairs)
    sides = {}
    for name in ("first", "second"):
        annotator = join(study, name)
        card = blind.next_card(annotator)
        while card:
            side = "left" if output_of(card).startswith("good") else "right"
            sides[name, card.item] = side
            card = blind.submit(annotator, submission(card, side))
    assert set(current_labels(study).values()) == {"a"}
    assert 20 < list(sides.values()).count("left") < 60
    assert any(side != sides["second", item] for (_, item), side in sides.items())


def test_a_card_holds_only_the_metadata_that_the_lead_shows(owner):
    item = Item("secret-id", output="", system="secret-bot", metadata={"secret": 1, "tier": 0})
    study = make_study(owner, study_items=[item])
    configure(study, annotators_per_item=2, shown_metadata=["tier"])
    card = blind.next_card(join(study, "first"))
    assert [(each.title, each.passages[0].text) for each in card.sections] == [("tier", "0")]
    assert "secret" not in str(asdict(card))


def test_a_whole_chat_completion_reaches_the_card_as_its_words_alone(sqlite_owner):
    study = make_study(sqlite_owner)
    choice = {"message": {"role": "assistant", "content": "Olá"}}
    import_items(study, [Item("i0", output={"model": "secret-4o", "choices": [choice]})])
    card = blind.next_card(join(study, "first"))
    assert output_of(card) == "Olá"
    assert "secret" not in str(asdict(card))


def test_only_labels_by_someone_who_never_led_are_blind(owner):
    study = make_study(owner, study_items=numbered_items(1))
    join(study, "once a lead", Role.LEAD)
    for access in (study, join(study, "once a lead"), join(study, "first")):
        label_everything(access)
    blindness = {row.annotator: row.blind for row in label_history(study)}
    assert blindness == {"lead": None, "once a lead": None, "first": True}


def test_an_answer_that_was_not_offered_is_refused(owner):
    study = make_study(owner, study_items=numbered_items(1))
    with pytest.raises(WorkbenchError, match="not one of the answers"):
        blind.submit(study, submission(blind.next_card(study), "maybe"))


def test_a_note_may_hold_any_character(owner):
    study = make_study(owner, study_items=numbered_items(1))
    blind.submit(study, submission(blind.next_card(study), "no", note="não 正しい 🚲 \0'; --"))
    assert label_history(study)[0].note == "não 正しい 🚲 \ufffd'; --"


@pytest.mark.parametrize("role", list(Role))
@sqlite_alone
def test_the_card_ahead_is_the_one_that_follows(owner, role):
    outputs = [Item(f"i{n}", output=f"i{n}", group=f"p{n % 12}") for n in range(36)]
    person = join(make_study(owner, [HELPFUL], outputs), "first", role)
    assert blind.card_ahead(person) is None
    card = blind.next_card(person)
    for _ in outputs:
        ahead = blind.card_ahead(person)
        card = blind.submit(person, submission(card, "3"))
        assert card == ahead
    assert card is None


def test_the_card_ahead_comes_next_only_while_it_has_a_free_seat(sqlite_owner):
    study = make_study(sqlite_owner, study_items=numbered_items(20))
    configure(study, annotators_per_item=1)
    first = join(study, "first")

    def answer_once_another_has(card, ahead, outputs):
        ids = ("i" + output.removeprefix("Answer ").removesuffix(".") for output in outputs)
        add_labels(study, [Label(item, "grounded", "second", "no") for item in ids])
        sent = submission(card, "yes").model_copy(update={"expected_next": int(ahead.item)})
        return blind.submit(first, sent)

    card, ahead = blind.next_card(first), blind.card_ahead(first)
    others = sorted({f"Answer {n}." for n in range(20)} - {output_of(card), output_of(ahead)})
    card = answer_once_another_has(card, ahead, others[:15])
    assert card == ahead

    ahead = blind.card_ahead(first)
    card = answer_once_another_has(card, ahead, [output_of(ahead)])
    assert output_of(card) in set(others[15:]) - {output_of(ahead)}


def test_nobody_looks_ahead_in_a_crowd(sqlite_owner):
    study = make_study(sqlite_owner, study_items=numbered_items(20))
    people = [join(study, f"person {n}") for n in range(6)]
    for person in people[:-1]:
        blind.next_card(person)
    assert blind.card_ahead(people[0])
    blind.next_card(people[-1])
    assert blind.card_ahead(people[0]) is None
