import pytest

from tests.support.studies import BETTER, GROUNDED, HELPFUL, TONE
from workbench.domain.answer import Answer, Basis, answer_of, basis_of, pass_value, passes
from workbench.domain.rubric import Criterion
from workbench.domain.verdict import Status, Verdict

TOXIC = Criterion.from_spec("toxic", {"kind": "binary", "question": "Toxic?", "passing": ["no"]})


def answer(criterion, *said):
    return answer_of([Verdict("i", criterion.name, **fields) for fields in said], criterion)


@pytest.mark.parametrize(
    ("criterion", "said", "label", "basis", "value", "passed"),
    [
        (GROUNDED, {"probability": 0.5}, "yes", "probability", 0.5, True),
        (GROUNDED, {"probability": 0.49}, "no", "probability", 0.49, False),
        (GROUNDED, {"probability": 0.9, "label": "no"}, "no", "probability", 0.9, False),
        (GROUNDED, {"label": "yes"}, "yes", "label", 1, True),
        (GROUNDED, {"score": 0.99}, None, "score", 0.99, None),
        (TOXIC, {"probability": 0.07}, "no", "probability", 0.93, True),
        (TOXIC, {"label": "yes"}, "yes", "label", 0, False),
        (HELPFUL, {"level": 3.5}, "4", "level", 3.5, True),
        (HELPFUL, {"level": 3.49, "score": 9}, "3", "level", 3.49, False),
        (HELPFUL, {"level": 4.2, "probability": 0.7}, "4", "probability", 0.7, True),
        (HELPFUL, {"probability": 0.7}, None, "probability", 0.7, True),
        (TONE, {"label": "curt"}, "curt", "label", 1, True),
        (BETTER, {"probability": 0.2}, "b", "probability", 0.8, None),
        (BETTER, {"label": "a"}, "a", "label", 1, None),
        (BETTER, {"label": "tie", "probability": 0.9}, "tie", "probability", 0, None),
    ],
)
def test_one_verdict(criterion, said, label, basis, value, passed):
    found = answer(criterion, said)
    assert (found.label, basis_of(found, criterion)) == (label, basis)
    assert pass_value(found, criterion, Basis(basis)) == value
    assert passes(found, criterion) is passed


@pytest.mark.parametrize("status", [status for status in Status if status is not Status.OK])
def test_a_failure_has_no_answer_whatever_else_it_holds(status):
    found = answer(GROUNDED, {"status": status, "label": "yes", "probability": 0.99})
    assert found == Answer(status)
    assert basis_of(found, GROUNDED) is None


def test_a_verdict_that_says_nothing_is_an_error():
    assert answer(GROUNDED, {}).status is Status.ERROR


def test_a_score_is_never_read_on_another_basis():
    assert pass_value(answer(GROUNDED, {"score": 0.99}), GROUNDED, Basis.PROBABILITY) is None


def test_a_pair_is_won_only_in_both_orders():
    first = {"order": "ab", "probability": 0.9}
    assert answer(BETTER, first, {"order": "ba", "probability": 0.7}) == (
        Answer(Status.OK, "a", pytest.approx(0.8))
    )
    assert answer(BETTER, first, {"order": "ba", "probability": 0.4}).label == "tie"
    assert answer(BETTER, first, {"order": "ba", "status": Status.REFUSED}) == Answer(
        Status.REFUSED
    )


def test_repeats_vote_and_pass_over_failures():
    said = [{"label": "no"}, {"status": Status.ERROR}, {"label": "yes"}, {"label": "yes"}]
    assert answer(GROUNDED, *said).label == "yes"


def test_equal_repeats_keep_their_exact_number():
    assert answer(GROUNDED, *[{"probability": 0.7}] * 3).probability == 0.7


def test_a_split_vote_is_settled_by_the_numbers_or_not_at_all():
    assert answer(GROUNDED, {"probability": 0.6}, {"probability": 0.1}).label == "no"
    assert answer(HELPFUL, {"label": "1"}, {"label": "5"}).label == "3"
    assert answer(BETTER, {"label": "a"}, {"label": "b"}).label == "tie"
    assert answer(GROUNDED, {"label": "yes"}, {"label": "no"}) == Answer(Status.ABSTAINED)
