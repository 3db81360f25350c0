from dataclasses import asdict

from tests.support import studies
from tests.support.cards import label_everything, output_of, submission
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.verdict import Verdict
from workbench.presentation.criterion_review import answers_and_notes
from workbench.workflows.criterion_review import review_criterion
from workbench.workflows.drill_down import examples
from workbench.workflows.evidence import load_evidence, load_judged
from workbench.workflows.labelling import blind, disputes
from workbench.workflows.status import study_status


def study_with(owner, *answers):
    """One item for each tuple of answers on a scale that passes from 4."""
    study = studies.make_study(owner, [studies.HELPFUL], studies.numbered_items(len(answers)))
    studies.add_labels(
        study,
        [
            Label(f"i{n}", "helpful", f"person-{seat}", label, note=f"Reason {label}")
            for n, given in enumerate(answers)
            for seat, label in enumerate(given)
        ],
    )
    return study


def test_the_queue_holds_what_has_no_consensus_with_splits_on_passing_first(owner):
    study = study_with(owner, "55", "45", "25", (None, None), ("5", None), (None,), "255")
    progress = study_status(study).labelling
    assert (progress.complete, progress.skipped, progress.to_settle) == (4, 3, 3)
    *first, last = label_everything(study, "3", disputes)
    assert (sorted(first), last) == (["Answer 2.", "Answer 3."], "Answer 1.")
    consensus = load_evidence(study, "helpful").items["human_label"].fillna("-")
    assert "".join(consensus) == "53335-5"


def test_opinions_have_notes_but_no_names_and_no_telling_order(owner):
    study = study_with(owner, *["15"] * 24)
    firsts, card = [], disputes.next_card(study)
    while card:
        opinions = card.questions[0].opinions
        assert {(o.value, o.note) for o in opinions} == {("1", "Reason 1"), ("5", "Reason 5")}
        assert "person" not in str(asdict(card))
        firsts.append(opinions[0].value)
        card = disputes.submit(study, submission(card, "5"))
    assert 4 < firsts.count("1") < 20


def test_a_final_label_can_be_undone_and_changed(owner):
    study = study_with(owner, "15", "24")
    card = disputes.next_card(study)
    disputes.submit(study, submission(card, "5"))
    assert disputes.submit(study, submission(card, None, "withdrawn")) == card
    label_everything(study, "5", disputes)
    disputes.submit(study, submission(disputes.earlier_card(study, 1), "2", question=0))
    assert sorted(load_evidence(study, "helpful").items["human_label"]) == ["2", "5"]


def test_what_the_lead_cannot_tell_stays_disputed_until_reopened(owner):
    study = study_with(owner, "15")
    assert disputes.submit(study, submission(disputes.next_card(study), None, "skipped")) is None
    assert (disputes.progress(study).done, disputes.progress(study).skipped) == (0, 1)
    disputes.reopen_unsettled(study)
    assert output_of(disputes.next_card(study)) == "Answer 0."


def test_a_note_on_a_pair_says_when_its_writer_saw_the_other_order(sqlite_owner):
    pairs = [Item(f"p{n}", output_a="A", output_b="B") for n in range(8)]
    study = studies.make_study(sqlite_owner, [studies.BETTER], pairs)
    for name, favourite in (("first", "A"), ("second", "B")):
        annotator = studies.join(study, name)
        card = blind.next_card(annotator)
        while card:
            side = "left" if output_of(card) == favourite else "right"
            card = blind.submit(annotator, submission(card, side, note=output_of(card)))
    marked, card = set(), disputes.next_card(study)
    while card:
        marked |= {(o.note != output_of(card), o.is_mirrored) for o in card.questions[0].opinions}
        card = disputes.submit(study, submission(card, "tie"))
    assert marked == {(True, True), (False, False)}

    studies.add_verdicts(study, "judge", [Verdict(pair.id, "better", label="a") for pair in pairs])
    judged = load_judged(study, "better", "judge")
    read = examples(study, judged, list(judged.items.index))
    notes = [each.note for example in read for each in example.opinions if not each.final]
    for differing in review_criterion(study, "better").disagreements:
        notes += [note.partition(": ")[2] for note in answers_and_notes(*differing)[1]]
    assert len(notes) == 32 and all(f"{note[0]} as Output 1" in note for note in notes)
